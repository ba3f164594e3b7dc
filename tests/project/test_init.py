"""Making a project from the user's sources."""

import os
from pathlib import Path

import pytest
from support.commands import flamesmith, git
from support.labels import photo, save, yolo, zipped

from flamesmith.core.errors import InputError
from flamesmith.core.files import PACKAGE, fingerprint
from flamesmith.core.params import read_params
from flamesmith.project.creation import create_project, upgrade_project
from flamesmith.project.inputs import copy_source
from flamesmith.project.installation import TEMPLATE, link_installation
from flamesmith.project.presets import Preset
from flamesmith.project.repository import remote_url
from flamesmith.project.settings import completed


@pytest.fixture
def sources(tmp_path):
    yard = tmp_path / "in/Hof (süd)"
    for number in range(3):
        save(yard / f"{number}.jpg", photo(number))
    return {"flames": [yolo(tmp_path / "in/clips")], "backgrounds": [yard]}


def create(folder, sources, **options):
    return create_project(folder, sources, Preset.QUICK, **options)


def test_init_copies_the_sources_and_commits_none_of_them(tmp_path, sources):
    (clips,), (yard,) = sources.values()
    save(yard / "cut off.jpg", b"\xff\xd8 and no more")
    originals = fingerprint([tmp_path / "in"])
    options = ["--flames", "in/clips", "--backgrounds", yard, "--test", clips, "--preset", "cpu"]
    done = flamesmith("init", "p", *options, "--flame-class", "Fire", cwd=tmp_path)
    project = tmp_path / "p"

    assert "left out cut off.jpg" in done.stdout
    for role, source in ("flames", clips), ("backgrounds", yard), ("test", clips):
        assert fingerprint([project / "data/raw" / role / source.name]) == fingerprint([source])
    (project / "data/raw/backgrounds" / yard.name / "0.jpg").write_bytes(b"edited in place")
    assert fingerprint([tmp_path / "in"]) == originals

    assert (project / "dvc.yaml").read_bytes() == (TEMPLATE / "dvc.yaml").read_bytes()
    assert (project / "src/flamesmith").resolve() == PACKAGE
    assert read_params(project / "params.yaml")["ingest"]["flame_class"] == "Fire"
    assert git("status", "--porcelain", cwd=project).stdout == ""
    assert not [
        f for f in git("ls-files", cwd=project).stdout.split() if f.startswith(("data", "src"))
    ]
    assert git("grep", "-F", str(tmp_path), cwd=project).stdout.split() == [
        ".dvc/config:", "url", "=", f"{project}-remote"
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("role", "name", "said"),
    [
        ("flames", "missing", "does not exist"),
        ("backgrounds", "empty", "empty"),
        ("backgrounds", "broken", "a.jpg"),
        ("flames", "in/Hof (süd)", "no flame is labelled"),
        ("test", ".", "holds the project"),
    ],
)
def test_a_bad_source_is_named_and_nothing_is_written(tmp_path, sources, role, name, said):
    (tmp_path / "empty").mkdir()
    save(tmp_path / "broken/a.jpg", b"not a picture")
    with pytest.raises(InputError, match=f"(?s)--{role}: .*{said}"):
        create(tmp_path / "p", sources | {role: [tmp_path / name]})
    assert not (tmp_path / "p").exists()


def test_the_command_exits_with_2(tmp_path):
    assert "nowhere" in flamesmith("init", "p", "--flames", "nowhere", cwd=tmp_path, code=2).stderr


def test_a_folder_in_use_is_left_alone(tmp_path, sources):
    notes = save(tmp_path / "p/notes.txt", "mine")
    with pytest.raises(InputError, match="not an empty folder"):
        create(tmp_path / "p", sources)
    assert list(notes.parent.iterdir()) == [notes]


def test_a_late_failure_leaves_the_folder_as_it_was(tmp_path, sources):
    (tmp_path / "p").mkdir()
    with pytest.raises(InputError, match="Unsupported URL"):
        create(tmp_path / "p", sources, remote="nonsense://store")
    assert list((tmp_path / "p").iterdir()) == []


def test_remotes_are_absolute_outside_and_free_of_credentials(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project, store = tmp_path / "p", tmp_path / "my store"
    assert remote_url(project, "my store") == remote_url(project, store.as_uri()) == str(store)
    assert remote_url(project, "ssh://me@example.invalid/sets") == "ssh://me@example.invalid/sets"
    with pytest.raises(InputError, match="outside the project"):
        remote_url(project, "p/store")
    with pytest.raises(InputError, match="credential") as refused:
        remote_url(project, "https://me:hunter2@example.invalid/sets")
    assert "hunter2" not in str(refused.value)


def test_sources_of_one_name_stay_apart(tmp_path):
    raw = tmp_path / "raw"
    raw.mkdir()
    for place in "a/yard", "b/Yard", "starter":
        copy_source(save(tmp_path / place / "0.jpg", photo(0)).parent, raw)
    copy_source(Path(zipped(tmp_path / "a/yard")), raw)
    copy_source(save(tmp_path / "yard.png", photo(1)), raw)
    copies = {path.relative_to(raw).as_posix() for path in raw.rglob("*.*")}
    assert copies == {
        "yard/0.jpg",
        "Yard-2/0.jpg",
        "starter-2/0.jpg",
        "yard-3.zip",
        "yard-4/yard.png",
    }


def test_links_become_files_and_repositories_are_left_behind(tmp_path):
    source, raw = tmp_path / "yard", tmp_path / "raw"
    raw.mkdir()
    save(source / ".git/HEAD", "ref")
    (source / "0.jpg").symlink_to(save(tmp_path / "elsewhere.jpg", photo(0)))
    (source / "loop").symlink_to(source)
    copy_source(source, raw)
    assert [(path.name, path.is_symlink()) for path in (raw / "yard").iterdir()] == [
        ("0.jpg", False)
    ]


def test_the_code_is_copied_where_links_are_not_allowed(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(os, "symlink", refuse)
        link_installation(tmp_path)
    code = tmp_path / "src/flamesmith"
    assert not code.is_symlink()
    assert fingerprint([code / "core"]) == fingerprint([PACKAGE / "core"])
    link_installation(tmp_path)
    assert code.is_symlink()


def test_upgrade_mends_a_clone_of_an_older_project(tmp_path, sources):
    project = tmp_path / "p"
    create(project, sources)
    (project / "dvc.yaml").write_text("stages: {}\n")
    (project / "params.yaml").write_text("fuse: {count: 7}\n")
    with pytest.raises(InputError, match="commit them first"):
        upgrade_project(project)
    git("commit", "-am", "As an older version made it", cwd=project)
    git("clone", project, clone := tmp_path / "clone")

    upgrade_project(clone)
    assert (clone / "dvc.yaml").read_bytes() == (TEMPLATE / "dvc.yaml").read_bytes()
    params = read_params(clone / "params.yaml")
    assert (params["fuse"]["count"], params["crop"]["size"]) == (7, 32)
    assert (clone / "src/flamesmith/core").is_dir()
    assert (clone / "data/raw/test").is_dir()


def test_the_params_of_the_first_version_open():
    values = read_params(Path(__file__).parents[1] / "fixtures/params-0.1.0.yaml")
    effects = completed(values)["fuse"]["effects"]
    assert effects["night"] == values["fuse"]["effects"]["night"]
    assert "lamps" not in effects
