"""The bundled classifier that tells whether a photo already shows flame."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import timm
import torch
from torch import Tensor, nn

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.files import BUNDLED
from flamesmith.nets.weights import read_weights
from flamesmith.sources.hot_spots import hot_spots, view_of

KIND = "screen"
WEIGHTS = BUNDLED / "screen.safetensors"
SPOTS = 12  # looked at in each photo


class SpotClassifier(nn.Module):
    """Is there flame in the middle of this view?"""

    def __init__(self, backbone: str, pretrained: bool = False) -> None:
        super().__init__()
        self.backbone = timm.create_model(
            backbone, pretrained=pretrained, features_only=True, out_indices=(-1,)
        )
        self.head = nn.Linear(self.backbone.feature_info.channels()[0], 1)  # type: ignore[union-attr,operator]
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, views: Tensor) -> Tensor:
        """(B, S, S, 3) uint8 RGB to logits (B,)."""
        (features,) = self.backbone(views.float().sub_(115).div_(58).permute(0, 3, 1, 2))
        return self.head(features.mean((2, 3)))[:, 0]


class FlameFinder:
    """Scores photos on the CPU, so that the same ones are kept with or without a GPU."""

    def __init__(self, weights: Path = WEIGHTS) -> None:
        tensors, config = read_weights(weights, KIND)
        self.side: int = config["side"]
        self.model = SpotClassifier(config["backbone"]).eval()
        self.model.load_state_dict(tensors)

    def views(self, image: Pixels) -> list[Pixels]:
        """What there is to look at in an RGB photo. Safe to call from several threads."""
        return [view_of(image, spot, self.side) for spot in hot_spots(image, SPOTS)]

    @torch.inference_mode()
    def scores(self, photos: Sequence[list[Pixels]]) -> Floats:
        """For each photo's `views`, the score in 0..1 of the one most like flame."""
        scores = np.zeros(len(photos))
        if views := [view for photo in photos for view in photo]:
            found = self.model(torch.from_numpy(np.stack(views))).sigmoid().numpy()
            np.maximum.at(scores, np.repeat(range(len(photos)), list(map(len, photos))), found)
        return scores
