"""What the names of classes and files are taken to mean."""

import pytest

from flamesmith.core.errors import InputError
from flamesmith.formats.classes import flame_classes, may_show_fire, require_named_class
from flamesmith.formats.names import clip_and_frame, split_of_folder

HASH = "0123456789abcdef0123456789abcdef"


@pytest.mark.parametrize(
    ("classes", "wanted", "expected"),
    [
        (["smoke", "FIRE"], None, ["FIRE"]),
        (["Flames", "fire", "person"], None, ["Flames", "fire"]),
        (["fire", "no_fire", "non-fire", "fire hydrant", "firefighter"], None, ["fire"]),
        (["Fire Extinguisher", "person"], None, []),
        (["Pothole"], None, []),
        (["0", "1"], None, []),
        (["0", "1"], "1", ["1"]),
        (["Yangın", "duman"], "yangın", ["Yangın"]),  # noqa: RUF001
        (["small fire", "big_fire", "smoke"], "Small Fire, big-fire", ["small fire", "big_fire"]),
        (["fire"], "named for another source", ["fire"]),
    ],
)
def test_flames_are_matched_by_name(classes, wanted, expected):
    assert list(flame_classes(classes, wanted)) == expected


@pytest.mark.parametrize("classes", [["fire-smoke", "person"], ["fire", "small fire"]])
def test_an_ambiguous_list_is_shown(classes):
    with pytest.raises(InputError, match=f"{classes[0]!r}, {classes[1]!r}.*--flame-class"):
        flame_classes(classes)


def test_a_flame_class_that_nothing_has_is_refused():
    with pytest.raises(InputError, match=r"no class 'fier'.*'fire', 'smoke'"):
        require_named_class(["fire", "smoke"], "fier")


def test_what_rules_out_a_negative():
    assert all(map(may_show_fire, ["Smoke", "white_smoke", "fire-smoke", "3", "unnamed"]))
    assert not any(map(may_show_fire, ["no smoke", "smoke detector", "person", "no-fire"]))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Video01/Video01_Frame/Video01_Frame_012.jpg", ("Video01", 12)),
        (f"train/images/yard_mp4-107_jpg.rf.{HASH}.jpg", ("yard_mp4", 107)),
        ("valid/yard/frame_000010.PNG", ("yard", 10)),
        ("clip03/007.jpg", ("clip03", 7)),
        ("holiday/IMG_0042.jpg", (None, None)),
    ],
)
def test_clips_are_known_by_name(name, expected):
    assert clip_and_frame(name) == expected


def test_splits_are_known_by_folder():
    folders = ["Valid/images", "images/val2017", "obj_test_data", "test/train", "test burn 1", ""]
    assert list(map(split_of_folder, folders)) == ["val", "val", "test", "train", None, None]
