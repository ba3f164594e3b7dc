"""Boxes and masks, from the flame that stays visible."""

import cv2
import numpy as np

from flamesmith.core.arrays import Pixels
from flamesmith.core.scenes import SceneObject, encode_patch
from flamesmith.fusion.sprites import Sprite

VISIBLE = 64  # alpha from which a pixel counts as flame
MIN_CONTRAST = 28  # mean change that a flame must make, in its most changed channel
MIN_RED = 128  # mean red of a flame as it shows
MIN_SIDE = 3
NEAR = 0.08  # of a fire's longer side: pieces that are closer than this share a box
FRINGE = 2  # pixels of fainter flame that may lie outside a box

Edges = tuple[int, int, int, int]


def burn(image: Pixels, flame: Sprite, class_id: int) -> list[SceneObject]:
    """Lay a fire on `image`, in place, and label it.

    Pieces that touch or lie close together are one object. A piece that is too small, too
    faint or too cold to be labelled is not drawn either, so that picture and labels always agree.
    """
    behind = image[flame.spot.within(image)[0]]
    lit = flame.over(behind)
    visible = cv2.compare(cv2.extractChannel(flame.pixels, 3), VISIBLE, cv2.CMP_GE)  # type: ignore[call-overload]
    change = cv2.absdiff(lit, behind)
    objects = []
    for x1, y1, x2, y2 in _pieces(visible):
        piece = visible[y1:y2, x1:x2]
        contrast = max(cv2.mean(change[y1:y2, x1:x2], piece))
        red, _, blue, *_ = cv2.mean(lit[y1:y2, x1:x2], piece)
        if min(piece.shape) < MIN_SIDE or contrast < MIN_CONTRAST or red < max(blue, MIN_RED):
            continue
        around = np.s_[max(y1 - FRINGE, 0) : y2 + FRINGE, max(x1 - FRINGE, 0) : x2 + FRINGE]
        behind[around] = lit[around]
        left, top = flame.spot.left + x1, flame.spot.top + y1
        mask = encode_patch(piece > 0, left, top, (image.shape[1], image.shape[0]))
        objects.append(SceneObject(class_id, (left, top, left + x2 - x1, top + y2 - y1), mask))
    return objects


def _pieces(visible: Pixels) -> list[Edges]:
    """The boxes of the visible flame, merged until none is near another."""
    outlines = cv2.findContours(visible, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    gap = max(2 * FRINGE, NEAR * max(visible.shape))
    merged: list[Edges] = []
    for x, y, width, height in map(cv2.boundingRect, outlines):
        box = x, y, x + width, y + height
        while near := [other for other in merged if _distance(box, other) <= gap]:
            merged = [other for other in merged if other not in near]
            x1, y1, x2, y2 = zip(box, *near, strict=True)
            box = min(x1), min(y1), max(x2), max(y2)
        merged.append(box)
    return merged


def _distance(a: Edges, b: Edges) -> int:
    return max(a[0] - b[2], b[0] - a[2], a[1] - b[3], b[1] - a[3])
