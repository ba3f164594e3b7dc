"""Publishing from a real DVC and git project."""

import os
import shutil
import subprocess
import sys

import pytest
from support.commands import git
from support.releases import command, files_of
from support.stand_in import build, set_backgrounds, set_params, set_remote

from flamesmith.core.errors import InputError
from flamesmith.publishing import publish as publishing
from flamesmith.publishing.cleaning import clear_cache
from flamesmith.publishing.freshness import hold
from flamesmith.publishing.gate_names import Gate
from flamesmith.publishing.gates import GateError
from flamesmith.publishing.lock import BusyError, project_lock
from flamesmith.publishing.publish import publish
from flamesmith.publishing.pull import pull_release
from flamesmith.publishing.storage import RemoteError
from flamesmith.publishing.versions import Version, list_versions

FIRST = Version(1, 0, 0)


def tags(project):
    return git("tag", cwd=project).stdout.split()


def pulled(project, version=FIRST):
    folder = project.parent / f"pulled-{version}"
    return files_of(pull_release(project.as_uri(), version, folder).folder)


def test_only_the_release_leaves_and_only_the_projects_files_are_committed(project, remote):
    (project / "notes.txt").write_text("mine")
    git("add", "notes.txt", cwd=project)

    said = command("publish", cwd=project)

    assert "Published dataset@v1.0.0" in said
    assert "show the background photos" in said
    assert "backgrounds/yard: CC0" in said
    release = files_of(project / "data/release")
    stored = {name: data for name, data in files_of(remote).items() if not name.endswith(".dir")}
    assert sorted(stored.values()) == sorted(release.values())
    committed = git("show", "--name-only", "--format=", cwd=project).stdout.split()
    assert committed == [".dvc/config", "dvc.lock"]
    assert git("status", "--short", cwd=project).stdout == "A  notes.txt\n"


def test_nothing_new_is_not_published_and_a_tag_is_never_moved(project):
    assert publish(project, "v2.3.4").tag == "dataset@v2.3.4"
    assert not publish(project).new
    with pytest.raises(InputError, match="exists already"):
        publish(project, "2.3.4")
    assert tags(project) == ["dataset@v2.3.4"]


def test_the_next_version_is_minor_and_major_when_the_classes_change(project, shelf):
    assert tags(shelf / "project") == ["dataset@v1.0.0", "dataset@v1.1.0"]
    publish(project, "1.9.2")
    set_params(project, classes=["fire", "person"])
    build(project)
    assert str(publish(project).version) == "2.0.0"


@pytest.mark.parametrize("version", ["1.0", "1.0.0-rc1", "01.0.0", "", "latest"])
def test_a_version_is_three_numbers(tmp_path, version):
    with pytest.raises(InputError, match="three numbers"):
        publish(tmp_path, version)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda p: set_backgrounds(p, 11), "package: data/raw/backgrounds.txt"),
        (lambda p: (p / "data/raw/flames.txt").write_text("more"), "crop: data/raw/flames.txt"),
        (lambda p: set_params(p, steps=2), "train_gan: params.yaml"),
        (lambda p: (p / "data/release/scenes-000001.tar").unlink(), "package: data/release"),
        (lambda p: (p / "dvc.lock").unlink(), "never made"),
    ],
)
def test_a_stale_or_partial_release_is_refused(project, remote, change, named):
    change(project)
    with pytest.raises(InputError, match=named):
        publish(project)
    assert not tags(project)
    assert not remote.exists()


def test_held_weights_are_fresh_until_their_inputs_change_again(project):
    (project / "data/raw/flames.txt").write_text("more footage")
    build(project, "crop")
    with pytest.raises(InputError, match="train_gan: data/crops"):
        publish(project)

    hold(project, ["train_gan"])
    assert "Weights held as they were: train_gan." in publish(project).lines

    (project / "data/raw/flames.txt").write_text("yet more footage")
    build(project, "crop")
    with pytest.raises(InputError, match="train_gan: data/crops"):
        publish(project)


def test_weights_that_were_edited_cannot_be_held(project):
    (project / "data/weights.txt").write_text("edited")
    hold(project, ["train_gan", "package"])
    with pytest.raises(InputError, match="train_gan: data/weights"):
        publish(project)


