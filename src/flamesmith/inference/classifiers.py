"""Two models of a binary world state w given data x (Prince, Computer Vision, chapter 6).

Both take `x` as (N, D) and fit to soft labels `w` in 0..1 with a weight for each example.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from flamesmith.core.arrays import Floats

NEWTON_STEPS = 25


def sigmoid(log_odds: Floats) -> Floats:
    """Log odds as a probability."""
    return 0.5 + 0.5 * np.tanh(0.5 * log_odds)


@dataclass(frozen=True)
class Logistic:
    """The discriminative model: Pr(w | x) = Bern[sig(φ0 + φᵀx)]."""

    phi: Floats  # (1 + D,), the offset first

    @classmethod
    def fit(cls, x: Floats, w: Floats, weights: Floats, ridge: float = 1e-4) -> Self:
        """Maximise the mean log likelihood less ridge·‖φ‖²/2, by Newton's method."""
        design = np.column_stack([np.ones(len(x)), x])
        weights = weights / weights.sum()
        phi = np.zeros(design.shape[1])
        for _ in range(NEWTON_STEPS):
            p = sigmoid(design @ phi)
            gradient = design.T @ (weights * (p - w)) + ridge * phi
            hessian = (design.T * (weights * p * (1 - p))) @ design + ridge * np.eye(len(phi))
            step = np.linalg.solve(hessian, gradient)
            phi -= step
            if gradient @ step < 1e-7:
                break
        return cls(phi)

    def log_odds(self, x: Floats) -> Floats:
        """log Pr(w = 1 | x) − log Pr(w = 0 | x)."""
        return self.phi[0] + x @ self.phi[1:]


@dataclass(frozen=True)
class ClassGaussians:
    """The generative model: Pr(x | w) = Norm[μ_w, Σ_w] and Pr(w) = Bern[λ]."""

    means: Floats  # (2, D)
    covariances: Floats  # (2, D, D)
    prior: float  # λ

    @classmethod
    def fit(cls, x: Floats, w: Floats, weights: Floats, ridge: float = 1e-3) -> Self:
        """Maximum likelihood, with `ridge` added to each variance so that flat colours fit."""
        shares = [weights * (1 - w) + 1e-12, weights * w + 1e-12]
        means = np.stack([np.average(x, 0, share) for share in shares])
        spreads = np.stack([np.atleast_2d(np.cov(x.T, aweights=s, bias=True)) for s in shares])
        prior = shares[1].sum() / (shares[0].sum() + shares[1].sum())
        return cls(means, spreads + ridge * np.eye(x.shape[1]), float(prior))

    def log_odds(self, x: Floats) -> Floats:
        """log Pr(w = 1 | x) − log Pr(w = 0 | x), by Bayes' rule."""
        prior_odds = np.log(self.prior) - np.log1p(-self.prior)
        return self._log_likelihood(x, 1) - self._log_likelihood(x, 0) + prior_odds

    def _log_likelihood(self, x: Floats, state: int) -> Floats:
        root = np.linalg.cholesky(self.covariances[state])
        whitened = (x - self.means[state]) @ np.linalg.inv(root).T
        return -0.5 * np.einsum("nd,nd->n", whitened, whitened) - np.log(np.diag(root)).sum()
