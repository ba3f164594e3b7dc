"""One run, publication or cleaning at a time in a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from flamesmith.core.errors import InputError


class BusyError(InputError):
    """Another process is at work in the project."""


@contextmanager
def project_lock(project: Path) -> Iterator[None]:
    """Hold the project. Any thread of this process may take it again. It dies with us."""
    path = project.resolve() / ".flamesmith/run.lock"
    path.parent.mkdir(exist_ok=True)
    lock = FileLock(path, thread_local=False, is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise BusyError(
            f"Another flamesmith is at work in {project}. Wait for it to end."
        ) from None
    try:
        yield
    finally:
        lock.release()
