"""Drawn flames and backgrounds for the compositor's tests."""

import cv2
import numpy as np

from flamesmith.core.files import BUNDLED, write_json
from flamesmith.core.flames import Flame
from flamesmith.fusion.backgrounds import Background
from flamesmith.fusion.compositor import Compositor
from flamesmith.fusion.params import Effects, FuseParams
from flamesmith.inference.regressions import Exposure

EXPOSURE = BUNDLED / "exposure.json"
NO_EFFECTS = dict.fromkeys(Effects.model_fields, 0)


def drawn_flames(count=6):
    """Orange cones with yellow cores."""
    flames = []
    for number in range(count):
        pixels = np.zeros((64, 64, 4), np.uint8)
        tip = 14 + 7 * number
        cv2.fillPoly(pixels, [np.array([[0, 63], [tip, 0], [63, 63]])], (255, 120, 10, 255))
        cv2.fillPoly(pixels, [np.array([[18, 63], [tip, 28], [46, 63]])], (255, 225, 70, 255))
        flames.append(Flame(cv2.blur(pixels, (3, 3)), 0.6 + 0.2 * number, f"clip{number % 3}"))
    return flames


def cold_picture(width=160, height=120, seed=0):
    """Blue and green blotches, with no red in them."""
    coarse = np.random.default_rng(seed).integers(20, 130, (6, 8, 3), np.uint8)
    coarse[..., 0] = 0
    return cv2.resize(coarse, (width, height))


def compositor(smoke_class=None, **params):
    return Compositor(drawn_flames(), FuseParams(**params), Exposure.load(EXPOSURE), 0, smoke_class)


def write_screened(folder, count=3):
    folder.mkdir(parents=True)
    rows = []
    for number in range(count):
        path = folder / f"{number}.jpg"
        cv2.imwrite(str(path), cold_picture(seed=number)[..., ::-1])
        rows.append(Background(path.name, path, group=path.name).row(folder))
    classes = {"classes": ["fire"], "fire_class": 0, "smoke_class": None, "class_ids": []}
    write_json(folder / "index.json", classes | {"backgrounds": rows})
