"""Each format is recognised from its content and gives the same labels."""

import base64
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support import labels
from support.labels import HEIGHT, SAMPLE, WIDTH, WRITERS, objects_of, photo, save

from flamesmith.formats.source import read_source, read_sources

BOX = (8, 12, 40, 52)


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_gives_the_same_objects(tmp_path, kind, packed):
    folder = WRITERS[kind](tmp_path / "set")
    found = read_source(labels.zipped(folder) if packed else folder)
    assert (found.format, found.rejected) == (kind.split()[0], [])
    assert objects_of(found) == SAMPLE
    assert found.flame_classes == ("Fire",)
    assert sum(len(found.flames(picture)) for picture in found.pictures) == 3
    assert not any(map(found.fire_free, found.pictures))  # one shows only smoke
    assert found.pictures[0].read().shape == (HEIGHT, WIDTH, 3)


@pytest.mark.parametrize(
    ("kind", "share"),
    [
        *[(kind, 0.5) for kind in ("yolo mixed", "coco polygon", "labelme", "via json", "via csv")],
        *[(kind, 1) for kind in ("coco rle", "coco runs", "masks")],
        *[(kind, None) for kind in ("yolo", "voc", "coco", "cvat")],
    ],
)
def test_an_outline_fills_its_share_of_its_box(tmp_path, kind, share):
    picture = read_source(WRITERS[kind](tmp_path, {"a.jpg": [("Fire", BOX)]})).pictures[0]
    mask = picture.regions[0].mask(picture.size_wh)
    if share is None:
        assert mask is None
    else:
        assert mask.sum() == mask[12:52, 8:40].sum() == pytest.approx(share * 32 * 40, rel=0.02)


corners = st.tuples(st.integers(0, 80), st.integers(0, 50), st.integers(4, 16), st.integers(4, 14))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(WRITERS)), corners)
def test_any_box_survives_any_format(tmp_path_factory, kind, xywh):
    x, y, width, height = xywh
    sample = {"a.jpg": [("Fire", (x, y, x + width, y + height))]}
    assert objects_of(read_source(WRITERS[kind](tmp_path_factory.mktemp("set"), sample))) == sample


@pytest.mark.parametrize("kind", ["yolo", "voc", "coco", "cvat", "via json"])
def test_boxes_agree_with_globox(tmp_path, kind):
    sets = pytest.importorskip("globox").AnnotationSet
    sample = {"a.jpg": SAMPLE["yard (1).jpg"], "b.jpg": SAMPLE["Küche [2].jpg"]}
    root = WRITERS["coco" if kind == "via json" else kind](tmp_path, sample)
    if kind == "yolo":
        theirs = sets.from_yolo_v5(root / "labels", image_folder=root / "images")
    elif kind == "voc":
        theirs = sets.from_pascal_voc(root / "Annotations")
    elif kind == "cvat":
        theirs = sets.from_cvat(root / "annotations.xml")
    else:
        theirs = sets.from_coco(root / "annotations/instances_default.json")
    if kind == "via json":  # written by globox, read here
        theirs.save_via_json(
            root / "annotations/instances_default.json", image_folder=root / "images"
        )
    ours = read_source(root)
    assert (ours.format, len(ours.pictures)) == (kind.split()[0], len(theirs))
    boxes = sorted(region.xyxy for picture in ours.pictures for region in picture.regions)
    assert np.allclose(boxes, sorted(box.ltrb for box in theirs.all_boxes), atol=0.01)


@pytest.mark.parametrize("kind", WRITERS)
def test_an_image_with_no_shapes_is_fire_free_only_where_the_format_says_so(tmp_path, kind):
    WRITERS[kind](tmp_path, {"a.jpg": [("Fire", BOX)], "empty.jpg": []})
    save(next(tmp_path.rglob("a.jpg")).with_name("unlisted.jpg"), photo(7))
    found = read_source(tmp_path)
    _, empty, unlisted = found.pictures
    assert found.fire_free(empty) == empty.labelled == (kind.split()[0] not in ("via", "cvat"))
    assert not unlisted.labelled and not found.fire_free(unlisted)


def test_roboflow_parent_category_is_no_class(tmp_path):
    data = labels.coco_data()
    parent = {"id": 0, "name": "fire-and-smoke", "supercategory": "none"}
    children = [one | {"supercategory": "fire-and-smoke"} for one in data["categories"]]
    labels.save_images(tmp_path / "train", SAMPLE)
    save(tmp_path / "train/_annotations.coco.json", data | {"categories": [parent, *children]})
    found = read_source(tmp_path)
    assert (found.classes, found.class_ids) == (("smoke", "Fire"), (1, 2))
    assert objects_of(found) == SAMPLE


