"""The pictures that a detector trains and is scored on, and their augmentation."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.resizing import resized
from flamesmith.core.scenes import Box


@dataclass(frozen=True)
class Example:
    """A picture squeezed into the detector's square, with its flames in fractions of a side."""

    image: Pixels  # (S, S, 3) RGB
    xyxy: Floats  # (N, 4)

    @classmethod
    def of(cls, image: Pixels, boxes_xyxy: Iterable[Box], size: int) -> "Example":
        """From an RGB picture and boxes in its pixels."""
        height, width = image.shape[:2]
        xyxy = np.array(list(boxes_xyxy), np.float32).reshape(-1, 4) / ([width, height] * 2)
        return cls(resized(image, (size, size)), xyxy.astype(np.float32))


def augment(example: Example, rng: np.random.Generator) -> tuple[Pixels, Floats]:
    """Flip, zoom, shift and relight an example. The boxes come back in pixels."""
    size = len(example.image)
    zoom = np.exp(rng.uniform(-0.3, 0.3) + rng.uniform(-0.1, 0.1, 2))
    shift = rng.random(2) * size * (1 - zoom)
    if rng.random() < 0.5:
        zoom[0], shift[0] = -zoom[0], size - shift[0]
    # warpAffine maps pixel centres, and boxes lie on pixel edges.
    matrix = np.c_[np.diag(zoom), shift + (zoom - 1) / 2]
    image = cv2.warpAffine(example.image, matrix, (size, size), borderValue=(114, 114, 114))
    saturation, gain = rng.uniform(0.7, 1.3), rng.uniform(0.7, 1.3)
    image = cv2.transform(image, gain * (saturation * np.eye(3) + (1 - saturation) / 3))
    corners = np.sort(example.xyxy.reshape(-1, 2, 2) * size * zoom + shift, axis=1)
    inside = corners.clip(0, size)
    sides = np.diff(inside, axis=1)[:, 0]
    seen = (sides.prod(1) > 0.15 * np.diff(corners, axis=1)[:, 0].prod(1)) & (sides.min(1) >= 1)
    return image, inside[seen].reshape(-1, 4)
