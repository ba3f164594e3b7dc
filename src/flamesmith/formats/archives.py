"""Unpacking a zip inside one folder, within limits."""

import shutil
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.formats.listing import is_litter
from flamesmith.formats.rejects import Reject

MAX_UNPACKED_BYTES = 64 << 30
MAX_ENTRIES = 1_000_000
MAX_GROWTH = 100  # unpacked size over packed size, once past ALWAYS_ALLOWED_BYTES
ALWAYS_ALLOWED_BYTES = 256 << 20
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError)


def unpack_zip(path: Path, folder: Path) -> list[Reject]:
    """Write the zip's files under `folder` as plain files, and list those left out."""
    rejected = []
    folder.mkdir(parents=True, exist_ok=True)
    with _open(path) as archive:
        entries = archive.infolist()
        _require_within_limits(path, entries, shutil.disk_usage(folder).free)
        for entry in track(entries, f"Unpacking {path.name}", len(entries)):
            place = PureWindowsPath(entry.filename)  # which knows both kinds of slash, and drives
            if place.anchor or ".." in place.parts:
                rejected.append(Reject(entry.filename, "the zip entry points outside its folder"))
            elif not entry.filename.endswith(("/", "\\")) and not any(map(is_litter, place.parts)):
                target = folder.joinpath(*place.parts)
                try:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    with archive.open(entry) as packed, target.open("wb") as file:
                        shutil.copyfileobj(packed, file)
                except _FAULTS as error:
                    if target.is_file():
                        target.unlink()
                    cause = getattr(error, "strerror", None) or str(error)
                    rejected.append(Reject(entry.filename, "the zip entry is damaged", cause))
    return rejected


def _open(path: Path) -> zipfile.ZipFile:
    try:
        try:  # macOS and Info-ZIP write UTF-8 names without saying so
            return zipfile.ZipFile(path, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            return zipfile.ZipFile(path)
    except _FAULTS as error:
        raise InputError(f"Cannot open the zip {path}: {error}. Is it complete?") from error


def _require_within_limits(path: Path, entries: list[zipfile.ZipInfo], free_bytes: int) -> None:
    """The stated sizes can be trusted: zipfile never yields more than an entry states."""
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError(f"{path} has a password. Unpack it, and give the folder.")
    size = sum(entry.file_size for entry in entries)
    limit = min(MAX_UNPACKED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_GROWTH * path.stat().st_size))
    if size > limit or len(entries) > MAX_ENTRIES:
        raise InputError(
            f"{path} unpacks to {size >> 20:,} MiB in {len(entries):,} files, over the limit of "
            f"{limit >> 20:,} MiB for a zip of its size or of {MAX_ENTRIES:,} files. "
            "If you trust it, unpack it and give the folder."
        )
    if size > free_bytes:
        raise InputError(f"{path} unpacks to {size >> 20:,} MiB, and the disk has not that room.")
