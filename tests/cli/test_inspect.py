"""`flamesmith inspect`, as a user runs it."""

import json

import numpy as np
from PIL import Image
from support import labels
from support.commands import flamesmith

from flamesmith.core.sheets import BOX_COLOUR


def test_json_counts_every_split_and_lists_rejects(tmp_path):
    for split in ("train", "valid"):
        labels.yolo(tmp_path / "set" / split, mixed=True)
    labels.save(tmp_path / "set/train/images/[red]bad.jpg", b"")
    done = flamesmith("inspect", tmp_path / "set", "--json", "--sheet", tmp_path / "sheet.png")
    said = json.loads(done.stdout)
    assert (said["format"], said["images"], said["boxes"]) == ("yolo", 6, 10)
    assert (said["splits"], said["flames"]) == ({"train": 3, "val": 3}, 6)
    assert [reject["name"] for reject in said["rejected"]] == ["train/images/[red]bad.jpg"]
    with Image.open(tmp_path / "sheet.png") as sheet:
        assert (np.asarray(sheet) == BOX_COLOUR).all(axis=2).any()


def test_a_source_of_rejects_is_listed_and_then_refused(tmp_path):
    labels.save(tmp_path / "[red]bad.jpg", b"")
    done = flamesmith("inspect", tmp_path, code=2)
    assert "[red]bad.jpg: the file is not an image" in done.stdout
    assert "1 rejected, 0 read" in done.stderr
