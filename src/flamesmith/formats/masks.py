"""Mask folders: an image of class values for each picture."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from flamesmith.core.arrays import Integers, Mask
from flamesmith.core.progress import track
from flamesmith.formats import shapes
from flamesmith.formats.classes import FIRE, is_flame, is_smoke
from flamesmith.formats.drafts import Draft, Labels
from flamesmith.formats.images import read_values
from flamesmith.formats.labelled import Region
from flamesmith.formats.listing import Listing, folder_of, stem_of, suffix_of
from flamesmith.formats.text import number, read_lines, read_table, well_formed

MAX_VALUES = 12  # a mask with more is soft-edged or compressed, and is cut at half its range
MIN_AREA = 9  # pixels; a smaller island is a slip of the brush
MAX_ISLANDS = 200
_FOLDER = re.compile(
    r"(?:^|[ _-])(?:masks?|gt|ground[ _-]?truths?)$|^(?:masks?[ _-]|segmentation(?:s|class)?$)"
)
_SHARED_FOLDERS = {"labels", "annotations"}  # images there are masks only if they have a twin
_SUFFIX = re.compile(r"[ _.-](?:mask|gt|seg|label)$", re.IGNORECASE)


def find_masks(listing: Listing) -> set[str]:
    """The images that are masks and not pictures, by their folder or the end of their name."""
    kinds = {folder: _kind(folder) for folder in set(map(folder_of, listing.images))}
    maybe = {n for n in listing.images if kinds[folder_of(n)] or _SUFFIX.search(stem_of(n))}
    if not maybe:
        return maybe
    stems = {stem_of(name).casefold() for name in listing.images if name not in maybe}
    twinned = {name for name in maybe if _picture_stem(name).casefold() in stems}
    folders = {folder for folder in map(folder_of, twinned) if kinds[folder] == "masks"}
    folders.update(folder for folder in kinds if folder.lower().rpartition("/")[2] == "masks")
    return twinned | {name for name in maybe if folder_of(name) in folders}


def read_all(listing: Listing, masks: set[str]) -> Labels:
    """Each island of each mask. With one value in the whole source and no names, it is fire."""
    names = _value_names(listing) if masks else {}
    drafts = []
    wanted = sorted(name for name in masks if "segmentationobject" not in name.lower())
    for name in track(wanted, "Reading masks", len(wanted)) if wanted else ():
        draft = Draft("masks", name, _picture_stem(name))
        drafts.append(draft.fill(partial(_regions, listing, draft, names)))
    values = {region.label for draft in drafts for region in draft.regions}
    if len(values) == 1 and not names and not is_smoke(min(values)):
        for draft in drafts:
            draft.regions = [replace(region, label=FIRE) for region in draft.regions]
    return Labels(drafts)


def islands(label: str, mask: Mask) -> Iterator[Region]:
    """A region for each connected part of a mask, the largest first."""
    count, parts, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    areas = stats[:, cv2.CC_STAT_AREA]
    kept = sorted((i for i in range(1, count) if areas[i] >= MIN_AREA), key=lambda i: -areas[i])
    if len(kept) > MAX_ISLANDS:
        raise ValueError(f"it has more than {MAX_ISLANDS} separate parts, so is not a mask")
    if count > 1 and not kept:
        yield shapes.mark(label)
    for index in kept:
        yield shapes.masked(label, parts == index)


def _kind(folder: str) -> str | None:
    parts = folder.lower().split("/")
    if any(_FOLDER.search(part) or part == "segmentationobject" for part in parts[-2:]):
        return None if parts[-1] in ("images", "jpegimages", "frames") else "masks"
    return "shared" if _SHARED_FOLDERS.intersection(parts) else None


def _picture_stem(name: str) -> str:
    return _SUFFIX.sub("", stem_of(name))


def _regions(listing: Listing, draft: Draft, names: dict[int, str]) -> Iterator[Region]:
    values = read_values(listing.path(draft.label_file))
    draft.drawn_wh = values.shape[1], values.shape[0]
    level = values.max(axis=2) if values.ndim == 3 else values.astype(np.uint16)
    codes = _colour_codes(values) if values.ndim == 3 else level
    present = np.unique(codes[codes > 0]).tolist()
    if suffix_of(draft.label_file) in (".jpg", ".jpeg") or len(present) > MAX_VALUES + len(names):
        codes = (level > max(level.max() // 2, 32)) * 255
        present = [255]
    folder = folder_of(draft.label_file).rpartition("/")[2]
    for value in present:
        by_folder = re.sub(r"(?i)[ _-]?masks?[ _-]?", "", folder)
        if len(present) == 1 and (is_flame(by_folder) or is_smoke(by_folder)):
            label = by_folder
        else:
            label = names.get(value) or (str(value) if value < 256 else f"#{value & 0xFFFFFF:06x}")
        yield from islands(label, codes == value)


def _colour_codes(rgb: Integers) -> Integers:
    """A grey's level, or for any other colour a number above them all."""
    red, green, blue = np.moveaxis(rgb.astype(np.int32), -1, 0)
    return np.where((red == green) & (green == blue), red, 1 << 24 | red << 16 | green << 8 | blue)


def _value_names(listing: Listing) -> dict[int, str]:
    """Class names from Roboflow's `_classes.csv` or CVAT's `labelmap.txt`."""
    names = {}
    for name in listing.with_suffix(".csv", ".txt"):
        file = name.rpartition("/")[2].lower()
        with well_formed(name):
            if file == "_classes.csv":
                rows = read_table(listing.path(name), "pixel_value") or []
                names.update({int(number(row["pixel_value"])): row["class"] for row in rows})
            elif file == "labelmap.txt":
                for index, line in enumerate(read_lines(listing.path(name))):
                    label, colour = line.split(":")[:2]
                    code = _colour_codes(np.array(colour.split(","), np.int32))
                    names.update({index: label, int(code): label})
    return names
