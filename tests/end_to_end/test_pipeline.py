"""The real stages under DVC, from the starter data to a release."""

import json
import os
import re
import shutil
import sys

import pytest
from support.commands import dvc, flamesmith, git
from support.labels import photo, save
from support.processes import assert_gone, background, dask_cluster, wait_until
from support.projects import copy_project

from flamesmith.core.files import fingerprint
from flamesmith.core.lifetime import descendants
from flamesmith.project.settings import set_params
from flamesmith.release.audit import label_faults
from flamesmith.release.folder import open_release

AFTER_FUSION = ["fuse", "prove", "package", "report"]


@pytest.fixture
def project(built_project, tmp_path):
    return copy_project(built_project, tmp_path)


def stages_run(done):
    return re.findall(r"Running stage '(\w+)'", done.stdout)


def test_the_starter_data_becomes_a_release_that_says_so(built_project):
    release = open_release(built_project / "data/release")
    counts = release.manifest.counts
    assert (counts.scenes, len(release.shards)) == (60, 3)
    assert 0 < counts.fire_free < counts.scenes - counts.fire_free <= counts.boxes
    assert list(label_faults(release)) == []
    assert release.manifest.starter
    for page in "data/release/README.md", "reports/index.html":
        assert "starter" in (built_project / page).read_text(encoding="utf-8").lower()


def test_nothing_private_enters_git_or_the_release(built_project):
    tracked = git("ls-files", cwd=built_project).stdout.splitlines()
    assert "dvc.lock" in tracked
    assert not [name for name in tracked if name.startswith(("data/", "reports/", "src/"))]
    for path in built_project / "dvc.lock", *(built_project / "data/release").iterdir():
        assert os.fsencode(built_project.parent) not in path.read_bytes()
        assert os.fsencode(sys.prefix) not in path.read_bytes()


def test_a_second_repro_does_nothing(project):
    assert stages_run(dvc("repro", cwd=project)) == []
    assert git("status", "--porcelain", cwd=project).stdout == ""


def test_metrics_and_plots_show(project):
    shown = json.loads(dvc("metrics", "show", "--json", cwd=project).stdout)[""]["data"]
    evaluated = shown["reports/metrics/evaluate.json"]["data"]
    assert all(0 <= evaluated[name]["copy_rate"] <= 1 for name in ("gan", "ddpm"))
    assert shown["reports/metrics/fuse.json"]["data"]["scenes"] == 60
    plots = json.loads(dvc("plots", "show", "--json", cwd=project).stdout)
    assert "errors" not in plots
    assert plots["data"]["GAN losses"][0]["content"]["data"]["values"]
    assert "reports/sheets/scenes.jpg" in plots["data"]


def test_an_experiment_on_a_fusion_param_retrains_nothing(project):
    assert stages_run(dvc("exp", "run", "-S", "fuse.count=30", cwd=project)) == AFTER_FUSION
    assert len(open_release(project / "data/release")) == 30
    assert "fuse.count" in dvc("exp", "show", "--csv", cwd=project).stdout


def test_a_bad_param_is_named_by_a_dvc_outside_its_environment(project, tmp_path):
    """The `python` on PATH has no flamesmith, as when nobody has activated the environment."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/python").symlink_to(sys._base_executable)
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    before = fingerprint([project / "data"])
    params = (project / "params.yaml").read_text(encoding="utf-8")
    (project / "params.yaml").write_text(
        params.replace("count: 60 ", "count: -6 "), encoding="utf-8"
    )
    done = dvc("repro", cwd=project, code=255, env={"PATH": str(tmp_path / "bin")})
    assert "Param fuse.count is -6" in done.stderr
    assert "exited with 2" in done.stderr

    (project / "params.yaml").write_text(params, encoding="utf-8")
    assert stages_run(dvc("repro", cwd=project)) == []
    assert fingerprint([project / "data"]) == before


def test_a_stage_ends_when_dvc_is_killed(project, tmp_path):
    set_params(project / "params.yaml", ["fuse.count=10000000"])
    with background("dvc", "repro", cwd=project, log=tmp_path / "log") as repro:
        wait_until(lambda: list(project.glob(".flamesmith/work/fuse/*/scenes-*.tar")))
        started = descendants(repro)
        repro.kill()
        assert started
        assert_gone(started)


@pytest.mark.slow
def test_run_takes_in_a_new_background_lists_a_broken_one_and_retrains_nothing(project, tmp_path):
    save(project / "data/raw/backgrounds/yard/gate.jpg", photo(3, (320, 240)) // 4)
    save(project / "data/raw/backgrounds/yard/fence.jpg", photo(4, (320, 240)) // 4)
    save(project / "data/raw/backgrounds/yard/cut off.jpg", b"\xff\xd8 and no more")
    log = flamesmith("run", cwd=project).stderr
    assert re.findall(r"Running stage '(\w+)'", log) == ["screen", *AFTER_FUSION]
    assert "cut off.jpg" in log
    flamesmith("export", "data/release", tmp_path / "yolo", "--format", "yolo", cwd=project)
    assert len(list((tmp_path / "yolo").rglob("images/**/*.jpg"))) == 60


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_makes_the_same_bytes(project, tmp_path):
    set_params(project / "params.yaml", ["fuse.count=1500", "sample.count=40"])
    dvc("repro", "fuse", cwd=project)
    outputs = [project / "data/samples", project / "data/scenes"]
    local = fingerprint(outputs)

    with dask_cluster(tmp_path / "cluster") as cluster:
        env = {"FLAMESMITH_DASK": cluster.address}
        dvc("repro", "--force", "--single-item", "sample", cwd=project, env=env)
        again = ("dvc", "repro", "--force", "--single-item", "fuse")
        with background(*again, cwd=project, env=env, log=tmp_path / "log") as repro:
            wait_until(lambda: list(project.glob(".flamesmith/work/fuse/*/scenes-*.tar")))
            assert list((tmp_path / "cluster/a").rglob("pixels.bin"))
            cluster.workers[0].kill()
            assert not (project / "data/scenes/scenes.json").exists()
            assert repro.wait() == 0, (tmp_path / "log").read_text()
    assert fingerprint(outputs) == local
