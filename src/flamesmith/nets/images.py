"""Flames as the networks see them: (N, 4, H, W) floats, with 0 to 255 mapped to −1 to 1."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from flamesmith.core.arrays import Pixels

CLEAR_BELOW = 6  # of 255: fainter alpha is a network's noise, and would show as a square haze


def to_tensor(pictures: Sequence[Pixels] | Pixels) -> Tensor:
    """Stack (H, W, C) uint8 pictures of one size."""
    return torch.from_numpy(np.stack(list(pictures))).permute(0, 3, 1, 2) / 127.5 - 1


def to_flames(images: Tensor) -> Pixels:
    """(N, H, W, 4) uint8, validly premultiplied. RGB images become opaque rectangles."""
    levels = ((images.float() + 1) * 127.5).round().clamp(0, 255).permute(0, 2, 3, 1)
    pixels = levels.to(torch.uint8).cpu().contiguous().numpy()
    if pixels.shape[3] == 3:
        return np.pad(pixels, ((0, 0), (0, 0), (0, 0), (0, 1)), constant_values=255)
    alpha = pixels[..., 3:]
    return np.minimum(pixels, alpha * (alpha >= CLEAR_BELOW))
