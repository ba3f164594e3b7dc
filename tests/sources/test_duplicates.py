"""Copies of a picture, views of a scene, and the groups that they make."""

from pathlib import Path

import cv2
import numpy as np
from support.labels import photo

from flamesmith.formats.labelled import Picture
from flamesmith.sources import duplicates
from flamesmith.sources.duplicates import Originals, scene_labels, signature
from flamesmith.sources.groups import group_pictures


def copy_of(image):
    small = cv2.resize(image[:, ::-1], None, fx=0.6, fy=0.7, interpolation=cv2.INTER_AREA)
    return cv2.imdecode(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 70])[1], 1)


def test_a_copy_is_found_and_another_still_of_the_same_camera_is_not_one():
    view = photo(0, (320, 240))
    later = view.copy()
    later[100:125, 100:120] ^= 128  # someone walks in
    tried = [signature(image) for image in (copy_of(view), later, photo(1))]
    originals = Originals([signature(photo(2)), signature(view)])
    assert originals.copied_by(tried).tolist() == [True, False, False]
    assert scene_labels([signature(view), *tried]).tolist() == [0, 0, 0, 1]


def test_no_pictures():
    assert (
        Originals([signature(photo(0))]).copied_by([]).tolist() == scene_labels([]).tolist() == []
    )
    assert Originals([]).copied_by([signature(photo(0))]).tolist() == [False]


def test_hashing_finds_what_comparing_every_pair_finds(monkeypatch):
    images = [photo(seed, (64, 64)) for seed in range(1000)]
    signatures = [signature(image) for image in images + list(map(copy_of, images[:200]))]
    exact = scene_labels(signatures)
    monkeypatch.setattr(duplicates, "EXACT_UP_TO", 100)
    assert len(set(exact)) > 990
    assert np.array_equal(scene_labels(signatures), exact)


def test_groups_join_clips_roboflow_copies_near_duplicates_and_a_moving_camera():
    def picture(name, clip=None):
        return Picture(name, Path(name), (96, 64), clip=clip, frame=clip and 1)

    wide = np.hstack([photo(5), photo(5)[::-1]])
    rows = [
        (picture("a_frame_1.jpg", "a"), photo(0), "a"),
        (picture("a_frame_2.jpg", "a"), photo(1), "a"),
        (picture("still.jpg"), copy_of(photo(1)), "a"),
        (picture(f"x_jpg.rf.{'1' * 32}.jpg"), photo(2), f"x_jpg.rf.{'1' * 32}.jpg"),
        (picture(f"x_jpg.rf.{'2' * 32}.jpg"), photo(3), f"x_jpg.rf.{'1' * 32}.jpg"),
        (picture("img(10).jpg"), wide[:, :96], "img(10).jpg"),
        (picture("img(9).jpg"), wide[:, 70:166], "img(10).jpg"),
        (picture("img(11).jpg"), photo(6), "img(11).jpg"),
    ]
    pictures, images, expected = zip(*rows, strict=True)
    assert group_pictures(pictures, list(map(signature, images))) == list(expected)
