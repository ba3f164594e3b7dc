"""Random numbers and fractal noise, from which turbulence, smoke and debris are drawn."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Floats

_SIDE = 1024
_CELL = 32  # the width of the field's largest features


def log_uniform(rng: Generator, low: float, high: float) -> float:
    """A number between `low` and `high`, each ratio as likely as any other."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def noise(rng: Generator, size_wh: tuple[int, int], cells_wh: tuple[float, float]) -> Floats:
    """Noise (H, W) of unit variance, with about `cells_wh` large features across and down."""
    width, height = (min(max(2, round(cells * _CELL)), _SIDE) for cells in cells_wh)
    left, top = rng.integers(_SIDE - width + 1), rng.integers(_SIDE - height + 1)
    return cv2.resize(_field()[top : top + height, left : left + width], size_wh)


def soften(values: Floats, radius: float) -> Floats:
    """A near-Gaussian blur that is zero beyond the edges, at one cost for any radius."""
    box = (2 * round(radius / 2) + 1,) * 2
    once = cv2.blur(values, box, borderType=cv2.BORDER_CONSTANT)
    return cv2.blur(once, box, borderType=cv2.BORDER_CONSTANT)


def axes(size_wh: tuple[int, int]) -> tuple[Floats, Floats]:
    """Pixel centres from 0 to 1: x as a row (1, W), and y as a column (H, 1)."""
    x, y = ((np.arange(length, dtype=np.float32) + 0.5) / length for length in size_wh)
    return x[None], y[:, None]


@cache
def _field() -> Floats:
    white = np.random.default_rng(0).standard_normal((_SIDE, _SIDE))
    frequency = np.hypot(np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE)) * 2 * _CELL
    spectrum = frequency / (1 + frequency**2) ** 1.5
    field = np.fft.irfft2(np.fft.rfft2(white) * spectrum)
    return (field / field.std()).astype(np.float32)
