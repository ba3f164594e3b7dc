"""The real flames that a generator learns from and is scored against."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from flamesmith.core.errors import InputError
from flamesmith.core.flames import Flame
from flamesmith.metrics.distances import frechet_distance
from flamesmith.metrics.random_features import random_features
from flamesmith.metrics.traits import spread
from flamesmith.nets.images import to_flames
from flamesmith.training.augment import vary
from flamesmith.training.draws import Draws
from flamesmith.training.loop_params import LoopParams
from flamesmith.training.profile import COLLAPSED_BELOW, Profile
from flamesmith.training.trainer import Collapse, seeded

CPU = torch.device("cpu")
REFERENCE_COUNT = 256
COLLAPSE_FROM_STEP = 1000  # a new generator's samples are all alike, too


def feature_distance(images: Tensor, reference: Tensor) -> float:
    """The Fréchet distance on random features."""
    if not images.isfinite().all():
        raise FloatingPointError("its samples became NaN or infinite")
    return frechet_distance(random_features(images.clamp(-1, 1)), random_features(reference))


class RealFlames:
    """Training draws, and a fixed reference set in which held-out clips make up half.

    Held-out clips are few. Against them alone, the best checkpoint would be whichever happened
    to drift towards those clips.
    """

    def __init__(
        self, train: Sequence[Flame], val: Sequence[Flame], loop: LoopParams, channels: int
    ) -> None:
        if not train:
            raise InputError("There are no flames to train on: see data/crops/rejects.json.")
        self.loop, self.channels = loop, channels
        self.draws = Draws(train, loop.max_clip_share)
        self.size = self.draws.size
        with seeded(loop.seed):
            sides = (self.draws, Draws(val or train, loop.max_clip_share))
            self.reference = torch.cat([self._varied(s, s.numbers(REFERENCE_COUNT)) for s in sides])
            numbers = self.draws.numbers(4 * REFERENCE_COUNT)
            flames = to_flames(self._varied(self.draws, numbers))
        self.profile = Profile.fit(flames, self.draws.aspects[numbers.numpy()])

    def batch(self, count: int, device: torch.device) -> Tensor:
        """The next training images."""
        return self._varied(self.draws, self.draws.numbers(count), device)

    def config(self, **model: Any) -> dict[str, Any]:
        """What a generator's weights are stored with."""
        shape = {"size": self.size, "channels": self.channels}
        return {"model": shape | model, "profile": self.profile.model_dump()}

    def check_variety(self, samples: Tensor, step: int) -> None:
        """Raise `Collapse` if a trained generator's samples are all alike."""
        share = spread(to_flames(samples)) / max(self.profile.spread, 1e-6)
        trained = step >= COLLAPSE_FROM_STEP or self.loop.start_from == "bundled"
        if trained and share < COLLAPSED_BELOW:
            raise Collapse(f"it collapsed: samples vary {share:.0%} as much as the real flames")

    def _varied(self, draws: Draws, numbers: Tensor, device: torch.device = CPU) -> Tensor:
        return vary(draws.images(numbers, device), self.loop.augment)[:, : self.channels]
