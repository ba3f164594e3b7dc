"""A labelled scene, and the JPEG and JSON that store it."""

import json
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
from pycocotools import mask as rle

from flamesmith.core.arrays import Mask, Pixels

Box = tuple[float, float, float, float]  # x1, y1, x2, y2 in pixel edges: a 1 px box is 0, 0, 1, 1


@dataclass(frozen=True)
class SceneObject:
    """One labelled thing. One that came with the background may have a box and no mask."""

    class_id: int
    xyxy: Box
    rle: dict[str, Any] | None = None  # COCO's compressed RLE: {"size": [H, W], "counts": str}

    def mask(self) -> Mask | None:
        """The scene-sized mask, if the object has one."""
        return None if self.rle is None else rle.decode(self.rle).astype(bool)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Scene:
    """An RGB image, its objects, and a record of how it was made."""

    image: Pixels
    objects: list[SceneObject]
    made: dict[str, Any] = field(default_factory=dict)

    def masks(self) -> Pixels:
        """(N, H, W) of 0 and 1. That of an object with only a box is empty."""
        masks = np.zeros((len(self.objects), *self.image.shape[:2]), np.uint8)
        for row, thing in zip(masks, self.objects, strict=True):
            if thing.rle:
                row[:] = thing.mask()
        return masks


@dataclass(frozen=True)
class StoredScene:
    """A scene as a shard holds it, so that exports need not decode its picture."""

    key: str  # "000123"
    jpeg: bytes
    size_wh: tuple[int, int]
    objects: list[SceneObject]
    made: dict[str, Any]

    @classmethod
    def encode(cls, number: int, scene: Scene, quality: int = 90) -> "StoredScene":
        """Compress a scene. The JPEG carries no metadata."""
        bgr = cv2.cvtColor(scene.image, cv2.COLOR_RGB2BGR)
        jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
        return cls(f"{number:06}", jpeg, (bgr.shape[1], bgr.shape[0]), scene.objects, scene.made)

    @classmethod
    def parse(cls, key: str, jpeg: bytes, labels: bytes) -> "StoredScene":
        """The inverse of `labels`."""
        data = json.loads(labels)
        objects = [SceneObject(o["class_id"], tuple(o["xyxy"]), o["mask"]) for o in data["objects"]]
        return cls(key, jpeg, (data["width"], data["height"]), objects, data["made"])

    def labels(self) -> bytes:
        """The scene's `.json`."""
        objects = [{"class_id": o.class_id, "xyxy": o.xyxy, "mask": o.rle} for o in self.objects]
        width, height = self.size_wh
        data = {"width": width, "height": height, "objects": objects, "made": self.made}
        return json.dumps(data, separators=(",", ":"), allow_nan=False).encode()

    def decode(self) -> Scene:
        """Decompress the picture."""
        image = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB)
        if image is None:
            raise ValueError(f"Scene {self.key} is not a JPEG.")
        return Scene(image, self.objects, self.made)


def encode_mask(mask: Mask) -> dict[str, Any]:
    """A scene-sized mask as COCO's compressed RLE."""
    return _as_text(rle.encode(np.asfortranarray(mask, np.uint8)))


def encode_patch(patch: Mask, left: int, top: int, size_wh: tuple[int, int]) -> dict[str, Any]:
    """As `encode_mask`, for a mask that is empty outside this patch, at the patch's own cost."""
    width, height = size_wh
    columns = np.zeros((patch.shape[1], len(patch) + 2), bool)
    columns[:, 1:-1] = patch.T
    x, y = np.divmod(np.flatnonzero(np.diff(columns.ravel())), columns.shape[1])
    edges = (left + x) * height + top + y
    if len(patch) == height:  # a run may go on in the next column
        places, times = np.unique(edges, return_counts=True)
        edges = places[times == 1]
    runs = np.diff(np.concatenate([[0], edges, [width * height]])).tolist()
    counts = runs if runs[-1] else runs[:-1]
    return _as_text(rle.frPyObjects({"size": [height, width], "counts": counts}, height, width))


def _as_text(encoded: Any) -> dict[str, Any]:
    return {"size": list(encoded["size"]), "counts": encoded["counts"].decode()}
