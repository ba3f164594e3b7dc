"""Ten times the input, and larger pictures, each against the smaller case."""

import multiprocessing
import os
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import cv2
from reading import write_set
from timing import Row, python, seconds

from flamesmith.stages import ingest


def ingest_once(project):
    """The stage's seconds and peak megabytes. Call it in a fresh process."""
    os.chdir(project)
    taken = seconds(lambda: ingest.main(ingest.Params()))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return taken, peak / (1e6 if sys.platform == "darwin" else 1e3)


def rows(args, scratch):
    results = []
    for count in 10_000, 100_000:
        write_set(scratch / f"{count}/data/raw/flames/set", count, 64, "yolo")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            results.append(pool.submit(ingest_once, scratch / str(count)).result())
    (small_s, _), (large_s, megabytes) = results
    path = f"`ingest`, 100,000 images ({megabytes:.0f} MB)"
    yield Row(path, "ten times 10,000", large_s, 10 * small_s, 1)

    times = {}
    for name, size in ("VGA", (640, 480)), ("1080p", (1920, 1080)), ("4K", (3840, 2160)):
        (scratch / name).mkdir()
        for photo in sorted(args.backgrounds.glob("*.jpg"))[:30]:
            cv2.imwrite(str(scratch / name / photo.name), cv2.resize(cv2.imread(str(photo)), size))
        where = "--backgrounds", scratch / name, "--out", scratch / f"{name}-out"
        times[name] = seconds(partial(python, "-m", "flamesmith", "synth", *where))
    for name in "1080p", "4K":
        yield Row(f"`synth` on 30 {name} photos", "the same at VGA", times[name], times["VGA"])
