"""Making regions from the shapes that labelling tools draw, and fitting them to their image."""

import math
from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import cv2
import numpy as np
from pycocotools import mask as coco_mask

from flamesmith.core.arrays import Mask
from flamesmith.core.scenes import encode_mask
from flamesmith.formats.images import MAX_PIXELS, turn_upright
from flamesmith.formats.labelled import Region, Size
from flamesmith.formats.rejects import BadFile
from flamesmith.formats.text import number

MIN_SHARE_INSIDE = 0.25  # of a box's area; less is a label of some other image


def box(label: str, corners: Iterable[Any]) -> Region:
    """A box from two opposite corners, in either order."""
    x1, y1, x2, y2 = map(number, corners)
    return Region(label, (min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)))


def box_xywh(label: str, xywh: Iterable[Any]) -> Region:
    """A box from a corner and a size."""
    x, y, width, height = map(number, xywh)
    return box(label, (x, y, x + width, y + height))


def mark(label: str) -> Region:
    """A point, a line or a tag: it says that the class is there, but encloses nothing."""
    return Region(label, (0, 0, 0, 0))


def polygon(label: str, *rings: Iterable[Any]) -> Region:
    """An outline from rings of x, y, x, y, ... One that only traces its box is a bare box."""
    parsed = [array("d", map(number, ring)) for ring in rings]
    if any(len(ring) % 2 for ring in parsed):
        raise ValueError("a polygon has an odd number of coordinates")
    if not (parsed := [ring for ring in parsed if len(ring) >= 6]):
        return mark(label)
    xs, ys = ([value for ring in parsed for value in ring[axis::2]] for axis in (0, 1))
    is_box = (
        len(xs) <= 5 and len({*xs}) == len({*ys}) == 2 and len({*zip(xs, ys, strict=True)}) == 4
    )
    return Region(label, (min(xs), min(ys), max(xs), max(ys)), () if is_box else tuple(parsed))


def ellipse(label: str, centre_radii: Iterable[Any], radians: float = 0) -> Region:
    """An ellipse, turned clockwise on screen."""
    x, y, rx, ry = map(number, centre_radii)
    angles = np.linspace(0, 2 * math.pi, 32, endpoint=False)
    points = (rx * np.cos(angles) + 1j * ry * np.sin(angles)) * np.exp(1j * radians)
    return polygon(label, np.column_stack([points.real + x, points.imag + y]).ravel().tolist())


def turned_box(region: Region, radians: float) -> Region:
    """The upright box round a box that is turned about its centre."""
    x1, y1, x2, y2 = region.xyxy
    cos, sin = abs(math.cos(radians)), abs(math.sin(radians))
    width, height = (x2 - x1) * cos + (y2 - y1) * sin, (x2 - x1) * sin + (y2 - y1) * cos
    return box_xywh(region.label, ((x1 + x2 - width) / 2, (y1 + y2 - height) / 2, width, height))


def masked(label: str, mask: Mask) -> Region:
    """A region from an image-sized mask."""
    encoded: Any = encode_mask(mask)
    x, y, width, height = coco_mask.toBbox(encoded).tolist()
    return Region(label, (x, y, x + width, y + height), rle=encoded)


def patch(label: str, part: Mask, left: int, top: int, size_wh: Size) -> Region:
    """A region from a mask of just its box."""
    require_mask_size(*size_wh)
    shift = np.array([[1, 0, left], [0, 1, top]], np.float64)
    return masked(label, cv2.warpAffine(part.astype(np.uint8), shift, size_wh))


def unrolled(runs: Sequence[int], rows: int, columns: int) -> Mask:
    """The mask of run lengths that start with background and go along the rows."""
    require_mask_size(rows, columns)
    if sum(runs) != rows * columns or min(runs) < 0:
        raise ValueError("the run lengths do not fill the mask")
    return np.repeat(np.arange(len(runs)) % 2 == 1, runs).reshape(rows, columns)


def require_mask_size(width: int, height: int) -> None:
    """Refuse a mask that is empty or larger than an image may be."""
    if min(width, height) < 1 or width * height > MAX_PIXELS:
        raise ValueError(f"a mask cannot be {width}×{height}")


def moved(region: Region, drawn_wh: Size, size_wh: Size, orientation: int = 1) -> Region:
    """A region drawn on `drawn_wh` stored pixels, on the upright image of `size_wh`."""
    if region.rle:
        mask: Any = region.mask(drawn_wh)
        upright = turn_upright(mask.astype(np.uint8), orientation)
        resized = cv2.resize(upright, size_wh, interpolation=cv2.INTER_NEAREST_EXACT)
        return masked(region.label, resized)

    def move(flat: Sequence[float]) -> list[float]:
        points = np.reshape(flat, (-1, 2)) / drawn_wh
        points = points[:, ::-1] if orientation >= 5 else points
        flipped = [orientation in (2, 3, 6, 7), orientation in (3, 4, 7, 8)]
        return (np.where(flipped, 1 - points, points) * size_wh).round(3).ravel().tolist()

    if region.polygons:
        return polygon(region.label, *map(move, region.polygons))
    return box(region.label, move(region.xyxy))


def overflows(regions: Iterable[Region], size_wh: Size) -> bool:
    """Whether any region ends well past the right or lower edge."""
    width, height = (1.05 * side + 1 for side in size_wh)
    return any(region.xyxy[2] > width or region.xyxy[3] > height for region in regions)


def clipped(region: Region, size_wh: Size) -> Region | None:
    """A region with its box cut to the image, or None if it encloses nothing."""
    x1, y1, x2, y2 = region.xyxy
    width, height = size_wh
    if x2 <= x1 or y2 <= y1:
        return None
    if x1 >= 0 and y1 >= 0 and x2 <= width and y2 <= height:
        return region
    left, top, right, bottom = max(x1, 0), max(y1, 0), min(x2, width), min(y2, height)
    inside = max(right - left, 0) * max(bottom - top, 0)
    if inside < MIN_SHARE_INSIDE * (x2 - x1) * (y2 - y1):
        place = f"{x1:g}, {y1:g} to {x2:g}, {y2:g} in {width}×{height}"
        raise BadFile("a label lies outside the image", place)
    return Region(region.label, (left, top, right, bottom), region.polygons, region.rle)
