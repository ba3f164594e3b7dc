"""Writing COCO's instances files, with masks as compressed RLE."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pycocotools import mask as rle

from flamesmith.release.items import Classes, Item, Writer


def _write_labels(root: Path, split: str, items: Iterable[Item], classes: Classes) -> None:
    images = []
    annotations: list[dict[str, Any]] = []
    # Ids start at 1: COCOeval takes an annotation id of 0 for "not matched".
    for image_id, item in enumerate(items, 1):
        width, height = item.size_wh
        images.append(
            {"id": image_id, "file_name": item.file_name, "width": width, "height": height}
        )
        for thing in item.objects:
            x1, y1, x2, y2 = thing.xyxy
            mask: Any = thing.rle
            annotations.append(
                {
                    "id": len(annotations) + 1,
                    "image_id": image_id,
                    "category_id": classes.coco_ids[thing.class_id],
                    "bbox": [round(value, 2) for value in (x1, y1, x2 - x1, y2 - y1)],
                    "area": int(rle.area(mask)) if mask else round((x2 - x1) * (y2 - y1), 2),
                    "segmentation": mask or [],
                    "iscrowd": 0,
                }
            )
    content = {
        "info": {"description": "Exported by flamesmith: see README.md"},
        "licenses": [],
        "categories": [
            {"id": number, "name": name, "supercategory": ""}
            for number, name in zip(classes.coco_ids, classes.names, strict=True)
        ],
        "images": images,
        "annotations": annotations,
    }
    path = root / "annotations" / f"instances_{split}.json"
    path.parent.mkdir(exist_ok=True)
    # ASCII, because pycocotools opens the file in the locale's encoding.
    path.write_text(json.dumps(content, separators=(",", ":")), encoding="ascii")


INSTANCES = Writer("images/{split}", "annotations/instances_train.json", _write_labels)
