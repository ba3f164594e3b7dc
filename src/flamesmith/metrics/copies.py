"""Finding generated flames that copy a training flame, even shifted, mirrored or noisy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from flamesmith.core.arrays import Floats, Integers, Mask, Pixels
from flamesmith.core.flames import Flame

SIDE = 32
SHIFT = 3  # pixels of 32, each way
COPY_RATIO = 1 / 3  # Yoon et al. 2023


@dataclass(frozen=True)
class Matches:
    """Each sample's nearest training flame, and its distance over that of the runner-up."""

    nearest: Integers
    ratios: Floats

    @property
    def copies(self) -> Mask:
        """Which samples are copies."""
        return self.ratios < COPY_RATIO


class CopyFinder:
    """The runner-up comes from another clip: in the same one, the next frame is always as close."""

    def __init__(self, training: Sequence[Flame]) -> None:
        chunks = (training[start : start + 512] for start in range(0, len(training), 512))
        views = (_views(np.stack([flame.pixels for flame in chunk])) for chunk in chunks)
        self.known = torch.cat([view[:, SHIFT, SHIFT].flatten(1) for view in views])
        self.norms = self.known.square().sum(1)
        _, clips = np.unique([flame.origin for flame in training], return_inverse=True)
        self.clips = torch.from_numpy(clips)

    def match(self, samples: Pixels) -> Matches:
        """Compare samples (N, S, S, 4) with every training flame."""
        nearest, ratios = [], []
        for sample in samples:
            views = _views(np.stack([sample, sample[:, ::-1]])).flatten(3).flatten(0, 2)
            squares = torch.addmm(self.norms, views, self.known.T, alpha=-2)
            distances = (squares + views.square().sum(1, keepdim=True)).amin(0).clamp(min=0).sqrt()
            best = int(distances.argmin())
            others = distances[self.clips != self.clips[best]]
            # With a single clip, its frames of other moments have to stand in.
            runner_up = others.min() if len(others) else distances.quantile(0.25)
            nearest.append(best)
            ratios.append(float(distances[best] / (runner_up + 0.1)))
        return Matches(np.array(nearest, int), np.array(ratios))


def _views(flames: Pixels) -> Tensor:
    """(N, shifts, shifts, 4, 13, 13): each flame's blurred middle, at every shift."""
    x = torch.from_numpy(flames).permute(0, 3, 1, 2).contiguous() / 255
    x = F.avg_pool2d(F.adaptive_avg_pool2d(x, SIDE), 2, 1)
    span = SIDE - 1 - 2 * SHIFT
    return x.unfold(2, span, 1).unfold(3, span, 1)[..., ::2, ::2].permute(0, 2, 3, 1, 4, 5)
