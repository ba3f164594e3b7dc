"""Which backgrounds are kept, and what they bring with them."""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image
from support.fusion import cold_picture
from support.labels import save

from flamesmith.core.errors import InputError
from flamesmith.formats.source import read_source
from flamesmith.fusion.backgrounds import load_backgrounds
from flamesmith.sources import backgrounds
from flamesmith.sources.background_sets import open_backgrounds
from flamesmith.sources.screen_params import ScreenParams


@pytest.fixture(autouse=True)
def in_tmp(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def screened(tests=None, **params):
    sets = [open_backgrounds(Path("site"), Path("unpacked"))]
    result = backgrounds.screen_backgrounds(sets, Path("out"), ScreenParams(**params), tests)
    return load_backgrounds(Path("out")), {r.name: r.reason for r in result.rejected}


def test_a_photo_of_fire_is_set_aside_unless_it_is_on_the_keep_list(bank):
    from flamesmith.api import FuseParams, fuse

    params = FuseParams(sizes={"smallest": 0.25, "largest": 0.5})
    for seed in range(8):
        cold = cold_picture(480, 360, seed)
        save(Path(f"site/cold{seed}.jpg"), cold)
        burning = fuse(cold, bank, seed=seed, params=params)[0].permute(1, 2, 0).numpy()
        save(Path(f"site/fire [{seed}].jpg"), burning)
    _, rejected = screened()
    assert len(rejected) >= 3
    assert all("fire [" in name for name in rejected)
    spared = min(rejected)
    assert screened(keep=[spared.removeprefix("site/")])[1].keys() == rejected.keys() - {spared}


def test_a_fixed_camera_keeps_every_still_and_its_mask():
    for number in range(4):
        save(Path(f"site/yard/{number}.jpg"), cold_picture() + np.uint8(number))
    save(Path("site/yard/mask.png"), np.tri(120, 160, dtype=np.uint8) * 255)
    save(Path("site/gate/0.jpg"), cold_picture(seed=1))
    found, rejected = screened()
    assert not rejected
    assert [(b.camera, bool(b.mask)) for b in found.items] == [("gate", False)] + [
        ("yard", True)
    ] * 4
    assert len({b.group for b in found.items}) == 2


def test_a_test_photo_is_no_background():
    for seed in range(3):
        save(Path(f"site/{seed}.jpg"), cold_picture(seed=seed))
    save(Path("no-fire/other name.png"), cv2.resize(cold_picture(seed=1), (320, 240)))
    _, rejected = screened({"no-fire": read_source(Path("no-fire"))})
    assert rejected == {"site/1.jpg": backgrounds.TEST_PHOTO}


def test_a_labelled_set_brings_its_classes_ids_and_boxes():
    save(Path("site/classes.txt"), "person\nSmoke\ncar\n")
    for name, row in ("car", "2 0.5 0.5 0.5 0.5"), ("smoky", "1 0.5 0.5 0.5 0.5"):
        save(Path(f"site/images/{name}.jpg"), cold_picture(320, 240, len(name)))
        save(Path(f"site/labels/{name}.txt"), row)
    found, rejected = screened(max_side=160)
    assert rejected == {"site/images/smoky.jpg": backgrounds.LABELLED_FIRE}
    assert (found.classes, found.fire_class) == (["person", "Smoke", "car", "fire"], 3)
    assert found.smoke_class == 1
    assert [(o.class_id, o.xyxy) for o in found.items[0].objects] == [(2, (40, 30, 120, 90))]


def test_no_metadata_or_path_is_stored(tmp_path):
    exif = Image.Exif()
    exif[0x010F], exif[0x0112] = "Secret make", 6
    save(Path("site/a.jpg"), cold_picture(), exif=exif)
    (kept,) = screened()[0].items
    assert b"Secret" not in kept.image.read_bytes()
    assert cv2.imread(str(kept.image)).shape == (160, 120, 3)
    assert str(tmp_path) not in json.dumps(json.loads(Path("out/index.json").read_bytes()))


def test_no_usable_background_gets_the_reasons():
    save(Path("site/a.jpg"), cold_picture(32, 24))
    with pytest.raises(InputError, match="1 because it is too small"):
        screened()


def test_a_camera_may_be_called_testing_and_have_a_jpeg_mask():
    for seed, camera in enumerate(["gate", "testing"]):
        save(Path(f"site/{camera}/1.jpg"), cold_picture(seed=seed))
    save(Path("site/gate/mask.jpg"), np.full((30, 40), 255, np.uint8))
    found, rejected = screened()
    assert not rejected
    assert [(b.camera, bool(b.mask)) for b in found.items] == [("gate", True), ("testing", False)]
