"""Exports: their labels, their validation split, and what they do to a folder."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from ruamel.yaml import YAML
from support.commands import flamesmith
from support.releases import FIXTURE, describe, drawn_scene, files_of

from flamesmith.core.errors import InputError
from flamesmith.core.scenes import Scene, SceneObject, StoredScene, encode_mask
from flamesmith.formats.source import read_source
from flamesmith.release import staging
from flamesmith.release.export import export_scenes
from flamesmith.release.holdout import Origin, hold_out, validation_scenes
from flamesmith.release.layouts import Format
from flamesmith.release.outlines import outline

SCENES = [drawn_scene(number) for number in range(40)]


def export(folder, fmt=Format.YOLO, scenes=SCENES, **fields):
    return export_scenes(iter(scenes), folder, fmt, describe(len(scenes), **fields))


@pytest.mark.parametrize("fmt", Format)
def test_pictures_are_untouched_and_boxes_come_back_within_a_pixel(tmp_path, fmt):
    done = export(tmp_path, fmt)

    pictures = {picture.path.stem: picture for picture in read_source(tmp_path).pictures}
    assert done.train + done.val == len(pictures) == len(SCENES)
    assert sum(picture.split == "val" for picture in pictures.values()) == done.val > 0
    for scene in SCENES:
        picture = pictures[scene.key]
        assert picture.labelled
        assert picture.path.read_bytes() == scene.jpeg
        for region, thing in zip(picture.regions, scene.objects, strict=True):
            assert region.label == "fire"
            assert region.xyxy == pytest.approx(thing.xyxy, abs=1)


@st.composite
def boxed_scenes(draw):
    width, height = draw(st.integers(8, 900)), draw(st.integers(8, 200))
    x1, y1 = draw(st.floats(0, width - 3)), draw(st.floats(0, height - 3))
    box = x1, y1, draw(st.floats(x1 + 3, width)), draw(st.floats(y1 + 3, height))
    image = np.zeros((height, width, 3), np.uint8)
    return StoredScene.encode(0, Scene(image, [SceneObject(0, box)]))


@settings(max_examples=30)
@given(boxed_scenes(), st.sampled_from([Format.YOLO, Format.COCO, Format.VOC]))
def test_any_box_survives_a_round_trip(tmp_path_factory, scene, fmt):
    folder = tmp_path_factory.mktemp("export")
    export(folder, fmt, [scene])
    (picture,) = read_source(folder).pictures
    assert picture.regions[0].xyxy == pytest.approx(scene.objects[0].xyxy, abs=1)


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=24)).filter(np.any))
def test_one_polygon_covers_any_mask_and_has_its_box(mask):
    points = outline(encode_mask(mask))

    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    assert len(points) >= 3
    assert [*points.min(0), *points.max(0)] == pytest.approx([x, y, x + width, y + height], abs=0.1)
    filled = cv2.fillPoly(np.zeros(mask.shape, np.uint8), [points.astype(np.int32)], 1)
    assert filled[mask].all()


def test_pieces_and_holes_are_kept_but_for_their_bridges():
    mask = np.zeros((60, 60), bool)
    mask[5:35, 5:35] = mask[40:55, 20:50] = True
    mask[10:30, 10:30] = False
    points = outline(encode_mask(mask)).astype(np.int32)

    filled = cv2.fillPoly(np.zeros(mask.shape, np.uint8), [points], 1).astype(bool)

    assert (filled != mask).sum() < 20


def test_yolo_seg_does_not_teach_a_class_that_has_no_masks(tmp_path):
    person = SceneObject(1, (1, 1, 9, 9))
    scenes = [replace(scene, objects=[*scene.objects, person]) for scene in SCENES]

    done = export(tmp_path, Format.YOLO_SEG, scenes, classes=["fire", "person"])

    lines = [line for p in tmp_path.glob("labels/*/*") for line in p.read_text().splitlines()]
    assert [line[0] for line in lines] == ["0"] * 32
    assert "not labelled here: person" in done.notes[0]


def test_yolo_seg_leaves_out_a_picture_that_it_could_only_half_label(tmp_path):
    bare = [replace(scene, objects=[SceneObject(0, (1, 1, 9, 9))]) for scene in SCENES]

    done = export(tmp_path, Format.YOLO_SEG, bare[:3] + SCENES[3:])

    assert len(list(tmp_path.glob("images/*/*"))) == len(list(tmp_path.glob("labels/*/*"))) == 37
    assert "3 of the 40 scenes" in done.notes[0]
    with pytest.raises(InputError, match="Export as yolo"):
        export(tmp_path, Format.YOLO_SEG, bare[:30] + SCENES[30:])


def test_class_names_stay_text(tmp_path):
    names = ["fire", "no", "a: b # c", '<"é"&>']
    scenes = [replace(SCENES[0], objects=[SceneObject(n, (1, 1, 9, 9)) for n in range(4)])]
    export(tmp_path / "yolo", Format.YOLO, scenes, classes=names)
    export(tmp_path / "voc", Format.VOC, scenes, classes=names)

    yaml = YAML(typ="safe", pure=True)
    yaml.version = 1, 1  # as PyYAML reads it
    data = yaml.load(tmp_path / "yolo/data.yaml")
    assert data == {"train": "images/train", "val": "images/val", "nc": 4, "names": names}
    assert [region.label for region in read_source(tmp_path / "voc").pictures[0].regions] == names


@pytest.mark.parametrize(
    ("groups", "backgrounds", "apart", "said"),
    [
        (30, 90, "group", "nor any near-duplicate"),
        (4, 40, "group", "nor any near-duplicate"),
        (1, 40, "background", "too few distinct views"),
        (2, 2, "background", "too few distinct views"),
        (1, 1, None, "shares them with training"),
    ],
)
def test_validation_is_as_far_from_training_as_it_can_be(groups, backgrounds, apart, said):
    places = [number % backgrounds for number in range(361)]
    origins = [Origin("", f"g{place % groups}", f"b{place}") for place in places]

    validates, note = validation_scenes(origins)

    assert 0.05 <= np.mean(validates) <= 0.5
    assert said in note
    if apart:
        sides = {(getattr(o, apart), held) for o, held in zip(origins, validates, strict=True)}
        assert len(sides) == len({unit for unit, _ in sides})


def test_no_camera_is_lost_to_validation():
    origins = [Origin(f"cam{n % 6}", f"cam{n % 6}", f"still{n % 60}") for n in range(600)]
    validates, _ = validation_scenes(origins)
    trained = {origin.camera for origin, held in zip(origins, validates, strict=True) if not held}
    assert any(validates)
    assert len(trained) == 6


def test_new_backgrounds_move_none_of_the_old():
    old = [f"view{number}" for number in range(200)]
    assert hold_out([*old, *(f"new{number}" for number in range(100))]) & set(old) == hold_out(old)


@pytest.mark.parametrize("fmt", Format)
def test_exporting_again_leaves_nothing_stale_and_keeps_the_users_files(tmp_path, fmt):
    folder = tmp_path / "data [v1]"
    export(folder)
    picture = next(folder.glob("images/train/*.jpg"))
    for cache in (folder / "labels/train.cache", picture.with_suffix(".npy")):
        cache.write_bytes(b"stale")
    mine = {"notes.txt": b"a", "images/train/mine.jpg": b"b", "labels/train/mine.txt": b"c"}
    for name, content in mine.items():
        (folder / name).write_bytes(content)

    export(folder, fmt, SCENES[20:30])

    export(tmp_path / "fresh", fmt, SCENES[20:30])
    assert files_of(folder) == files_of(tmp_path / "fresh") | mine


@pytest.mark.parametrize("name", ["data.yaml", "README.md", "images", "labels/train/000000.txt"])
def test_a_file_of_the_users_is_never_replaced(tmp_path, name):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(InputError, match=f"holds {name}, which"):
        export(tmp_path, scenes=SCENES[:1])
    assert files_of(tmp_path) == {name: b"mine"}


def test_a_failed_export_leaves_the_last_one_whole(tmp_path):
    def failing():
        yield SCENES[0]
        raise OSError(28, "No space left on device")

    export(tmp_path)
    before = files_of(tmp_path)
    with pytest.raises(InputError, match="No space left"):
        export_scenes(failing(), tmp_path, Format.YOLO, describe(2))
    assert files_of(tmp_path) == before


def test_an_export_stopped_while_moving_in_is_finished_by_the_next(tmp_path, monkeypatch):
    def move_some(source, target):
        (source / "images").rename(target / "images")
        raise KeyboardInterrupt

    export(tmp_path / "out", scenes=SCENES[:9])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(staging, "_move_into", move_some)
        export(tmp_path / "out")
    assert not (tmp_path / "out/data.yaml").exists()

    for name in ("out", "fresh"):
        export(tmp_path / name, scenes=SCENES[:20])
    assert files_of(tmp_path / "out") == files_of(tmp_path / "fresh")


def test_the_command(tmp_path):
    said = flamesmith("export", FIXTURE, tmp_path / "out", "--format", "yolo").stdout
    assert "says little about real fire" in said
    assert "says little" in (tmp_path / "out/README.md").read_text(encoding="utf-8")
    assert "no release" in flamesmith("export", tmp_path, tmp_path / "other", code=2).stderr
