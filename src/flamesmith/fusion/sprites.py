"""A flame, or a thing before it, that is ready to be laid on the scene."""

from dataclasses import dataclass, field
from typing import Any

import cv2

from flamesmith.core.arrays import Pixels
from flamesmith.fusion.placement import Spot


@dataclass(frozen=True)
class Sprite:
    """Premultiplied pixels that fill `spot`, which lies inside the scene."""

    spot: Spot
    pixels: Pixels  # (H, W, 4): the light given off, and how much of the background it covers
    made: dict[str, Any] = field(default_factory=dict)
    opacity: float = 1  # below 1, the sprite adds its light to the background's

    @classmethod
    def cut(
        cls, spot: Spot, pixels: Pixels, image: Pixels, free: Pixels | None, made: dict[str, Any]
    ) -> "Sprite":
        """Keep of `pixels`, which fill `spot`, what lies in the frame and in the free area."""
        shown, own = spot.within(image)
        pixels = pixels[own].copy()
        if free is not None:
            pixels = cv2.copyTo(pixels, free[shown])
        return cls(Spot(shown[1].start, shown[0].start, *pixels.shape[1::-1]), pixels, made)

    def over(self, behind: Pixels) -> Pixels:
        """The sprite laid over RGB pixels of its own size."""
        clear = cv2.convertScaleAbs(cv2.extractChannel(self.pixels, 3), None, -self.opacity, 255)
        through = cv2.cvtColor(clear, cv2.COLOR_GRAY2RGB)
        cv2.multiply(behind, through, through, 1 / 255)
        return cv2.add(through, cv2.cvtColor(self.pixels, cv2.COLOR_RGBA2RGB), through)
