"""Pascal VOC: an XML file for each image."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from flamesmith.formats import shapes
from flamesmith.formats.classes import UNNAMED
from flamesmith.formats.drafts import Draft, Labels, stated_size
from flamesmith.formats.labelled import Region


def read_xml(name: str, root: Element) -> Labels | None:
    """The labels of one image, or None if `root` is not VOC's.

    Corners are taken as pixel edges, as LabelImg, CVAT and Roboflow's readers take them.
    """
    if root.tag != "annotation":
        return None
    size = stated_size(root.findtext("size/width"), root.findtext("size/height"))
    draft = Draft("voc", name, root.findtext("filename") or "", drawn_wh=size)
    return Labels([draft.fill(lambda: _regions(root))])


def _regions(root: Element) -> Iterator[Region]:
    for thing in root.findall("object"):
        label = (thing.findtext("name") or "").strip() or UNNAMED
        outline = {point.tag: point.text for point in thing.findall("polygon/*")}
        if "x3" in outline:  # Roboflow's extension: x1, y1, x2, ...
            count = len(outline) // 2
            yield shapes.polygon(
                label, (outline[f"{a}{i + 1}"] for i in range(count) for a in "xy")
            )
        else:
            edges = {edge.tag: edge.text for edge in thing.findall("bndbox/*")}
            yield shapes.box(label, (edges[key] for key in ("xmin", "ymin", "xmax", "ymax")))
