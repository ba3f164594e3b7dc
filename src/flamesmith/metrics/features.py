"""Describing flames with a pretrained network, or with one that needs no download."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.metrics.dinov2 import load_dinov2
from flamesmith.metrics.random_features import random_features
from flamesmith.nets.devices import autocast, pick_device
from flamesmith.nets.images import to_tensor

BATCH = 16
IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Features:
    """Fixed random convolutions, which see alpha too."""

    name = "random convolutions"

    def __call__(self, flames: Sequence[Pixels] | Pixels) -> Floats:
        """(N, D), for flames of one size."""
        starts = range(0, len(flames), BATCH)
        shown = track(starts, f"Features ({self.name})", len(starts))
        return np.concatenate([self._describe(to_tensor(flames[i : i + BATCH])) for i in shown])

    def _describe(self, images: Tensor) -> Floats:
        return random_features(images)


class Pretrained(Features):
    """A network trained on photos, which sees each flame on black."""

    def __init__(self, name: str, network: nn.Module, side: int) -> None:
        self.name, self.side, self.device = name, side, pick_device()
        self.network = network.eval().to(self.device)

    def _describe(self, images: Tensor) -> Floats:
        rgb = F.interpolate(images[:, :3], (self.side, self.side), mode="bicubic", antialias=True)
        mean, std = torch.tensor([IMAGENET_MEAN, IMAGENET_STD])[..., None, None]
        rgb = ((rgb.clamp(-1, 1) + 1) / 2 - mean) / std
        with torch.no_grad(), autocast(self.device):
            return self.network(rgb.to(self.device)).float().cpu().numpy()


class Inception(Pretrained):
    """torchvision's Inception v3, the only network whose figures are called FID and IS."""

    def __init__(self) -> None:
        from torchvision.models import inception_v3

        network = inception_v3(weights="IMAGENET1K_V1")
        self.classifier, network.fc = network.fc, nn.Identity()
        super().__init__("Inception v3", network, 299)

    def probabilities(self, features: Floats) -> Floats:
        """The ImageNet classes of what `features` describe."""
        with torch.no_grad():
            return self.classifier(torch.from_numpy(features)).softmax(1).numpy()


def load_features(kind: str, side: int) -> Features:
    """`random`, `inception`, or `dinov2` with inputs of `side` pixels."""
    try:
        if kind == "dinov2":
            return Pretrained(f"DINOv2-small at {side} px", load_dinov2(side), side)
        return Inception() if kind == "inception" else Features()
    except (OSError, RuntimeError) as error:
        raise InputError(
            f"Cannot download the {kind} weights: {error}\n"
            "Set evaluate.features to random, which needs no download."
        ) from error