def test_a_polygon_that_only_traces_its_box_is_a_box(tmp_path):
    labels.yolo(tmp_path, {"a.jpg": []})
    save(tmp_path / "labels/a.txt", "1 0.25 0.25 0.75 0.25 0.75 0.5 0.25 0.5 0.25 0.25")
    (region,) = read_source(tmp_path).pictures[0].regions
    assert (region.xyxy, region.outlined) == ((24, 16, 72, 32), False)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ([{"Fire": "1"}, {"Fire": ""}, {}, {"Fire": "\n"}], ["Fire"] * 4),
        ([{}, {}], ["fire", "fire"]),
        ([{"class": "smoke"}, {}], ["smoke", "smoke"]),
        ([{"class": "smoke"}, {"class": "fire"}, {"class": ""}], ["smoke", "fire", "unnamed"]),
        ([{"fire": "1"}, {"fire": "0"}], ["fire", "not fire"]),
        ([{"fire": "", "smoke": "1"}, {"fire": "no", "smoke": "yes"}], ["smoke", "smoke"]),
        ([{"quality": "good", "kind": {"flame": True, "smoke": False}}], ["flame"]),
    ],
)
def test_via_attributes_become_classes(tmp_path, attributes, expected):
    save(tmp_path / "a.jpg", photo(0))
    regions = [labels.via_region(BOX, one) for one in attributes]
    save(tmp_path / "via.json", {"a": {"filename": "a.jpg", "regions": regions}})
    assert [region.label for region in read_source(tmp_path).pictures[0].regions] == expected


def test_cvat_masks_ellipses_turned_boxes_and_tags(tmp_path):
    labels.save_images(tmp_path, ["a.jpg", "b.jpg", "c.jpg"])
    xml = """<annotations><image name="a.jpg" width="96" height="64">
      <mask label="fire" rle="1, 3, 2" left="10" top="20" width="3" height="2"/>
      <ellipse label="fire" cx="50" cy="30" rx="20" ry="10" rotation="90"/>
      <box label="fire" xtl="30" ytl="25" xbr="70" ybr="35" rotation="90"/></image>
      <image name="b.jpg"><tag label="no fire"/></image>
      <image name="c.jpg"><tag label="fire"/></image></annotations>"""
    save(tmp_path / "annotations.xml", xml)
    found = read_source(tmp_path)
    mask, ellipse, box = found.pictures[0].regions
    assert np.argwhere(mask.mask((96, 64))).tolist() == [[20, 11], [20, 12], [21, 10]]
    assert ellipse.xyxy == pytest.approx((40, 10, 60, 50))
    assert box.xyxy == pytest.approx((45, 10, 55, 50))
    assert list(map(found.fire_free, found.pictures)) == [False, True, False]


def test_labelme_may_hold_its_image_and_a_mask(tmp_path):
    def packed(pixels):
        Image.fromarray(pixels).save(buffer := io.BytesIO(), "PNG")
        return base64.b64encode(buffer.getvalue()).decode()

    shape = {"label": "fire", "shape_type": "mask", "points": [[5, 6], [8, 7]]}
    shape["mask"] = packed(np.ones((2, 4), np.uint8))
    data = {"shapes": [shape], "imagePath": "gone.png", "imageData": packed(photo(1))}
    save(tmp_path / "a.json", data | {"imageWidth": WIDTH, "imageHeight": HEIGHT})
    (picture,) = read_source(tmp_path).pictures
    assert picture.regions[0].xyxy == (5, 6, 9, 8)
    assert np.array_equal(picture.read(), photo(1))


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("masks/a.png", lambda on: on * 255),
        ("masks/a.png", lambda on: on),
        ("masks/a.png", lambda on: Image.fromarray(on > 0)),
        ("masks/a.png", lambda on: on.astype(np.uint16) * 65535),
        ("masks/a.png", lambda on: (on * 255).repeat(2, 0).repeat(2, 1)),
        ("masks/a.png", lambda on: np.dstack([0 * on] * 3 + [on * 255])),
        ("masks/a.jpg", lambda on: on * 255),
        ("GT/A_gt.bmp", lambda on: np.dstack([on * 200, on * 0, on * 0])),
        ("labels/a.png", lambda on: on * 255),
        ("images/a_mask.png", lambda on: on * 255),
    ],
)
def test_masks_as_people_save_them(tmp_path, name, make):
    save(tmp_path / "images/a.jpg", photo(0))
    save(tmp_path / name, make(np.ascontiguousarray(labels.filled(BOX))))
    assert objects_of(read_source(tmp_path)) == {"a.jpg": [("fire", BOX)]}


