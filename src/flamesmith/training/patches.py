"""Sharp patches of real flames of every size, for the upscaler to learn from."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch import Tensor

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.flames import Flame
from flamesmith.nets.images import to_tensor
from flamesmith.training.augment import recolour
from flamesmith.training.balance import balanced_weights
from flamesmith.training.loop_params import LoopParams

SIDE = 72  # a multiple of every factor
FULL_SIDE = 192
MOST_ZOOM = 1.7  # more would teach it blur
TURN_DEGREES = 35  # or it learns the upright trunks and grass of a few clips


class Patches:
    """Fire looks alike across scales, so a small flame shows what part of a large one is like."""

    def __init__(self, flames: Sequence[Flame], loop: LoopParams) -> None:
        self.flames, self.augment = flames, loop.augment
        areas = np.array([np.minimum(f.pixels.shape[:2], FULL_SIDE).prod() for f in flames], float)
        origins = [flame.origin for flame in flames]
        self.weights = torch.from_numpy(balanced_weights(origins, loop.max_clip_share, areas))

    def batch(self, count: int, device: torch.device) -> Tensor:
        """(count, 4, SIDE, SIDE), drawn with PyTorch's global generator."""
        numbers = torch.multinomial(self.weights, count, replacement=True).tolist()
        rng = np.random.default_rng(int(torch.randint(2**62, ())))
        patches = [_cut(self.flames[number].pixels, rng) for number in numbers]
        return recolour(to_tensor(patches).to(device), self.augment)


def _cut(flame: Pixels, rng: np.random.Generator) -> Pixels:
    sides = np.minimum(flame.shape[:2], 1.5 * FULL_SIDE)
    most = np.clip(FULL_SIDE / sides, 1, MOST_ZOOM)
    height, width = np.ceil(
        sides * (0.8 + (most - 0.8) * rng.uniform()) * rng.uniform(0.85, 1, 2)
    ).astype(int)
    shrinks = height * width < flame.shape[0] * flame.shape[1]
    method = cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC
    scaled = cv2.resize(flame, (width, height), interpolation=method)
    # The patch lies around a place picked in proportion to its alpha, and is turned about it.
    mass = np.cumsum(scaled[..., 3], dtype=np.int64)
    y, x = divmod(int(np.searchsorted(mass, rng.uniform() * mass[-1])), int(width))
    turn: Floats = cv2.getRotationMatrix2D((x, y), rng.normal(0, TURN_DEGREES), 1)
    turn[:, 2] += rng.uniform(0.3, 0.7, 2) * SIDE - (x, y)
    patch = cv2.warpAffine(scaled, turn, (SIDE, SIDE), flags=cv2.INTER_CUBIC)
    return patch[:, ::-1] if rng.integers(2) else patch
