"""A project made by an installed wheel, away from the checkout."""

import sys
from pathlib import Path

import pytest
from support.commands import dvc, flamesmith, run

ROOT = Path(__file__).parents[2]


@pytest.mark.slow
def test_an_install_from_a_git_url_makes_scenes_and_a_project(tmp_path):
    """pip builds the wheel from the last commit."""
    site, url = tmp_path / "site", f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, url)
    flamesmith("init", "p", cwd=tmp_path, env={"PYTHONPATH": str(site)})
    where = "--backgrounds", "p/data/raw/backgrounds", "--out", "scenes"
    flamesmith("synth", *where, "--count", 20, cwd=tmp_path, env={"PYTHONPATH": str(site)})
    assert len(list(tmp_path.glob("scenes/images/*/*.jpg"))) == 20

    project = tmp_path / "p"
    assert (project / "src/flamesmith").resolve() == site / "flamesmith"
    for name in "dvc.yaml", "params.yaml", "pipeline/prefect.yaml", "pipeline/flows.py":
        assert (project / name).read_bytes() == (ROOT / name).read_bytes()
    dvc("repro", "screen", "crop", cwd=project)
    assert (project / "data/crops/train/flames.json").exists()

    with (site / "flamesmith/sources/crops.py").open("a") as upgraded:
        upgraded.write("# a later version\n")
    assert "crop:" in dvc("status", "crop", cwd=project).stdout
