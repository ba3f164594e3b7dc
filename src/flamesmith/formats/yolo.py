"""YOLO: a text file of boxes and polygons for each image, and a list of class names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from flamesmith.formats import shapes
from flamesmith.formats.drafts import Draft, Labels
from flamesmith.formats.labelled import Region
from flamesmith.formats.listing import Listing, folder_of, stem_of
from flamesmith.formats.rejects import BadFile
from flamesmith.formats.text import number, read_lines, well_formed

MAX_CLASSES = 100_000
CLASS_LISTS = ("classes.txt", "labels.txt", "_classes.txt", "predefined_classes.txt")
_ROW = re.compile(r"\w[\w.]*+[\s,;]++[-+.\d][-+\d.eE\s,;]{3,}+")


@dataclass
class _ClassList:
    names: list[str] = field(default_factory=list)
    has_keypoints: bool = False


def read_all(listing: Listing, settings: dict[str, dict[str, Any]]) -> Labels:
    """The labels of every text file that is YOLO's. `settings` holds the YAML files."""
    lists = _class_lists(listing, settings)
    nearest: dict[str, _ClassList] = {}
    drafts = []
    names = [name for name in listing.with_suffix(".txt") if _is_label(listing, name)]
    if not any(_could_be_rows(listing, name) for name in names):
        return Labels([])  # captions or notes
    for name in names:
        if (folder := folder_of(name)) not in nearest:
            nearest[folder] = _nearest(lists, folder)
        draft = Draft("yolo", name, stem_of(name), relative=True)
        drafts.append(draft.fill(partial(_regions, listing, name, nearest[folder])))
    classes: list[str] = []
    for found in nearest.values():
        classes += [name for name in found.names if name not in classes]
    return Labels(drafts, classes or _numbered(drafts))


def _is_label(listing: Listing, name: str) -> bool:
    *folders, file = name.lower().split("/")
    if file in CLASS_LISTS or file.startswith("readme"):
        return False
    try:
        if "labels" in folders or listing.find_image(stem_of(name), name):
            return True
        return any(map(_ROW.fullmatch, read_lines(listing.path(name))[:1]))
    except BadFile as fault:
        return "more than one" in fault.reason


def _could_be_rows(listing: Listing, name: str) -> bool:
    try:
        return all(map(_ROW.match, read_lines(listing.path(name))[:1]))
    except BadFile:
        return True


def _regions(listing: Listing, name: str, classes: _ClassList) -> Iterator[Region]:
    for line in read_lines(listing.path(name)):
        cells = line.partition("#")[0].replace(";", " ").replace(", ", " ").split()
        index, *values = map(number, cells[0].split(",") if len(cells) == 1 else cells)
        if index % 1 or not 0 <= index < (len(classes.names) or MAX_CLASSES):
            raise BadFile("a class number is not in the class list", f"{name}: {line}")
        label = classes.names[int(index)] if classes.names else str(int(index))
        values = values[:4] if classes.has_keypoints else values
        if len(values) < 4:
            raise ValueError(f"{line!r} is neither a box nor a polygon")
        if max(values) > 2:
            raise BadFile("YOLO coordinates must be shares of the image, 0 to 1", f"{name}: {line}")
        if len(values) <= 5:  # a fifth value is a detector's confidence
            x, y, width, height = values[:4]
            if min(width, height) < 0:
                raise ValueError(f"{line!r} has a negative size")
            yield Region(label, (x - width / 2, y - height / 2, x + width / 2, y + height / 2))
        else:
            yield shapes.polygon(label, values)


def _class_lists(listing: Listing, settings: dict[str, dict[str, Any]]) -> dict[str, _ClassList]:
    """The class list of each folder that has one."""
    lists = {}
    for name in listing.with_suffix(".txt", ".names", ".labels"):
        file = name.rpartition("/")[2].lower()
        if file in CLASS_LISTS or not file.endswith(".txt"):
            try:
                lists[folder_of(name)] = _ClassList(read_lines(listing.path(name)))
            except BadFile as fault:
                raise BadFile(f"Cannot read the class list {name}: {fault}") from fault
    for name in sorted(settings, key=lambda name: stem_of(name) == "data"):
        if "names" in (values := settings[name]):
            with well_formed(name):
                lists[folder_of(name)] = _ClassList(_names(values["names"]), "kpt_shape" in values)
    return lists


def _names(names: Any) -> list[str]:
    names = [names] if isinstance(names, str) else names
    pairs = names.items() if isinstance(names, dict) else enumerate(names)
    by_id = {int(index): name for index, name in pairs}
    if any(isinstance(name, list | dict) for name in by_id.values()) or max(by_id) >= MAX_CLASSES:
        raise ValueError("`names` must be a list of class names")
    return [str(by_id.get(index, index)).strip() for index in range(max(by_id) + 1)]


def _nearest(lists: dict[str, _ClassList], folder: str) -> _ClassList:
    """The list in the folder or the closest above it, or else the source's only one."""
    while folder and folder not in lists:
        folder = folder_of(folder)
    if folder in lists:
        return lists[folder]
    return next(iter(lists.values())) if len(lists) == 1 else _ClassList()


def _numbered(drafts: list[Draft]) -> list[str]:
    """With no names, classes are called by their numbers, and keep them."""
    highest = max((int(region.label) for draft in drafts for region in draft.regions), default=-1)
    return [str(index) for index in range(highest + 1)]
