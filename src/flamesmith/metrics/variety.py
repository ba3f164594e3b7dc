"""How varied a set of square flames is in shape, aspect ratio and colour."""

from collections.abc import Sequence

import cv2
import numpy as np

from flamesmith.core.arrays import Floats
from flamesmith.core.flames import Flame


def variety(flames: Sequence[Flame], weights: Floats | None = None) -> dict[str, float]:
    """Standard deviations over the set: of an 8×8 alpha, the log aspect, and the mean colour."""
    small = np.stack([cv2.resize(f.pixels, (8, 8), interpolation=cv2.INTER_AREA) for f in flames])
    totals = small.sum((1, 2), dtype=float)
    described = {
        "shape": small[..., 3].reshape(len(flames), -1) / 255,
        "aspect": np.log([[flame.aspect] for flame in flames]),
        "colour": totals[:, :3] / np.maximum(totals[:, 3:], 1),
    }
    deviations = {}
    for name, values in described.items():
        squares = np.square(values - np.average(values, 0, weights)).mean(1)
        deviations[name] = round(float(np.sqrt(np.average(squares, 0, weights))), 4)
    return deviations
