"""`flamesmith synth`, as a user runs it."""

import json
import shutil
import sys

import pytest
from support.commands import flamesmith, run
from support.fusion import cold_picture
from support.labels import save
from support.releases import command, files_of

OFFLINE = """
import sys
from flamesmith.cli.main import main

def refuse(event, arguments):
    assert event not in ("socket.connect", "socket.getaddrinfo"), arguments
    assert event != "import" or arguments[0] not in ("dvc", "prefect"), arguments[0]

sys.addaudithook(refuse)
main()
"""


def synth(photos, out, model, *more):
    return ["synth", "--backgrounds", photos, "--out", out, "--model", model, "--size", 128, *more]


def test_the_bundled_weights_make_a_dataset_with_no_network_dvc_or_prefect(photos, tmp_path):
    source, out = shutil.copytree(photos, tmp_path / "photos"), tmp_path / "out"
    save(source / "cut off.jpg", b"\xff\xd8 and no more")
    save(out / "notes.txt", "mine")
    arguments = "synth", "--backgrounds", source, "--out", out, "--count", 30
    done = run(sys.executable, "-c", OFFLINE, *arguments)
    labels = [path.read_text() for path in out.glob("labels/*/*.txt")]
    assert len(labels) == len(list(out.glob("images/*/*.jpg"))) == 30
    assert 0 < labels.count("") < 15
    assert {line.split()[0] for text in labels for line in text.splitlines()} == {"0"}
    assert "cut off.jpg" in done.stdout + json.loads((out / "left-out.json").read_bytes())[0]
    assert "VisiFire" in (out / "README.md").read_text(encoding="utf-8")
    assert (out / "sheet.jpg").exists()
    assert (out / "notes.txt").read_text() == "mine"


@pytest.mark.slow
def test_any_number_of_workers_gives_the_same_bytes(photos, built_project, tmp_path):
    for workers in 1, 2:
        out = tmp_path / str(workers)
        flamesmith(*synth(photos, out, built_project, "--count", 120, "--workers", workers))
    assert files_of(tmp_path / "1") == files_of(tmp_path / "2")


def test_a_second_run_replaces_the_first(photos, built_project, tmp_path):
    command(*synth(photos, tmp_path, built_project, "--count", 20))
    command(
        *synth(photos, tmp_path, built_project / "data/models", "--count", 5, "--format", "coco")
    )
    assert len(list(tmp_path.glob("images/*/*.jpg"))) == 5
    assert not (tmp_path / "labels").exists()
    assert "VisiFire" not in (tmp_path / "README.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["data.yaml", "README.md", "sheet.jpg"])
def test_a_file_that_it_did_not_write_is_never_replaced(photos, tmp_path, name):
    from flamesmith.core.errors import InputError

    save(tmp_path / name, b"mine")
    with pytest.raises(InputError, match=name):
        command("synth", "--backgrounds", photos, "--out", tmp_path)
    assert files_of(tmp_path).keys() == {name}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--backgrounds", "missing", "--out", "out"], "missing does not exist"),
        (["--backgrounds", ".", "--out", "out"], "among the backgrounds"),
        (["--backgrounds", ".", "--out", "../out", "--count", 0], "count is 0"),
    ],
)
def test_bad_input_exits_with_2(tmp_path, arguments, said):
    assert said in flamesmith("synth", *arguments, cwd=tmp_path, code=2).stderr
    assert not any(tmp_path.iterdir())


def test_no_validation_or_flame_photo_becomes_a_background(built_project, tmp_path):
    for folder, names in ("site", "ates"), ("real", "fire"):
        save(tmp_path / folder / "classes.txt", f"{names}\n")
    for seed, name in enumerate(["plain", "burning", "scored"]):
        save(tmp_path / f"site/{name}.jpg", cold_picture(seed=seed))
    save(tmp_path / "real/train/own.jpg", cold_picture(seed=5))
    save(tmp_path / "real/valid/scored.jpg", cold_picture(seed=2))
    for name in "site/burning", "real/train/own", "real/valid/scored":
        save(tmp_path / f"{name}.txt", "0 0.5 0.5 0.4 0.4\n")
    options = "--count", 4, "--real", tmp_path / "real", "--flame-class", "ates"
    command(*synth(tmp_path / "site", tmp_path / "out", built_project, *options))
    assert sorted(json.loads((tmp_path / "out/left-out.json").read_bytes())) == [
        "site/burning.jpg: it is labelled with flame or smoke",
        "site/scored.jpg: it is also a test photo",
    ]
