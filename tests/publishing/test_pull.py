"""Fetching, listing and comparing published versions, with no project."""

import json
import shutil

import pytest
from dvc.repo import Repo
from support.commands import git
from support.releases import command, files_of

from flamesmith.core.errors import InputError
from flamesmith.publishing.published import Published
from flamesmith.publishing.pull import pull_release
from flamesmith.publishing.storage import RemoteError
from flamesmith.publishing.versions import Version, find_version

OLD, NEW = Version(1, 0, 0), Version(1, 1, 0)


@pytest.fixture
def url(shelf):
    return (shelf / "project").as_uri()


@pytest.fixture
def downloads(monkeypatch):
    """The names of the shards that are downloaded."""
    names, download = [], Published.download

    def counted(self, name, target):
        names.append(name)
        download(self, name, target)

    monkeypatch.setattr(Published, "download", counted)
    return names


def test_any_version_replaces_another_and_leaves_other_files(shelf, url, tmp_path, downloads):
    pull_release(url, NEW, tmp_path)
    assert files_of(tmp_path) == files_of(shelf / "1.1.0")
    downloads.clear()
    pull_release(url, NEW, tmp_path)
    assert not downloads

    (tmp_path / "notes.txt").write_bytes(b"mine")
    pull_release(url, OLD, tmp_path)

    assert files_of(tmp_path) == files_of(shelf / "1.0.0") | {"notes.txt": b"mine"}
    assert not list(tmp_path.glob(".*"))


def test_the_command_exports_the_highest_version(url, tmp_path):
    said = command("pull", url, "data", "--format", "yolo", cwd=tmp_path)

    assert "version 1.1.0" in said
    assert len(list(tmp_path.glob("data/images/*/*.jpg"))) == 14
    assert "version 1.1.0" in (tmp_path / "data/README.md").read_text(encoding="utf-8")
    assert not list(tmp_path.rglob("*.tar"))


def test_dvc_get_and_dvc_import_fetch_a_version(shelf, url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Repo.get(url, "data/release", "got", rev=OLD.tag)
    git("init")
    with Repo.init() as repo:
        repo.imp(url, "data/release", "imported", rev=NEW.tag)

    assert files_of(tmp_path / "got") == files_of(shelf / "1.0.0")
    assert files_of(tmp_path / "imported") == files_of(shelf / "1.1.0")


@pytest.mark.parametrize("name", ["scenes-000002.tar", "manifest.json", "README.md"])
def test_damage_on_the_remote_is_named_and_the_next_pull_resumes(
    shelf, url, tmp_path, downloads, name
):
    moved = shutil.copytree(shelf / "remote", tmp_path / "moved")
    whole = (shelf / "1.0.0" / name).read_bytes()
    path = next(moved / key for key, content in files_of(moved).items() if content == whole)
    path.chmod(0o644)
    path.write_bytes(whole[:-1] + b" ")

    with pytest.raises(InputError, match=f"{name} of version 1.0.0 does not match its checksum"):
        pull_release(url, OLD, tmp_path / "out", str(moved))
    assert not files_of(tmp_path / "out")

    path.write_bytes(whole)
    pull_release(url, OLD, tmp_path / "out", str(moved))
    assert files_of(tmp_path / "out") == files_of(shelf / "1.0.0")
    assert downloads.count("scenes-000000.tar") == 1


def test_a_remote_that_has_gone_is_named(url, tmp_path):
    with pytest.raises(RemoteError, match="from its DVC remote"):
        pull_release(url, OLD, tmp_path / "out", str(tmp_path / "nowhere"))


@pytest.mark.parametrize("name", ["README.md", "manifest.json"])
def test_the_users_files_are_never_replaced(url, tmp_path, name):
    (tmp_path / name).write_bytes(b"{}")
    with pytest.raises(InputError, match="another folder"):
        pull_release(url, OLD, tmp_path)
    assert files_of(tmp_path) == {name: b"{}"}


def test_a_missing_version_or_repository_is_named(url, stand_in, tmp_path):
    with pytest.raises(InputError, match=r"no version 3\.0\.0. Its latest are 1\.0\.0, 1\.1\.0"):
        find_version(url, "3.0.0")
    with pytest.raises(InputError, match="no published version"):
        find_version(str(stand_in), None)
    with pytest.raises(InputError, match="git:"):
        find_version(str(tmp_path / "nowhere"), None)


def test_versions_lists_them(url):
    rows = json.loads(command("versions", url, "--json"))
    assert [(row["version"], row["scenes"], row["proof"]) for row in rows] == [
        ("1.0.0", 10, "skipped"),
        ("1.1.0", 14, "helps"),
    ]


def test_compare_shows_counts_params_sources_and_proof(shelf):
    said = command("compare", "1.0.0", "data/release", cwd=shelf / "project")
    for line in (
        "scenes: 10 -> 14",
        "fuse.seed: 0 -> 1",
        "backgrounds/yard.pictures: 10 -> 14",
        'status: "skipped" -> "helps"',
        "generators: the same",
    ):
        assert line in said
    assert "steps" not in said
