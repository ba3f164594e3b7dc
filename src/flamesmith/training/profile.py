"""What sampling must know of the real flames, as a few statistics that hold no picture."""

from typing import Self

import numpy as np
from pydantic import BaseModel

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.metrics.traits import spread, traits

MARGIN = 0.25  # how far past the real flames' range a trait may go, as a share of that range
RIDGE = 0.05
STRETCH = 0.15  # standard deviation added to a log aspect ratio, as training varies the shapes
COLLAPSED_BELOW = 0.15  # of the real flames' spread


class Profile(BaseModel):
    """The range of each trait, and a regression from a square flame to its log aspect ratio."""

    limits: dict[str, tuple[float, float]]
    spread: float
    aspect_weights: list[float]
    aspect_noise: float
    aspect_quantiles: list[float]

    @classmethod
    def fit(cls, flames: Pixels, aspects: Floats) -> Self:
        """From real flames (N, S, S, 4) and their aspect ratios."""
        limits = {}
        for name, values in traits(flames).items():
            low, high = np.quantile(values, [0.005, 0.995]).tolist()
            margin = max(MARGIN * (high - low), 0.02)
            limits[name] = (max(low - margin, low / 2 if name == "coverage" else -1), high + margin)
        cues, target = _aspect_cues(flames), np.log(aspects)
        centred = cues - cues.mean(0)
        gram = centred.T @ centred
        weights = np.linalg.solve(
            gram + np.diag(RIDGE * gram.diagonal() + 1e-3), centred.T @ target
        )
        return cls(
            limits=limits,
            spread=spread(flames),
            aspect_weights=weights.tolist(),
            aspect_noise=float((target - centred @ weights).std()),
            aspect_quantiles=np.quantile(aspects, np.linspace(0.005, 0.995, 33)).tolist(),
        )

    def faults(self, flames: Pixels) -> list[str | None]:
        """For each flame, "blank", "broken" (unlike every real flame) or None."""
        values = traits(flames)
        blank = values["coverage"] <= self.limits["coverage"][0]
        outside = [(values[n] < low) | (values[n] > high) for n, (low, high) in self.limits.items()]
        return [
            "blank" if empty else "broken" if odd else None
            for empty, odd in zip(blank, np.any(outside, 0), strict=True)
        ]

    def aspects(self, flames: Pixels, rng: np.random.Generator) -> Floats:
        """Deal out the real aspect ratios, the widest to the flames that look most squeezed."""
        scores = _aspect_cues(flames) @ self.aspect_weights
        ranks = (scores + rng.normal(0, self.aspect_noise, len(flames))).argsort().argsort()
        places = np.linspace(0, 1, len(self.aspect_quantiles))
        dealt = np.interp((ranks + 0.5) / len(flames), places, self.aspect_quantiles)
        return dealt * np.exp(rng.normal(0, STRETCH, len(flames)))


def _aspect_cues(flames: Pixels) -> Floats:
    """Squeezing a wide flame sharpens it along x, so compare the two directions' edges."""
    x = flames.astype(np.float32) / 255
    cues = [x.mean((1, 2))]
    for gap in (1, 3):
        along_x = np.abs(x[:, :, gap:] - x[:, :, :-gap]).mean((1, 2))
        along_y = np.abs(x[:, gap:] - x[:, :-gap]).mean((1, 2))
        cues.append(np.log((along_x + 1e-3) / (along_y + 1e-3)))
    cues += [band.mean((1, 2))[:, None] for band in np.array_split(x[..., 3], 4, axis=1)]
    return np.hstack(cues).astype(float)
