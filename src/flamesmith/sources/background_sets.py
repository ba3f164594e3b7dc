"""Sources of backgrounds: their cameras, their masks, and the class list that scenes take."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from flamesmith.formats.classes import FIRE, is_smoke, plain
from flamesmith.formats.labelled import LabelledSet, Picture
from flamesmith.formats.pairing import is_camera_mask
from flamesmith.formats.source import list_sources, read_source, read_sources
from flamesmith.formats.video import VIDEO_SUFFIXES
from flamesmith.sources.index import SourceRecord


@dataclass(frozen=True)
class BackgroundSet:
    """One source, and the folder that its pictures' names start from."""

    name: str
    labelled: LabelledSet
    root: Path

    def camera(self, picture: Picture) -> str:
        """The subfolder that holds a picture or its video, or else the source's name."""
        folder = PurePosixPath(picture.name).parent
        folder = folder.parent if folder.suffix.lower() in VIDEO_SUFFIXES else folder
        return folder.as_posix() if folder.name else self.name

    def camera_masks(self) -> dict[PurePosixPath, Path]:
        """Each folder's mask, which serves the folders below it too."""
        folders = {
            parent for p in self.labelled.pictures for parent in PurePosixPath(p.name).parents
        }
        return {
            folder: file
            for folder in sorted(folders)
            for file in sorted((self.root / folder).glob("[Mm][Aa][Ss][Kk].*"))
            if is_camera_mask(file.name)
        }


@dataclass(frozen=True)
class ClassList:
    """The classes of the scenes, and the id there of each label in the backgrounds."""

    names: list[str]
    ids: dict[str, int]
    fire: int
    smoke: int | None
    category_ids: list[int]  # COCO's, where the backgrounds have them


def open_backgrounds(path: Path, unpack_to: Path, flame_class: str | None = None) -> BackgroundSet:
    """One folder, zip, video or photo."""
    labelled = read_source(path, flame_class, unpack_to)
    return BackgroundSet(path.resolve().name, labelled, _root(path, unpack_to))


def open_project_backgrounds(
    folder: Path, unpack_to: Path, flame_class: str | None
) -> list[BackgroundSet]:
    """Every source in a folder such as data/raw/backgrounds."""
    sets = read_sources(folder, flame_class, unpack_to)
    return [
        BackgroundSet(name, labelled, _root(path, unpack_to / name))
        for path, (name, labelled) in zip(list_sources(folder), sets.items(), strict=True)
    ]


def _root(path: Path, unpack_to: Path) -> Path:
    if path.is_dir():
        return path
    return unpack_to / "files" if path.suffix.lower() == ".zip" else path.parent


def class_list(sets: Sequence[BackgroundSet], flame_sources: Sequence[SourceRecord]) -> ClassList:
    """The backgrounds' classes, or else those of a flame source with several, or else fire alone.

    The first list keeps its order. Later ones add the names that it lacks, whatever their case.
    """
    lists: Sequence[LabelledSet | SourceRecord] = [s.labelled for s in sets if s.labelled.classes]
    lists = lists or [source for source in flame_sources if len(source.classes) > 1][:1]
    names = list(lists[0].classes) if lists else []
    ids = {name: i for i, name in enumerate(names)}
    flames = [name for source in lists for name in source.flame_classes]
    fire = flames[0] if flames else FIRE
    for name in [*(name for source in lists[1:] for name in source.classes), fire]:
        key = plain(name) or name
        same = [i for i, known in enumerate(names) if (plain(known) or known) == key]
        ids.setdefault(name, same[0] if same else len(names))
        names += [] if same else [name]
    smoke = next((i for i, name in enumerate(names) if is_smoke(name) and i != ids[fire]), None)
    categories = list(lists[0].class_ids) if lists and isinstance(lists[0], LabelledSet) else []
    while 0 < len(categories) < len(names):
        categories.append(max(categories) + 1)
    return ClassList(names, ids, ids[fire], smoke, categories)


def labelled_as_fire(labelled: LabelledSet, picture: Picture) -> bool:
    """Whether its labels say flame or smoke. Where there is smoke, it is no negative."""
    labels = (region.label for region in picture.regions)
    return bool(labelled.flames(picture)) or any(map(is_smoke, labels))


def is_listed(name: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern, or a plain name with brackets in it, matches the end of a path."""
    parts = _folded(name).split("/")
    endings = ["/".join(parts[start:]) for start in range(len(parts))]
    return any(e == p or fnmatchcase(e, p) for p in map(_folded, patterns) for e in endings)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").casefold()
