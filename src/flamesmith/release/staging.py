"""Replacing an earlier export in a folder, and nothing else that lies there."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from filelock import FileLock, Timeout

from flamesmith.core.errors import InputError
from flamesmith.core.files import write_json
from flamesmith.release.items import SPLITS

STATE = ".flamesmith-export"
_RECORD = f"{STATE}/files.json"


@contextmanager
def exclusive(folder: Path, state: str) -> Iterator[None]:
    """Be the one process that writes to `folder`, with a hidden subfolder `state` to work in."""
    try:
        (folder / state).mkdir(parents=True, exist_ok=True)
        with FileLock(folder / state / "lock", timeout=0):
            yield
    except Timeout:
        raise InputError(f"Another flamesmith is writing to {folder}. Wait for it.") from None
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error}") from error


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files replace the earlier export when the block finishes."""
    with exclusive(folder, STATE):
        staged = folder / STATE / "partial"
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir()
        try:
            yield staged
            _swap(staged, folder)
        finally:
            shutil.rmtree(staged, ignore_errors=True)


def check_room(folder: Path, names: Iterable[str]) -> None:
    """Refuse if one of the files `names` exists and no export wrote it."""
    refuse_overwrite(folder, set(names) - _recorded(folder))


def refuse_overwrite(folder: Path, names: set[str]) -> None:
    """Refuse if anything in `folder` stands where one of the files `names` would go."""
    tops = {top for top in {n.partition("/")[0] for n in names} if os.path.lexists(folder / top)}
    names = {name for name in names if name.partition("/")[0] in tops}
    clashes = [name for name in names if os.path.lexists(f"{folder}/{name}")]
    clashes += [p for p in _parents(names) if (folder / p).exists() and not (folder / p).is_dir()]
    if clashes:
        more = f" and {len(clashes) - 1:,} more" if len(clashes) > 1 else ""
        raise InputError(
            f"{folder} holds {min(clashes)}{more}, which this command did not write and will not "
            "replace. Choose another folder."
        )


def _swap(staged: Path, folder: Path) -> None:
    new = {
        f"{parent}/{name}".removeprefix("./")
        for top, _, names in os.walk(staged)
        for parent in [Path(top).relative_to(staged).as_posix()]
        for name in names
    }
    old = _recorded(folder)
    refuse_overwrite(folder, new - old)
    # Recorded before any is moved, so that an interrupted export still knows its own files.
    write_json(folder / _RECORD, sorted(old | new))
    # The files at the top go first and come back last: half an export has no data.yaml.
    for name in sorted(old | _trainer_caches(old), key=lambda name: name.count("/")):
        (folder / name).unlink(missing_ok=True)
    for parent in sorted(_parents(old), reverse=True):
        with suppress(OSError):  # not empty
            (folder / parent).rmdir()
    _move_into(staged, folder)
    if old - new:
        write_json(folder / _RECORD, sorted(new))


def _move_into(source: Path, target: Path) -> None:
    for path in sorted(source.iterdir(), key=Path.is_file):
        if (target / path.name).is_dir():
            _move_into(path, target / path.name)
        else:
            shutil.move(path, target / path.name)


def _trainer_caches(exported: set[str]) -> set[str]:
    """What Ultralytics derives from exported files, and would trust though they had changed."""
    labels = {f"labels/{split}" for split in SPLITS} & _parents(exported)
    pictures = (name.rpartition(".")[0] for name in exported if name.startswith("images/"))
    return {f"{name}.cache" for name in labels} | {f"{name}.npy" for name in pictures}


def _parents(names: Iterable[str]) -> set[str]:
    folders = map(PurePosixPath, {name.rpartition("/")[0] for name in names})
    return {str(parent) for folder in folders for parent in (folder, *folder.parents)} - {"."}


def _recorded(folder: Path) -> set[str]:
    path = folder / _RECORD
    if not path.is_file():
        return set()
    try:
        names = set(json.loads(path.read_bytes()))
        if any(Path(name).anchor or ".." in Path(name).parts for name in names):
            raise ValueError("it names a file outside the folder")
    except (OSError, ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}). Export to another folder.") from error
    return names
