"""A mask as one polygon, however many pieces and holes it has."""

from typing import Any

import cv2
import numpy as np
from pycocotools import mask as rle

from flamesmith.core.arrays import Floats, Integers

_INSET = 0.02  # keeps a point inside its pixel after rounding to six digits
_SEARCHED = 256  # points of each ring among which the shortest bridge is sought


def outline(mask_rle: Any) -> Floats:
    """(N, 2) points, N >= 3, in pixels. Filled by the even-odd rule, they give the mask back.

    Pieces and holes are joined by bridges of no width. Each point lies inside a pixel of the mask,
    since Ultralytics truncates them, and the outermost ones reach the edges of the mask's box.
    """
    x, y, width, height = rle.toBbox(mask_rle).astype(int)
    if min(width, height) <= 1:
        right, bottom = max(width, 1) - _INSET, max(height, 1) - _INSET
        corners = [(_INSET, _INSET), (right, _INSET), (right, bottom), (_INSET, bottom)]
        return np.array(corners) + np.array([x, y])
    window = np.ascontiguousarray(rle.decode(mask_rle)[y : y + height, x : x + width])
    contours, _ = cv2.findContours(window, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    path, *others = sorted((contour[:, 0] for contour in contours), key=len, reverse=True)
    for ring in others:
        path = _join(path, ring)
    if len(path) < 3:
        path = np.vstack([path, path])
    points = path + 0.5
    points[path == 0] = _INSET
    points[path == (width - 1, height - 1)] += 0.5 - _INSET
    return points + np.array([x, y])


def _join(path: Integers, ring: Integers) -> Integers:
    """Leave `path` where it is nearest to `ring`, go round that, and come back the same way."""
    path_step, ring_step = (len(points) // _SEARCHED + 1 for points in (path, ring))
    gaps = ((path[::path_step, None] - ring[::ring_step]).astype(np.int64) ** 2).sum(axis=2)
    i, j = divmod(int(gaps.argmin()), gaps.shape[1])
    i, j = i * path_step, j * ring_step
    return np.concatenate([path[: i + 1], ring[j:], ring[: j + 1], path[i:]])
