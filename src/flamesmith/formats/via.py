"""VGG Image Annotator (VIA 1 and 2): projects, JSON exports and CSV exports."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from flamesmith.formats import shapes
from flamesmith.formats.classes import FIRE, UNNAMED, may_show_fire, plain
from flamesmith.formats.drafts import Draft, Labels
from flamesmith.formats.labelled import Region
from flamesmith.formats.text import number, parse_json

CSV_COLUMN = "region_shape_attributes"
_CLASS_KEYS = {"class", "classes", "class name", "label", "name", "type", "category", "object"}


def read_json(name: str, data: Any) -> Labels | None:
    """The labels of a project or an export, or None if `data` is neither."""
    files = data.get("_via_img_metadata", data) if isinstance(data, dict) else data
    files = list(files.values()) if isinstance(files, dict) else files
    if not isinstance(files, list) or not any(map(_is_file, files)):
        return None
    drafts = [
        _draft(name, file["filename"]).fill(partial(_regions, file["regions"]))
        for file in filter(_is_file, files)
    ]
    return _name_the_unnamed(drafts)


def read_csv(name: str, rows: list[dict[str, str]]) -> Labels:
    """The labels of a CSV export, which has a row for each region."""
    drafts: dict[str, Draft] = {}
    for row in rows:
        if row["filename"] not in drafts:
            drafts[row["filename"]] = _draft(name, row["filename"])
        drafts[row["filename"]].fill(partial(_row_regions, row))
    return _name_the_unnamed(list(drafts.values()))


def _is_file(value: Any) -> bool:
    return isinstance(value, dict) and "filename" in value and "regions" in value


def _draft(name: str, image: object) -> Draft:
    return Draft("via", name, str(image), empty_is_negative=False)


def _row_regions(row: dict[str, str]) -> Iterator[Region]:
    shape, attributes = (parse_json(row[key] or "{}") for key in (CSV_COLUMN, "region_attributes"))
    return _regions([{"shape_attributes": shape, "region_attributes": attributes}])


def _regions(regions: Any) -> Iterator[Region]:
    for region in regions.values() if isinstance(regions, dict) else regions or ():
        if shape := region["shape_attributes"]:
            yield _region(_label(region.get("region_attributes") or {}), shape)


def _region(label: str, shape: dict[str, Any]) -> Region:
    match plain(shape["name"]):
        case "rect":
            return shapes.box_xywh(label, (shape[key] for key in ("x", "y", "width", "height")))
        case "polygon" | "polyline":  # a polyline is an outline that was not closed
            points = zip(shape["all_points_x"], shape["all_points_y"], strict=True)
            return shapes.polygon(label, chain.from_iterable(points))
        case "circle":
            return shapes.ellipse(label, (shape[key] for key in ("cx", "cy", "r", "r")))
        case "ellipse":
            axes = (shape[key] for key in ("cx", "cy", "rx", "ry"))
            return shapes.ellipse(label, axes, number(shape.get("theta", 0)))
        case "point":
            return shapes.mark(label)
    raise ValueError(f"{shape['name']!r} is not a shape of VIA's")


def _label(attributes: dict[str, Any]) -> str:
    """VIA has no classes, only attributes: `{"class": "fire"}` or `{"Fire": "1"}`."""
    ranked: list[tuple[bool, bool, bool, str]] = []
    for key, value in attributes.items():
        is_class = plain(key) in _CLASS_KEYS
        ticked = [k for k, on in value.items() if on] if isinstance(value, dict) else [value]
        for text in ("" if item is None else str(item).strip() for item in ticked):
            label = text
            if not is_class and text.lower() in ("1", "true", "yes", ""):
                label = key if text or may_show_fire(key) else ""
            elif not is_class and text.lower() in ("0", "false", "no"):
                label = f"not {key}"
            if label:
                ranked.append((not text, not is_class, not may_show_fire(label), label))
    return min(ranked, key=lambda rank: rank[:3])[3] if ranked else UNNAMED


def _name_the_unnamed(drafts: list[Draft]) -> Labels:
    """Where a file has one class or none, a region with no attribute is of that class."""
    named = {region.label for draft in drafts for region in draft.regions} - {UNNAMED}
    if len(set(map(plain, named))) <= 1:
        label = min(named, default=FIRE)
        for draft in drafts:
            draft.regions = [
                replace(region, label=label) if region.label == UNNAMED else region
                for region in draft.regions
            ]
    return Labels(drafts)
