"""Telling flame from its surroundings inside a box or a rough outline.

The bundled classifier gives a first guess. A second one of the same kind is then fitted to this
region alone: the guess against the pixels around the region, which are known not to be flame.
"""

import cv2
import numpy as np
from scipy import ndimage

from flamesmith.core.arrays import Floats, Mask, Pixels
from flamesmith.inference.classifiers import sigmoid
from flamesmith.inference.pixels import SUREST, PixelClassifier

SAMPLES = 600
ROUNDS = 2
BOX_BIAS = 0.8  # fitted to Bilkent's outlines, from their boxes


def blur(values: Floats, sigma: float) -> Floats:
    """A Gaussian blur in float32."""
    return cv2.GaussianBlur(values.astype(np.float32, copy=False), (0, 0), sigma)


def ramp(values: Floats, low: float, high: float) -> Floats:
    """A smooth step from 0 at `low` to 1 at `high`."""
    t = np.clip((values - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def distance_to(mask: Mask) -> Floats:
    """Each pixel's distance to the nearest pixel of `mask`."""
    return cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 5).clip(max=1e4)


def flame_odds(image: Pixels, inside: Mask, around: Mask, general: PixelClassifier) -> Floats:
    """Log odds of flame for each pixel, given a region that holds flame and one that does not."""
    odds = first = general.log_odds(image)
    if around.sum() < 20:
        return odds
    within, without = (_spread(np.flatnonzero(mask)) for mask in (inside, around))
    colours = image.reshape(-1, 3)[np.concatenate([within, without])]
    weights = np.concatenate([np.full(len(part), 1 / len(part)) for part in (within, without)])
    guess = belief = first.ravel()[within]
    for _ in range(ROUNDS):
        labels = np.concatenate([sigmoid(belief + 1), np.zeros(len(without))])
        local = PixelClassifier.fit(general.kind, colours, labels, weights)
        belief = 0.75 * local.log_odds(colours[: len(within)]) + 0.5 * guess
    return 0.75 * local.log_odds(image) + 0.4 * first


def flame_matte(
    image: Pixels, inside: Mask, around: Mask, general: PixelClassifier, boxed: bool
) -> Floats:
    """How much of each pixel is flame, in 0..1. A white core that flame encloses is flame."""
    size = float(np.sqrt(inside.sum()))
    odds = flame_odds(image, inside, around, general)
    # A flame fills about half of its box, so the box's mean odds are mostly the model's bias.
    bias = BOX_BIAS * float(odds[inside].mean()) if boxed and size else 0
    odds[_sky(image, around)] = min(bias, 0) - SUREST
    odds = blur(odds, max(0.6, size / 150))
    if boxed:
        disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(size / 10) | 1,) * 2)
        odds = cv2.morphologyEx(odds, cv2.MORPH_CLOSE, disc) - bias
    matte = ramp(odds, -2.5, 2)
    gaps = ~ndimage.binary_closing(matte > 0.5, iterations=1 + int(size / 40))
    enclosed = ndimage.binary_fill_holes(~gaps) & inside
    return np.maximum(matte, blur(enclosed, 0.8) * ramp(image[..., :2].min(2) / 255, 0.7, 0.85))


def _sky(image: Pixels, around: Mask) -> Mask:
    """White that runs on outside the region, unlike a flame's core, which has the same colour."""
    pale = image[..., 2] > np.maximum(image[..., 0] * np.float32(0.88), 170)
    count, pieces = cv2.connectedComponents(pale.view(np.uint8), connectivity=4)
    outside = np.bincount(pieces[around], minlength=count)
    return pale & (outside > 0.3 * np.bincount(pieces.ravel()))[pieces.astype(int)]


def _spread(indices: Floats) -> Floats:
    return indices[np.linspace(0, len(indices) - 1, min(SAMPLES, len(indices))).astype(int)]
