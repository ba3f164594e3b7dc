"""COCO: boxes, polygons and both kinds of RLE."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from pycocotools import mask as coco_mask

from flamesmith.formats import shapes
from flamesmith.formats.classes import UNNAMED
from flamesmith.formats.drafts import Draft, Labels, stated_size
from flamesmith.formats.labelled import Region


def read_json(name: str, data: Any) -> Labels | None:
    """The labels of an instances file, or None if `data` is not one."""
    if not isinstance(data, dict) or not {"images", "annotations", "categories"} <= data.keys():
        return None
    categories = sorted(data["categories"], key=lambda category: int(category["id"]))
    labels = {
        _id(category["id"]): str(category["name"] or UNNAMED).strip() for category in categories
    }
    drafts = {
        _id(image["id"]): Draft(
            "coco",
            name,
            str(image["file_name"]),
            drawn_wh=stated_size(image.get("width"), image.get("height")),
        )
        for image in data["images"]
    }
    if len(drafts) < len(data["images"]):
        raise ValueError("two images have the same id")
    used = set()
    for annotation in data["annotations"]:
        if (image_id := _id(annotation["image_id"])) in drafts:
            drafts[image_id].fill(partial(_regions, annotation, labels))
            used.add(_id(annotation.get("category_id")))
    if data["annotations"] and not used:
        raise ValueError("no annotation has the id of a listed image")
    if _has_project_as_parent(categories) and _id(categories[0]["id"]) not in used:
        del labels[_id(categories[0]["id"])]
    return Labels(list(drafts.values()), list(labels.values()), [int(key) for key in labels])


def _id(value: object) -> str:
    """Converters write one id as 7, "7" or 7.0."""
    return str(value).removesuffix(".0")


def _has_project_as_parent(categories: list[dict[str, Any]]) -> bool:
    """Roboflow lists the project as a first category, the parent of the real ones."""
    parents = [category.get("supercategory") for category in categories[1:]]
    return bool(parents) and all(parent == categories[0]["name"] for parent in parents)


def _regions(annotation: dict[str, Any], labels: dict[str, str]) -> Iterator[Region]:
    label = labels.get(_id(annotation["category_id"]))
    if label is None:
        raise ValueError(f"category {annotation['category_id']} is not listed")
    outline, region = annotation.get("segmentation"), shapes.mark(label)
    if outline and isinstance(outline, dict):
        region = _from_rle(label, outline)
    elif outline:
        region = shapes.polygon(label, *(outline if isinstance(outline[0], list) else [outline]))
    if region == shapes.mark(label) and (annotation.get("bbox") or not outline):
        region = shapes.box_xywh(label, annotation["bbox"])
    yield region


def _from_rle(label: str, rle: dict[str, Any]) -> Region:
    height, width = map(int, rle["size"])
    if not isinstance(rle["counts"], str):
        return shapes.masked(label, shapes.unrolled(list(map(int, rle["counts"])), width, height).T)
    shapes.require_mask_size(width, height)
    stated: Any = {"size": [height, width], "counts": rle["counts"]}
    region = shapes.masked(label, coco_mask.decode(stated))
    found: Any = region.rle
    if coco_mask.area(found) != coco_mask.area(stated):
        raise ValueError("the run lengths do not fill the mask")
    return region
