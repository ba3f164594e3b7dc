"""A project made by an installed wheel, away from the checkout."""

import sys
from pathlib import Path

import pytest
from support.commands import dvc, flamesmith, run

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_a_wheel_makes_a_project_that_runs(tmp_path):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, ROOT)
    flamesmith("init", "p", cwd=tmp_path, env={"PYTHONPATH": str(site)})

    project = tmp_path / "p"
    assert (project / "src/flamesmith").resolve() == site / "flamesmith"
    for name in "dvc.yaml", "params.yaml", "pipeline/prefect.yaml", "pipeline/flows.py":
        assert (project / name).read_bytes() == (ROOT / name).read_bytes()
    dvc("repro", "screen", "crop", cwd=project)
    assert (project / "data/crops/train/flames.json").exists()

    with (site / "flamesmith/sources/crops.py").open("a") as upgraded:
        upgraded.write("# a later version\n")
    assert "crop:" in dvc("status", "crop", cwd=project).stdout
