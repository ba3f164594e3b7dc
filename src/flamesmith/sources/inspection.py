"""What `inspect` says and draws of a source."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from flamesmith.core.arrays import Pixels
from flamesmith.core.sheets import save_sheet, tile
from flamesmith.formats.labelled import LabelledSet, Picture
from flamesmith.formats.rejects import BadFile, Reject

SHEET_PICTURES, SHEET_SIDE = 48, 240
OUTLINE_COLOUR = (0, 200, 255)


def summarise(labelled: LabelledSet) -> dict[str, Any]:
    """The counts of a source, over all its splits and before duplicates are dropped."""
    pictures = labelled.pictures
    boxes = Counter(region.label for picture in pictures for region in picture.regions)
    return {
        "format": labelled.format,
        "images": len(pictures),
        "boxes": boxes.total(),
        "outlined": sum(region.outlined for picture in pictures for region in picture.regions),
        "classes": {name: boxes[name] for name in labelled.classes},
        "flame_classes": labelled.flame_classes,
        "flames": sum(boxes[name] for name in set(labelled.flame_classes)),
        "fire_free": sum(map(labelled.fire_free, pictures)),
        "unlabelled": sum(not picture.labelled for picture in pictures),
        "splits": dict(Counter(picture.split for picture in pictures if picture.split)),
        "clips": len({picture.clip for picture in pictures} - {None}),
        "credit": asdict(labelled.credit),
        "rejected": [asdict(reject) for reject in labelled.rejected],
    }


def describe(summary: dict[str, Any]) -> str:
    """A summary as lines of text."""
    flames = "{flames:,} of the class {0}".format(", ".join(summary["flame_classes"]), **summary)
    if not summary["flame_classes"]:
        flames = "none" + ("; name their class with --flame-class" if summary["boxes"] else "")
    rows = {
        "Format": summary["format"],
        "Images": "{images:,} ({fire_free:,} fire-free, {unlabelled:,} unlabelled)".format(
            **summary
        ),
        "Boxes": "{boxes:,} ({outlined:,} with an outline)".format(**summary),
        "Classes": _counts(summary["classes"]),
        "Flames": flames,
        "Splits": _counts(summary["splits"]),
        "Clips": summary["clips"],
        "Credit": summary["credit"]["text"],
        "Terms": summary["credit"]["terms"],
        "Rejected": len(summary["rejected"]) or "none",
    }
    lines = [f"{name:<9} {value}" for name, value in rows.items() if value]
    lines += [f"  {Reject(**reject)}" for reject in summary["rejected"]]
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def draw_sheet(labelled: LabelledSet, path: Path) -> None:
    """Pictures from all through a source, with their boxes and outlines."""
    count = min(SHEET_PICTURES, len(labelled.pictures))
    chosen = np.linspace(0, len(labelled.pictures) - 1, count).round().astype(int)
    save_sheet(path, [_tile(labelled.pictures[index]) for index in chosen])


def _tile(picture: Picture) -> Pixels:
    try:
        image = picture.read()
    except BadFile:
        image = np.zeros((1, 1, 3), np.uint8)
    else:
        width = max(1, round(max(picture.size_wh) / SHEET_SIDE))
        for region in picture.regions:
            if (mask := region.mask(picture.size_wh)) is not None:
                shifted = (np.roll(mask, width, axis) for axis in (0, 1))
                image[np.logical_or(*(mask ^ other for other in shifted))] = OUTLINE_COLOUR
    return tile(image, SHEET_SIDE, [region.xyxy for region in picture.regions])


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts.items())
