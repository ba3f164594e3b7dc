"""Turning a flame's matte into a clean premultiplied RGBA cut-out."""

import cv2
import numpy as np

from flamesmith.core.arrays import Floats, Mask, Pixels
from flamesmith.sources.mattes import blur, distance_to, ramp

FAINT = 0.04


def taper(alpha: Floats, image: Pixels, barred: Mask) -> Floats:
    """Narrow a flame along its own bright ridges where it runs into `barred` pixels.

    A banner, the frame's edge or the end of a label would otherwise slice it flat.
    """
    alpha = alpha * ~barred
    solid = alpha > 0.5
    room = distance_to(barred)
    cut = solid & (room < 1.5)
    if not cut.any():
        return alpha
    length = float(np.clip(2.5 * cut.sum(), 4, 0.8 * np.sqrt(solid.sum()) + 4))
    heat = alpha * (0.25 + image[..., 1] / np.float32(255))
    ridge = heat * blur(heat, length / 6)
    ridge = np.minimum(ridge / np.quantile(ridge[solid], 0.97), 1)
    reach = np.maximum(room - 1, distance_to(cut) - length / 2) / length
    return alpha * ramp(ridge - 1.35 * np.clip(1 - reach, 0, 1) ** 1.5, -0.35, 0)


def main_body(alpha: Floats, seed: Mask) -> Floats:
    """Keep the larger pieces that reach into `seed`, and the wisps close to them."""
    solid = alpha > 0.4
    count, pieces = cv2.connectedComponents(cv2.dilate(solid.view(np.uint8), np.ones((3, 3))))
    mass = np.bincount(pieces[solid & seed], minlength=count)
    if not mass.any():
        return np.zeros_like(alpha)
    body = (mass >= 0.2 * mass.max())[pieces]
    near = distance_to(body) < 0.12 * np.sqrt(body.sum())
    kept = (np.bincount(pieces[near & solid], minlength=count) > 1)[pieces.astype(int)]
    return alpha * (1 - ramp(distance_to(kept), 1, 3 + 0.04 * np.sqrt(body.sum())))


def lift(image: Pixels, alpha: Floats) -> Pixels:
    """The flame's own light as premultiplied RGBA, with its surroundings taken out.

    A flame emits light, so it is never dark: a dim part is a bright colour that is thin.
    """
    colour = image.astype(np.float32) / 255
    a = alpha[..., None]
    sigma = max(2.0, float(np.sqrt(alpha.sum())) / 12)
    front, back = _local_mean(colour, alpha**3, sigma), _local_mean(colour, (1 - alpha) ** 3, sigma)
    # Solve colour = a·own + (1 − a)·back where a is large; lean on nearby flame where it is not.
    unmixed = np.clip((colour - (1 - a) * back) / np.maximum(a, 0.05), 0, 1)
    trust = ramp(a, 0.15, 0.7)
    own = trust * unmixed + (1 - trust) * front * np.array([1, 0.9, 0.8], np.float32)
    solid = alpha > 0.5
    full = np.quantile(own[..., 0][solid], 0.65)
    # Smoke between flame and camera lifts every channel alike; fusion adds its own.
    veil = 0.8 * min(np.quantile(colour.min(2), 0.05), 0.5 * full)
    red, green, blue = np.moveaxis(np.clip((own - veil) / (full - veil), 0, None), 2, 0)
    heat = red + 0.7 * green
    a = alpha * ramp(heat / np.quantile(heat[solid], 0.7), 0.2, 1.02)
    red = np.maximum(red, 1e-3)
    green = np.minimum(green / red, 1)
    blue = np.minimum(blue / red, green**3.5)  # a flame pales only once it is yellow: pink is smoke
    # What is left of the surroundings is grey, and shows most where the flame is thin.
    hue = [0.85 + 0.15 * a, green * (0.7 + 0.3 * a), blue * a**2, np.ones_like(a)]
    rgba = np.dstack(hue) * a[..., None]
    return np.rint(255 * rgba * (rgba[..., 3:] > FAINT)).astype(np.uint8)


def _local_mean(colour: Floats, weight: Floats, sigma: float) -> Floats:
    weighted = colour * weight[..., None]
    overall = weighted.sum((0, 1)) / (weight.sum() + 1e-6)
    return (blur(weighted, sigma) + 1e-3 * overall) / (blur(weight, sigma)[..., None] + 1e-3)
