"""Things that look like fire and are not, so that warm colour or brightness alone tells nothing."""

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.fusion.colour import premultiplied
from flamesmith.fusion.noise import axes, log_uniform
from flamesmith.fusion.placement import Ground, Spot
from flamesmith.fusion.sprites import Sprite


def lamps(image: Pixels, ground: Ground, rng: Generator) -> list[Sprite]:
    """A sun, a lit window, headlights or a row of lamps: regular shapes of even brightness."""
    count = int(rng.choice([1, 1, 2, 2, 3, 5]))
    side = max(image.shape) * log_uniform(rng, 0.015, 0.22 / count)
    square = rng.random() < 0.35
    aspect = log_uniform(rng, 0.6, 2.5) if square else rng.uniform(1, 1.3)
    pitch = rng.uniform(1.3, 3) if count > 1 else 1
    spot = ground.claim((side * aspect * pitch * count, side), side, rng)
    if spot is None:
        return []
    x, y = axes((spot.width, spot.height))
    x, y = np.abs((x * count % 1 - 0.5) * 2 * pitch), np.abs(2 * y - 1)
    out = np.maximum(x, y) if square else np.hypot(x, y)
    alpha = ((1 - out) * rng.uniform(2, 10)).clip(0, 1)
    rim = np.array([255, rng.uniform(60, 250), rng.uniform(10, 160)])
    core = ((1 - out) * rng.uniform(0.5, 5)).clip(0, 1)[..., None]
    rgb = (rim + (255 - rim) * core * rng.uniform(0.3, 1)).astype(np.uint8)
    return [Sprite.cut(spot, premultiplied(rgb, alpha), image, ground.free, {})]


def paint(image: Pixels, free: Pixels | None, rng: Generator) -> None:
    """Paint one thing of the background in a colour of fire, in place, keeping its shading."""
    height, width = image.shape[:2]
    w, h = (max(8, round(side * log_uniform(rng, 0.2, 0.8))) for side in (width, height))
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
    colour = _warm_colour(rng)
    shading = rng.uniform(0.8, 2.2) * colour / 255
    matrix = np.c_[np.outer(shading, np.full(3, 1 / 3)), colour - shading * seed.mean()]
    cover = cv2.blur(thing, (3, 3))
    pixels = cv2.cvtColor(cv2.merge([cv2.transform(patch, matrix), cover]), cv2.COLOR_RGBA2mRGBA)
    patch[:] = Sprite(spot, pixels).over(patch)


def caption(image: Pixels, rng: Generator) -> None:
    """Letter a sign, logo or time stamp in place, most often in a colour of fire."""
    height, width = image.shape[:2]
    text = bytes(rng.integers(ord("0"), ord("Z") + 1, rng.integers(2, 12), np.uint8)).decode()
    scale = max(height, width) / 640 * log_uniform(rng, 0.5, 2)
    at = int(rng.random() * width * 0.8), int(rng.random() * height)
    colour = _warm_colour(rng) if rng.random() < 0.7 else rng.random(3) * 255
    cv2.putText(image, text, at, cv2.FONT_HERSHEY_SIMPLEX, scale, colour.tolist(), 2, cv2.LINE_AA)


def warmed(image: Pixels, thumbnail: Pixels, rng: Generator) -> Pixels:
    """The picture with its hues turned, so that one of its colours becomes a colour of fire."""
    to_plane = np.array([[1, -0.5, -0.5], [0, 0.75**0.5, -(0.75**0.5)]]) * (2 / 3) ** 0.5
    chroma = thumbnail.reshape(-1, 3)[rng.integers(thumbnail.size // 3, size=8)] @ to_plane.T
    x, y = max(chroma.tolist(), key=lambda point: np.hypot(*point))
    turn = np.radians(rng.uniform(5, 55)) - np.arctan2(y, x)
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    matrix = 1 / 3 + rng.uniform(1, 2) * to_plane.T @ rotation @ to_plane
    return cv2.transform(image, matrix.astype(np.float32))


def _warm_colour(rng: Generator) -> Floats:
    green = rng.uniform(0.12, 0.85)
    return np.array([1, green, green * rng.uniform(0, 0.5)]) * rng.uniform(170, 255)
