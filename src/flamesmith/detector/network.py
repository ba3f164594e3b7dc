"""A small one-class FCOS on a timm backbone."""

import logging
import math

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from flamesmith.core.errors import InputError

STRIDES = (8, 16, 32)
WIDTH = 48


def _block() -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(WIDTH, WIDTH, 3, padding=1, bias=False), nn.BatchNorm2d(WIDTH), nn.ReLU(True)
    )


class Detector(nn.Module):
    """Predicts, at each point of three grids, a box and how well that box fits a flame."""

    def __init__(self, backbone: str, pretrained: bool) -> None:
        super().__init__()
        logging.getLogger("timm").setLevel(logging.ERROR)  # it warns that the classifier is unused
        try:
            self.backbone = timm.create_model(
                backbone, pretrained=pretrained, features_only=True, out_indices=(-3, -2, -1)
            )
        except (OSError, RuntimeError) as error:
            raise InputError(
                f"Cannot load the backbone {backbone}: {error}\nIt must be a timm model, and its "
                "weights download from huggingface.co unless prove.detector.pretrained is false."
            ) from error
        # On a CPU the gradients of depthwise kernels cost more than the rest of a step together.
        for layer in self.backbone.modules():
            if pretrained and isinstance(layer, nn.Conv2d) and layer.groups > 1:
                layer.requires_grad_(False)
        channels = self.backbone.feature_info.channels()  # type: ignore[union-attr,operator]
        self.lateral = nn.ModuleList(
            nn.Sequential(nn.Conv2d(c, WIDTH, 1, bias=False), nn.BatchNorm2d(WIDTH))
            for c in channels
        )
        self.towers = nn.ModuleList(nn.Sequential(_block(), _block()) for _ in STRIDES)
        self.head = nn.Conv2d(WIDTH, 5, 3, padding=1)
        nn.init.normal_(self.head.weight, std=0.01)
        self.head.bias = nn.Parameter(torch.tensor([math.log(0.01), 0.7, 0.7, 0.7, 0.7]))

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """(B, S, S, 3) uint8 RGB to logits (B, P) and xyxy boxes (B, P, 4)."""
        features = self.backbone(images.float().sub_(115).div_(58).permute(0, 3, 1, 2))
        levels = [lateral(f) for lateral, f in zip(self.lateral, features, strict=True)]
        for finer in (1, 0):
            levels[finer] = levels[finer] + F.interpolate(levels[finer + 1], scale_factor=2)
        maps = [self.head(tower(x)) for tower, x in zip(self.towers, levels, strict=True)]
        out = torch.cat([m.permute(0, 2, 3, 1).flatten(1, 2) for m in maps], 1).float()
        points, strides = grid_points(images.shape[1], images.device)
        reach = out[..., 1:].clamp(max=5).exp() * strides[:, None]
        return out[..., 0], torch.cat([points - reach[..., :2], points + reach[..., 2:]], -1)


def grid_points(size: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """The xy centre (P, 2) and the stride (P,) of every prediction."""
    points, strides = [], []
    for stride in STRIDES:
        axis = torch.arange(stride / 2, size, stride, device=device)
        points.append(torch.cartesian_prod(axis, axis).flip(1))
        strides.append(torch.full((len(axis) ** 2,), float(stride), device=device))
    return torch.cat(points), torch.cat(strides)
