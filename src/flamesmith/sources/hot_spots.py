"""The bright, warm spots of a photo: the only places where it could show flame."""

import cv2
import numpy as np

from flamesmith.core.arrays import Floats, Pixels

WORKING_SIDE = 640
FAINTEST = 0.03
VIEW = 22  # the side of a spot's view, in pixels of the pyramid level that found it
_LEVELS = np.arange(256, dtype=np.float32) / 255
_BRIGHT = _LEVELS**2
_WARM = np.clip(0.2 + 2 * _LEVELS, 0, 1)
_NOT_RED = np.clip(0.1 + 1.6 * _LEVELS, 0, 1)


def hot_spots(image: Pixels, count: int) -> Floats:
    """Up to `count` rows of x, y and the side of a view round it, the strongest first."""
    scale = min(1.0, WORKING_SIDE / max(image.shape[:2]))
    if scale < 1:
        size_wh = [max(1, round(length * scale)) for length in image.shape[1::-1]]
        image = cv2.resize(image, size_wh, interpolation=cv2.INTER_AREA)
    red, green, blue = cv2.split(image)
    warmth = cv2.subtract(cv2.subtract(red, blue), cv2.subtract(green, red))
    warmth = cv2.dilate(warmth, np.ones((5, 5)))  # a white core is as warm as its rim
    heat = cv2.LUT(red, _BRIGHT) * cv2.LUT(warmth, _WARM) * cv2.LUT(green, _NOT_RED)
    peaks, step = [np.zeros((0, 4))], 1
    while min(heat.shape) >= 24:
        heat = cv2.pyrDown(heat)
        step *= 2
        blobs = cv2.GaussianBlur(heat, (3, 3), 0.6) - cv2.GaussianBlur(heat, (0, 0), 2.5)
        y, x = np.nonzero((blobs >= cv2.dilate(blobs, np.ones((5, 5)))) & (blobs > FAINTEST))
        peaks.append(np.c_[x * step, y * step, np.full(len(x), VIEW * step), blobs[y, x]])
    spots = np.concatenate(peaks)
    spots = spots[np.argsort(-spots[:, 3], kind="stable"), :3]
    kept: list[Floats] = []
    while len(spots) and len(kept) < count:
        kept.append(best := spots[0])
        close = abs(spots[:, :2] - best[:2]).max(1) < 0.2 * np.maximum(spots[:, 2], best[2])
        spots = spots[~(close & (abs(np.log2(spots[:, 2] / best[2])) <= 1))]
    return np.array(kept).reshape(-1, 3) / scale


def view_of(image: Pixels, spot: Floats, side: int) -> Pixels:
    """The square round a spot, `side` pixels wide. What lies outside the photo is black."""
    x, y, span = spot
    left, top, length = round(x - span / 2), round(y - span / 2), round(span)
    part = image[max(0, top) : top + length, max(0, left) : left + length]
    view = np.zeros((side, side, 3), np.uint8)
    height, width = (max(1, n * side // length) for n in part.shape[:2])
    row, column = max(0, -top) * side // length, max(0, -left) * side // length
    method = cv2.INTER_AREA if length > side else cv2.INTER_LINEAR
    view[row : row + height, column : column + width] = cv2.resize(
        part, (width, height), interpolation=method
    )
    return view
