"""CVAT 1.1 XML, for images and for video."""

import math
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

from flamesmith.formats import shapes
from flamesmith.formats.classes import UNNAMED, says_no_fire
from flamesmith.formats.drafts import Draft, Labels, stated_size
from flamesmith.formats.labelled import Region
from flamesmith.formats.names import split_named
from flamesmith.formats.text import number


def read_xml(name: str, root: Element) -> Labels | None:
    """The labels of a task, a job or a project, or None if `root` is not CVAT's."""
    if root.tag != "annotations":
        return None
    classes = [(label.text or "").strip() for label in root.findall("meta/*/labels/label/name")]
    return Labels([*_images(name, root), *_frames(name, root)], classes)


def _images(name: str, root: Element) -> Iterator[Draft]:
    for image in root.findall("image"):
        draft = _draft(name, root, image, image.attrib["name"])
        draft.drawn_wh = stated_size(image.get("width"), image.get("height"))
        for shape in image:
            label = shape.get("label", UNNAMED).strip()
            if shape.tag == "tag" and says_no_fire(label):
                draft.empty_is_negative = True
            else:
                draft.fill(partial(_regions, label, shape, draft))
        yield draft


def _frames(name: str, root: Element) -> Iterator[Draft]:
    """An export lists a track's shape on every frame, so there is nothing to interpolate."""
    drafts: dict[tuple[str | None, int], Draft] = {}
    for track in root.findall("track"):
        task = _task(root, track)
        size = stated_size(*(task.findtext(f".//original_size/{s}") for s in ("width", "height")))
        for shape in track:
            if shape.get("outside") == "1" or "frame" not in shape.attrib:
                continue
            key = track.get("task_id"), int(number(shape.attrib["frame"]))
            if key not in drafts:
                drafts[key] = _draft(name, root, track, f"frame_{key[1]:06}")
                drafts[key].drawn_wh = size
            label = track.get("label", UNNAMED).strip()
            drafts[key].fill(partial(_regions, label, shape, drafts[key]))
    yield from drafts.values()


def _task(root: Element, element: Element) -> Element:
    tasks = root.findall("meta/project/tasks/task")
    found = [task for task in tasks if task.findtext("id") == element.get("task_id")]
    return (found or root.findall("meta") or [Element("meta")])[0]


def _draft(name: str, root: Element, element: Element, image: str) -> Draft:
    subset = element.get("subset", "")
    return Draft(
        "cvat",
        name,
        f"{subset}/{image}" if subset else image,
        empty_is_negative=False,  # every frame is exported, whether or not anyone looked at it
        split=split_named(subset),
        video=_task(root, element).findtext(".//source"),
    )


def _regions(label: str, shape: Element, draft: Draft) -> Iterator[Region]:
    values = shape.attrib
    radians = math.radians(number(values.get("rotation", 0)))
    match shape.tag:
        case "box":
            region = shapes.box(label, (values[key] for key in ("xtl", "ytl", "xbr", "ybr")))
            yield shapes.turned_box(region, radians) if radians else region
        case "polygon":
            yield shapes.polygon(label, values["points"].replace(";", ",").split(","))
        case "ellipse":
            yield shapes.ellipse(label, (values[key] for key in ("cx", "cy", "rx", "ry")), radians)
        case "mask":
            left, top, width, height = (
                int(number(values[key])) for key in ("left", "top", "width", "height")
            )
            part = shapes.unrolled([int(run) for run in values["rle"].split(",")], height, width)
            yield shapes.patch(label, part, left, top, draft.drawn_wh or (0, 0))
        case _:
            yield shapes.mark(label)