def test_a_gate_stops_a_version_until_it_is_allowed(project, remote):
    publish(project)
    before = files_of(remote)
    set_backgrounds(project, 6)
    build(project)

    with pytest.raises(GateError, match="backgrounds/yard has shrunk from 10 to 6"):
        publish(project, allow=[Gate.LABELS])
    assert files_of(remote) == before

    publish(project, allow=[Gate.SOURCES])
    assert "shrunk" in git("tag", "-n9", "--list", "dataset@v1.1.0", cwd=project).stdout


@pytest.mark.parametrize("step", ["push_release", "commit_project", "tag_head"])
def test_interrupted_before_any_step_it_can_be_run_again(project, monkeypatch, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(publishing, step, interrupt)
        publish(project)
    assert not tags(project)

    assert publish(project).version == FIRST
    assert git("log", "--format=%s", cwd=project).stdout == "Publish dataset 1.0.0\nStart\n"
    assert pulled(project) == files_of(project / "data/release")


def test_another_project_as_the_working_folder_is_not_read(project, tmp_path, monkeypatch):
    other = tmp_path / "other"
    other.mkdir()
    (other / "dvc.yaml").write_bytes((project / "dvc.yaml").read_bytes())
    (other / "dvc.lock").write_text("schema: [")
    monkeypatch.chdir(other)

    assert publish(project).version == FIRST


def test_a_remote_that_is_away_leaves_no_tag(project, remote):
    remote.write_text("not a folder")
    with pytest.raises(RemoteError, match="Cannot push"):
        publish(project)
    assert not tags(project)


def test_files_that_the_remote_lost_are_pushed_again(project, remote):
    publish(project)
    whole = files_of(remote)
    lost, cut = [remote / name for name in whole if not name.endswith(".dir")][:2]
    for path in (lost, cut):
        path.chmod(0o644)
    lost.unlink()
    cut.write_bytes(b"half")

    publish(project, "1.0.1")

    assert files_of(remote) == whole


@pytest.mark.parametrize(
    ("url", "options", "said"),
    [
        ("s3://bucket/fire", {"secret_access_key": "hunter2"}, "credential"),
        ("http://me:hunter2@127.0.0.1/fire", {}, "credential"),
        ("../../remote", {}, "relative path"),
    ],
)
def test_a_config_that_leaks_or_cannot_be_followed_is_refused(project, url, options, said):
    set_remote(project, url, **options)
    with pytest.raises(InputError, match=said) as refusal:
        publish(project)
    assert "hunter2" not in str(refusal.value)


def test_no_project_and_no_remote_each_say_what_to_do(stand_in, tmp_path):
    with pytest.raises(InputError, match="flamesmith init"):
        publish(tmp_path)
    with pytest.raises(InputError, match="dvc remote add"):
        publish(stand_in)


def test_it_needs_no_git_identity_and_pushes_to_git_only_when_asked(project, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("GIT_AUTHOR", "GIT_COMMITTER"))]:
        monkeypatch.delenv(name)
    server = tmp_path / "server.git"
    git("init", "--bare", server)
    git("remote", "add", "origin", server, cwd=project)

    assert "git push --follow-tags" in publish(project).lines[-1]
    assert not list_versions(str(server))

    publish(project, git_remote="origin")
    assert list_versions(str(server)) == [FIRST]


def test_one_process_at_a_time(project):
    wait = (
        "import sys, pathlib; from flamesmith.publishing.lock import project_lock\n"
        "with project_lock(pathlib.Path()): print(flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", wait], cwd=project, **pipes) as other:
        other.stdout.readline()
        with pytest.raises(BusyError):
            publish(project)
    with project_lock(project):
        assert publish(project).new


def test_clearing_the_cache_keeps_every_tagged_version(project, remote):
    publish(project)
    first = files_of(project / "data/release")
    for seed in (1, 2):
        set_params(project, seed=seed)
        build(project)

    assert clear_cache(project) > 0

    assert pulled(project) == first
    shutil.rmtree(remote)
    from_cache = pull_release(str(project), FIRST, project.parent / "from-cache")
    assert files_of(from_cache.folder) == first
    assert publish(project).new


def test_a_shared_cache_is_not_cleared(project, tmp_path):
    (project / ".dvc/config.local").write_text(f"[cache]\n    dir = {tmp_path / 'shared'}\n")
    with pytest.raises(InputError, match="other projects"):
        clear_cache(project)
