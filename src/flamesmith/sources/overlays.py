"""Finding burnt-in banners, timestamps and logos.

An overlay is a compact patch of sharp edges that stay put in every frame. So is much of a fixed
camera's view, so where the view is still, only a colourless line of text counts.
"""

from collections.abc import Iterable

import cv2
import numpy as np

from flamesmith.core.arrays import Floats, Mask, Pixels

MIN_FRAMES = 5
WORKING_SIDE = 640
EDGE = 28  # grey levels a pixel
STEADY = 0.85  # the share of frames in which an overlay's edge shows
MOVING_VIEW = 0.25  # a view is moving when less of its edges than this stay put
MARGIN = 2


def find_overlays(frames: Iterable[Pixels], size_wh: tuple[int, int]) -> Mask:
    """The pixels that overlays cover, from RGB frames of one size spread over a clip."""
    scale = min(1.0, WORKING_SIDE / max(size_wh))
    small_wh = max(1, round(size_wh[0] * scale)), max(1, round(size_wh[1] * scale))
    small = [cv2.resize(frame, small_wh, interpolation=cv2.INTER_AREA) for frame in frames]
    found = np.zeros(small_wh[::-1], np.uint8)
    if len(small) >= MIN_FRAMES:
        for x, y, width, height in _overlay_boxes(small):
            beside = MARGIN + height * 5 // 4  # room for the text's plate, or a clock's seconds
            left, top = max(0, x - beside), max(0, y - MARGIN)
            found[top : y + height + MARGIN, left : x + width + beside] = 1
    return cv2.resize(found, size_wh, interpolation=cv2.INTER_NEAREST_EXACT).view(bool)


def _overlay_boxes(frames: list[Pixels]) -> Iterable[tuple[int, int, int, int]]:
    edges = np.stack([_edges(frame) for frame in frames])  # (frame, direction, H, W)
    steady = edges.mean(0) >= STEADY
    fixed, each = steady.max(0), edges.max(1)
    # A clock's digits change, but some stroke is always close by.
    nearby = np.mean([cv2.dilate(e.view(np.uint8), np.ones((3, 5))) for e in each], 0) >= STEADY
    anchored = cv2.dilate(fixed.view(np.uint8), np.ones((3, 15))).view(bool)
    patches = cv2.morphologyEx((nearby & anchored).view(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 9)))
    patches = cv2.morphologyEx(patches, cv2.MORPH_OPEN, np.ones((6, 9)))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(patches)
    for label in range(1, count):
        x, y, width, height, area = map(int, stats[label])
        box = np.s_[y : y + height, x : x + width]
        strokes = steady[:, *box].mean((1, 2))
        if height > 0.25 * len(fixed) or area < 0.6 * width * height or strokes.min() < 0.015:
            continue
        elsewhere = labels != label
        moving = fixed[elsewhere].sum() < MOVING_VIEW * each.mean(0)[elsewhere].sum()
        if moving or (width >= 5 * height and _is_print(frames, box)):
            yield x, y, width, height


def _edges(frame: Pixels) -> Mask:
    """(4, H, W): where brightness rises sharply to the right, left, bottom and top."""
    grey = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
    across, down = (cv2.Sobel(grey, cv2.CV_16S, dx, 1 - dx, ksize=1) for dx in (1, 0))
    return np.stack([across, -across, down, -down]) > 2 * EDGE


def _is_print(frames: list[Pixels], box: tuple[slice, slice]) -> bool:
    """Whether a patch is of high contrast, with its lightest or darkest ink free of colour."""
    patch: Floats = np.median([frame[box] for frame in frames], 0).reshape(-1, 3)
    grey = patch.mean(1)
    dark, light = np.quantile(grey, [0.08, 0.92])
    tints = [np.ptp(patch[ink], axis=1).mean() for ink in (grey <= dark, grey >= light)]
    return bool(light - dark > 110 and (tints[1] < 20 or (tints[0] < 12 and dark < 30)))
