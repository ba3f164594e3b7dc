"""The shape of one fire, built from flames of the bank: alone, heaped, in a line, or a candle's."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.flames import Flame
from flamesmith.core.resizing import resized
from flamesmith.fusion.noise import axes, log_uniform, noise, soften

MARGIN = 0.1  # of each side, left free for turbulence to reach into
_PER_LEVEL = np.float32(1 / 255)


@dataclass(frozen=True)
class Blaze:
    """A fire before it is coloured."""

    pixels: Pixels  # (H, W, 4) premultiplied
    alpha: Floats  # (H, W), 0 to 1
    heat: Floats  # (H, W), on any scale
    soot: float = 0  # how far the coolest parts darken


def heap(flames: Sequence[Flame], size_wh: tuple[int, int], rng: Generator) -> Pixels:
    """The flames side by side and overlapping, on a slope, highest near a random peak."""
    canvas = np.zeros((size_wh[1], size_wh[0], 4), np.uint8)
    width, height = (side * (1 - 2 * MARGIN) for side in size_wh)
    peak, slope = rng.uniform(0.15, 0.85), rng.uniform(-0.4, 0.4) * min(1, width / height / 3)
    for number, flame in enumerate(flames):
        across, tall, wide, foot = 0.5, 1.0, 1.0, 0.0
        if len(flames) > 1:
            across = peak if number == 0 else (number - rng.random()) / (len(flames) - 1)
            foot = max(slope, 0) - slope * across + rng.uniform(0, 0.12)
            foot += rng.uniform(0, 0.45) * (number > 0 and rng.random() < 0.25)
            tall = (1 - foot) * (
                rng.uniform(0.4, 1) * (1 - abs(across - peak) / 2) if number else 1
            )
            natural = tall * height * min(max(flame.aspect, 0.5), 1.5) / width
            wide = min(max(natural, 2.2 / len(flames)), 0.85)
        w, h = max(2, int(wide * width)), max(2, int(tall * height))
        left = int(MARGIN * size_wh[0] + across * (width - w))
        top = max(0, int(MARGIN * size_wh[1] + (1 - foot) * height - h))
        part = resized(flame.pixels, (w, h))
        part = cv2.flip(part, 1) if rng.random() < 0.5 else part
        under = canvas[top : top + h, left : left + w]
        under[:] = cv2.max(under, part[: under.shape[0], : under.shape[1]])
    return canvas


def still(pixels: Pixels) -> Blaze:
    """A fire as its flames are."""
    heat = cv2.transform(pixels, np.array([[0.25, 0.5, 0.25, 0]]))
    return Blaze(pixels, _PER_LEVEL * cv2.extractChannel(pixels, 3), _PER_LEVEL * heat)


def turbulent(pixels: Pixels, rng: Generator) -> Blaze:
    """A fire bent by the wind, and torn into tongues and filaments that grow with height."""
    height, width = pixels.shape[:2]
    size, side = (width, height), (width * height) ** 0.5
    x, y = axes(size)
    eddy = side / log_uniform(rng, 2, 6)
    cells = (width / eddy, height / eddy / rng.uniform(1, 2.2))
    swirl = noise(rng, size, cells) * (rng.uniform(0.04, 0.14) * eddy)
    lick = noise(rng, size, (cells[0] * 1.5, cells[1] * 0.6)) * (rng.uniform(0.02, 0.07) * height)
    from_x = x * width + swirl + (y - 0.5) * (rng.normal(0, 0.12) * min(size))
    from_y = y * height + lick * (1.15 - y)
    blaze = still(cv2.remap(pixels, from_x, from_y, cv2.INTER_LINEAR))
    grain = noise(rng, size, (cells[0] * 1.6, cells[1] * 1.6))
    grain = cv2.remap(grain, from_x, from_y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    if rng.random() < 0.5:
        grain = 1.3 - 1.6 * np.abs(grain)  # ridges, like sheets of flame seen edge-on
    depth = soften(blaze.alpha, side * 0.1)
    heat = blaze.heat + depth * rng.uniform(0, 0.6) + grain * rng.uniform(0.05, 0.2)
    heat += y * rng.uniform(0, 0.3)
    soot = 0.0
    if rng.random() < 0.35:
        billows = np.abs(noise(rng, size, (width / eddy * 1.3, height / eddy * 1.3)))
        heat += billows.clip(0, 1.5) * rng.uniform(0.1, 0.35)
        soot = rng.uniform(0.3, 0.8)
    edge = blaze.alpha * (1 + grain * (1.1 - depth) * rng.uniform(0.2, 0.8))
    alpha = ((edge - 0.1) * rng.uniform(1.2, 2.5)).clip(0, 1)
    # Most flames cool and thin out towards their edges.
    rim = soften(alpha, side * rng.uniform(0.02, 0.09))
    heat += rim * rng.uniform(0, 0.7)
    return Blaze(blaze.pixels, alpha * (1 - (1 - rim) * rng.uniform(0, 0.9)), heat, soot)


def laminar(flame: Flame, size_wh: tuple[int, int], rng: Generator) -> Blaze:
    """A flame smoothed into the teardrop of a candle, a match or a lighter."""
    x, y = axes(size_wh)
    up = ((1 - MARGIN / 2 - y) / (1 - MARGIN)).clip(0, 1)
    girth = np.abs(np.sin(np.pi * up ** rng.uniform(0.5, 0.8))) ** rng.uniform(0.5, 0.9)
    spine = 0.5 + rng.normal(0, 0.12) * up**2 + rng.normal(0, 0.025) * np.sin(up * 7)
    out = ((x - spine) / (0.36 * girth + 1e-3)) ** 2
    foot = (up / rng.uniform(0.1, 0.35)).clip(0, 1)
    alpha = ((1.15 - out) * rng.uniform(1.2, 4)).clip(0, 1) * (0.45 + 0.55 * foot)
    alpha *= (girth * 6).clip(0, 1)
    own = still(resized(flame.pixels, size_wh))
    heat = (1 - out.clip(0, 1.2)) * girth**0.5 * foot + 0.2 * soften(own.heat, size_wh[0] / 6)
    return Blaze(own.pixels, alpha, heat)
