"""Choosing, building and placing the fires of a scene."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.flames import Flame
from flamesmith.core.resizing import resized
from flamesmith.fusion import shapes
from flamesmith.fusion.colour import own_colour, premultiplied, recolour
from flamesmith.fusion.noise import log_uniform, soften
from flamesmith.fusion.occlusion import occluder
from flamesmith.fusion.params import Effects, Sizes
from flamesmith.fusion.placement import Ground, Spot
from flamesmith.fusion.sprites import Sprite

DETAIL = 192  # a larger fire is built with this many pixels a side, and enlarged
ROOM = 1 / (1 - 2 * shapes.MARGIN)


@dataclass(frozen=True)
class Fire:
    """A flame sprite, and the dark things in front of it."""

    flame: Sprite
    shadow: Sprite | None = None


def fire_sides(sizes: Sizes, most: int, scene_side: int, rng: Generator) -> list[float]:
    """The longer side of each fire, largest first: a main fire, and often lesser ones."""
    low, high = math.log(sizes.smallest), math.log(sizes.largest)
    count = min(most, rng.geometric(0.36))
    main = rng.beta(4, 1.45)
    return [
        scene_side * math.exp(low + (high - low) * place)
        for place in [main, *sorted(main * rng.beta(3.5, 1, count - 1), reverse=True)]
    ]


def pasted_fire(
    flame: Flame, side: float, opaque: bool, image: Pixels, ground: Ground, rng: Generator
) -> Fire | None:
    """One flame as it is: an opaque rectangle, or a cut-out with hard or feathered edges."""
    spot = ground.claim(_size(side, flame.aspect), min(side, 8), rng)
    if spot is None:
        return None
    pixels = resized(flame.pixels, (spot.width, spot.height))
    if opaque:
        pixels[..., 3] = 255
    elif rng.random() < 0.5:
        pixels = cv2.GaussianBlur(pixels, (5, 5), 0, borderType=cv2.BORDER_CONSTANT)
    made = {"kind": "rectangle" if opaque else "cut-out", "origins": [flame.origin]}
    return Fire(Sprite.cut(spot, pixels, image, ground.free, made))


@dataclass(frozen=True)
class FireBuilder:
    """Builds the `default` recipe's fires for one scene."""

    bank: Sequence[Flame]
    effects: Effects
    image: Pixels
    ground: Ground
    smallest: float  # pixels
    overexposed: float  # share of a flame's pixels
    opacity: float
    candles: bool

    def build(self, side: float, rng: Generator) -> Fire | None:
        """One fire with this longer side, or None where the scene has no room for it."""
        kind, aspect, flames = self._choose(side, rng)
        side = max(side * 0.7, self.smallest) if self.candles else side
        spot = self.ground.claim(_size(side * ROOM, aspect), self.smallest * ROOM, rng)
        if spot is None:
            return None
        scale = min(1, DETAIL / math.sqrt(spot.width * spot.height))
        size = max(4, round(spot.width * scale)), max(4, round(spot.height * scale))
        if self.candles:
            blaze = shapes.laminar(flames[0], size, rng)
            rgb, alpha = recolour(blaze, rng.uniform(0.2, 0.75), rng)
        else:
            pixels = shapes.heap(flames, size, rng)
            torn = rng.random() < self.effects.turbulence
            blaze = shapes.turbulent(pixels, rng) if torn else shapes.still(pixels)
            if rng.random() < self.effects.recolour:
                rgb, alpha = recolour(blaze, self.overexposed, rng)
            else:
                rgb, alpha = own_colour(blaze), blaze.alpha
        shadow = None
        if self.candles:
            shadow = self._stick(spot, rng)
        elif min(size) >= 20 and rng.random() < self.effects.occlusion:
            hidden = occluder(self._behind(spot, size), rng)
            backlit = (soften(alpha, min(size) * 0.15) * 3).clip(0, 1) * rng.uniform(0.2, 0.95)
            shadow = self._sprite(spot, np.zeros_like(rgb), hidden * backlit, {})
            alpha = alpha * (1 - hidden)
        made = {"kind": kind, "origins": sorted({flame.origin for flame in flames})}
        return Fire(replace(self._sprite(spot, rgb, alpha, made), opacity=self.opacity), shadow)

    def _choose(self, side: float, rng: Generator) -> tuple[str, float, list[Flame]]:
        flames = [self.bank[int(rng.integers(len(self.bank)))]]
        if self.candles:
            return "candle", log_uniform(rng, 0.28, 0.7), flames
        if side < 24 or rng.random() >= self.effects.clusters:
            return "flame", min(max(flames[0].aspect * log_uniform(rng, 0.7, 1.3), 0.35), 3), flames
        line = rng.random() < 0.2
        aspect = log_uniform(rng, 2, 5) if line else log_uniform(rng, 0.55, 1.9)
        more = rng.integers(2, 6) + round(aspect * 1.5)
        flames += [self.bank[i] for i in rng.integers(len(self.bank), size=more)]
        return "line" if line else "heap", aspect, flames

    def _behind(self, spot: Spot, size_wh: tuple[int, int]) -> Pixels:
        x, y = spot.width / size_wh[0], spot.height / size_wh[1]
        matrix = np.array([[x, 0, spot.left], [0, y, spot.top]])
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self.image, matrix, size_wh, None, flags, cv2.BORDER_REPLICATE)

    def _stick(self, flame: Spot, rng: Generator) -> Sprite | None:
        """The candle, match or lighter under a flame, lit from above."""
        width = max(2, round(flame.width * log_uniform(rng, 0.25, 3)))
        height = max(2, round(flame.height * rng.uniform(0.6, 2.5)))
        left = flame.left + (flame.width - width) // 2
        spot = Spot(left, flame.top + round(flame.height * rng.uniform(0.92, 1.05)), width, height)
        others = (taken for taken in self.ground.taken if taken != flame)
        if spot.top >= len(self.image) or any(map(spot.near, others)):
            return None
        self.ground.taken.append(spot)
        wax = np.sort(rng.uniform(20, 255, 3))[::-1] if rng.random() < 0.7 else rng.random(3) * 255
        down, across = np.linspace(0, 1, 24)[:, None], np.linspace(-1, 1, 16)
        shading = (1 - rng.uniform(0.3, 0.9) * down**0.6) * (1 - 0.4 * across**2)
        alpha = ((down - rng.uniform(0, 0.08) * across**2) * 30).clip(0, 1) * (3 - 3 * down).clip(
            0, 1
        )
        return self._sprite(spot, (shading[..., None] * wax).astype(np.uint8), alpha, {})

    def _sprite(self, spot: Spot, rgb: Pixels, alpha: Floats, made: dict[str, Any]) -> Sprite:
        pixels = cv2.resize(premultiplied(rgb, alpha), (spot.width, spot.height))
        return Sprite.cut(spot, pixels, self.image, self.ground.free, made)


def _size(side: float, aspect: float) -> tuple[float, float]:
    return side * min(aspect, 1), side / max(aspect, 1)
