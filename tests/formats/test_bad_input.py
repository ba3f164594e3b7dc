"""A bad file is a listed reject, and input past a limit is refused."""

import re
import struct
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import labels
from support.labels import SAMPLE, WRITERS, photo, save

from flamesmith.core.errors import InputError
from flamesmith.formats import archives, text
from flamesmith.formats.rejects import BadFile
from flamesmith.formats.source import read_source, survey_source

BOX = (8, 12, 40, 52)


def png_claiming(side):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", b"") + chunk(b"IEND", b"")


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("images/bad.jpg", b"", "not an image"),
        ("images/bad.jpg", lambda whole: whole[:-300], "damaged"),
        ("images/bad.jpg", png_claiming(11_000), "more than 120,000,000 pixels"),
        ("images/bad.jpg", png_claiming(60_000), "more than 120,000,000 pixels"),
        ("labels/bad.txt", "1 0.5 0.5 0.2", "malformed"),
        ("labels/bad.txt", "1 0.5 0.5 0.2 nan", "malformed"),
        ("labels/bad.txt", "1 0.5 0.5 0.2 0.2\nfire 0.5 0.5 0.2 0.2", "malformed"),
        ("labels/bad.txt", "2 0.5 0.5 0.2 0.2", "not in the class list"),
        ("labels/bad.txt", "1 30 30 20 20", "shares of the image"),
        ("labels/bad.txt", "1 1.5 0.5 0.2 0.2", "outside the image"),
        ("labels/bad.txt", "1 0.5 0.5 0.2 0.2".encode("utf-16"), "save it as UTF-8"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_one_bad_file_is_a_reject(tmp_path, name, content, reason):
    path = labels.yolo(tmp_path, SAMPLE | {"bad.jpg": [("Fire", BOX)]}) / name
    save(path, content(path.read_bytes()) if callable(content) else content)
    found = read_source(tmp_path)
    (reject,) = found.rejected
    assert labels.objects_of(found) == SAMPLE
    assert reject.name == "images/bad.jpg" and reason in reject.reason


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("bad.xml", "<annotation><object>", "malformed"),
        ("bad.xml", "<a>" * 300 + "</a>" * 300, "nested more than 200"),
        ("bad.xml", '<!DOCTYPE a [<!ENTITY b "c">]><annotation>&b;</annotation>', "entities"),
        ("bad.json", "[" * 100_000, "nested more than 200"),
    ],
    ids=["cut", "deep xml", "entities", "deep json"],
)
def test_an_unreadable_label_rejects_its_image(tmp_path, name, content, reason):
    save(labels.voc(tmp_path) / "JPEGImages/bad.jpg", photo(9))
    save(tmp_path / "Annotations" / name, content)
    found = read_source(tmp_path)
    assert labels.objects_of(found) == SAMPLE
    assert [(r.name, reason in r.reason) for r in found.rejected] == [("JPEGImages/bad.jpg", True)]


@pytest.mark.parametrize("counts", [[5, 5], [10**9], "0", "PPPPPP1PPPPPP1"])
def test_run_lengths_must_fit_their_mask(tmp_path, counts):
    data = labels.coco_data(outline="rle")
    data["annotations"][0]["segmentation"]["counts"] = counts
    save(labels.coco(tmp_path) / "annotations/instances_default.json", data)
    assert [reject.name for reject in read_source(tmp_path).rejected] == ["images/yard (1).jpg"]


def test_an_empty_box_does_not_make_a_negative(tmp_path):
    found = read_source(labels.voc(tmp_path, {"a.jpg": [("fire", (5, 5, 5, 9))]}))
    assert not found.pictures[0].labelled and not found.rejected[0].whole


def test_a_source_that_is_mostly_rejects_stops_and_names_the_cause(tmp_path):
    path = labels.coco(tmp_path) / "annotations/instances_default.json"
    save(path, path.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"(?s)3 rejected, 0 read.*malformed.*instances_default"):
        read_source(tmp_path)


def test_a_stray_broken_file_costs_no_photo(tmp_path):
    save(tmp_path / "a.jpg", photo(0))
    save(tmp_path / "settings.json", "{oops")
    save(tmp_path / "a.txt", "Taken on Monday")
    assert len(read_source(tmp_path).pictures) == 1


@pytest.mark.parametrize(
    "content", ["names: [fire", "names: " + "[" * 5000, "names: [[a]]"], ids=len
)
def test_a_broken_class_list_stops_the_source(tmp_path, content):
    save(labels.yolo(tmp_path) / "data.yaml", content)
    with pytest.raises(InputError, match=r"data\.yaml"):
        read_source(tmp_path)


