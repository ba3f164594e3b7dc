"""A new project's git repository and DVC remote."""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from flamesmith.core.errors import InputError

REMOTE_NAME = "storage"


def remote_url(project: Path, wanted: str | None) -> str:
    """The remote to record. A folder is made absolute, or `dvc get` could not find it."""
    if wanted is None:
        return str(project.with_name(f"{project.name}-remote"))
    try:
        parts = urlsplit(wanted)
    except ValueError as error:
        raise InputError(f"--remote is not a URL: {error}") from error
    if "://" in wanted and parts.scheme != "file":
        if parts.password or parts.query or (parts.username and parts.scheme.startswith("http")):
            raise InputError(
                "--remote holds a credential, and the URL goes into git. Leave it out, then add "
                f"it with `dvc remote modify --local {REMOTE_NAME} OPTION VALUE`."
            )
        return wanted
    folder = Path(url2pathname(parts.path) if parts.scheme == "file" else wanted)
    folder = folder.expanduser().resolve()
    if folder.is_relative_to(project):
        raise InputError(f"--remote {wanted} must lie outside the project, to outlast it.")
    return str(folder)


def require_git() -> None:
    """Stop early where git is missing."""
    if not shutil.which("git"):
        raise InputError("A project is a git repository, and git is not on PATH. Install it.")


def start_repository(project: Path, remote: str) -> None:
    """Make the folder a git repository with a default DVC remote, and commit its files."""
    _call(project, "git", "init", "--quiet", "--initial-branch=main")
    _call(project, sys.executable, "-m", "dvc", "remote", "add", "-d", "--", REMOTE_NAME, remote)
    _call(project, "git", "add", "--all")
    try:
        _call(project, "git", "var", "GIT_COMMITTER_IDENT")
        identity = []
    except InputError:  # git has not been told who the user is
        identity = ["-c", "user.name=flamesmith", "-c", "user.email="]
    _call(project, "git", *identity, "commit", "--quiet", "-m", "Start a flamesmith project")


def uncommitted(project: Path, paths: tuple[str, ...]) -> str:
    """What git lists as changed among `paths`."""
    return _call(project, "git", "status", "--short", "--", *paths)


def _call(project: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise InputError(f"`{' '.join(command)}` failed: {done.stderr.strip()}")
    return done.stdout
