"""The ingest stage, run in a project folder."""

import json
import shutil
from pathlib import Path

import pytest
from support import labels
from support.labels import photo, save

from flamesmith.core.errors import InputError
from flamesmith.formats.source import read_source
from flamesmith.sources.index import load_ingested
from flamesmith.stages import ingest

FLAMES = Path("data/raw/flames")
ROW = "0 0.5 0.5 0.5 0.6"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def add(name, image, row=ROW, source="own"):
    save(FLAMES / source / "data.yaml", "names: [fire, smoke]")
    path = save(FLAMES / source / name, image)
    save(path.with_suffix(".txt"), row)


def add_clip(clip, seed, count=10, folder=lambda frame: ""):
    for frame in range(count):
        image = photo(seed)
        image[20:44, 8 * frame % 70 :][:, :24] ^= 40
        add(f"{folder(frame)}{clip}_frame_{frame}.png", image)


def run(**params):
    ingest.main(ingest.Params(**params))
    return {entry.picture.name: entry for entry in load_ingested().entries}


@pytest.mark.parametrize("kind", ["yolo mixed", "coco rle", "via csv"])
def test_the_index_holds_what_was_read_and_moves_with_its_project(tmp_path, monkeypatch, kind):
    source = labels.WRITERS[kind](tmp_path / "made")
    (tmp_path / "one" / FLAMES).mkdir(parents=True)
    labels.zipped(source).rename(tmp_path / "one" / FLAMES / "own.zip")
    monkeypatch.chdir(tmp_path / "one")
    run()
    monkeypatch.chdir(tmp_path)
    ingested = load_ingested((tmp_path / "one").rename(tmp_path / "two") / "data/ingested")
    assert [(s.name, s.images, s.boxes) for s in ingested.sources] == [("own", 3, 5)]
    for entry, picture in zip(ingested.entries, read_source(source).pictures, strict=True):
        assert (entry.picture.read() == picture.read()).all() and not entry.fire_free
        for ours, theirs in zip(entry.picture.regions, picture.regions, strict=True):
            assert (ours.label, ours.xyxy, ours.outlined) == (
                theirs.label,
                theirs.xyxy,
                theirs.outlined,
            )
            assert not ours.outlined or (ours.mask((96, 64)) == theirs.mask((96, 64))).all()


def test_a_second_run_writes_the_same_bytes():
    for seed in range(5):
        add_clip(f"c{seed}", seed, 3)
    outputs = []
    for _ in range(2):
        run()
        outputs.append({path: path.read_bytes() for path in Path().rglob("*.json*")})
    assert outputs[0] == outputs[1]
    assert str(Path.cwd()).encode() not in b"".join(outputs[0].values())
    metrics = json.loads(Path("reports/metrics/ingest.json").read_bytes())
    assert (metrics["train"]["usable_flames"], metrics["val"]["groups"]) == (12, 1)


def test_one_clip_is_split_in_time_and_adding_more_moves_nothing():
    add_clip("first", 0, 20)
    before = {name: entry.side for name, entry in run().items()}
    assert list(before.values()) == ["train"] * 15 + ["unused"] + ["val"] * 4
    assert "weaker" in load_ingested().notes[0]
    for seed in range(1, 6):
        add_clip(f"c{seed}", seed)
    shutil.rmtree("data/ingested")  # as DVC does
    run(val_share=0.4)
    after = run()
    assert {name: after[name].side for name in before} == before
    new = {(entry.group, entry.side) for name, entry in after.items() if name not in before}
    assert len(new) == 5 and {side for _, side in new} == {"train", "val"}


def test_the_users_validation_and_what_is_like_it_supply_no_crops():
    for seed in range(6):
        add(f"train/{'abcdef'[seed]}.png", photo(seed))
    add("valid/held.png", photo(10))
    add("test/held.png", photo(11))
    add("train/mirrored.jpg", photo(10, (120, 80))[:, ::-1].copy())
    sides = {name: entry.side for name, entry in run().items()}
    assert sides.pop("valid/held.png") == sides.pop("test/held.png") == "test"
    assert sides.pop("train/mirrored.jpg") == "unused"
    assert set(sides.values()) == {"train", "val"}


def test_clips_that_the_user_split_at_random_still_supply_crops():
    for seed in range(4):
        add_clip(f"c{seed}", seed, 8, lambda frame: "valid/" if frame == 3 else "train/")
    entries = run()
    assert {e.side for name, e in entries.items() if name.startswith("valid")} == {"unused"}
    assert {e.side for e in entries.values()} == {"train", "val", "unused"}
    assert "flatter" in load_ingested().notes[0]


def test_augmented_copies_and_identical_files_count_once():
    for copy in range(3):
        add(f"train/x_jpg.rf.{str(copy) * 32}.jpg", photo(copy))
    add("a.png", photo(5))
    add("b.png", photo(5))
    entries = run().values()
    assert sum(entry.side != "unused" for entry in entries) == 2
    assert len({entry.group for entry in entries}) == 2


def test_what_is_a_negative():
    add_clip("yard", 0, 3)
    add("yard_frame_9.png", photo(1), "")
    add("smoky.png", photo(2), "1 0.5 0.5 0.2 0.2")
    add("empty.png", photo(3), "")
    save(FLAMES / "own/unlabelled.png", photo(4))
    assert [name for name, entry in run().items() if entry.fire_free] == ["empty.png"]


def test_an_image_that_is_damaged_inside_is_a_reject():
    add_clip("yard", 0, 3)
    path = FLAMES / "own/yard_frame_1.png"
    save(path, path.read_bytes()[:100] + bytes(50) + path.read_bytes()[150:])
    assert len(run()) == 2
    assert [reject.name for reject in load_ingested().sources[0].rejected] == [path.name]


@pytest.mark.parametrize(
    ("files", "params", "said"),
    [
        ({}, {}, "holds no source"),
        ({"own/a.jpg": photo(0)}, {}, "1 pictures and 0 labelled flames"),
        ({"own/a.jpg": photo(0), "own/a.txt": ROW}, {}, "classes are: '0'.*--flame-class"),
        ({"own/a.jpg": photo(0), "own/a.txt": ROW}, {"flame_class": "x"}, "no class 'x'"),
        ({"o/val/a.jpg": photo(0), "o/val/a.txt": ROW}, {"flame_class": 0}, "1 lie in your own"),
    ],
)
def test_nothing_to_learn_from_is_said(files, params, said):
    for name, content in files.items():
        save(FLAMES / name, content)
    with pytest.raises(InputError, match=said):
        run(**params)
