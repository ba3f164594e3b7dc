"""Time `inspect` against supervision's loaders, and `ingest` at two sizes, in CPU seconds.

python benchmarks/reading.py peers     # needs supervision
python benchmarks/reading.py scaling
"""

import argparse
import json
import multiprocessing
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from flamesmith.formats.source import survey_source
from flamesmith.sources.inspection import summarise
from flamesmith.stages import ingest

BOXES = ((0.3, 0.5, 0.4, 0.6), (0.75, 0.5, 0.25, 0.5))


def write_set(folder: Path, count: int, side: int, form: str) -> None:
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


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least CPU time of `repeats` calls."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def compare(root: Path, form: str, count: int) -> None:
    """Both libraries read one set, and must count the same."""
    import supervision

    write_set(root, count, 640, form)
    images, labels, loaders = (
        str(root / "images"),
        str(root / "labels"),
        supervision.DetectionDataset,
    )
    load = {
        "yolo": lambda: loaders.from_yolo(images, labels, str(root / "data.yaml")),
        "voc": lambda: loaders.from_pascal_voc(images, labels),
        "coco": lambda: loaders.from_coco(images, f"{labels}/all.json"),
    }[form]
    summary, theirs = summarise(survey_source(root)), load()
    assert summary["images"] == len(theirs)
    assert summary["boxes"] == sum(map(len, theirs.annotations.values()))
    ours_s, theirs_s = cpu_seconds(lambda: summarise(survey_source(root)), 3), cpu_seconds(load, 3)
    print(f"{form}: {ours_s:.3f} s, supervision {theirs_s:.3f} s, {theirs_s / ours_s:.2f}× as fast")
    if form == "yolo":
        call = "import sys, supervision as s; s.DetectionDataset.from_yolo(*sys.argv[1:])"
        ours_s = command_seconds("-m", "flamesmith", "inspect", str(root))
        theirs_s = command_seconds("-c", call, images, labels, str(root / "data.yaml"))
        print(f"  with start-up: {ours_s:.2f} s and {theirs_s:.2f} s, {theirs_s / ours_s:.2f}×")


def command_seconds(*arguments: str) -> float:
    """The CPU time of a Python process."""
    start = sum(os.times()[2:4])
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return sum(os.times()[2:4]) - start


def ingest_once(project: Path) -> tuple[float, float]:
    """The stage's CPU seconds and peak megabytes. Call it in a fresh process."""
    os.chdir(project)
    seconds = cpu_seconds(lambda: ingest.main(ingest.Params()))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    """Run the benchmark that the arguments name."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("peers", "scaling"))
    parser.add_argument("--count", type=int, help="images; for scaling, of the smaller set")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.what == "peers":
            for form in ("yolo", "voc", "coco"):
                compare(Path(scratch, form), form, options.count or 2000)
            return
        times = []
        for count in (options.count or 10_000, 10 * (options.count or 10_000)):
            project = Path(scratch, str(count))
            write_set(project / "data/raw/flames/set", count, 64, "yolo")
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                seconds, megabytes = pool.submit(ingest_once, project).result()
            times.append(seconds)
            print(f"{count:,} images: {seconds:.1f} s, {megabytes:.0f} MB")
        print(f"Ten times the images took {times[1] / times[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
