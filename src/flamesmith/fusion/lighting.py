"""The light of a scene: night, the glow of fires, and smoke."""

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.scenes import Box
from flamesmith.fusion.noise import axes, log_uniform, noise, soften
from flamesmith.fusion.placement import Spot
from flamesmith.fusion.sprites import Sprite

CELL = 6  # light and smoke are smooth, so they are worked out in cells of this many pixels
SMOKE_VISIBLE = 0.15


class Lighting:
    """Gathers light and smoke, and then applies them to the background in one pass."""

    def __init__(self, size_wh: tuple[int, int], ambient: Floats) -> None:
        self.size_wh = size_wh
        self.ambient = ambient  # RGB gain of the light that the scene has without its fires
        self.cells_wh = max(2, size_wh[0] // CELL), max(2, size_wh[1] // CELL)
        x, y = axes(self.cells_wh)
        self.x, self.y = x * size_wh[0], y * size_wh[1]
        layers = np.zeros((5, *self.cells_wh[::-1]), np.float32)
        self.light, self.bloom, self.smoke, self.soot, self.embers = layers

    def shine(self, source: Sprite, strength: float, rng: Generator) -> None:
        """Let a sprite light its surroundings, and bloom in the lens."""
        spot = source.spot
        side = (spot.width * spot.height) ** 0.5
        x, y = self.x - spot.left - spot.width / 2, self.y - spot.top - spot.height * 0.6
        reach = log_uniform(rng, 0.6, 2.2)
        distance = (x / (reach * (spot.width + side) / 2)) ** 2 + (y / (reach * side)) ** 2
        self.light += strength / (1 + distance) ** 2
        halo = soften(self._shape(source), side / CELL * rng.uniform(0.12, 0.6) + 1)
        self.bloom += halo * (strength * rng.uniform(0.2, 1.2))

    def scorch(self, flame: Sprite, rng: Generator) -> None:
        """Blacken what lies round a flame, and let the soot nearest to it glow a dull red."""
        side, shape = (flame.spot.width * flame.spot.height) ** 0.5 / CELL, self._shape(flame)
        cells = np.clip(np.array(self.cells_wh) / side * 1.5, 2, 24)
        patches = 1 + 0.35 * noise(rng, self.cells_wh, (cells[0], cells[1]))
        around = soften(shape, side * rng.uniform(0.4, 1.1) + 2) * patches * rng.uniform(3, 9)
        self.soot = np.maximum(self.soot, np.tanh(around.clip(0)) * rng.uniform(0.4, 0.92))
        near = soften(shape, side * rng.uniform(0.08, 0.3) + 1) * patches
        self.embers += near.clip(0) * rng.uniform(0.3, 1.6)

    def _shape(self, source: Sprite) -> Floats:
        """A sprite's alpha in the cells of the scene."""
        shape = np.zeros_like(self.bloom)
        size = (1 + n // CELL for n in source.pixels.shape[1::-1])
        cells = Spot(source.spot.left // CELL, source.spot.top // CELL, *size)
        shown, own = cells.within(shape)
        shape[shown] = cv2.resize(source.pixels, (cells.width, cells.height))[own][..., 3] / 255
        return shape

    def add_plume(self, spot: Spot, wind: float, free: Pixels | None, rng: Generator) -> Box | None:
        """Let smoke rise from a spot, and return the box of what shows of it."""
        width, height = self.size_wh
        rise = spot.top + spot.height * 0.95 - self.y
        up = rise.clip(0)
        radius = spot.width * rng.uniform(0.4, 0.9) + up * rng.uniform(0.15, 0.7)
        across = (self.x - spot.left - spot.width / 2 - wind * up) / radius
        length = max(spot.width, spot.height) * log_uniform(rng, 1.5, 8)
        cells = min(12, max(3, max(width, height) / length * 3))
        billows = noise(rng, self.cells_wh, (cells, cells * height / width))
        body = 1 - across**2 - (up / length) ** 2 + 0.25 * billows
        plume = (body * rng.uniform(0.8, 2.5)).clip(0, 1) * (rise / (0.25 * spot.height)).clip(0, 1)
        plume *= rng.uniform(0.5, 0.97)
        if free is not None:
            whole = cv2.resize(free, self.cells_wh, interpolation=cv2.INTER_AREA) == 255
            # With a margin, or the blur would close over a small object.
            plume *= soften(cv2.erode(whole.astype(np.float32), np.ones((3, 3), np.uint8)), 2)
        x, y, w, h = cv2.boundingRect((plume > SMOKE_VISIBLE).astype(np.uint8))
        if min(w, h) < 2:
            return None
        self.smoke = np.maximum(self.smoke, plume)
        per_x, per_y = width / self.cells_wh[0], height / self.cells_wh[1]
        return round(x * per_x), round(y * per_y), round((x + w) * per_x), round((y + h) * per_y)

    def apply(self, image: Pixels, tint: Floats, rng: Generator) -> Pixels:
        """The background under this light, `tint` being the colour of the glow."""
        clear = 1 - self.smoke
        billows = 1 + rng.uniform(0.05, 0.22) * noise(rng, self.cells_wh, (7, 6))
        grey = self.smoke * billows * log_uniform(rng, 0.08, 0.85)
        glow = self.bloom + (0.15 + self.smoke) * billows * self.light * rng.uniform(0.1, 0.9)
        # Kept below the brightness of flame, so that no glow passes for an unlabelled fire.
        glow = 0.92 * np.tanh(glow)
        embers = 0.8 * np.tanh(self.embers) * (1 - glow)
        unlit = (1 - self.soot) * (1 - glow - embers)
        colours = np.array([self.ambient, tint, tint**1.7]).T
        lit = clear * self.light.clip(0, 1) * (1 - self.soot / 2)
        gain = cv2.transform(cv2.merge([clear * unlit, lit, clear * embers / 2]), colours)
        offset = cv2.transform(cv2.merge([grey * unlit, glow, embers]), colours)
        gain = cv2.resize(cv2.convertScaleAbs(gain, alpha=160), self.size_wh)
        offset = cv2.resize(cv2.convertScaleAbs(offset, alpha=255), self.size_wh)
        return cv2.add(cv2.multiply(image, gain, gain, 1 / 160), offset, offset)


def night(darkest: float, rng: Generator) -> Floats:
    """The RGB gain of dusk or night, under light that may be blue or sodium orange."""
    warmth = rng.normal(0.1, 0.25)
    gain = darkest + (0.6 - darkest) * rng.random() ** 1.7
    return (gain * np.exp(warmth * np.array([0.6, -0.2, -1]))).astype(np.float32)


def hazy(image: Pixels, rng: Generator) -> Pixels:
    """The scene through a veil that is lit by the scene itself."""
    veil = rng.uniform(0.1, 0.5)
    mean = np.array(cv2.mean(image)[:3])
    colour = (mean + mean.mean()) * rng.uniform(0.55, 0.85)
    return cv2.transform(image, np.c_[np.eye(3) * (1 - veil), colour * veil].astype(np.float32))
