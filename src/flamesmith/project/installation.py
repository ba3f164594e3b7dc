"""Tying a project to the installed flamesmith: its pipeline files, its code and its interpreter."""

import os
import shutil
import sys
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.files import PACKAGE

# A wheel holds these files under `template`. In a checkout they are the checkout's own.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parents[1]
PIPELINE_FILES = ("dvc.yaml", ".dvcignore", "pipeline")
CODE = Path("src/flamesmith")
COPY_MARK = Path(".flamesmith/code-is-a-copy")
INTERPRETER = Path(".flamesmith/python")  # read by pipeline/stage.py
_NO_BYTECODE = shutil.ignore_patterns("__pycache__")


def find_project(start: Path | None = None) -> Path:
    """The project that holds `start`, by default the current folder."""
    here = (start or Path()).resolve()
    for folder in (here, *here.parents):
        if all((folder / name).is_file() for name in ("dvc.yaml", "pipeline/stage.py")):
            return folder
    raise InputError(f"{here} is not in a flamesmith project. Make one with `flamesmith init DIR`.")


def copy_template(project: Path, names: tuple[str, ...] = PIPELINE_FILES) -> None:
    """Give a project unchanged copies of this installation's files."""
    for name in names:
        (project / name).parent.mkdir(exist_ok=True)
        if (TEMPLATE / name).is_dir():
            shutil.copytree(
                TEMPLATE / name, project / name, ignore=_NO_BYTECODE, dirs_exist_ok=True
            )
        else:
            shutil.copyfile(TEMPLATE / name, project / name)


def link_installation(project: Path) -> None:
    """Make the stages run this interpreter, and this code unless the project has its own."""
    (project / INTERPRETER).parent.mkdir(exist_ok=True)
    (project / INTERPRETER).write_bytes(os.fsencode(sys.executable))
    code, mark = project / CODE, project / COPY_MARK
    if code.resolve() == PACKAGE:
        return
    if code.is_symlink():
        code.unlink()
    elif code.exists():
        if not mark.exists():
            return  # a checkout
        shutil.rmtree(code)
    code.parent.mkdir(exist_ok=True)
    try:
        code.symlink_to(PACKAGE, target_is_directory=True)
        mark.unlink(missing_ok=True)
    except OSError:  # Windows without developer mode, or a file system that has no links
        mark.touch()
        shutil.copytree(PACKAGE, code, ignore=_NO_BYTECODE)
