"""Exports that merge the user's real set."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image
from support.fusion import EXPOSURE, drawn_flames
from support.releases import FIXTURE, command, describe, drawn_scene, files_of

from flamesmith.api.screening import screen
from flamesmith.cli.export import real_set_for
from flamesmith.core.errors import InputError
from flamesmith.core.flames import save_flames
from flamesmith.core.scenes import SceneObject
from flamesmith.formats.source import read_source
from flamesmith.fusion.batches import make_scenes
from flamesmith.fusion.params import FuseParams
from flamesmith.release.export import export_scenes
from flamesmith.release.layouts import Format
from flamesmith.release.real import read_real

SCENES = [drawn_scene(number) for number in range(20)]


def photo(number):
    blocks = np.random.default_rng(number).integers(0, 255, (6, 8, 3), np.uint8)
    return Image.fromarray(cv2.resize(blocks, (80, 60)))


def yolo_set(folder, names=("Smoke", "Flame"), line="1 0.5 0.5 0.5 0.5", **splits):
    number = 0
    for split, count in (splits or {"train": 6, "valid": 3, "test": 2}).items():
        for part in ("images", "labels"):
            (folder / split / part).mkdir(parents=True)
        for _ in range(count):
            number += 1
            photo(number).save(folder / split / f"images/p {number}.jpg")
            (folder / split / f"labels/p {number}.txt").write_text(line)
    (folder / "data.yaml").write_text(json.dumps({"names": list(names)}))
    return folder


def merged(tmp_path, fmt=Format.YOLO, scenes=SCENES, share=None, **fields):
    real, described = read_real(tmp_path / "real"), describe(len(scenes), **fields)
    done = export_scenes(scenes, tmp_path / "out", fmt, described, real=real, share=share)
    return done, read_source(tmp_path / "out")


def named(source, stem):
    return next(picture for picture in source.pictures if picture.path.stem == stem)


@pytest.mark.parametrize("fmt", [Format.YOLO, Format.COCO, Format.VOC])
def test_classes_and_validation_are_the_users(tmp_path, fmt):
    real = yolo_set(tmp_path / "real")
    before = files_of(real)

    _, out = merged(tmp_path, fmt)

    assert fmt is Format.VOC or out.classes == ("Smoke", "Flame")
    assert {region.label for picture in out.pictures for region in picture.regions} == {"Flame"}
    for split, theirs in (("val", "valid"), ("test", "test")):
        held = [picture.path.read_bytes() for picture in out.pictures if picture.split == split]
        assert sorted(held) == sorted(p.read_bytes() for p in real.glob(f"{theirs}/images/*"))
    assert files_of(real) == before


@pytest.mark.parametrize(
    ("recommended", "given", "scenes", "real"),
    [
        (0.5, None, 20, 20),
        (0.75, None, 20, 7),
        (0.5, 0.9, 54, 6),
        (0, None, 0, 6),
        (1, None, 20, 0),
    ],
)
def test_the_share_is_the_recommended_one(tmp_path, recommended, given, scenes, real):
    yolo_set(tmp_path / "real")

    _, out = merged(tmp_path, share=given, proof={"recommended_share": recommended})

    training = [picture.path for picture in out.pictures if picture.split == "train"]
    assert sum("real_" in path.name for path in training) == real
    assert len(training) == scenes + real
    distinct = {path.read_bytes() for path in training}
    assert len(distinct) == (20 if scenes else 0) + (6 if real else 0)


def test_cocos_ids_are_kept(tmp_path):
    (tmp_path / "real").mkdir()
    for number in range(8):
        photo(number).save(tmp_path / f"real/{number}.png")
    categories = [{"id": 3, "name": "car"}, {"id": 17, "name": "FIRE"}]
    images = [{"id": n, "file_name": f"{n}.png", "width": 80, "height": 60} for n in range(8)]
    boxes = [{"id": n, "image_id": n, "category_id": 17, "bbox": [5, 5, 20, 20]} for n in range(8)]
    labels = {"categories": categories, "images": images, "annotations": boxes}
    (tmp_path / "real/labels.json").write_text(json.dumps(labels))

    done, _ = merged(tmp_path, Format.COCO)

    out = json.loads((tmp_path / "out/annotations/instances_train.json").read_bytes())
    assert [(c["id"], c["name"]) for c in out["categories"]] == [(3, "car"), (17, "FIRE")]
    assert {box["category_id"] for box in out["annotations"]} == {17}
    assert done.val > 0
    assert all(path.name.startswith("real_") for path in (tmp_path / "out/images/val").iterdir())


def test_drawn_smoke_gets_a_box_and_classes_that_the_user_lacks_go(tmp_path):
    yolo_set(tmp_path / "real")
    objects = [SceneObject(1, (2, 2, 9, 9)), *SCENES[0].objects]
    scene = replace(SCENES[0], objects=objects, made={"smoke": [[10, 0, 50, 20]]})

    _, out = merged(tmp_path, scenes=[scene], classes=["fire", "person"])

    flame, smoke = named(out, "000000").regions
    assert (flame.label, smoke.label) == ("Flame", "Smoke")
    assert smoke.xyxy == pytest.approx((10, 0, 50, 20), abs=0.01)


def test_a_set_with_no_flame_class_gains_one(tmp_path):
    yolo_set(tmp_path / "real", names=("car", "person"))
    _, out = merged(tmp_path)
    assert out.classes == ("car", "person", "fire")
    assert named(out, "000000").regions[0].label == "fire"


def test_turned_damaged_and_unlabelled_pictures(tmp_path):
    images = yolo_set(tmp_path / "real", train=6, valid=3) / "train/images"
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    photo(1).save(images / "p 1.jpg", exif=exif)
    (images / "p 2.jpg").write_bytes((images / "p 2.jpg").read_bytes()[:900])
    (images.parent / "labels/p 3.txt").unlink()

    done, out = merged(tmp_path, share=0)

    assert done.train == 4
    with Image.open(named(out, "real_000000_p_1").path) as upright:
        assert upright.size == (60, 80)
        assert not upright.getexif()


def test_yolo_seg_takes_outlines_and_refuses_boxes(tmp_path):
    yolo_set(tmp_path / "real")
    with pytest.raises(InputError, match="11 of the 11 real pictures have an object with a box"):
        merged(tmp_path, Format.YOLO_SEG)

    other = tmp_path / "outlined"
    yolo_set(other / "real", line="1 0.5 0.2 0.8 0.8 0.2 0.8")
    _, out = merged(other, Format.YOLO_SEG)
    assert all(region.outlined for picture in out.pictures for region in picture.regions)


def test_what_is_refused(tmp_path):
    real = yolo_set(tmp_path / "real")
    with pytest.raises(InputError, match="would change the real set"):
        real_set_for(real / "merged", real, None, None)
    with pytest.raises(InputError, match="add --real"):
        real_set_for(tmp_path, None, 0.5, None)
    with pytest.raises(InputError, match="--share must be"):
        merged(tmp_path, share=50)
    (tmp_path / "photos").mkdir()
    photo(0).save(tmp_path / "photos/a.jpg")
    with pytest.raises(InputError, match="no labelled pictures"):
        read_real(tmp_path / "photos")


def scenes_on(tmp_path, numbers):
    """Scenes on larger copies of these photos."""
    (tmp_path / "yard").mkdir()
    for number in numbers:
        photo(number).resize((160, 120)).save(tmp_path / f"yard/{number}.png")
    screen([tmp_path / "yard"], tmp_path / "screened", 96, ["*"])
    save_flames(tmp_path / "bank", drawn_flames())
    inputs = tmp_path / "bank", tmp_path / "screened", EXPOSURE
    return list(make_scenes(*inputs, FuseParams(size=96), range(30)))


def test_scenes_on_validation_and_test_photos_are_left_out(tmp_path):
    yolo_set(tmp_path / "real")  # 1 trains, 7 validates and 10 tests
    scenes = scenes_on(tmp_path, [1, 7, 10, 50])
    apart = {s.key for s in scenes if s.made["background"] in ("yard/1.png", "yard/50.png")}

    done, out = merged(tmp_path, scenes=scenes)

    assert {p.path.stem for p in out.pictures if p.path.stem.isdigit()} == apart
    assert f"{30 - len(apart)} scenes are left out" in " ".join(done.notes)
    assert f"{len(apart)} synthetic scenes" in (tmp_path / "out/README.md").read_text()


def test_a_release_on_validation_photos_alone_is_refused(tmp_path):
    yolo_set(tmp_path / "real")
    with pytest.raises(InputError, match="Every background is a validation"):
        merged(tmp_path, scenes=scenes_on(tmp_path, [7, 8]))


def test_a_release_without_signatures_merges_and_says_so(tmp_path):
    said = command("export", FIXTURE, tmp_path / "out", "--real", yolo_set(tmp_path / "real"))
    assert "no signatures" in said
