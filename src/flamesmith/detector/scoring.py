"""AP50 and false alarms of a detector's findings on real photos."""

import contextlib
import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from flamesmith.core.arrays import Floats

ALARM_RECALL = 0.8
# COCO's 32 and 96 pixels, as areas of a 640 px square.
SIZES = {
    "ap50": (0, np.inf),
    "ap50_small": (0, 0.05**2),
    "ap50_medium": (0.05**2, 0.15**2),
    "ap50_large": (0.15**2, np.inf),
}


def score(truth: Sequence[Floats], found: Sequence[Floats]) -> dict[str, float]:
    """Percentages, for each photo's true boxes and its findings as `detect` gives them.

    A figure that these photos cannot give is left out.
    """
    figures = average_precision(truth, found)
    alarms = np.array([rows[:, 4].max(initial=0) for rows in found])
    burning = np.array([len(boxes) > 0 for boxes in truth])
    if burning.any() and not burning.all():
        threshold = np.sort(alarms[burning])[-math.ceil(ALARM_RECALL * burning.sum())]
        figures["false_alarms"] = float(100 * np.mean(alarms[~burning] >= threshold))
    return figures


def average_precision(truth: Sequence[Floats], found: Sequence[Floats]) -> dict[str, float]:
    """COCO's AP at IoU 0.5 on the photos that show fire, overall and by flame size."""
    burning = [i for i, boxes in enumerate(truth) if len(boxes)]
    if not burning:
        return {}
    with contextlib.redirect_stdout(io.StringIO()):
        run = COCOeval(_as_coco(truth, burning), _as_coco(found, burning), "bbox")
        run.params.iouThrs = np.array([0.5])
        run.params.maxDets = [100]
        run.params.areaRng = [list(bounds) for bounds in SIZES.values()]
        run.evaluate()
        run.accumulate()
    precision = run.eval["precision"][0, :, 0, :, 0].mean(0)
    return {name: float(100 * p) for name, p in zip(SIZES, precision, strict=True) if p >= 0}


def _as_coco(pictures: Sequence[Floats], chosen: list[int]) -> COCO:
    objects: list[dict[str, Any]] = []
    for image_id in chosen:
        for x1, y1, x2, y2, *confidence in pictures[image_id].tolist():
            box = {"bbox": [x1, y1, x2 - x1, y2 - y1], "area": (x2 - x1) * (y2 - y1)}
            ids = {"id": len(objects) + 1, "image_id": image_id, "category_id": 1}
            objects.append(box | ids | {"iscrowd": 0, "score": max(confidence, default=1)})
    coco: Any = COCO()
    coco.dataset = {
        "images": [{"id": i} for i in chosen],
        "categories": [{"id": 1}],
        "annotations": objects,
    }
    coco.createIndex()
    return coco
