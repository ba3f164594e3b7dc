"""Files as people really have them give the same result as clean ones."""

import json
import re
import unicodedata
import zipfile

import numpy as np
import pytest
from PIL import Image, ImageOps
from support import labels
from support.labels import HEIGHT, SAMPLE, WIDTH, WRITERS, objects_of, photo, save

from flamesmith.formats.images import image_size, read_image
from flamesmith.formats.source import read_source

BOX = (8, 12, 40, 52)
LABEL_SUFFIXES = (".txt", ".xml", ".json", ".csv", ".yaml")


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return tags


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied_as_pillow_applies_it(tmp_path, suffix, orientation):
    path = save(tmp_path / f"a.{suffix}", photo(0), exif=exif(orientation))
    with Image.open(path) as image:
        expected = ImageOps.exif_transpose(image)
    assert image_size(path) == expected.size == ((64, 96) if orientation > 4 else (96, 64))
    assert np.array_equal(read_image(path), expected)


def test_a_turned_heic_is_turned_once(tmp_path):
    path = save(tmp_path / "a.heic", np.rot90(photo(0)).copy(), exif=exif(6).tobytes(), quality=95)
    assert image_size(path) == (WIDTH, HEIGHT)
    assert np.abs(read_image(path).astype(int) - photo(0)).mean() < 3


@pytest.mark.parametrize(
    ("name", "mode"),
    [
        *[("a.JPG", "L"), ("a.jpeg", "CMYK"), ("a.png", "P"), ("a.PNG", "RGBA"), ("a.png", "LA")],
        *[("a.png", "I;16"), ("a.tif", "I;16"), ("a.webp", "RGB"), ("a.HEIC", "RGB")],
        ("a.bmp", "RGB"),
    ],
)
def test_any_kind_of_image_reads_as_rgb(tmp_path, name, mode):
    clean = Image.fromarray(photo(0))
    clean = clean.convert("L").convert("RGB") if mode[0] in "LI" else clean
    if mode == "I;16":
        image = Image.fromarray(np.asarray(clean)[..., 0].astype(np.uint16) * 257)
    else:
        image = clean.quantize() if mode == "P" else clean.convert(mode)
    save(tmp_path / name, image, quality=95) if "tif" not in name else save(tmp_path / name, image)
    save(tmp_path / "a.xml", labels.voc_xml("a.jpg", [("fire", BOX)]))
    found = read_source(tmp_path)
    assert objects_of(found) == {name: [("fire", BOX)]}
    assert np.abs(found.pictures[0].read().astype(int) - np.asarray(clean)).mean() < 3


@pytest.mark.parametrize("kind", WRITERS)
def test_bom_crlf_blank_lines_litter_and_macos_names(tmp_path, kind):
    WRITERS[kind](tmp_path)
    for path in [path for path in tmp_path.rglob("*") if path.is_file()]:
        if path.suffix in LABEL_SUFFIXES:
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
        else:
            path.rename(path.with_name(unicodedata.normalize("NFD", path.name)))
        save(path.with_name("._" + path.name), b"\0\5\26\7")
        save(tmp_path / "__MACOSX" / path.name, b"\0\5\26\7")
    save(tmp_path / ".DS_Store", b"\0")
    found = read_source(tmp_path)
    assert (objects_of(found), found.rejected) == (SAMPLE, [])


@pytest.mark.parametrize(
    "row",
    [
        "1\t0.25\t0.5\t0.25\t0.5",
        "  1.0  .25 5e-1 0.25 0.5  ",
        "1 0,25 0,5 0,25 0,5",
        "1,0.25,0.5,0.25,0.5",
        "1, 0.25, 0.5, 0.25, 0.5",
        "1;0,25;0,5;0,25;0,5",
        "# checked\n1 0.25 0.5 0.25 0.5 0.93",
    ],
)
def test_yolo_rows_as_people_write_them(tmp_path, row):
    save(labels.yolo(tmp_path, {"a.jpg": []}) / "labels/a.txt", row)
    assert objects_of(read_source(tmp_path)) == {"a.jpg": [("Fire", (12, 16, 36, 48))]}


@pytest.mark.parametrize("size", [(0, 0), (64, 96), (192, 128), (48, 32), ("", ""), (500, 375)])
def test_a_wrong_voc_size_changes_nothing(tmp_path, size):
    labels.voc(tmp_path)
    for name, objects in SAMPLE.items():
        save(tmp_path / f"Annotations/{labels.stem(name)}.xml", labels.voc_xml(name, objects, size))
    assert objects_of(read_source(tmp_path)) == SAMPLE


