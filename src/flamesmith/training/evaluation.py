"""Scoring a generator's unfiltered samples against flames of clips that it has not seen."""

from collections.abc import Sequence

import numpy as np

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.flames import Flame
from flamesmith.core.progress import track
from flamesmith.metrics.distances import (
    frechet_distance,
    inception_score,
    kernel_distance,
    precision_recall,
)
from flamesmith.metrics.features import Features, Inception
from flamesmith.training.balance import MAX_CLIP_SHARE, balanced_weights
from flamesmith.training.generators import FlameGenerator
from flamesmith.training.noise import batches


def draw_samples(generator: FlameGenerator, count: int) -> Pixels:
    """The first `count` samples, (N, S, S, 4)."""
    jobs = batches(count)
    shown = track(jobs, f"Sampling the {generator.kind}", len(jobs))
    return np.concatenate([generator.draw(numbers) for numbers in shown])


class Judge:
    """The features of up to `count` held-out and `count` training flames, to compare samples with.

    With under two held-out flames, the training flames stand in for them, and `against` says so.
    """

    def __init__(
        self, features: Features, train: Sequence[Flame], val: Sequence[Flame], count: int
    ) -> None:
        self.features = features
        self.training = features(_balanced_subset(train, count))
        self.has_held_out = len(val) >= 2
        self.against = "held-out clips" if self.has_held_out else "training flames"
        self.held_out = (
            features(_balanced_subset(val, count)) if self.has_held_out else self.training
        )

    def score(self, samples: Pixels) -> dict[str, float]:
        """Distances, precision and recall against the held-out flames, and the training ones."""
        made = self.features(samples)
        to_training = self._compare(made, self.training)
        scores = self._compare(made, self.held_out)
        if isinstance(self.features, Inception):
            scores["fid"] = scores["frechet_distance"]
            scores["inception_score"] = inception_score(self.features.probabilities(made))
        return scores | {f"{name}_to_training": value for name, value in to_training.items()}

    def floor(self) -> dict[str, float]:
        """Training flames against held-out ones, and half of them against the other half."""
        rows = self.training if len(self.training) >= 4 else np.repeat(self.training, 4, 0)
        halves = self._compare(rows[::2], rows[1::2])
        apart = self._compare(rows, self.held_out) if self.has_held_out else halves
        return apart | {f"{name}_to_training": value for name, value in halves.items()}

    @staticmethod
    def _compare(made: Floats, real: Floats) -> dict[str, float]:
        precision, recall = precision_recall(made, real)
        scores = {
            "frechet_distance": frechet_distance(made, real),
            "kernel_distance": kernel_distance(made, real),
            "precision": precision,
            "recall": recall,
        }
        return {name: round(value, 4) for name, value in scores.items()}


def _balanced_subset(flames: Sequence[Flame], count: int) -> list[Pixels]:
    """No flame is taken twice, since a twin would shrink its neighbourhood to nothing."""
    odds = balanced_weights([flame.origin for flame in flames], MAX_CLIP_SHARE)
    rng = np.random.default_rng(0)
    numbers = rng.choice(len(flames), min(count, len(flames)), replace=False, p=odds)
    return [flames[number].pixels for number in numbers]
