"""A few numbers that describe each flame of a batch (N, S, S, 4) of uint8."""

import numpy as np

from flamesmith.core.arrays import Floats, Pixels


def traits(flames: Pixels) -> dict[str, Floats]:
    """Coverage, and colour and roughness for each unit of alpha."""
    x = flames.astype(np.float32) / 255
    red, green, blue, alpha = np.moveaxis(x, 3, 0)
    mass = alpha.sum((1, 2)) + 1e-3
    bends = sum(np.abs(np.diff(x, 2, axis)).mean(3).sum((1, 2)) for axis in (1, 2))
    return {
        "coverage": alpha.mean((1, 2)),
        "brightness": x[..., :3].max(3).sum((1, 2)) / mass,
        "warmth": (red - blue).sum((1, 2)) / mass,
        "off_hue": (np.maximum(green - red, 0) + np.maximum(blue - green, 0)).sum((1, 2)) / mass,
        "roughness": bends / mass,
    }


def spread(images: Floats) -> float:
    """How much a batch's images differ from each other: a pixel's standard deviation, averaged."""
    return float(images.std(0).mean())
