"""A real stage meets a fault as it writes, and the same command then gives the same bytes."""

import os

import psutil
import pytest
from support.commands import dvc, git
from support.processes import wait_until
from support.projects import copy_project

from flamesmith.stages.catalogue import SECTIONS

pytestmark = pytest.mark.slow

# Python imports sitecustomize as it starts. This one strikes as a stage places its first file.
STRIKE = """
import os, resource, signal, sys

def strike(event, arguments):
    if event == "os.rename" and ".partial." in str(arguments[0]):
        signal.raise_signal(signal.Signals[os.environ["FAULT"]])

if "flamesmith.stages" in sys.orig_argv:
    if os.environ["FAULT"] == "full disk":
        sys.dont_write_bytecode = True
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
    else:
        sys.addaudithook(strike)
"""
FAULTS = [
    *((stage, "SIGKILL", "exited with -9") for stage in SECTIONS),
    *((stage, "SIGINT", "Interrupted") for stage in ("crop", "fuse")),
    *((stage, "full disk", "File too large") for stage in ("screen", "train_ddpm", "fuse")),
]


def working_in(folder):
    processes = psutil.process_iter(["cwd"])
    return [process for process in processes if process.info["cwd"] == os.fspath(folder)]


@pytest.mark.parametrize(("stage", "fault", "said"), FAULTS)
def test_a_stage_survives(built_project, tmp_path, stage, fault, said):
    project = copy_project(built_project, tmp_path)
    (tmp_path / "sitecustomize.py").write_text(STRIKE)
    again = "repro", "--force", "--single-item", stage

    struck = dvc(*again, cwd=project, code=255, env={"PYTHONPATH": str(tmp_path), "FAULT": fault})
    assert said in struck.stderr or "exited with 137" in struck.stderr
    wait_until(lambda: not working_in(project))

    dvc(*again, cwd=project)
    assert git("diff", "dvc.lock", cwd=project).stdout == ""
