"""How overexposed a flame is, given its scene's brightness (Prince, Computer Vision, chapter 6).

The data x is the scene's brightness. The world state w is the square root of the share of a
flame's pixels that are overexposed: the root is nearer to Gaussian than the share itself.
"""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.files import write_json

LUMA = np.array([0.299, 0.587, 0.114], np.float32)
OVEREXPOSED_LUMA = 0.88  # pure yellow, where the red and green channels have both clipped
_TINY = 1e-12


def scene_brightness(image: Pixels) -> float:
    """The mean luma of an RGB image, in 0..1."""
    step = max(1, min(image.shape[:2]) // 32)
    return float(image[::step, ::step].mean((0, 1)) @ LUMA / 255)


def overexposed_share(flame: Pixels) -> float:
    """The share of a premultiplied RGBA flame's solid pixels that are pale yellow to white."""
    solid = flame[flame[..., 3] >= 128]
    return (
        float(np.mean(solid[:, :3] @ LUMA >= OVEREXPOSED_LUMA * solid[:, 3])) if len(solid) else 0
    )


@dataclass(frozen=True)
class LinearRegression:
    """The discriminative model: Pr(w | x) = Norm[φ0 + φ1·x, σ²]."""

    offset: float
    slope: float
    variance: float

    @classmethod
    def fit(cls, x: Floats, w: Floats, weights: Floats | None = None) -> Self:
        """Maximum likelihood."""
        (mean_x, var_x), (mean_w, _) = _moments(x, weights), _moments(w, weights)
        slope = float(np.average((x - mean_x) * (w - mean_w), weights=weights)) / (var_x + _TINY)
        return cls(mean_w - slope * mean_x, slope, _moments(w - slope * x, weights)[1])

    def posterior(self, x: float) -> tuple[float, float]:
        """The mean and variance of Pr(w | x)."""
        return self.offset + self.slope * x, self.variance


@dataclass(frozen=True)
class LinearGaussian:
    """The generative model: Pr(x | w) = Norm[φ0 + φ1·w, σ²] and Pr(w) = Norm[μp, σp²]."""

    likelihood: LinearRegression
    prior_mean: float
    prior_variance: float

    @classmethod
    def fit(cls, x: Floats, w: Floats, weights: Floats | None = None) -> Self:
        """Maximum likelihood."""
        return cls(LinearRegression.fit(w, x, weights), *_moments(w, weights))

    def posterior(self, x: float) -> tuple[float, float]:
        """The mean and variance of Pr(w | x), by Bayes' rule."""
        line = self.likelihood
        evidence_variance = line.slope**2 * self.prior_variance + line.variance + _TINY
        gain = line.slope * self.prior_variance / evidence_variance
        mean = self.prior_mean + gain * (x - line.posterior(self.prior_mean)[0])
        return mean, max(0.0, self.prior_variance * (1 - gain * line.slope))


@dataclass(frozen=True)
class Exposure:
    """Both regressions, fitted to real flames, and the brightness range that they have seen."""

    discriminative: LinearRegression
    generative: LinearGaussian
    darkest: float
    brightest: float

    @classmethod
    def fit(cls, brightness: Floats, share: Floats, weights: Floats | None = None) -> Self:
        """Fit to each flame's `scene_brightness` and `overexposed_share`."""
        data = brightness, np.sqrt(share), weights
        seen = float(brightness.min()), float(brightness.max())
        return cls(LinearRegression.fit(*data), LinearGaussian.fit(*data), *seen)

    def draw(self, brightness: float, rng: np.random.Generator, generative: bool = False) -> float:
        """An overexposed share in 0..1. The line is not followed beyond the scenes it has seen."""
        model = self.generative if generative else self.discriminative
        mean, variance = model.posterior(min(max(brightness, self.darkest), self.brightest))
        return min(max(rng.normal(mean, variance**0.5), 0.0), 1.0) ** 2

    def save(self, path: Path) -> None:
        """Write `exposure.json`."""
        write_json(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        try:
            data = json.loads(path.read_bytes())
            bayes = data["generative"]
            likelihood = LinearRegression(**bayes["likelihood"])
            return cls(
                LinearRegression(**data["discriminative"]),
                LinearGaussian(likelihood, bayes["prior_mean"], bayes["prior_variance"]),
                data["darkest"],
                data["brightest"],
            )
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"Cannot read the exposure model {path}: {error}") from error


def _moments(values: Floats, weights: Floats | None) -> tuple[float, float]:
    mean = float(np.average(values, weights=weights))
    return mean, float(np.average((values - mean) ** 2, weights=weights))
