"""The files of a source, and finding among them the one that a label names."""

import os
import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from flamesmith.formats.classes import says_no_fire
from flamesmith.formats.images import IMAGE_SUFFIXES
from flamesmith.formats.rejects import BadFile, Reject

_LITTER = {"__macosx", "thumbs.db", "desktop.ini", "@eadir"}


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that an operating system or a tool left behind."""
    return name.startswith(".") or name.lower() in _LITTER


def folder_of(name: str) -> str:
    """The folder of a name inside a source; empty at the top."""
    return name.rpartition("/")[0]


def stem_of(name: str) -> str:
    """A file's name without its folder and its last suffix."""
    file = name.rpartition("/")[2]
    return file.rpartition(".")[0] or file


def suffix_of(name: str) -> str:
    """A file's last suffix, in lower case."""
    return "." + name.rpartition(".")[2].lower()


def is_under(name: str, folder: str) -> bool:
    """Whether a name lies in a folder, at any depth."""
    return not folder or name.startswith(folder + "/")


def in_no_fire_folder(name: str) -> bool:
    """Whether a folder above a file says that it is fire-free."""
    return any(map(says_no_fire, name.split("/")[:-1]))


def portable(path: str) -> str:
    """A path as any system may have written it, in the form of the listing's names."""
    return unicodedata.normalize("NFC", path.strip().replace("\\", "/"))


class Listing:
    """Every file of a source, by its name inside it. Labels can reach no other file."""

    def __init__(self, entries: Iterable[Path]) -> None:
        self.rejected: list[Reject] = []
        found = (
            file
            for entry in entries
            for file in self._walk(str(entry), entry.name, (os.path.realpath(entry.parent),))
        )
        self._paths = dict(sorted((self._name(name), path) for name, path in found))
        self._by_suffix: dict[str, list[str]] = defaultdict(list)
        for name in self._paths:
            self._by_suffix[suffix_of(name)].append(name)
        self._index(self.with_suffix(*IMAGE_SUFFIXES))

    def set_aside(self, masks: set[str]) -> None:
        """Stop counting these files among the images."""
        if masks:
            self._index([name for name in self.images if name not in masks])

    def _index(self, images: list[str]) -> None:
        self.images = images
        self._images = frozenset(images)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._by_place: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name in images:
            stem = stem_of(name).casefold()
            self._by_stem[stem].append(name)
            self._by_place[_place(folder_of(name)), stem].append(name)
        folders = set(map(folder_of, images))
        self._folder_names = {part for folder in folders for part in _place(folder).split("/")}
        self._places = {above for folder in folders for above in _and_above(_place(folder))}

    def __contains__(self, name: str) -> bool:
        return name in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def path(self, name: str) -> Path:
        """Where a listed file lies."""
        return Path(self._paths[name])

    def with_suffix(self, *suffixes: str) -> list[str]:
        """The names that end in one of `suffixes`, in order."""
        return sorted(name for suffix in suffixes for name in self._by_suffix.get(suffix, ()))

    def find_image(self, written: str, label_file: str) -> str | None:
        """The image that `label_file` calls `written`, which may be another machine's path.

        Of the images with that stem it is the one whose folder is most like the label file's,
        and then the one whose path ends most like `written`.
        """
        written = portable(written)
        beside = posixpath.normpath(posixpath.join(folder_of(label_file), written))
        if beside in self._images:
            return beside
        has_suffix = suffix_of(written) in IMAGE_SUFFIXES
        stem = (stem_of(written) if has_suffix else written.rpartition("/")[2]).casefold()
        found = self._by_place.get((_place(folder_of(beside)), stem))
        found = found or self._further_off(stem, written, label_file)
        if len(found) < 2:
            return found[0] if found else None
        likeness = {name: _likeness(name, written, label_file) for name in found}
        best, second = sorted(found, key=likeness.__getitem__, reverse=True)[:2]
        if likeness[best] == likeness[second]:
            raise BadFile("the label fits more than one image", f"{best} and {second}")
        return best

    def _further_off(self, stem: str, written: str, label_file: str) -> list[str]:
        """A label whose image is gone must not pass to its namesake in another split or clip."""
        above = _and_above(_place(folder_of(label_file)))
        home = next((place for place in above if place in self._places), "")
        named = _place(folder_of(written)).rpartition("/")[2]
        places = {name: _place(folder_of(name)) for name in self._by_stem.get(stem, ())}
        return [
            name
            for name, place in places.items()
            if is_under(f"{place}/", home)
            and (not named or named not in self._folder_names or named in place.split("/"))
            and (not in_no_fire_folder(name) or in_no_fire_folder(f"{label_file}/{written}"))
        ]

    @staticmethod
    def _name(name: str) -> str:
        return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="backslashreplace"))

    def _walk(self, path: str, name: str, above: tuple[str, ...]) -> Iterator[tuple[str, str]]:
        if is_litter(name.rpartition("/")[2]):
            return
        if os.path.isfile(path):  # noqa: PTH113
            yield name, path
        elif (real := os.path.realpath(path)) not in above:  # a link may lead round in a circle
            try:
                entries = list(os.scandir(path))
            except OSError as error:
                self.rejected.append(Reject(name, "it cannot be opened", error.strerror or ""))
                return
            for entry in entries:
                if not entry.is_file():
                    yield from self._walk(entry.path, f"{name}/{entry.name}", (*above, real))
                elif not is_litter(entry.name):
                    yield f"{name}/{entry.name}", entry.path


_ROLES = {"images", "image", "img", "imgs", "jpegimages", "frames"}
_ROLES |= {"labels", "label", "annotations", "masks", "mask"}
_VALIDATION = {"val", "valid", "validation"}


def _and_above(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder_of(folder)


@lru_cache(maxsize=4096)
def _place(folder: str) -> str:
    """A folder without the parts that only say what kind of file it holds."""
    return "/".join(part for part in folder.casefold().split("/") if part not in _ROLES)


def _likeness(name: str, written: str, label_file: str) -> tuple[int, ...]:
    folders = folder_of(name).casefold().split("/")
    written_folders = folder_of(written).casefold().split("/")
    label_folders = folder_of(label_file).casefold().split("/")
    hints = {*label_folders, *stem_of(label_file).casefold().replace("-", "_").split("_")}
    hints |= _VALIDATION if hints & _VALIDATION else set()
    return (
        len(os.path.commonprefix([folders, label_folders])),  # noqa: RUF071
        len(os.path.commonprefix([folders[::-1], written_folders[::-1]])),  # noqa: RUF071
        len(hints.intersection(folders)),
        name.rpartition("/")[2] == written.rpartition("/")[2],
        suffix_of(name) == suffix_of(written),
        -len(folders),
    )
