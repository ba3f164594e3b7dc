"""Recognising each label file of a source from its content, and handing it to its reader."""

import re
from dataclasses import dataclass, field
from typing import Any

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.formats import coco, cvat, labelme, masks, text, via, voc, yolo
from flamesmith.formats.credits import stated_in
from flamesmith.formats.drafts import Draft, Labels
from flamesmith.formats.labelled import Credit
from flamesmith.formats.listing import Listing, suffix_of
from flamesmith.formats.rejects import BadFile

_LABEL_WORDS = re.compile(
    rb'annotation|_via_|region|"shapes"|"images"|categories|coco|instances|label', re.IGNORECASE
)


@dataclass
class Found:
    """Every label of a source."""

    drafts: list[Draft] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    class_ids: dict[str, int] = field(default_factory=dict)
    credits: list[Credit] = field(default_factory=list)
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # YAML files
    broken: dict[str, BadFile] = field(default_factory=dict)

    def add(self, labels: Labels | None) -> None:
        """Take in what a reader found. The first class list keeps its ids."""
        if labels:
            self.drafts += labels.drafts
            self.classes += [name for name in labels.classes if name not in self.classes]
            ids = dict(zip(labels.classes, labels.class_ids, strict=False))
            self.class_ids = ids | self.class_ids


def find_labels(listing: Listing) -> Found:
    """Read every label file, in whatever formats they are."""
    found, mask_files = Found(), masks.find_masks(listing)
    listing.set_aside(mask_files)
    names = listing.with_suffix(".json", ".xml", ".csv", ".yaml", ".yml")
    for name in track(names, "Reading labels", len(names)) if len(names) > 500 else names:
        try:
            with text.well_formed():
                found.add(_read(listing, name, found))
        except BadFile as fault:
            if suffix_of(name) not in (".yaml", ".yml"):
                found.broken[name] = fault
            elif listing.with_suffix(".txt"):  # it may hold their class names and splits
                raise InputError(f"Cannot read {name}: {fault}.") from fault
    found.add(yolo.read_all(listing, found.settings))
    found.add(masks.read_all(listing, mask_files))
    return found


def looks_like_labels(listing: Listing, name: str) -> bool:
    """Whether a file that cannot be parsed was meant to hold labels."""
    try:
        with listing.path(name).open("rb") as file:
            return bool(_LABEL_WORDS.search(name.encode() + file.read(4096).replace(b"\0", b"")))
    except OSError:
        return True


def _read(listing: Listing, name: str, found: Found) -> Labels | None:
    path = listing.path(name)
    match suffix_of(name):
        case ".xml":
            root = text.read_xml(path)
            return voc.read_xml(name, root) or cvat.read_xml(name, root)
        case ".csv":
            rows = text.read_table(path, via.CSV_COLUMN)
            return None if rows is None else via.read_csv(name, rows)
        case ".json":
            data = text.read_json(path)
            if labels := coco.read_json(name, data):
                found.credits += stated_in(data)
            return labels or labelme.read_json(name, data) or via.read_json(name, data)
    if isinstance(values := text.read_yaml(path), dict):
        found.settings[name] = values
        found.credits += stated_in(values)
    return None
