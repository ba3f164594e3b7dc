"""The bundled network that tells whether a photo already shows flame, or a fireplace.

It is an ImageNet classifier, unchanged, with a small head that was trained on its features.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import cv2
import numpy as np
import timm
import torch
from timm.layers import BatchNormAct2d
from torch import Tensor, nn
from torch.nn import functional as F

from flamesmith.core.arrays import Pixels
from flamesmith.core.files import BUNDLED
from flamesmith.nets.weights import read_weights, save_weights
from flamesmith.sources.hot_spots import hot_spots, view_of

KIND = "screen"
WEIGHTS = BUNDLED / "screen.safetensors"
BACKBONE = "mobilenetv3_small_100.lamb_in1k"
FEATURES, HIDDEN = 576 + 2 * (16 + 16 + 24 + 48), 128
SPOTS, VIEW_SIDE = 10, 96
WHOLE_SIDE, WINDOW_CELLS, STRIDE = 448, 5, 32
_MEAN, _SPREAD = (123.7, 116.3, 103.5), (58.4, 57.1, 57.4)
_NORMALISED = ((np.arange(256)[:, None, None] - _MEAN) / _SPREAD).astype(np.float32)


class FlameFinder(nn.Module):
    """Runs on the CPU, so that the same photos are kept with or without a GPU."""

    def __init__(self, classes: int, pretrained: bool = False) -> None:
        """The first of the ImageNet `classes` that are kept is the fireplace."""
        super().__init__()
        self.net: Any = timm.create_model(BACKBONE, pretrained=pretrained, num_classes=classes)
        self.head = nn.Sequential(
            nn.BatchNorm1d(FEATURES, affine=False),
            nn.Dropout(0.2),
            nn.Linear(FEATURES, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, 1),
        )
        self.eval().to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    @torch.no_grad()
    def flame(self, image: Pixels) -> float:
        """The highest probability of flame among the hot spots of an RGB photo."""
        spots = [view_of(image, spot, VIEW_SIDE) for spot in hot_spots(image, SPOTS)]
        return float(self.head(self.spot_features(spots)).sigmoid().max()) if spots else 0

    def fireplace(self, image: Pixels) -> float:
        """The highest probability of a fireplace, anywhere in an RGB photo."""
        return float(self.window_classes(image)[:, 0].max())

    @torch.no_grad()
    def spot_features(self, spots: Sequence[Pixels]) -> Tensor:
        """(N, FEATURES): the last layer's means, and the finer layers' at the view's middle."""
        last, finer = self.net.forward_intermediates(_normalised(spots), indices=[0, 1, 2, 3])
        parts = [last.mean((2, 3))]
        for maps in finer:
            third = maps.shape[2] // 3
            middle = maps[..., third:-third, third:-third]
            parts += [middle.mean((2, 3)), middle.amax((2, 3))]
        return torch.cat(parts, 1)

    @torch.no_grad()
    def window_classes(self, image: Pixels) -> Tensor:
        """(windows, classes): ImageNet's probabilities in a window that slides over the photo."""
        size = np.array(image.shape[1::-1])
        cells = np.rint(size * WHOLE_SIDE / np.sqrt(size.prod()) / STRIDE).clip(WINDOW_CELLS, 40)
        size_wh = (cells.astype(int) * STRIDE).tolist()
        whole = cv2.resize(image, size_wh, interpolation=cv2.INTER_AREA)
        maps = F.avg_pool2d(self.net.forward_features(_normalised([whole])), WINDOW_CELLS, 1)
        return self.net.classifier(self.net.act2(self.net.conv_head(maps))[0].flatten(1).T).softmax(
            1
        )

    def save(self, path: Path) -> None:
        """Write the weights, the large matrices as 8 bits with a scale for each row."""
        tensors = self.state_dict()
        for name in [name for name, t in tensors.items() if t.ndim > 1 and t.numel() > 12_000]:
            weight = tensors[name]
            scale = weight.abs().amax(tuple(range(1, weight.ndim)), keepdim=True).clamp(min=1e-2)
            tensors[name], tensors[f"{name}.scale"] = (weight / scale * 127).round().char(), scale
        save_weights(path, KIND, tensors, {"classes": self.net.classifier.out_features})

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> Self:
        """Read what `save` wrote, for scoring alone."""
        tensors, config = read_weights(path, KIND)
        finder = cls(config["classes"])
        finder.load_state_dict(_dequantised(tensors))
        _fold_batch_norms(finder.net)
        return finder


def _fold_batch_norms(net: nn.Module) -> None:
    """Merge each of timm's norms into the convolution before it, and keep its activation."""
    for block in list(net.modules()):
        for (first, conv), (second, norm) in pairwise(list(block.named_children())):
            if isinstance(conv, nn.Conv2d) and isinstance(norm, BatchNormAct2d):
                block.add_module(first, nn.utils.fuse_conv_bn_eval(conv, norm))
                block.add_module(second, norm.act)


def _normalised(images: Sequence[Pixels]) -> Tensor:
    values = torch.from_numpy(cv2.LUT(np.concatenate(images), _NORMALISED))
    return values.unflatten(0, (len(images), -1)).permute(0, 3, 1, 2)


def _dequantised(tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    return {
        name: t * tensors[f"{name}.scale"].float() / 127 if t.dtype == torch.int8 else t
        for name, t in tensors.items()
        if not name.endswith(".scale")
    }
