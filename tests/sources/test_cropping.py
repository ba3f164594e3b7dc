"""From labelled frames to flames with alpha."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from support.fusion import cold_picture, drawn_flames
from support.labels import save

from flamesmith.core.errors import InputError
from flamesmith.core.flames import load_flames
from flamesmith.sources.crop_params import CropParams
from flamesmith.sources.overlays import find_overlays
from flamesmith.sources.regions import NO_FLAME, Patch, UnusableError, cut_flame, lay_out
from flamesmith.stages import crop, ingest

BOX = (100, 60, 196, 156)
BANNER = np.s_[14:26, 60:215]


def frame(seed, box=BOX, banner=False):
    """A flame in its box on a cold picture, and where the flame is."""
    x1, y1, x2, y2 = box
    image, layer = cold_picture(320, 240, seed), np.zeros((240, 320, 4))
    layer[y1:y2, x1:x2] = cv2.resize(drawn_flames()[seed % 6].pixels, (x2 - x1, y2 - y1))
    image = (image * (1 - layer[..., 3:] / 255) + layer[..., :3]).astype(np.uint8)
    if banner:
        image[BANNER] = 0
        cv2.putText(image, "CAMERA 04 12:00:31 N", (62, 25), 0, 0.45, (255, 255, 255), 1)
    return image, layer[..., 3] > 127


def patch_of(image, box, outline=None, overlays=None):
    labelled = np.zeros(image.shape[:2], bool)
    labelled[box[1] : box[3], box[0] : box[2]] = True
    layout = lay_out(labelled, np.zeros_like(labelled) if overlays is None else overlays)
    return Patch.of(image, layout, box, outline, 384)


@pytest.mark.parametrize("classifier", ["logistic", "gaussians"])
def test_a_box_becomes_the_flames_matte(classifier):
    image, truth = frame(0)
    patch = patch_of(image, BOX)
    found, wanted = patch.matte(CropParams(classifier=classifier)) > 0.5, truth[patch.window]
    assert (found & wanted).sum() / (found | wanted).sum() > 0.85


def test_a_crop_is_premultiplied_flame_with_none_of_its_surroundings():
    image, truth = frame(1)
    red, green, blue, alpha = cut_flame(patch_of(image, BOX, truth), CropParams()).T.astype(int)
    assert 0.3 < (alpha > 127).mean() < 0.7
    assert (alpha >= red).all()
    assert (red + 40 >= green).all()
    assert (green >= blue).all()


def test_an_outline_with_no_flame_in_it_is_dropped():
    with pytest.raises(UnusableError, match=NO_FLAME):
        cut_flame(patch_of(cold_picture(320, 240), BOX, frame(0)[1]), CropParams())


@pytest.mark.parametrize("alpha", ["matte", "rectangle"])
def test_no_crop_contains_a_banner(alpha):
    box = (100, 4, 196, 124)
    frames = [frame(seed, box, banner=True)[0] for seed in range(12)]
    overlays = find_overlays(frames, (320, 240))
    assert overlays[BANNER].all()
    assert overlays.mean() < 0.1
    flame = cut_flame(patch_of(frames[0], box, None, overlays), CropParams(alpha=alpha))
    assert len(flame) <= box[3] - BANNER[0].stop + 2
    assert flame[..., 2].max() < 200  # the text is white


def test_frames_without_a_banner_have_no_overlay():
    assert not find_overlays([frame(seed)[0] for seed in range(12)], (320, 240)).any()


def write_source(frames):
    source = Path("data/raw/flames/site")
    save(source / "classes.txt", "fire\n")
    for number in range(frames):
        name = f"clip{number // 8}_frame_{number % 8:03}"
        left, top = 10 + number // 8 % 3 * 70, 10 + number // 24 * 110
        image = frame(number // 8, (left, top, left + 96, top + 96))[0]
        image[-4:] = number  # or the frames of a clip would be dropped as copies
        save(source / f"images/{name}.png", image)
        save(
            source / f"labels/{name}.txt",
            f"0 {(left + 48) / 320} {(top + 48) / 240} 0.3 0.4\n0 0.89 0.8 0.2 0.3\n",
        )
    ingest.main(ingest.Params())


def test_the_stage_splits_by_clip_and_lists_its_rejects(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_source(48)
    crop.main(CropParams())
    train, val = (load_flames(Path("data/crops", side)) for side in ("train", "val"))
    assert len(train) + len(val) == 48
    assert val
    assert not {flame.origin for flame in train} & {flame.origin for flame in val}
    assert {flame.pixels.shape for flame in train} == {(32, 32, 4)}
    rejects = json.loads(Path("data/crops/rejects.json").read_bytes())
    assert [reject["reason"] for reject in rejects] == [NO_FLAME] * 48


def test_too_few_flames_are_counted_in_the_message(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=r"\b(8|16) (usable )?flames"):
        write_source(8)
        crop.main(CropParams())