@pytest.mark.parametrize("kind", ["voc", "coco polygon", "coco rle", "cvat", "labelme"])
def test_labels_follow_images_that_were_shrunk_afterwards(tmp_path, kind):
    sample = {"a.jpg": [("Fire", (50, 20, 90, 60))], "corner.jpg": [("Fire", (4, 4, 20, 24))]}
    for path in WRITERS[kind](tmp_path, sample).rglob("*.jpg"):
        save(path, photo(0, (48, 32)))
    assert objects_of(read_source(tmp_path)) == {
        "a.jpg": [("Fire", (25, 10, 45, 30))],
        "corner.jpg": [("Fire", (2, 2, 10, 12))],
    }


@pytest.mark.parametrize("kind", ["voc", "coco polygon", "masks"])
@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
def test_labels_drawn_without_exif_rotation_are_turned_with_the_image(tmp_path, kind, orientation):
    (path,) = WRITERS[kind](tmp_path, {"a.jpg": [("Fire", BOX)]}).rglob("*.jpg")
    save(path, labels.filled(BOX) * np.uint8(255), exif=exif(orientation), quality=100)
    (picture,) = read_source(tmp_path).pictures
    assert picture.regions[0].xyxy == Image.fromarray(picture.read()[..., 0] > 127).getbbox()


@pytest.mark.parametrize("kind", ["yolo", "voc", "coco polygon", "via json"])
def test_labels_drawn_on_the_upright_image_stay(tmp_path, kind):
    for path in WRITERS[kind](tmp_path).rglob("*.jpg"):
        save(path, np.rot90(photo(0)).copy(), exif=exif(6))
    assert objects_of(read_source(tmp_path)) == SAMPLE


@pytest.mark.parametrize("kind", ["yolo", "voc", "coco", "via csv"])
def test_a_box_a_little_outside_is_cut_to_the_image(tmp_path, kind):
    WRITERS[kind](tmp_path, {"a.jpg": [("Fire", (-3, 20.5, 99, 66))]} if kind != "coco" else {})
    if kind == "coco":
        data = labels.coco_data({"a.jpg": [("Fire", BOX)]})
        data["annotations"][0]["bbox"] = ["-3", 20.5, 102, 45.5]
        save(tmp_path / "annotations/instances_default.json", data)
        save(tmp_path / "a.jpg", photo(0))
    assert objects_of(read_source(tmp_path)) == {"a.jpg": [("Fire", (0, 20.5, 96, 64))]}


def test_voc_files_renamed_with_their_images_ignore_the_stale_name_inside(tmp_path):
    for path in labels.voc(tmp_path).rglob("*.xml"):
        save(path, re.sub("<filename>[^<]*", "<filename>yard (1).jpg", path.read_text("utf-8")))
    assert objects_of(read_source(tmp_path)) == SAMPLE


def test_a_zip_whose_utf8_names_are_not_flagged(tmp_path):
    folder = labels.coco(tmp_path / "set", {"Küche.jpg": [("Fire", BOX)]})
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.write(folder / "images/Küche.jpg", "images/K__che.jpg")
        archive.write(folder / "annotations/instances_default.json", "labels.json")
    packed = (tmp_path / "a.zip").read_bytes().replace(b"K__che", "Küche".encode())
    assert objects_of(read_source(save(tmp_path / "a.zip", packed))) == {
        "Küche.jpg": [("Fire", BOX)]
    }


def test_linked_files_are_read_and_a_circle_of_links_ends(tmp_path):
    real = labels.yolo(tmp_path / "real")
    (source := tmp_path / "linked").mkdir()
    for name in ("images", "labels", "data.yaml"):
        (source / name).symlink_to(real / name)
    (real / "images/again").symlink_to(real / "images")
    (source / "top").symlink_to(source)
    assert len(read_source(source).pictures) == 3


def test_coco_numbers_that_a_converter_wrote_as_decimals(tmp_path):
    path = labels.coco(tmp_path, outline="runs") / "annotations/instances_default.json"
    data = json.loads(path.read_bytes(), parse_int=float)
    data["images"][0]["id"] = "0"
    save(path, data)
    assert objects_of(read_source(tmp_path)) == SAMPLE


def test_a_data_yaml_indented_with_tabs(tmp_path):
    save(labels.yolo(tmp_path) / "data.yaml", "names:\n\t1: Fire\n\t0: smoke\n")
    assert objects_of(read_source(tmp_path)) == SAMPLE
