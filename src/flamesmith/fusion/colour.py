"""The colour of a fire, as a camera clips it from red through yellow to white."""

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.fusion.noise import log_uniform
from flamesmith.fusion.shapes import Blaze

_LEVELS = (0, 0.2, 0.4, 0.6, 0.75, 0.88, 1)
_KNOTS = (
    (120, 205, 245, 255, 255, 255, 255),
    (25, 65, 120, 185, 228, 250, 255),
    (8, 12, 22, 48, 100, 190, 252),
)
_RAMP = [np.interp(np.linspace(0, 1, 256), _LEVELS, channel) / 255 for channel in _KNOTS]
_SOOTY = (1 - np.linspace(0, 4, 256)).clip(0)[:, None]
OVEREXPOSED = 0.8  # the level from which the ramp counts as burnt out


def own_colour(blaze: Blaze) -> Pixels:
    """The flames' own RGB, no longer premultiplied."""
    return cv2.cvtColor(cv2.cvtColor(blaze.pixels, cv2.COLOR_mRGBA2RGBA), cv2.COLOR_RGBA2RGB)


def recolour(blaze: Blaze, overexposed: float, rng: Generator) -> tuple[Pixels, Floats]:
    """RGB at a random temperature, with that share burnt out; and alpha, thinner where cool."""
    step = 1 + min(blaze.heat.shape) // 32
    inside = blaze.heat[::step, ::step][blaze.alpha[::step, ::step] > 0.3]
    if len(inside) < 2:
        return own_colour(blaze), blaze.alpha
    inside.sort()
    knee = float(inside[int((1 - overexposed) * (len(inside) - 1))])
    coolest = float(inside[len(inside) // 20])
    top = OVEREXPOSED if overexposed > 0.02 else rng.uniform(0.5, OVEREXPOSED)
    low = (rng.uniform(0.05, 0.35) + 0.25 * overexposed) * (1 - blaze.soot)
    level = (blaze.heat - knee) * ((top - low) / max(knee - coolest, 0.05)) + top
    level = level.clip(0, 1)
    rgb = cv2.applyColorMap(cv2.convertScaleAbs(level, alpha=255), _palette(blaze.soot, rng))
    return rgb, blaze.alpha * (0.45 + blaze.soot + 2.5 * level).clip(0, 1)


def premultiplied(rgb: Pixels, alpha: Floats) -> Pixels:
    """RGB and alpha as one premultiplied RGBA array."""
    rgba = cv2.merge([rgb, cv2.convertScaleAbs(alpha, alpha=255)])
    return cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA)


def firelight(rng: Generator) -> Floats:
    """The RGB of the light that a fire throws, from 0 to 1."""
    green = rng.uniform(0.2, 0.6)
    return np.array([1, green, green * rng.uniform(0.05, 0.5)], np.float32)


def _palette(soot: float, rng: Generator) -> Pixels:
    red, green, blue = _RAMP
    green = green ** log_uniform(rng, 0.8, 1.8)
    blue = blue ** log_uniform(rng, 0.75, 1.5)
    # Daylight and haze wash a flame out towards salmon.
    wash = rng.uniform(0, 0.65) ** 2
    ramp = np.stack(
        [red, green + (red - green) * wash * 0.7, blue + (green - blue) * wash * 1.6], 1
    )
    ramp *= 1 - soot * _SOOTY
    return (ramp * rng.uniform(236, 262)).clip(0, 255).astype(np.uint8)[:, None]
