"""LabelMe: a JSON file for each image, which may hold the image too."""

import base64
import io
import math
from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from PIL import Image

from flamesmith.formats import shapes
from flamesmith.formats.classes import UNNAMED, plain
from flamesmith.formats.drafts import Draft, Labels, stated_size
from flamesmith.formats.labelled import Region, Size
from flamesmith.formats.text import number


def read_json(name: str, data: Any) -> Labels | None:
    """The labels of one image, or None if `data` is not LabelMe's."""
    if not isinstance(data, dict) or not {"shapes", "imagePath"} <= data.keys():
        return None
    size = stated_size(data.get("imageWidth"), data.get("imageHeight"))
    draft = Draft("labelme", name, str(data["imagePath"]), drawn_wh=size)
    draft.embedded = data.get("imageData")
    return Labels([draft.fill(lambda: _regions(data["shapes"], size or (0, 0)))])


def _regions(drawn: list[dict[str, Any]], size_wh: Size) -> Iterator[Region]:
    for shape in drawn:
        label = str(shape.get("label") or UNNAMED).strip()
        points = [(number(x), number(y)) for x, y in shape["points"]]
        match plain(str(shape.get("shape_type") or "polygon")):
            case "rectangle":  # two corners, or all four from X-AnyLabeling
                xs, ys = zip(*points, strict=True)
                yield shapes.box(label, (min(xs), min(ys), max(xs), max(ys)))
            case "polygon":
                yield shapes.polygon(label, chain.from_iterable(points))
            case "circle":
                radius = math.dist(*points)
                yield shapes.ellipse(label, (*points[0], radius, radius))
            case "mask":
                left, top = map(int, points[0])
                yield shapes.patch(label, _decode(shape["mask"]), left, top, size_wh)
            case _:
                yield shapes.mark(label)


def _decode(text: str) -> Any:
    try:
        with Image.open(io.BytesIO(base64.b64decode(text)), formats=["PNG"]) as image:
            shapes.require_mask_size(*image.size)
            return np.asarray(image.convert("L")) > 0
    except (OSError, Image.DecompressionBombError):
        raise ValueError("a mask is not a readable PNG") from None