def test_mask_values_with_no_names_are_not_guessed(tmp_path):
    for value, name in enumerate("ab", 1):
        save(tmp_path / f"images/{name}.jpg", photo(value))
        save(tmp_path / f"masks/{name}.png", labels.filled(BOX) * np.uint8(value))
    assert read_source(tmp_path).flame_classes == ()
    assert read_source(tmp_path, "2").flame_classes == ("2",)


def test_cutouts_are_told_from_photos_with_alpha(tmp_path):
    save(tmp_path / "cut.png", np.dstack([photo(0), labels.filled(BOX) * np.uint8(200)]))
    save(tmp_path / "opaque.png", Image.fromarray(photo(1)).convert("RGBA"))
    found = read_source(tmp_path)
    cut, opaque = found.pictures
    assert (found.format, cut.cutout, opaque.cutout, opaque.labelled) == ("cutouts", 1, 0, 0)
    assert [flame.xyxy for flame in found.flames(cut)] == [BOX]
    assert cut.read_rgba()[20, 20, 3] == 200


def test_the_same_labels_in_two_formats_count_once_and_outlines_win(tmp_path):
    labels.coco(tmp_path)
    labels.yolo(tmp_path)
    labels.masks(tmp_path)
    found = read_source(tmp_path)
    assert (found.format, objects_of(found)) == ("masks", SAMPLE)


def test_nested_sets_keep_their_own_class_lists_and_a_no_fire_folder_is_fire_free(tmp_path):
    for name, classes in (("one", "[smoke, fire]"), ("two", "[fire, person]")):
        labels.yolo(tmp_path / name, {"a.jpg": [("Fire", BOX)]})  # class 1
        save(tmp_path / name / "data.yaml", f"names: {classes}")
    labels.voc(tmp_path / "three", {"a.jpg": [("fire", BOX)]})
    save(tmp_path / "No_Fire/a.jpg", photo(3))
    save(tmp_path / "others/a.jpg", photo(4))
    found = read_source(tmp_path)
    assert found.format == "voc+yolo"
    assert {
        p.name.split("/")[0]: ([r.label for r in p.regions], p.labelled) for p in found.pictures
    } == {
        "one": (["fire"], True),
        "two": (["person"], True),
        "three": (["fire"], True),
        "No_Fire": ([], True),
        "others": ([], False),
    }
    alone = read_source(tmp_path / "No_Fire")
    assert alone.fire_free(alone.pictures[0])


def test_a_folder_of_sources_with_loose_photos_and_a_camera_mask(tmp_path):
    labels.zipped(labels.voc(tmp_path / "made" / "packed")).rename(tmp_path / "packed.zip")
    (tmp_path / "made").rename(tmp_path / ".hidden")
    for name in ("loose.jpg", "gate/1.jpg", "gate/mask.png"):
        save(tmp_path / name, photo(0))
    save(tmp_path / "README.md", "Put sources here.")
    names = {key: [p.name for p in one.pictures] for key, one in read_sources(tmp_path).items()}
    assert (names.pop(tmp_path.name), names.pop("gate")) == (["loose.jpg"], ["1.jpg"])
    assert list(map(len, names.values())) == [3]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"data.yaml": "names: [fire]\ntrain: ../../Old-1/a\nval: C:\\data\\b\ntest: ../c"}, "val"),
        ({"data.yaml": "names: [fire]\ntrain: b\nval: b"}, "train"),
        ({"data.yaml": "names: [fire]\nval: ../valid/b"}, None),
        ({"data.yaml": "names: [fire]\nval: held.txt", "held.txt": "/old/b/two.jpg\n"}, "val"),
        ({"ImageSets/Main/test.txt": "two\n"}, "test"),
    ],
)
def test_declared_splits_are_looked_up_inside_the_source(tmp_path, files, expected):
    for name in ("a/one", "b/two"):
        save(tmp_path / f"{name}.jpg", photo(0))
        save(tmp_path / f"{name}.txt", "0 0.5 0.5 0.2 0.2")
    for name, content in files.items():
        save(tmp_path / name, content)
    found = read_source(tmp_path)
    assert (found.pictures[1].split, found.rejected) == (expected, [])


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("LICENSE", "MIT License\n\nCopyright Acme", ("Copyright Acme", "MIT License", "")),
        ("credit.json", {"text": "Acme", "terms": "Ours"}, ("Acme", "Ours", "")),
        (
            "data.yaml",
            "names: [a, b]\nroboflow: {project: p, license: CC0, url: 'https://u:pw@a.test/p?key=1'}",
            ("p, from Roboflow", "CC0", "https://a.test/p"),
        ),
    ],
)  # fmt: skip
def test_credit_and_terms_are_kept(tmp_path, name, content, expected):
    save(labels.yolo(tmp_path) / name, content)
    credit = read_source(tmp_path).credit
    assert (credit.text, credit.terms, credit.url) == expected
