"""An albumentations transform that adds fire to an image, and to its boxes and masks."""

from collections.abc import Callable
from typing import Any

import albumentations as A
import numpy as np
from albumentations.core.label_manager import LabelManager
from torch.utils.data import get_worker_info

from flamesmith.api.bank import Bank, settings
from flamesmith.api.fusing import add_fire
from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.scenes import Scene
from flamesmith.fusion.compositor import Compositor
from flamesmith.fusion.params import FuseParams

FIRE, SMOKE = 0, 1


class AddFire(A.BasicTransform):
    """Adds fire to a uint8 RGB `image`, clear of its `bboxes`, and labels it.

    `label` is what a flame's box gets: one value, or a tuple with one for each column after the
    coordinates and then each of the `label_fields`. Smoke is drawn only if it has a `smoke_label`.
    Instance `masks` gain one for each new box, and a `mask` is painted with `mask_value`.
    """

    def __init__(
        self,
        bank: Bank,
        label: Any,
        smoke_label: Any = None,
        mask_value: int = 1,
        fuse_params: FuseParams | None = None,
        p: float = 0.5,
    ) -> None:
        super().__init__(p=p)
        self.label, self.smoke_label, self.mask_value = label, smoke_label, mask_value
        params = settings(fuse_params)
        if smoke_label is None:
            effects = params.effects.model_copy(update={"smoke": 0})
            params = params.model_copy(update={"effects": effects})
        self._compositor = Compositor(bank.flames, params, bank.exposure, FIRE, SMOKE)

    @property
    def targets(self) -> dict[str, Callable[..., Any]]:
        return {
            "image": _burning,
            "bboxes": self._with_boxes,
            "mask": self._painted,
            "masks": self._with_masks,
            "keypoints": _unmoved,
        }

    def get_params_dependent_on_data(
        self, params: dict[str, Any], data: dict[str, Any]
    ) -> dict[str, Any]:
        if "image" not in data or self._additional_targets:
            raise InputError("AddFire takes one `image`, and no additional targets.")
        boxed = data.get("bboxes") is not None
        if not (self.get_processor("bboxes") if boxed else data.keys() & {"mask", "masks"}):
            raise InputError(
                "The fire would have no label. Give the Compose its bbox_params, and pass `bboxes`."
            )
        # A DataLoader's workers all start from one copy of albumentations' generator.
        worker = get_worker_info()
        rng = np.random.default_rng([self.py_random.getrandbits(64), worker.seed if worker else 0])
        avoid = [box[:4] * _scale(data["image"]) for box in data["bboxes"]] if boxed else []
        return {"scene": add_fire(self._compositor, data["image"], rng, avoid)}

    def _with_boxes(self, boxes: Floats, scene: Scene, **_: Any) -> Floats:
        rows = [
            [*(thing.xyxy / _scale(scene.image)), *self._columns(thing.class_id, boxes)]
            for thing in scene.objects
        ]
        if rows and len(boxes) and len(rows[0]) != boxes.shape[1]:
            raise InputError(
                f"Each box has {boxes.shape[1] - 4} labels, and AddFire has {len(rows[0]) - 4}."
            )
        return np.array([*boxes, *rows], np.float32) if rows else boxes

    def _columns(self, class_id: int, others: Floats) -> list[float]:
        """Inside a Compose, label fields travel as numbers in the boxes' last columns."""
        label = self.label if class_id == FIRE else self.smoke_label
        values = label if isinstance(label, tuple) else (label,)
        boxes = self.processors["bboxes"]
        fields = boxes.params.label_fields or ()
        if (plain := len(values) - len(fields)) < 0:
            raise InputError(f"AddFire needs a tuple with a label for each of {list(fields)}.")
        columns = zip(fields, values[plain:], range(-len(fields), 0), strict=True)
        encoded = [
            _encode(boxes.label_manager, field, value, others[:1, column] if len(others) else None)
            for field, value, column in columns
        ]
        return [*values[:plain], *encoded]

    def _painted(self, mask: Pixels, scene: Scene, **_: Any) -> Pixels:
        mask = mask.copy()
        mask[scene.masks().any(0)] = self.mask_value
        return mask

    def _with_masks(self, masks: Pixels, scene: Scene, **_: Any) -> Pixels:
        new = scene.masks()
        return np.concatenate([masks, new]) if len(masks) else new

    def apply_with_params(self, params: dict[str, Any], *args: Any, **data: Any) -> dict[str, Any]:
        """As the base class does, but an empty list of masks also gains the new ones."""
        return {
            key: self.targets[key](value, **params)
            if key in self.targets and value is not None
            else value
            for key, value in data.items()
        }


def _encode(labels: LabelManager, field: str, value: Any, other: Floats | None) -> float:
    """albumentations would garble every label of a field that mixes names and numbers."""
    theirs = value if other is None else labels.restore_field("bboxes", field, other)[0]
    if isinstance(theirs, str) != isinstance(value, str):
        raise InputError(f"AddFire's label {value!r} is not of the type of {field}: {theirs!r}.")
    code = labels.process_field("bboxes", field, [value]).item()
    kept = labels.metadata["bboxes"][field]
    if kept.dtype is not None and kept.dtype.kind == "U":  # or a longer name would be cut short
        kept.dtype = np.dtype(str)
    return code


def _burning(image: Pixels, scene: Scene, **_: Any) -> Pixels:
    return scene.image


def _unmoved(points: Floats, **_: Any) -> Floats:
    return points


def _scale(image: Pixels) -> Floats:
    return np.tile(image.shape[1::-1], 2)
