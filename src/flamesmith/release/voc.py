"""Writing Pascal VOC boxes, in the folders where torchvision looks for them."""

from collections.abc import Iterable
from html import escape
from math import ceil, floor
from pathlib import Path

from flamesmith.release.items import Classes, Item, Writer, write_file

_BASE = "VOCdevkit/VOC2012"
_ANNOTATION = """<annotation>
  <folder>VOC2012</folder>
  <filename>{}</filename>
  <size><width>{}</width><height>{}</height><depth>3</depth></size>
  <segmented>0</segmented>
{}</annotation>
"""
_OBJECT = """  <object>
    <name>{}</name>
    <pose>Unspecified</pose>
    <truncated>0</truncated>
    <difficult>0</difficult>
    <bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox>
  </object>
"""


def _write_labels(root: Path, split: str, items: Iterable[Item], classes: Classes) -> None:
    annotations, lists = root / _BASE / "Annotations", root / _BASE / "ImageSets/Main"
    for folder in (annotations, lists):
        folder.mkdir(parents=True, exist_ok=True)
    names = [escape(name, quote=False) for name in classes.names]
    stems = []
    for item in items:
        objects = []
        for thing in item.objects:
            # VOC names the first and last pixel, counting from 1. Rounded outwards, a box is
            # within a pixel also for the tools that count from 0.
            x1, y1, x2, y2 = thing.xyxy
            corners = floor(x1) + 1, floor(y1) + 1, ceil(x2), ceil(y2)
            objects.append(_OBJECT.format(names[thing.class_id], *corners))
        xml = _ANNOTATION.format(item.file_name, *item.size_wh, "".join(objects))
        write_file(f"{annotations}/{item.stem}.xml", xml.encode())
        stems.append(item.stem)
    _write_lines(lists / f"{split}.txt", stems)


def _write_class_list(root: Path, splits: list[str], classes: Classes) -> None:
    _write_lines(root / "labels.txt", classes.names)


def _write_lines(path: Path, lines: list[str]) -> None:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


BOXES = Writer(f"{_BASE}/JPEGImages", "labels.txt", _write_labels, _write_class_list, (".jpg",))
