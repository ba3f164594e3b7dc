"""How large the boxes of a set are, and where in the picture they lie."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from flamesmith.core.scenes import Box

SIZE_EDGES = (2, 4, 8, 16, 32, 64)  # percent
SIZE_NAMES = ("<2", "2–4", "4–8", "8–16", "16–32", "32–64", "64+")
GRID_WH = (16, 12)


@dataclass(frozen=True)
class Spread:
    """The sizes and places of `count` boxes."""

    count: int
    sizes: list[float]  # the share of boxes under each of SIZE_NAMES
    places: list[list[float]]  # box centres in each cell of the grid, the fullest being 1


def spread_of(boxes: Iterable[tuple[Box, tuple[int, int]]]) -> Spread:
    """Each box comes with its picture's size. A size is of the longer side, over the picture's."""
    rows = np.array([(*xyxy, *size_wh) for xyxy, size_wh in boxes], float).reshape(-1, 6)
    starts, ends, pictures = np.hsplit(rows, 3)
    percent = 100 * (ends - starts).max(1) / pictures.max(1)
    sizes = np.bincount(np.digitize(percent, SIZE_EDGES), minlength=len(SIZE_NAMES))
    across, down = ((starts + ends) / 2 / pictures).T
    cells = np.histogram2d(down, across, GRID_WH[::-1], [(0, 1), (0, 1)])[0]
    shares = sizes / max(1, len(rows))
    return Spread(len(rows), shares.tolist(), (cells / max(1, cells.max())).tolist())
