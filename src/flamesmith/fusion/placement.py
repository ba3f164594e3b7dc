"""Where in a scene a fire may stand."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.scenes import Box

TRIES = 28
GAP = 3  # pixels between two fires, so that only the flames of one fire can touch


@dataclass(frozen=True)
class Spot:
    """A rectangle in pixels, which may reach past the scene's edges."""

    left: int
    top: int
    width: int
    height: int

    def within(self, image: Pixels) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
        """The part that `image` shows: as slices of the image, and of this rectangle."""
        x1, y1 = max(self.left, 0), max(self.top, 0)
        x2 = max(x1, min(self.left + self.width, image.shape[1]))
        y2 = max(y1, min(self.top + self.height, image.shape[0]))
        own = slice(y1 - self.top, y2 - self.top), slice(x1 - self.left, x2 - self.left)
        return (slice(y1, y2), slice(x1, x2)), own

    def near(self, other: "Spot") -> bool:
        """Whether the two overlap, or nearly."""
        return (
            -self.width - GAP < self.left - other.left < other.width + GAP
            and -self.height - GAP < self.top - other.top < other.height + GAP
        )


class Ground:
    """The free places of one scene: inside its camera's mask, and clear of labelled objects."""

    def __init__(self, thumbnail: Pixels, free: Pixels | None, size_wh: tuple[int, int]) -> None:
        self.free = free
        self.size_wh = size_wh
        self.taken: list[Spot] = []
        footing = _footing(thumbnail)
        if free is not None:
            footing *= cv2.resize(free, footing.shape[::-1], interpolation=cv2.INTER_AREA) / 255
        self._cells_hw = footing.shape
        self._odds = np.cumsum(footing)

    def claim(self, size_wh: tuple[float, float], smallest: float, rng: Generator) -> Spot | None:
        """Take a free spot of this size, or a smaller one where none is found."""
        width, height = size_wh
        for attempt in range(TRIES if self._odds[-1] > 0 else 0):
            if attempt >= 6:
                shrink = min(1, max(0.82, smallest / max(width, height)))
                width, height = width * shrink, height * shrink
            cell = self._odds.searchsorted(rng.random() * self._odds[-1])
            row, column = divmod(int(cell), self._cells_hw[1])
            x = (column + rng.random()) / self._cells_hw[1] * self.size_wh[0]
            y = (row + rng.random()) / self._cells_hw[0] * self.size_wh[1]
            if self.taken and attempt < 6 and rng.random() < 0.7:  # fire spreads
                first = self.taken[0]
                x = first.left + first.width / 2 + rng.normal(0, 0.8) * (first.width + width)
                y = first.top + first.height * rng.normal(0.8, 0.4)
                if not (0 <= x < self.size_wh[0] and 0 <= y < self.size_wh[1]):
                    continue
            left, top = x - width / 2, y - 0.8 * height
            if attempt < 3 and (
                min(left / width, top / height, (self.size_wh[0] - x) / width - 0.5) < -0.1
            ):
                continue  # most fires lie wholly in the frame
            left = min(max(left, -0.2 * width), self.size_wh[0] - 0.8 * width)
            top = max(top, -0.15 * height)
            left, top = min(left, self.size_wh[0] - 1), min(top, self.size_wh[1] - 1)
            spot = Spot(round(left), round(top), max(4, round(width)), max(4, round(height)))
            if not any(map(spot.near, self.taken)) and self._is_free(spot):
                self.taken.append(spot)
                return spot
        return None

    def _is_free(self, spot: Spot) -> bool:
        return self.free is None or cv2.mean(self.free[spot.within(self.free)[0]])[0] > 0.9 * 255


def free_area(size_wh: tuple[int, int], mask: Pixels | None, boxes: Sequence[Box]) -> Pixels | None:
    """255 where flame may show and 0 elsewhere, or None if it may show anywhere."""
    if mask is None and not boxes:
        return None
    free = np.full(size_wh[::-1], 255, np.uint8)
    if mask is not None:
        free[cv2.resize(mask, size_wh) < 250] = 0
    for box in boxes:
        x1, y1 = np.floor(box[:2]).clip(0).astype(int)
        x2, y2 = np.ceil(box[2:]).clip(0).astype(int)
        free[y1:y2, x1:x2] = 0
    return free


def _footing(thumbnail: Pixels) -> Floats:
    """How likely each cell is to carry a fire: things have texture, and the sky has none."""
    grey = cv2.cvtColor(thumbnail, cv2.COLOR_RGB2GRAY)
    texture = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    sky = np.logical_and.accumulate((texture < 30) & (thumbnail[..., 2] > 110))
    return texture.clip(8, 40) * np.where(sky, 0.02, 1) * _by_height(len(grey))


@cache
def _by_height(rows: int) -> Floats:
    down = np.linspace(0, 1, rows)[:, None]
    return (0.05 + down * (1.15 - down)) / 40
