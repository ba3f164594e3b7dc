"""Copies of a built stand-in project, each with a remote of its own."""

import shutil

import pytest
from support.stand_in import build, make_project, set_backgrounds, set_params, set_remote

from flamesmith.publishing.publish import publish


@pytest.fixture(scope="session")
def stand_in(tmp_path_factory):
    project = tmp_path_factory.mktemp("stand-in") / "project"
    make_project(project)
    return project


@pytest.fixture
def remote(tmp_path):
    return tmp_path / "remote"


@pytest.fixture
def project(stand_in, tmp_path, remote):
    copy = shutil.copytree(stand_in, tmp_path / "my projéct")
    set_remote(copy, remote)
    return copy


@pytest.fixture(scope="session")
def shelf(stand_in, tmp_path_factory):
    """A project with 1.0.0 (10 scenes) and 1.1.0 (14, another seed). Tests must not change it."""
    folder = tmp_path_factory.mktemp("shelf")
    project = shutil.copytree(stand_in, folder / "project")
    set_remote(project, folder / "remote")
    publish(project)
    shutil.copytree(project / "data/release", folder / "1.0.0")
    set_backgrounds(project, 14)
    set_params(project, seed=1, proof={"status": "helps", "validation": {"mean": 30, "spread": 1}})
    build(project)
    publish(project)
    shutil.copytree(project / "data/release", folder / "1.1.0")
    return folder
