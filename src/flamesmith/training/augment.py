"""Turning a real flame into another that could have been real. Images are (N, 4, H, W)."""

import torch
from torch import Tensor
from torch.nn import functional as F


def vary(images: Tensor, strength: float) -> Tensor:
    """Mirror, lean, bend and recolour. A generator learns these variations too."""
    if not strength:
        return images
    return recolour(warp(images, strength), strength)


def warp(images: Tensor, strength: float) -> Tensor:
    """A smooth distortion that leaves the borders in place, so a flame still fills its square."""
    count, _, height, width = images.shape
    device = images.device
    ys = (torch.arange(height, device=device)[:, None] * 2 + 1) / height - 1
    xs = (torch.arange(width, device=device) * 2 + 1) / width - 1
    shift = torch.zeros(count, 2, height, width, device=device)
    for knots, reach in ((2, 0.22), (4, 0.09), (7, 0.035)):  # a lean, bends, tongues
        field = torch.randn(count, 2, knots, knots, device=device).clamp(-2, 2) * reach * strength
        shift += F.interpolate(field, (height, width), mode="bilinear", align_corners=True)
    mirror = torch.randint(2, (count, 1, 1), device=device) * 2 - 1
    x, y = xs + shift[:, 0] * (1 - xs**2), ys + shift[:, 1] * (1 - ys**2) * 0.8
    grid = torch.stack([x * mirror, y], 3)
    return F.grid_sample(images, grid, "bicubic", "border", align_corners=False).clamp(-1, 1)


def recolour(images: Tensor, strength: float) -> Tensor:
    """Shift the colour temperature between red and yellow. White and black stay as they are."""
    colour, alpha = ((images + 1) / 2).split([3, 1], 1)
    level, heat = (torch.rand(2, len(images), 1, 1, 1, device=images.device) * 2 - 1) * strength
    tilt = torch.tensor([0, 0.35, 0.5], device=images.device).view(3, 1, 1)
    gamma = torch.exp(0.2 * level + (heat + 0.2 * strength) * tilt)
    colour = (colour / alpha.clamp(min=1e-3)).clamp(1e-4, 1) ** gamma * alpha
    return torch.cat([colour, alpha], 1) * 2 - 1
