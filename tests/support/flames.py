"""Drawn square flames in clips, and networks small enough to train in a test."""

import cv2
import numpy as np

from flamesmith.core.flames import Flame, save_flames

LOOP = {"steps": 6, "validate_every": 2}
TINY = {
    "train_gan": LOOP
    | {
        "generator": {"latent": 4, "width": 16, "depths": [1, 1, 0], "heads": [1, 1, 1]},
        "discriminator": {"widths": [4, 8], "modules": 1},
        "generator_batch": 4,
        "discriminator_batch": 4,
    },
    "train_ddpm": LOOP | {"unet": {"widths": [8, 8]}, "batch": 4},
    "train_upscaler": LOOP
    | {
        "network": {"width": 4, "blocks": 1, "fine_width": 4},
        "critic": {"widths": [4], "modules": 0},
        "batch": 2,
    },
}


def blob(rng, side=32):
    """Random orange and yellow patches with a soft edge."""
    alpha, heat = (cv2.resize(rng.random((6, 6)), (side, side)) for _ in range(2))
    alpha = (4 * alpha - 1.5).clip(0, 1)
    return (np.dstack([alpha, alpha * heat, 0 * alpha, alpha]) * 255).astype(np.uint8)


def clips(count=6, frames=8, side=32, seed=0):
    """In a clip, each frame is nearly the one before."""
    rng = np.random.default_rng(seed)
    flames = []
    for clip in range(count):
        first, last = blob(rng, side), blob(rng, side)
        for share in np.linspace(0, 0.3, frames):
            pixels = cv2.addWeighted(first, 1 - share, last, share, 0)
            flames.append(Flame(pixels, float(rng.uniform(0.5, 2)), f"clip{clip}"))
    return flames


def write_crops(project):
    for name, seed in ("train", 0), ("val", 1):
        save_flames(project / "data/crops" / name, clips(seed=seed))
        save_flames(project / "data/crops" / f"{name}_full", clips(side=96, seed=seed))
