"""Labels find their frames in video files."""

import numpy as np
import pytest
from support.labels import HEIGHT, WIDTH, save, save_via_csv, save_video

from flamesmith.core.errors import InputError
from flamesmith.formats.source import read_source

FLAME = [("Fire", (8, 12, 40, 52))]


def counting_video(path, count=30, fps=15):
    """Each frame's grey level is eight times its index."""
    frames = [np.full((HEIGHT, WIDTH, 3), 8 * index, np.uint8) for index in range(count)]
    return save_video(path, frames, fps)


def shown(labelled):
    return [round(picture.read().mean() / 8) for picture in labelled.pictures]


@pytest.mark.parametrize(
    ("file", "clip", "fps", "expected"),
    [
        ("forest3.avi", "Video06", 15, [0, 1, 3]),
        ("fire1.avi", "Video11", 15, [0, 3, 9]),
        ("fBackYardFire.avi", "Video09", 10, [0, 5, 15]),
    ],
)
def test_bilkent_outlines_are_taken_at_their_rates(tmp_path, file, clip, fps, expected):
    counting_video(tmp_path / file, fps=fps)
    frames = {1: FLAME, 2: [], 4: FLAME, 99: FLAME}
    save_via_csv(tmp_path / "GT.csv", {f"{clip}_Frame_{n:03}.jpg": v for n, v in frames.items()})
    found = read_source(tmp_path)
    assert shown(found) == [picture.frame for picture in found.pictures] == expected
    assert [(p.clip, p.labelled) for p in found.pictures] == [(clip, 1), (clip, 0), (clip, 1)]
    assert [reject.reason for reject in found.rejected] == [
        "the video ends before the labelled frame"
    ]
    assert "doi:10.1016/j.dib.2022.107925" in found.credit.text


def test_cvat_tracks_with_their_video(tmp_path):
    counting_video(tmp_path / "yärd 1.avi")
    counting_video(tmp_path / "other.avi", count=2)
    boxes = "".join(
        f'<box frame="{frame}" outside="{int(frame == 9)}" xtl="{frame}" ytl="2" xbr="40" ybr="9"/>'
        for frame in (7, 8, 9)
    )
    meta = "<meta><source>yärd 1.avi</source></meta>"
    save(
        tmp_path / "a.xml", f'<annotations>{meta}<track label="fire">{boxes}</track></annotations>'
    )
    found = read_source(tmp_path)
    assert shown(found) == [0, 7, 8]
    assert [[r.xyxy[0] for r in picture.regions] for picture in found.pictures] == [[], [7], [8]]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["frame_000004", "frame_000020"], [4, 20]),
        (["yard_0", "yard_29"], [0, 29]),
        (["yard_2", "yard_30"], [1, 29]),
    ],
)
def test_yolo_labels_with_their_video(tmp_path, names, expected):
    counting_video(tmp_path / "yard.avi")
    for name in names:
        save(tmp_path / f"obj_train_data/{name}.txt", "0 0.5 0.5 0.2 0.2")
    assert shown(read_source(tmp_path)) == expected


def test_frame_numbers_at_an_unknown_rate_are_not_guessed(tmp_path):
    counting_video(tmp_path / "yard.avi")
    save_via_csv(tmp_path / "a.csv", {"yard_1.jpg": FLAME, "yard_2.jpg": FLAME})
    with pytest.raises(InputError, match="cannot tell which frames"):
        read_source(tmp_path)


def test_frames_that_are_there_as_images_are_not_unpacked_again(tmp_path):
    counting_video(tmp_path / "yard.avi")
    save(tmp_path / "frame_000003.png", np.full((HEIGHT, WIDTH, 3), 24, np.uint8))
    save_via_csv(tmp_path / "a.csv", {"frame_000003.png": FLAME})
    assert [picture.name for picture in read_source(tmp_path).pictures] == ["frame_000003.png"]


def test_a_video_with_no_labels_gives_a_still_each_second(tmp_path):
    found = read_source(counting_video(tmp_path / "gate.avi", fps=10))
    assert shown(found) == [0, 10, 20]
    assert {(picture.clip, picture.labelled) for picture in found.pictures} == {("gate", False)}
