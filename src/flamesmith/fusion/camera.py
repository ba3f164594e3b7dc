"""What the camera does to the whole scene, with or without fire in it."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Pixels
from flamesmith.core.scenes import Scene, StoredScene
from flamesmith.fusion.sprites import Sprite

FAINT_TINT = 10  # levels, at mid-grey
_NOISE_SHIFT = 64
_LEVELS = np.linspace(0, 1, 256)


def shoot(image: Pixels, grey: bool, rng: Generator) -> Pixels:
    """The scene with a random camera's noise, tone, blur and compression. No pixel moves."""
    noisy, lit, bent, blurred, compressed = rng.random(5) < (0.3, 0.5, 0.4, 0.25, 0.15)
    if noisy:
        height, width = image.shape[:2]
        top, left = rng.integers(_NOISE_SHIFT, size=2)
        grain = _grain(max(height, width), grey)[top : top + height, left : left + width]
        strength = rng.uniform(0.05, 0.3)
        image = cv2.addWeighted(image, 1, grain, strength, -128 * strength)
    if lit or bent:
        tones = _LEVELS * rng.uniform(0.75, 1.15) + rng.uniform(-0.05, 0.1) if lit else _LEVELS
        tones = tones.clip(0, 1) ** (rng.uniform(0.75, 1.35) if bent else 1)
        image = cv2.LUT(image, np.rint(255 * tones).astype(np.uint8))
    if blurred:
        across, down = rng.choice([1, 3, 3, 5], 2).tolist()
        image = cv2.blur(image, (across, down))
    if compressed:
        image = StoredScene.encode(0, Scene(image, []), int(rng.integers(25, 71))).decode().image
    return image


def monochrome_tones(thumbnail: Pixels) -> Pixels | None:
    """For a monochrome or infrared picture, even a tinted one, the RGB (256, 1, 3) of each grey."""
    shades = cv2.cvtColor(thumbnail, cv2.COLOR_RGB2GRAY).ravel()
    grey = shades.astype(np.float32)
    tint = thumbnail.reshape(-1, 3).T.astype(np.float32, order="C") - grey
    levels = np.arange(256, dtype=np.float32)
    if np.abs(tint).max() <= 3:
        return np.repeat(levels, 3).astype(np.uint8).reshape(256, 1, 3)
    # A tint is a function of brightness alone, which vanishes at black and at white.
    if np.count_nonzero(np.bincount(shades)) < 64:
        return None  # too few tones to tell a tint from a coloured thing
    arch = grey * (255 - grey)
    strength = tint @ arch / (arch @ arch)
    # Infrared casts are purple or faint. Foliage, sea and sodium light have other, strong ones.
    cast = strength * 128**2
    if cast[[0, 2]].min() < -FAINT_TINT / 2 and np.abs(cast).max() > FAINT_TINT:
        return None
    if np.abs(tint - np.outer(strength, arch)).mean() > 0.9:
        return None
    tones = levels[:, None] + np.outer(levels * (255 - levels), strength)
    return tones.clip(0, 255).astype(np.uint8)[:, None]


def as_infrared(sprite: Sprite) -> Sprite:
    """A flame as a sensor with no infrared filter sees it: without colour, and burnt out."""
    matrix = np.array([[0.9, 0.45, 0.1, 0]] * 3 + [[0, 0, 0, 1]])
    return replace(sprite, pixels=cv2.transform(sprite.pixels, matrix), opacity=0.5)


@cache
def _grain(side: int, grey: bool) -> Pixels:
    side += _NOISE_SHIFT
    grain = np.random.default_rng(0).normal(128, 32, (side, side, 1 if grey else 3))
    return np.broadcast_to(grain.clip(0, 255), (side, side, 3)).astype(np.uint8, order="C")
