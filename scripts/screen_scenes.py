"""Staged training views for screening: small flames, and things that only look like one."""

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Floats, Pixels


def relit(photo: Pixels, rng: Generator) -> Pixels:
    """A fire-free photo in autumn colours, at sunset or by lamplight."""
    choice = rng.random()
    if choice < 0.35:
        hsv = cv2.cvtColor(photo, cv2.COLOR_RGB2HSV).astype(np.float32)
        hsv[..., 0] = 4 + np.abs(hsv[..., 0] - rng.uniform(0, 50)) * rng.uniform(0.1, 0.4) % 24
        hsv[..., 1:] *= rng.uniform([1.2, 1], [2.8, 1.6])
        return cv2.cvtColor(hsv.clip(0, 255).astype(np.uint8), cv2.COLOR_HSV2RGB)
    levels = np.linspace(0, 1, 256)[:, None, None] ** rng.uniform(1, 2.5)
    if choice < 0.65:
        photo = cv2.cvtColor(cv2.cvtColor(photo, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        curve = levels * rng.uniform(0.8, 1.4) * [1.8, 1.1, 1] - [0, 0.1, rng.uniform(0.2, 0.6)]
    else:
        curve = levels * rng.uniform(1, 1.3) * [1.1, rng.uniform(0.75, 1), rng.uniform(0.3, 0.8)]
    return cv2.LUT(photo, (255 * curve.clip(0, 1)).astype(np.uint8))


def with_flame(view: Pixels, flame: Pixels, rng: Generator) -> Pixels:
    """A flame in the middle of a square view, often in a hearth."""
    side = len(view)
    height = rng.uniform(0.2, 0.45) * side
    width = min(height * np.exp(rng.uniform(-0.5, 0.7)), 0.8 * side)
    image = view * np.float32(rng.uniform(0.5, 1))
    if rng.random() < 0.6:
        _hearth(image, width, height, rng)
    return _photographed(_burn(image, flame, width, height, rng), rng)


def with_candle(view: Pixels, rng: Generator) -> Pixels:
    """A lit candle in the middle of a square view."""
    side = len(view)
    height = rng.uniform(0.15, 0.4) * side
    width = height * rng.uniform(0.35, 0.6)
    image = view * np.float32(rng.uniform(0.3, 0.9))
    half, top = max(1, int(width * rng.uniform(0.5, 2))), int((side + height) / 2)
    wax = image[top : top + int(height * rng.uniform(1, 4)), side // 2 - half : side // 2 + half]
    shade = np.linspace(1, rng.uniform(0.5, 1), len(wax))[:, None, None]
    wax[:] = shade * rng.uniform(0.6, 1.1) * rng.uniform([220, 130, 50], [250, 220, 170])
    down, across = np.mgrid[0:1:32j, -1:1:16j]
    half_width = 2.6 * down * np.sqrt(1 - down) + 1e-3
    depth = (1 - np.abs(across + rng.uniform(-0.6, 0.6) * (1 - down) ** 2) / half_width).clip(0, 1)
    colour = [np.ones_like(depth), 0.55 + depth, 0.15 + depth * rng.uniform(0.6, 1.6)]
    rgba = np.dstack([*colour, np.ones_like(depth)]).clip(0, 1) * (3 * depth).clip(0, 1)[..., None]
    return _photographed(_burn(image, (255 * rgba).astype(np.uint8), width, height, rng), rng)


def with_decoy(view: Pixels, rng: Generator) -> Pixels:
    """A sun, a lamp or an unlit hearth in the middle of a square view."""
    side = len(view)
    image = view * np.float32(rng.uniform(0.3, 1))
    radius = rng.uniform(0.03, 0.16) * side
    if rng.random() < 0.2:
        _hearth(image, 2 * radius, 2 * radius, rng)
        return _photographed(image, rng)
    y, x = np.mgrid[:side, :side] - side / 2
    round_lamp = np.hypot(x, y * rng.choice([1, rng.uniform(1, 2)]))
    lamp = round_lamp if rng.random() < 0.7 else np.maximum(abs(x) - 0.25 * y, abs(y))
    image += _halo(side, radius * rng.uniform(1.2, 5), rng) * rng.uniform(0.3, 1.6)
    image += (radius - lamp).clip(0, 1)[..., None] * [255, 220, rng.uniform(0, 220)]
    return _photographed(image, rng)


def _hearth(image: Floats, width: float, height: float, rng: Generator) -> None:
    reach = np.array([width, height, width, height]) / 2
    reach += rng.uniform(0.1, 1, 4) * height * [1, 1, 1, 0.5]
    x1, y1, x2, y2 = (len(image) / 2 + reach * [-1, -1, 1, 1]).clip(0).astype(int)
    image[y1:y2, x1:x2] *= rng.uniform(0.05, 0.35)


def _burn(image: Floats, flame: Pixels, width: float, height: float, rng: Generator) -> Floats:
    side, size_wh = len(image), (max(3, round(width)), max(4, round(height)))
    rgba = cv2.resize(flame, size_wh, interpolation=cv2.INTER_AREA).astype(np.float32)
    light = rgba[..., :3] * rng.uniform(0.8, 1.15) * [1, rng.uniform(0.8, 1.05), 1]
    light += np.maximum(light[..., 1:2] - 130, 0) * rng.uniform(0, 1.2) * [1, 0.8, 1]
    x, y = (side - size_wh[0]) // 2, (side - size_wh[1]) // 2
    spot = image[y : y + size_wh[1], x : x + size_wh[0]]
    image *= min(1, 130 / (spot[..., 0].mean() + 1))  # or the flame would not show
    image += _halo(side, height, rng) * rng.uniform(0, 0.4)
    spot[:] = spot * (1 - rgba[..., 3:] / 255) + light
    return image


def _halo(side: int, radius: float, rng: Generator) -> Floats:
    squares = (np.arange(side, dtype=np.float32) - side / 2) ** 2 / radius**2
    falloff = 1 / (1 + squares + squares[:, None]) ** 2
    return falloff[..., None] * np.array([255, *rng.uniform((90, 10), (190, 70))], np.float32)


def _photographed(image: Floats, rng: Generator) -> Pixels:
    pixels = cv2.GaussianBlur(image, (3, 3), rng.uniform(0.2, 0.7)).clip(0, 255).astype(np.uint8)
    return compressed(pixels, rng)


def compressed(pixels: Pixels, rng: Generator) -> Pixels:
    """Through JPEG, so that nothing looks cleaner than a photo."""
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(70, 98))]
    jpeg = cv2.imencode(".jpg", pixels[..., ::-1], quality)[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR_RGB))
