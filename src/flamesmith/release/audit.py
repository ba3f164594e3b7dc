"""Finding labels that cannot be true."""

import io
from collections.abc import Iterator
from typing import Any

from PIL import Image
from pycocotools import mask as rle

from flamesmith.core.scenes import SceneObject, StoredScene
from flamesmith.release.folder import Release
from flamesmith.release.manifest import Manifest

_SLACK_PX = 3  # boxes are drawn as people draw them, not tight on the mask


def label_faults(release: Release) -> Iterator[str]:
    """Each fault of a release's labels, with its scene."""
    keys: set[str] = set()
    any_fire = False
    for scene in release.scenes():
        if scene.key in keys:
            yield f"scene {scene.key} is there twice"
        keys.add(scene.key)
        if _picture_size(scene.jpeg) != scene.size_wh:
            yield f"scene {scene.key} is not a picture of the size that its labels state"
        for thing in scene.objects:
            any_fire |= thing.class_id == release.manifest.fire_class
            if fault := _fault(thing, scene, release.manifest):
                yield f"scene {scene.key} has {fault}"
    if not any_fire:
        yield "no scene has a fire box"


def _picture_size(jpeg: bytes) -> tuple[int, int] | None:
    try:
        return Image.open(io.BytesIO(jpeg), formats=["JPEG"]).size
    except OSError:
        return None


def _fault(thing: SceneObject, scene: StoredScene, manifest: Manifest) -> str | None:
    width, height = scene.size_wh
    x1, y1, x2, y2 = thing.xyxy
    mask: Any = thing.rle
    if thing.class_id not in range(len(manifest.classes)):
        return f"the unknown class {thing.class_id}"
    if not (0 <= x1 < x2 <= width and 0 <= y1 < y2 <= height):
        return "a box that is empty or leaves the picture"
    if mask is None:
        return "a flame with no mask" if thing.class_id == manifest.fire_class else None
    if list(mask["size"]) != [height, width] or not rle.area(mask):
        return "a mask that is empty or of the wrong size"
    left, top, across, down = rle.toBbox(mask)
    for a, b, start, length in ((x1, x2, left, across), (y1, y2, top, down)):
        shared = min(b, start + length) - max(a, start)
        if shared <= 0 or shared + _SLACK_PX < max(b - a, length) / 2:
            return "a box that does not fit its mask"
    return None
