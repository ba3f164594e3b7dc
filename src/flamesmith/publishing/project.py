"""Opening a project's DVC repository."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dvc.exceptions import DvcException
from dvc.output import Output
from dvc.repo import Repo, lock_repo

from flamesmith.core.errors import InputError
from flamesmith.publishing.lock import project_lock
from flamesmith.release.folder import RELEASE


@contextmanager
def open_project(project: Path) -> Iterator[Repo]:
    """The repository, locked against flamesmith and DVC alike. DVC's errors become InputError."""
    if not all((project / name).exists() for name in ("dvc.yaml", ".dvc", ".git")):
        raise InputError(
            f"{project} is not the top folder of a project. `flamesmith init` makes one."
        )
    try:
        with project_lock(project), Repo(str(project)) as repo, lock_repo(repo):
            yield repo
    except DvcException as error:
        raise InputError(f"DVC: {error}") from error


def release_output(repo: Repo) -> Output:
    """The one output that is published."""
    return repo.find_outs_by_path(str(Path(repo.root_dir, RELEASE)))[0]
