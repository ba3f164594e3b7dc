"""Train one detector on several kinds of added data, and print what each is worth.

Run in a built project. Each --photos is one scored set: folders of fire and of `no-fire` photos.
Finished detectors' figures are kept in --work, so the same command resumes.

    proof.py recipes --photos test=FIRENET,NO_FIRE --peer PASTED_YOLO_FOLDER
    proof.py ablation --photos tune=WEB,NO_FIRE
"""

import argparse
import json
import multiprocessing
import statistics
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import ablation

from flamesmith.core.files import write_json
from flamesmith.detector.examples import Example
from flamesmith.detector.fitting import detect, train_detector
from flamesmith.detector.params import DetectorParams
from flamesmith.detector.scoring import score
from flamesmith.detector.sets import real_examples, scene_examples
from flamesmith.formats.source import read_source
from flamesmith.fusion.batches import make_scenes
from flamesmith.fusion.params import FuseParams
from flamesmith.nets.devices import pick_device
from flamesmith.sources.index import load_ingested
from flamesmith.sources.scored_photos import scored_photos
from flamesmith.stages.fuse import EXPOSURE, SCREENED, flame_bank

RECIPES = {
    "real alone": None,
    "peer": None,
    "default": {},
    "backgrounds only": {"fire_free": 1},
    "real flames": {"flames": "real"},
    "mixed flames": {"flames": "mix"},
    "paper": {"recipe": "paper"},
    "paste": {"recipe": "paste"},
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("table", choices=["recipes", "ablation"])
parser.add_argument("--photos", action="append", required=True, metavar="NAME=PATH,PATH")
parser.add_argument(
    "--peer", type=Path, help="a YOLO folder that another tool made; class 0 is fire"
)
parser.add_argument("--rows", nargs="+", help="only these recipes")
parser.add_argument("--yolo", action="store_true", help="train YOLO11 nano instead")
parser.add_argument(
    "--seeds", type=int, help="default: 3 for a recipe, 1 for a run of the ablation"
)
parser.add_argument("--jobs", type=int, default=1, help="rows to measure at once")
parser.add_argument("--scenes", type=int, default=4000)
parser.add_argument("--size", type=int, default=640, help="of a scene")
parser.add_argument("--work", type=Path, default=Path(".flamesmith/proof"))
args = parser.parse_args()
detector = DetectorParams()
ablating = args.table == "ablation"
if ablating and args.rows:
    parser.error("The ablation needs all its runs.")
rows = ablation.RUNS if ablating else RECIPES
seed_count = args.seeds or (1 if ablating else 3)
photo_paths = dict(text.split("=", 1) for text in args.photos)


def photos_in(paths):
    photos = scored_photos({str(path): read_source(Path(path), "0,fire") for path in paths})
    return [Example.of(p.picture.read(), p.boxes_xyxy, detector.size) for p in photos]


@cache
def scored():
    return {name: photos_in(paths.split(",")) for name, paths in photo_paths.items()}


@cache
def real():
    entries = [e for e in load_ingested().entries if e.side in ("train", "val")]
    pairs = [(e.picture, [r.xyxy for r in e.flames]) for e in entries if e.flames or e.fire_free]
    return real_examples(pairs, detector)


def added(row):
    if (settings := rows[row]) is None:
        return photos_in([args.peer]) if row == "peer" else real()
    params = FuseParams(size=args.size, **settings)
    bank, workers = flame_bank(params, args.work / row), 1 if args.jobs > 1 else None
    scenes = make_scenes(bank, SCREENED, EXPOSURE, params, range(args.scenes), workers)
    return scene_examples(scenes, args.scenes, 0, detector)


def trained(extra, seed):
    """A function from images to what a new detector finds in them."""
    if args.yolo:
        from yolo import train_yolo

        return train_yolo([real(), extra], seed, pick_device())
    mix = [(real(), 0.5), (extra, 0.5)]
    return partial(detect, train_detector(mix, detector, seed, pick_device()))


def measure(row):
    family = "yolo" if args.yolo else "fcos"
    paths = [args.work / f"{row}-{family}-{seed}.json" for seed in range(seed_count)]
    extra = None
    for seed, path in enumerate(paths):
        if not path.exists():
            extra = extra or added(row)
            find = trained(extra, seed + (seed_count * list(rows).index(row) if ablating else 0))
            figures = {
                name: score([e.xyxy for e in photos], find([e.image for e in photos]))
                for name, photos in scored().items()
            }
            write_json(path, figures)
    return [json.loads(path.read_bytes()) for path in paths]


def worded(seeds, name, key):
    """The mean over the seeds and, with several, their standard deviation."""
    values = [figures[name][key] for figures in seeds if key in figures[name]]
    spread = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
    return f"{statistics.mean(values):.1f}{spread}" if values else ""


def main():
    head = "Effect" if ablating else "Trained on"
    print(f"| {head} |", *(f"AP50, {name} | False alarms, {name} |" for name in photo_paths))
    print("|---" * (1 + 2 * len(photo_paths)) + "|")
    chosen = args.rows or [row for row in rows if row != "peer" or args.peer]
    columns = [(name, key) for name in photo_paths for key in ("ap50", "false_alarms")]
    with ProcessPoolExecutor(args.jobs, multiprocessing.get_context("spawn")) as pool:
        results = pool.map(measure, chosen)
        if ablating:
            runs = list(results)
            lines = zip(ablation.NAMES, *(ablation.worth(runs, *c) for c in columns), strict=True)
        else:
            pairs = zip(chosen, results, strict=True)
            lines = ([row, *(worded(seeds, *c) for c in columns)] for row, seeds in pairs)
        for cells in lines:
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
