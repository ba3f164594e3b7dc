"""Fitting labels to the image as it really is: its size, its orientation and its edges."""

from array import array
from collections.abc import Iterable
from itertools import cycle
from operator import mul

from flamesmith.formats import shapes
from flamesmith.formats.classes import plain
from flamesmith.formats.drafts import Draft
from flamesmith.formats.images import Header
from flamesmith.formats.labelled import Region, Size
from flamesmith.formats.rejects import BadFile


def choose(drafts: list[Draft]) -> list[Draft]:
    """Of several label files on one image, those to believe.

    Exports of the same labels in two formats count once, and outlines beat boxes. Files of one
    format that each hold other classes add up.
    """
    if len(drafts) == 1:
        return drafts
    sound = [draft for draft in drafts if not draft.fault]
    best = max(sound or drafts, key=lambda draft: bool(draft.regions))
    for draft in sound:
        if _classes(draft) == _classes(best) and _outlined(draft) and not _outlined(best):
            best = draft
    chosen, seen = [best], _classes(best)
    for draft in drafts:
        if draft is not best and draft.format == best.format and not seen & _classes(draft):
            chosen.append(draft)
            seen |= _classes(draft)
    return chosen


def shrunk_sizes(drafts: Iterable[tuple[Draft, Header]]) -> set[tuple[str, Size]]:
    """The ways in which images were shrunk after they were labelled.

    A stated size that is simply wrong is common, and so are images shrunk after labelling. Only in
    the second case do boxes overflow the image while they fit the stated size.
    """
    return {
        key
        for draft, header in drafts
        if draft.drawn_wh
        and draft.drawn_wh not in (header.size_wh, header.size_wh[::-1])
        and shapes.overflows(draft.regions, header.size_wh)
        and not shapes.overflows(draft.regions, draft.drawn_wh)
        for key in _resize_keys(draft.drawn_wh, header.size_wh)
    }


def fit(draft: Draft, header: Header, shrunk: set[tuple[str, Size]]) -> list[Region | None]:
    """A draft's regions on the upright image, with None for each that encloses nothing."""
    if draft.fault:
        raise draft.fault
    size = header.size_wh
    if draft.relative:
        return [shapes.clipped(_in_pixels(region, *size), size) for region in draft.regions]
    return [shapes.clipped(_on_image(r, draft, header, shrunk), size) for r in draft.regions]


def _on_image(
    region: Region, draft: Draft, header: Header, shrunk: set[tuple[str, Size]]
) -> Region:
    size = header.size_wh
    drawn = (region.rle["size"][1], region.rle["size"][0]) if region.rle else draft.drawn_wh
    if not drawn or drawn == size:
        return region
    if header.orientation >= 5 and drawn == size[::-1]:  # drawn by a tool that ignores EXIF
        if shapes.overflows(draft.regions, drawn):
            return region
        return shapes.moved(region, drawn, size, header.orientation)
    if region.rle and abs(drawn[0] * size[1] / (drawn[1] * size[0]) - 1) > 0.02:
        sizes = f"{drawn[0]}×{drawn[1]} and {size[0]}×{size[1]}"
        raise BadFile("the mask and the image differ in shape", sizes)
    if region.rle or shrunk.intersection(_resize_keys(drawn, size)):
        return shapes.moved(region, drawn, size)
    return region


def _resize_keys(drawn_wh: Size, size_wh: Size) -> list[tuple[str, Size]]:
    """A batch is shrunk to one size, to one longer side or by one factor."""
    percent = round(100 * size_wh[0] / drawn_wh[0]), round(100 * size_wh[1] / drawn_wh[1])
    keys = [("size", size_wh), ("factor", percent)]
    return [*keys, ("side", (max(size_wh), 0))] if percent[0] == percent[1] else keys


def _in_pixels(region: Region, width: int, height: int) -> Region:
    x1, y1, x2, y2 = region.xyxy
    xyxy = round(x1 * width, 2), round(y1 * height, 2), round(x2 * width, 2), round(y2 * height, 2)
    rings = tuple(array("d", map(mul, ring, cycle((width, height)))) for ring in region.polygons)
    return Region(region.label, xyxy, rings)


def _classes(draft: Draft) -> set[str]:
    return {plain(region.label) for region in draft.regions}


def _outlined(draft: Draft) -> bool:
    return any(region.outlined for region in draft.regions)
