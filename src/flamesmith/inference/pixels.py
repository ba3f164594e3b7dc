"""Is this pixel flame? Either classifier over colours, fitted to footage or to one region."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, Self

import numpy as np

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.files import BUNDLED, write_json
from flamesmith.inference.classifiers import ClassGaussians, Logistic

Kind = Literal["logistic", "gaussians"]
SUREST = 6
PIXELS_FILE = BUNDLED / "pixels.json"


def colour_features(colours: Pixels, kind: Kind) -> Floats:
    """(N, 3) RGB as red and two opponent colours. Their products let a logistic boundary bend."""
    red, green, blue = colours.T.astype(np.float32) / 128
    a, b, c = red - 1.3, 2 * (red - green) - 0.5, 2 * (green - blue) - 0.5
    products = [a * a, b * b, c * c, a * b, a * c, b * c] if kind == "logistic" else []
    return np.stack([a, b, c, *products], 1)


@dataclass(frozen=True)
class PixelClassifier:
    """A classifier with the features that it reads."""

    kind: Kind
    model: Logistic | ClassGaussians

    @classmethod
    def fit(cls, kind: Kind, colours: Pixels, flame: Floats, weights: Floats) -> Self:
        """Fit to (N, 3) RGB colours and how surely each is flame."""
        x = colour_features(colours, kind)
        if kind == "logistic":
            return cls(kind, Logistic.fit(x, flame, weights, ridge=3e-4))
        return cls(kind, ClassGaussians.fit(x, flame, weights, ridge=4e-3))

    def log_odds(self, image: Pixels) -> Floats:
        """The log odds of flame, within ±SUREST, for each colour of an (..., 3) array.

        Far from their examples both models guess wildly, so greens and blues are ruled out.
        """
        x = colour_features(image.reshape(-1, 3), self.kind)
        coldness = np.maximum(-0.8 - x[:, 1], 0) + np.maximum(-0.9 - x[:, 2], 0)
        odds = self.model.log_odds(x).clip(-SUREST, SUREST) - 20 * coldness
        return odds.clip(-SUREST).reshape(image.shape[:-1]).astype(np.float32)


def save_classifiers(path: Path, classifiers: list[PixelClassifier]) -> None:
    """Write fitted classifiers as JSON, each under its kind."""
    fields = {c.kind: vars(c.model) for c in classifiers}
    write_json(
        path, {k: {n: np.round(v, 5).tolist() for n, v in f.items()} for k, f in fields.items()}
    )


@cache
def load_classifier(kind: Kind, path: Path = PIXELS_FILE) -> PixelClassifier:
    """A saved classifier: by default the bundled one, which was fitted to the Bilkent clips."""
    fields = json.loads(path.read_bytes())[kind]
    if kind == "logistic":
        return PixelClassifier(kind, Logistic(np.array(fields["phi"])))
    arrays = np.array(fields["means"]), np.array(fields["covariances"])
    return PixelClassifier(kind, ClassGaussians(*arrays, fields["prior"]))
