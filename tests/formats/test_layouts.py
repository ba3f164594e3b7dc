"""Folder layouts in which a label or a split could go astray."""

import pytest
from support.labels import photo, save

from flamesmith.core.errors import InputError
from flamesmith.formats.source import read_source, read_sources

ROW = "0 0.5 0.5 0.4 0.4\n"


def test_a_set_unpacked_among_the_sources_keeps_its_splits_and_classes(tmp_path):
    save(tmp_path / "data.yaml", "names: [fire]\n")
    for seed, split in enumerate(["train", "valid"]):
        save(tmp_path / split / "images/a.jpg", photo(seed))
        save(tmp_path / split / "labels/a.txt", ROW)
    (found,) = read_sources(tmp_path).values()
    assert [(p.split, len(found.flames(p))) for p in found.pictures] == [("train", 1), ("val", 1)]


def test_a_label_never_passes_to_a_fire_free_namesake(tmp_path):
    save(tmp_path / "classes.txt", "fire\n")
    for seed, name in enumerate(["fire/1.jpg", "no-fire/1.jpg", "no-fire/2.jpg"]):
        save(tmp_path / name, photo(seed))
    for name in "1", "2":
        save(tmp_path / f"labels/{name}.txt", ROW)
    found = read_source(tmp_path)
    assert [found.fire_free(picture) for picture in found.pictures] == [False, True, True]
    assert found.flames(found.pictures[0])


def test_labels_named_val_find_the_images_in_valid(tmp_path):
    for seed, (folder, name) in enumerate([("train", "train"), ("valid", "val")]):
        save(tmp_path / folder / "a.jpg", photo(seed))
        box = {"image_id": 1, "category_id": 1, "bbox": [seed, 0, 9, 9]}
        labels = {"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": [box]}
        classes = {"categories": [{"id": 1, "name": "fire"}]}
        save(tmp_path / f"annotations/{name}.json", labels | classes)
    assert [p.regions[0].xyxy[0] for p in read_source(tmp_path).pictures] == [0, 1]


def labelme(folder, name, *shapes):
    save(folder / f"{name}.jpg", photo(0))
    drawn = [
        {"label": label, "shape_type": kind, "points": [[1, 1], [9, 9]]} for label, kind in shapes
    ]
    save(folder / f"{name}.json", {"imagePath": f"{name}.jpg", "shapes": drawn})


def test_a_fire_marked_with_a_line_is_not_fire_free(tmp_path):
    labelme(tmp_path, "a", ("fire", " Rectangle"))
    labelme(tmp_path, "b", ("person", "rectangle"), ("fire", "line"))
    labelme(tmp_path, "c", ("person", "rectangle"), ("person", "line"))
    found = read_source(tmp_path)
    assert found.flames(found.pictures[0])
    assert [found.fire_free(picture) for picture in found.pictures] == [False, False, True]


def test_naming_fire_says_that_a_doubtful_class_is_not_flame(tmp_path):
    labelme(tmp_path, "a", ("fire pit", "rectangle"))
    with pytest.raises(InputError, match="name `fire`"):
        read_source(tmp_path)
    assert read_source(tmp_path, "fire").flame_classes == ()
