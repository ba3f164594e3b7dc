"""Atomic writes, checksums, and the work folders in which interrupted stages resume."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
BUNDLED = PACKAGE / "bundled"
WORK = Path(".flamesmith/work")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a file to write, which replaces `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_json(path: Path, value: object) -> None:
    """Write strict JSON atomically."""
    with atomic(path) as partial:
        text = json.dumps(value, indent=1, ensure_ascii=False, allow_nan=False)
        partial.write_text(text + "\n", encoding="utf-8", newline="\n")


def sha256_file(path: Path) -> str:
    """The hex SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(paths: Iterable[Path], settings: str = "") -> str:
    """A digest of `settings` and of the content of files and folders, wherever they lie."""
    digest = hashlib.sha256(settings.encode())
    for root in paths:
        for file in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if file.is_file() and "__pycache__" not in file.parts:
                digest.update(os.fsencode(file.relative_to(root).as_posix()))
                digest.update(sha256_file(file).encode())
    return digest.hexdigest()[:16]


def work_folder(stage: str, inputs: Iterable[Path], settings: str) -> Path:
    """Where `stage` keeps unfinished work, which DVC would delete from its outputs.

    `inputs` are the stage's data and code. Work left by other inputs or settings is removed.
    """
    folder = WORK / stage / fingerprint(inputs, settings)
    folder.mkdir(parents=True, exist_ok=True)
    for stale in set(folder.parent.iterdir()) - {folder}:
        shutil.rmtree(stale)
    return folder
