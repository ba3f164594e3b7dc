"""`inspect` against supervision's loaders."""

import json
from functools import partial

import cv2
import numpy as np
from timing import Row, seconds

from flamesmith.formats.source import survey_source
from flamesmith.sources.inspection import summarise

COUNT = 2000
BOXES = ((0.3, 0.5, 0.4, 0.6), (0.75, 0.5, 0.25, 0.5))


def write_set(folder, count, side, form):
    """Distinct JPEGs with two boxes each."""
    rng = np.random.default_rng(0)
    for name in ("images", "labels"):
        (folder / name).mkdir(parents=True)
    xywh = [[round(side * v) for v in (x - w / 2, y - h / 2, w, h)] for x, y, w, h in BOXES]
    rows = "".join(f"0 {x} {y} {w} {h}\n" for x, y, w, h in BOXES)
    objects = "".join(
        f"<object><name>fire</name><bndbox><xmin>{x}</xmin><ymin>{y}</ymin>"
        f"<xmax>{x + w}</xmax><ymax>{y + h}</ymax></bndbox></object>"
        for x, y, w, h in xywh
    )
    size = f"<size><width>{side}</width><height>{side}</height></size>"
    for n in range(count):
        coarse = rng.integers(0, 128, (8, 8, 1), np.uint8) + rng.integers(0, 128, 3, np.uint8)
        cv2.imwrite(str(folder / f"images/{n}.jpg"), cv2.resize(coarse, (side, side)))
        if form == "yolo":
            (folder / f"labels/{n}.txt").write_text(rows)
        elif form == "voc":
            xml = f"<annotation><filename>{n}.jpg</filename>{size}{objects}</annotation>"
            (folder / f"labels/{n}.xml").write_text(xml)
    if form == "yolo":
        (folder / "data.yaml").write_text("names: [fire]\n")
    elif form == "coco":
        numbers = range(count)
        images = [
            {"id": n, "file_name": f"{n}.jpg", "width": side, "height": side} for n in numbers
        ]
        shared = {"category_id": 1, "area": 1, "iscrowd": 0}
        notes = [{"image_id": n, "bbox": box, **shared} for n in numbers for box in xywh]
        data = {"images": images, "annotations": notes, "categories": [{"id": 1, "name": "fire"}]}
        (folder / "labels/all.json").write_text(json.dumps(data))


def rows(args, scratch):
    """Both libraries read each set, and must count the same."""
    from supervision import DetectionDataset as Peer

    for form in "yolo", "voc", "coco":
        root = scratch / form
        write_set(root, COUNT, 640, form)
        images, labels = str(root / "images"), str(root / "labels")
        load = {
            "yolo": partial(Peer.from_yolo, images, labels, str(root / "data.yaml")),
            "voc": partial(Peer.from_pascal_voc, images, labels),
            "coco": partial(Peer.from_coco, images, f"{labels}/all.json"),
        }[form]
        summary, theirs = summarise(survey_source(root)), load()
        assert summary["images"] == len(theirs)
        assert summary["boxes"] == sum(map(len, theirs.annotations.values()))
        ours_s = seconds(lambda root=root: summarise(survey_source(root)), 3)
        yield Row(
            f"`inspect`, {form}, {COUNT:,} images", "supervision", ours_s, seconds(load, 3), 1
        )
