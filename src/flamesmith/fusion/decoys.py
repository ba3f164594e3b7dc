"""Things that look like fire and are not, so that warm colour alone tells nothing."""

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Pixels
from flamesmith.fusion.noise import log_uniform
from flamesmith.fusion.placement import Spot
from flamesmith.fusion.sprites import Sprite


def paint(image: Pixels, free: Pixels | None, rng: Generator) -> None:
    """Paint one thing of the background in a colour of fire, in place, keeping its shading."""
    height, width = image.shape[:2]
    w, h = (max(8, round(side * log_uniform(rng, 0.15, 0.8))) for side in (width, height))
    spot = Spot(int(rng.integers(width)) - w // 2, int(rng.integers(height)) - h // 2, w, h)
    shown = spot.within(image)[0]
    patch = image[shown]
    smooth = cv2.blur(patch, (3, 3))
    seed = smooth[len(patch) // 2, patch.shape[1] // 2].astype(float)
    reach = rng.uniform(18, 55)
    thing: Pixels = cv2.inRange(smooth, seed - reach, seed + reach)
    oval = np.zeros_like(thing)
    size = patch.shape[1], patch.shape[0]
    cv2.ellipse(oval, ((size[0] / 2, size[1] / 2), size, 0), (255,), cv2.FILLED)
    thing &= oval if free is None else oval & free[shown]
    green = rng.uniform(0.12, 0.85)
    colour = np.array([1, green, green * rng.uniform(0, 0.5)]) * rng.uniform(170, 255)
    shading = rng.uniform(0.8, 2.2) * colour / 255
    matrix = np.c_[np.outer(shading, np.full(3, 1 / 3)), colour - shading * seed.mean()]
    cover = cv2.blur(thing, (3, 3))
    pixels = cv2.cvtColor(cv2.merge([cv2.transform(patch, matrix), cover]), cv2.COLOR_RGBA2mRGBA)
    patch[:] = Sprite(spot, pixels).over(patch)


def warmed(image: Pixels, thumbnail: Pixels, rng: Generator) -> Pixels:
    """The picture with its hues turned, so that one of its colours becomes a colour of fire."""
    to_plane = np.array([[1, -0.5, -0.5], [0, 0.75**0.5, -(0.75**0.5)]]) * (2 / 3) ** 0.5
    chroma = thumbnail.reshape(-1, 3)[rng.integers(thumbnail.size // 3, size=8)] @ to_plane.T
    x, y = max(chroma.tolist(), key=lambda point: np.hypot(*point))
    turn = np.radians(rng.uniform(5, 55)) - np.arctan2(y, x)
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    matrix = 1 / 3 + rng.uniform(1, 2) * to_plane.T @ rotation @ to_plane
    return cv2.transform(image, matrix.astype(np.float32))
