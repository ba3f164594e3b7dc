"""Scenes and flames, as pictures that lie inside the page."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass

import cv2

from flamesmith.core.arrays import Pixels
from flamesmith.core.flames import Flame
from flamesmith.core.resizing import resized
from flamesmith.core.scenes import SceneObject, StoredScene
from flamesmith.core.sheets import tile
from flamesmith.release.outlines import outline

SCENE_SIDE = 640
FLAME_SIDE = 128


@dataclass(frozen=True)
class SceneView:
    """A scene's picture, and its labels in the scene's own pixels."""

    key: str
    uri: str
    size_wh: tuple[int, int]
    background: str
    objects: list[SceneObject]
    masks: list[str]  # the `points` of SVG polygons

    @classmethod
    def of(cls, scene: StoredScene) -> "SceneView":
        """The view of a stored scene."""
        image = scene.decode().image
        if (scale := SCENE_SIDE / max(scene.size_wh)) < 1:
            width, height = (max(1, round(side * scale)) for side in scene.size_wh)
            image = resized(image, (width, height))
        rings = [outline(thing.rle).tolist() for thing in scene.objects if thing.rle]
        masks = [" ".join(f"{x:.1f},{y:.1f}" for x, y in ring) for ring in rings]
        background = scene.made.get("background", "")
        return cls(scene.key, _uri(image, 80), scene.size_wh, background, scene.objects, masks)


def flame_uris(flames: Sequence[Flame], count: int) -> list[str]:
    """Flames from all over a set, in their true shapes and at one size."""
    count = min(count, len(flames))
    uris = []
    for flame in (flames[i * len(flames) // count] for i in range(count)):
        sides = FLAME_SIDE * min(1, flame.aspect), FLAME_SIDE / max(1, flame.aspect)
        width, height = (max(1, round(side)) for side in sides)
        uris.append(_uri(tile(resized(flame.pixels, (width, height)), FLAME_SIDE), 90))
    return uris


def square_uri(flame: Flame) -> str:
    """A small flame as the generators see it: square, and pixel for pixel."""
    return _uri(tile(flame.pixels, len(flame.pixels)), 101)


def _uri(image: Pixels, quality: int) -> str:
    """A quality over 100 is lossless."""
    webp = cv2.imencode(".webp", image[..., ::-1], [cv2.IMWRITE_WEBP_QUALITY, quality])[1]
    return "data:image/webp;base64," + base64.b64encode(webp.tobytes()).decode()
