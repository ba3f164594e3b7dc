"""The git commands that publishing runs."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from flamesmith.core.errors import InputError

# DVC reads these to find a release, and they say how it was built.
_PROJECT_FILES = (
    ".dvc/.gitignore",
    ".dvc/config",
    ".dvcignore",
    ".gitignore",
    "dvc.lock",
    "dvc.yaml",
    "params.yaml",
    "pipeline/stage.py",
)
_IDENTITY = {"user.name": "flamesmith", "user.email": "flamesmith@localhost"}


def git(folder: Path, *arguments: str, finish: bool = False) -> str:
    """Run git and return what it prints. With `finish` it outlives a kill, so leaves no lock."""
    if not shutil.which("git"):
        raise InputError("Versions are kept in git, which is not installed.")
    # Not subprocess.run, which answers Ctrl-C by killing git.
    with subprocess.Popen(
        ["git", *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=finish,
    ) as process:
        output, errors = process.communicate()
    if process.returncode:
        raise InputError(without_credentials(f"git: {(errors or output).strip()}"))
    return output


@contextmanager
def local_repository(url: str) -> Iterator[str]:
    """The folder `url`, or a clone of it. DVC's own git client reads URLs and logins otherwise."""
    if Path(url, ".git").exists():
        yield url
        return
    with TemporaryDirectory() as clone:
        git(Path(), "clone", "--quiet", "--no-checkout", "--", url, clone)
        git(Path(clone), "fetch", "--quiet", "--tags")  # also those that no branch reaches
        yield clone


def commit_project(project: Path, message: str) -> None:
    """Commit the project's own files if they have changed. Whatever else is staged stays staged."""
    files = [name for name in _PROJECT_FILES if (project / name).is_file()]
    git(project, "add", "--force", "--", *files, finish=True)
    if git(project, "diff", "--cached", "--name-only", "--", *files):
        git(project, *_identity(project), "commit", "-m", message, "--", *files, finish=True)


def tag_head(project: Path, tag: str, message: str) -> None:
    """Make an annotated tag."""
    git(project, *_identity(project), "tag", "--annotate", "-m", message, tag, finish=True)


def without_credentials(text: str) -> str:
    """`text` without the user and password of any URL in it."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def _identity(project: Path) -> list[str]:
    """A machine that only runs a schedule may never have been given a name."""
    unset = [key for key in _IDENTITY if not git(project, "config", "--default=", key).strip()]
    return [part for key in unset for part in ("-c", f"{key}={_IDENTITY[key]}")]
