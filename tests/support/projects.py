"""A real project on the starter data, small enough for tests."""

import shutil

from support.commands import dvc, flamesmith, git

from flamesmith.project.settings import set_params

TINY = [
    *(
        f"train_{net}.{name}=2"
        for net in ("gan", "ddpm", "upscaler")
        for name in ("steps", "validate_every")
    ),
    "crop.max_pictures=100",
    "evaluate.count=16",
    "evaluate.solver_steps=6",
    "sample.count=16",
    "fuse.count=60",
    "fuse.size=192",
    "fuse.shard_scenes=25",
]


def build_project(project):
    flamesmith("init", project)
    set_params(project / "params.yaml", TINY)
    dvc("repro", cwd=project)
    git("add", "--all", cwd=project)
    git("commit", "-m", "Build", cwd=project)
    return project


def copy_project(project, folder):
    return shutil.copytree(project, folder / project.name, symlinks=True)
