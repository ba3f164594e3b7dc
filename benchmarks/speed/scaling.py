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

from flamesmith.fusion.params import FuseParams
from flamesmith.release.layouts import Format
from flamesmith.stages import ingest


def ingest_images(count, folder, _):
    write_set(folder / "data/raw/flames/set", count, 64, "yolo")
    os.chdir(folder)
    return partial(ingest.main, ingest.Params())


def export_scenes(count, folder, backgrounds):
    """COCO's export holds the most. Small, plain scenes leave the bookkeeping to be seen."""
    from flamesmith.api.synthesis import synthesise

    params = FuseParams(count=count, size=256, recipe="paste")
    return partial(synthesise, [backgrounds], folder, params, Format.COCO)


def measure(prepare, *arguments):
    """The work's seconds and peak megabytes. Call it in a fresh process."""
    taken = seconds(prepare(*arguments))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return taken, peak / (1e6 if sys.platform == "darwin" else 1e3)


def rows(args, scratch):
    for path, prepare in (
        ("`ingest`, 100,000 images", ingest_images),
        ("`synth`, 100,000 `paste` scenes of 256 px", export_scenes),
    ):
        results = []
        for count in 10_000, 100_000:
            folder = scratch / f"{prepare.__name__}-{count}"
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                job = pool.submit(measure, prepare, count, folder, args.backgrounds)
                results.append(job.result())
        (small_s, _), (large_s, megabytes) = results
        yield Row(f"{path} ({megabytes:.0f} MB)", "ten times 10,000", large_s, 10 * small_s, 1)

    times = {}
    for name, size in ("VGA", (640, 480)), ("1080p", (1920, 1080)), ("4K", (3840, 2160)):
        (scratch / name).mkdir()
        for photo in sorted(args.backgrounds.glob("*.jpg"))[:30]:
            cv2.imwrite(str(scratch / name / photo.name), cv2.resize(cv2.imread(str(photo)), size))
        where = "--backgrounds", scratch / name, "--out", scratch / f"{name}-out"
        times[name] = seconds(partial(python, "-m", "flamesmith", "synth", *where))
    for name in "1080p", "4K":
        yield Row(f"`synth` on 30 {name} photos", "the same at VGA", times[name], times["VGA"])