def test_paths_that_are_no_source(tmp_path):
    (tmp_path / "empty").mkdir()
    save(tmp_path / "cut.zip", b"PK\3\4")
    save(tmp_path / "a.json", "{}")
    save(tmp_path / "a.mp4", "not a video")
    for name, said in {
        "missing": "does not exist",
        "empty": "no images",
        "cut.zip": "Is it complete",
        "a.json": "Give the folder",
        "a.mp4": "video is damaged",
    }.items():
        with pytest.raises(InputError, match=said):
            read_source(tmp_path / name)


def test_a_label_cannot_name_an_image_outside_its_source(tmp_path):
    outside = save(tmp_path / "private.jpg", photo(0))
    data = labels.coco_data({"../private.jpg": [], str(outside): []})
    found = survey_source(save(tmp_path / "set/labels.json", data).parent)
    assert not found.pictures
    assert [reject.reason for reject in found.rejected] == ["the labelled image is missing"] * 2


def test_a_zip_entry_cannot_leave_its_folder(tmp_path):
    packed = labels.zipped(labels.yolo(tmp_path / "set"))
    escapes = ["../../out.jpg", str(tmp_path / "out.jpg"), "a\\..\\..\\..\\out.jpg"]
    with zipfile.ZipFile(packed, "a") as archive:
        for name in escapes:
            archive.writestr(zipfile.ZipInfo(name), b"x")
    found = read_source(packed, unpack_to=tmp_path / "unpacked")
    assert sorted(reject.name for reject in found.rejected) == sorted(escapes)
    assert not list(tmp_path.rglob("*out.jpg"))


def test_a_zip_that_grows_too_much_is_refused_before_unpacking(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED_BYTES", 1 << 20)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.jpg", bytes(4 << 20))
    with pytest.raises(InputError, match="over the limit"):
        read_source(tmp_path / "a.zip", unpack_to=tmp_path / "unpacked")
    assert not list(tmp_path.rglob("a.jpg"))


def test_a_label_file_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "a.json").open("wb") as file:
        file.truncate(text.MAX_LABEL_BYTES + 1)
    with pytest.raises(BadFile, match="larger than 256 MiB"):
        text.read_json(tmp_path / "a.json")


TOKENS = [b"", b"null", b"[]", b"{}", b'""', b"-1", b"1e999", b"1e18", b"<", b",", b"\xff", b"\n"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(WRITERS)), st.randoms(use_true_random=True), st.sampled_from(TOKENS))
def test_a_damaged_label_file_never_crashes_or_gives_an_invalid_region(
    tmp_path_factory, kind, rng, token
):
    root = WRITERS[kind](tmp_path_factory.mktemp("set"), {"a.jpg": [("Fire", BOX)]})
    path = rng.choice(sorted(p for p in root.rglob("*.*") if p.suffix not in (".jpg", ".png")))
    content = path.read_bytes()
    start, end = rng.choice([m.span() for m in re.finditer(rb'"\w*"|\[[^][]*\]|[\w.]+', content)])
    save(path, content[:start] + token + content[end:])
    try:
        found = survey_source(root)
    except InputError as error:
        assert path.name in str(error)
        return
    for picture in found.pictures:
        for region in picture.regions:
            x1, y1, x2, y2 = region.xyxy
            assert 0 <= x1 < x2 <= 96 and 0 <= y1 < y2 <= 64
            assert not region.outlined or region.mask(picture.size_wh).shape == (64, 96)


def test_a_label_whose_image_is_gone_does_not_pass_to_a_namesake(tmp_path):
    for split in ("train", "valid"):
        labels.yolo(tmp_path / "yolo" / split, {"a.jpg": [("Fire", BOX)], "b.jpg": []})
    (tmp_path / "yolo/train/images/a.jpg").unlink()
    (tmp_path / "yolo/valid/labels/a.txt").unlink()
    labels.coco(tmp_path / "coco", {"x/a.jpg": [("Fire", BOX)], "x/b.jpg": [], "y/a.jpg": []})
    (tmp_path / "coco/images/x/a.jpg").unlink()
    for name in ("yolo", "coco"):
        found = read_source(tmp_path / name)
        assert not any(picture.regions for picture in found.pictures)
        assert [reject.reason for reject in found.rejected] == ["the labelled image is missing"]
