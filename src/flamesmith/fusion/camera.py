"""What the camera does to the whole scene, with or without fire in it."""

from dataclasses import replace
from functools import cache

import albumentations as A
import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Pixels
from flamesmith.fusion.sprites import Sprite

_NOISE_SHIFT = 64


class Camera:
    """Tone, blur, resolution, noise and compression. Nothing here moves a pixel."""

    def __init__(self) -> None:
        self._optics = A.Compose(
            [
                A.RandomBrightnessContrast((-0.05, 0.1), (-0.25, 0.15), p=0.5),
                A.RandomGamma((75, 135), p=0.4),
                A.OneOf(
                    [A.GaussianBlur(0, (0.5, 1.5)), A.MotionBlur((3, 5), allow_shifted=False)],
                    p=0.25,
                ),
                A.ImageCompression(quality_range=(25, 70), p=0.15),
            ]
        )

    def shoot(self, image: Pixels, grey: bool, rng: Generator) -> Pixels:
        """The scene as a random camera records it."""
        if rng.random() < 0.3:
            height, width = image.shape[:2]
            top, left = rng.integers(_NOISE_SHIFT, size=2)
            grain = _grain(max(height, width), grey)[top : top + height, left : left + width]
            strength = rng.uniform(0.05, 0.3)
            image = cv2.addWeighted(image, 1, grain, strength, -128 * strength)
        # albumentations keeps its own generator, and ignores global seeds.
        self._optics.set_random_seed(int(rng.integers(2**31)))
        return self._optics(image=image)["image"]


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
