"""DiffAugment (Zhao et al. 2020): colour, translation and cutout that gradients pass through."""

import torch
from torch import Tensor
from torch.nn import functional as F


def diffaugment(images: Tensor) -> Tensor:
    """Augment each of (N, 3 or 4, S, S) in its own way."""
    return cutout(translate(colour(images)))


def colour(images: Tensor) -> Tensor:
    """Brightness, saturation and contrast. Alpha is no colour, and is left alone."""
    brightness, saturation, contrast = torch.rand(3, len(images), 1, 1, 1, device=images.device)
    rgb = images[:, :3] + brightness - 0.5
    rgb = torch.lerp(rgb.mean(1, keepdim=True), rgb, saturation * 2)
    rgb = torch.lerp(rgb.mean((1, 2, 3), keepdim=True), rgb, contrast + 0.5)
    return torch.cat([rgb, images[:, 3:]], 1)


def translate(images: Tensor) -> Tensor:
    """Shift by up to an eighth of the side, filling with zeros."""
    count, channels, side, _ = images.shape
    reach = side // 8
    starts = torch.randint(2 * reach + 1, (2, count, 1, 1), device=images.device)
    span = torch.arange(side, device=images.device)
    places = (starts[0] + span[:, None]) * (side + 2 * reach) + starts[1] + span
    padded = F.pad(images, [reach] * 4).flatten(2)
    return padded.gather(2, places.view(count, 1, -1).expand(-1, channels, -1)).view(images.shape)


def cutout(images: Tensor) -> Tensor:
    """Zero a square of half the side, which may hang over the edge."""
    side = images.shape[3]
    centres = torch.randint(side + 1, (2, len(images), 1), device=images.device)
    rows, columns = (torch.arange(side, device=images.device) + 0.5 - centres).abs() < side / 4
    return images * ~(rows[:, None, :, None] & columns[:, None, None, :])
