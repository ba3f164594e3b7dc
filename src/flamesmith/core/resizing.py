"""Fast resizing of pictures."""

import cv2

from flamesmith.core.arrays import Pixels


def resized(pixels: Pixels, size_wh: tuple[int, int]) -> Pixels:
    """Resize without aliasing, and faster than INTER_AREA does at odd ratios."""
    while pixels.shape[1] >= 2 * size_wh[0] and pixels.shape[0] >= 2 * size_wh[1]:
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2))
    return cv2.resize(pixels, size_wh)
