"""Things that stand in front of a fire."""

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.fusion.noise import axes, log_uniform, noise


def occluder(behind: Pixels, rng: Generator) -> Floats:
    """How much of each pixel is hidden, from 0 to 1, given the background of the fire."""
    size = behind.shape[1], behind.shape[0]
    kind = rng.random()
    if kind < 0.4:
        return _structure(behind, rng)
    if kind < 0.8:
        return _fuel(size, rng)
    return _bars(size, rng)


def _structure(behind: Pixels, rng: Generator) -> Floats:
    """The background's own dark or light parts: the fire burns within what is there."""
    grey = cv2.blur(cv2.cvtColor(behind, cv2.COLOR_RGB2GRAY), (3, 3)).astype(np.float32)
    mean, spread = (value.item() for value in cv2.meanStdDev(grey))
    _, y = axes(grey.shape[::-1])
    nearness = (grey - mean) * (rng.choice([-1, -1, 1]).item() / (spread + 4))
    return ((nearness + (y - 0.5) * rng.uniform(0, 2.5) - rng.uniform(0.3, 1)) * 4).clip(0, 1)


def _fuel(size_wh: tuple[int, int], rng: Generator) -> Floats:
    """A roof, a bank or a heap of debris that hides the foot of the fire."""
    x, y = axes(size_wh)
    cells = log_uniform(rng, 2, 10)
    skyline = rng.uniform(0.65, 0.85) + rng.normal(0, 0.2) * (x - 0.5)
    skyline = skyline + rng.uniform(0, 0.5) * np.abs(x - rng.random())
    ragged = noise(rng, size_wh, (cells, cells * rng.uniform(0.3, 1))) * rng.uniform(0, 0.15)
    return ((y - skyline + ragged) * size_wh[1] / 2).clip(0, 1)


def _bars(size_wh: tuple[int, int], rng: Generator) -> Floats:
    """Trunks, branches, beams or window frames."""
    hidden = np.zeros(size_wh[::-1], np.uint8)
    askew = rng.choice([0.03, 0.3])
    for _ in range(rng.integers(1, 8)):
        at = rng.random()
        ends = np.array([[at, 1], [at + rng.normal(0, askew), 0]])
        ends = ends[:, ::-1] if rng.random() < 0.25 else ends
        start, end = (ends * size_wh).astype(int).tolist()
        thickness = max(1, round(min(size_wh) * log_uniform(rng, 0.008, 0.07)))
        cv2.line(hidden, start, end, (255,), thickness, cv2.LINE_AA)
    return hidden.astype(np.float32) / 255
