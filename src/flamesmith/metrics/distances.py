"""How far apart two sets of features (N, D) and (M, D) are."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

from flamesmith.core.arrays import Floats


def frechet_distance(first: Floats, second: Floats) -> float:
    """‖μ₁ − μ₂‖² + tr(Σ₁ + Σ₂ − 2√(Σ₁Σ₂)). It is biased upwards for small sets."""
    means: list[Floats] = []
    roots: list[Any] = []
    for features in (first.astype(float), second.astype(float)):
        means.append(features.mean(0))
        centred = (features - means[-1]) / np.sqrt(max(len(features) - 1, 1))
        roots.append(np.linalg.qr(centred, mode="r"))  # Σ = RᵀR
    cross = np.linalg.norm(roots[0] @ roots[1].T, "nuc")
    traces = sum(np.square(root).sum() for root in roots)
    return max(float(np.square(means[0] - means[1]).sum() + traces - 2 * cross), 0)


def kernel_distance(first: Floats, second: Floats) -> float:
    """The unbiased squared MMD under the kernel (x·y/D + 1)³ (Bińkowski et al. 2018)."""

    def mean_kernel(a: Floats, b: Floats, within: bool) -> float:
        kernel = (a.astype(float) @ b.T / a.shape[1] + 1) ** 3
        return (kernel.sum() - within * kernel.trace()) / max(kernel.size - within * len(a), 1)

    alike = mean_kernel(first, first, True) + mean_kernel(second, second, True)
    return float(alike - 2 * mean_kernel(first, second, False))


def precision_recall(made: Floats, real: Floats, neighbours: int = 3) -> tuple[float, float]:
    """The share of each set inside the other's k-nearest-neighbour balls (Kynkäänniemi 2019)."""

    def covered(points: Floats, cover: Floats) -> float:
        radii = np.sort(cdist(cover, cover))[:, min(neighbours, len(cover) - 1)]
        return float((cdist(points, cover) <= radii).any(1).mean())

    return covered(made, real), covered(real, made)


def inception_score(probabilities: Floats) -> float:
    """exp of the mean KL(p(class | image) ‖ p(class)), for probabilities (N, classes)."""
    return float(np.exp(rel_entr(probabilities, probabilities.mean(0)).sum(1).mean()))
