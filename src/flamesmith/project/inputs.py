"""Checking the user's sources, and copying them under data/raw without touching the originals."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from dvc_objects.fs.system import reflink

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.formats.classes import says_no_fire
from flamesmith.formats.source import read_source
from flamesmith.release.manifest import STARTER
from flamesmith.sources.scored_photos import scored_photos

RAW = Path("data/raw")
ROLES = {
    "flames": "Footage of fire with its labels",
    "backgrounds": "Fire-free photos or videos of the places to watch",
    "test": "Real labelled photos to measure the dataset on",
}
# DVC skips a folder that is a repository, and refuses one that holds a .dvcignore.
NOT_COPIED = {".git", ".dvc", ".dvcignore", "__MACOSX"}
REJECTS_SHOWN = 5


def check_source(role: str, path: Path, flame_class: str | None) -> list[str]:
    """Refuse a source that its stage could not use. Return what the user should know of it."""
    try:
        found = read_source(path, flame_class)
    except InputError as error:
        raise InputError(f"--{role}: {error}") from error
    if role == "flames" and not any(found.flames(picture) for picture in found.pictures):
        classes = ", ".join(found.classes)
        raise InputError(
            f"--flames: no flame is labelled in {path}. "
            + (
                f"Its classes are: {classes}. Name the flame one with --flame-class."
                if classes and not found.flame_classes
                else "Give the folder or zip that holds the pictures and their labels."
            )
        )
    if role == "test":
        scored_photos({str(path): found})
    lines = [f"{role}: {len(found.pictures)} pictures ({found.format}) in {path}"]
    lines += [f"  left out {r.name}: {r.reason}" for r in found.rejected[:REJECTS_SHOWN]]
    if len(found.rejected) > REJECTS_SHOWN:
        more = len(found.rejected) - REJECTS_SHOWN
        lines.append(f"  and {more} more, which `flamesmith inspect` lists")
    return lines


def make_raw_folders(project: Path) -> None:
    """The three input folders, each with a note, because DVC mishandles an empty one."""
    for role, content in ROLES.items():
        note = project / RAW / role / "README.md"
        if not note.exists():
            note.parent.mkdir(parents=True, exist_ok=True)
            text = f"{content}: one folder or zip for each source. Then run the pipeline again.\n"
            note.write_text(text, encoding="utf-8", newline="\n")


def copy_source(source: Path, folder: Path) -> None:
    """Copy a folder or file into `folder`, under a name that no other source has."""
    name = Path(os.path.abspath(source)).name.lstrip(".") or "source"  # noqa: PTH100 (keeps links)
    if source.is_dir():
        target = _free_name(folder, name, "")
        if says_no_fire(name) and not says_no_fire(target.name):
            target /= name  # the name is the label, so a second such folder must keep it
        pairs = [(file, target / file.relative_to(source)) for file in _files(source, ())]
    elif source.suffix.lower() == ".zip":
        pairs = [(source, _free_name(folder, Path(name).stem, ".zip"))]
    else:
        pairs = [(source, _free_name(folder, Path(name).stem, "") / name)]
    for original, copy in track(pairs, f"Copying {name}", len(pairs)):
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            reflink(str(original), str(copy))  # shares blocks until either side is written
        except OSError:
            shutil.copyfile(original, copy)


def _free_name(folder: Path, stem: str, suffix: str) -> Path:
    taken = {STARTER} | {p.name.casefold().removesuffix(".zip") for p in folder.iterdir()}
    name, number = stem, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem}-{number}"
    return folder / f"{name}{suffix}"


def _files(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
    """The files below a folder, through links, but not round a loop of them."""
    if (real := folder.resolve()) in above:
        return
    for path in sorted(folder.iterdir()):
        if path.name in NOT_COPIED:
            continue
        if path.is_dir():
            yield from _files(path, (*above, real))
        elif path.is_file():
            yield path
