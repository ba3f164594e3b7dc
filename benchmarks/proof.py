"""Train one detector on several kinds of added data, and print what each is worth.

Run in a built project. Each --photos is one scored set: folders of fire and of `no-fire` photos.
Finished detectors' figures are kept in --work, so the same command resumes.

    proof.py recipes --photos test=FIRENET,NO_FIRE --peer PASTED_YOLO_FOLDER
    proof.py ablation --photos tune=WEB,NO_FIRE --seeds 2
"""

import argparse
import json
import statistics
from functools import cache
from pathlib import Path

from flamesmith.core.files import write_json
from flamesmith.detector.examples import Example
from flamesmith.detector.fitting import detect, train_detector
from flamesmith.detector.params import DetectorParams
from flamesmith.detector.scoring import score
from flamesmith.detector.sets import real_examples, scene_examples
from flamesmith.formats.source import read_source
from flamesmith.fusion.batches import make_scenes
from flamesmith.fusion.params import Effects, FuseParams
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
ABLATION = {"default": {}} | {f"no {name}": {"effects": {name: 0}} for name in Effects.model_fields}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("table", choices=["recipes", "ablation"])
parser.add_argument("--photos", action="append", required=True, metavar="NAME=PATH,PATH")
parser.add_argument(
    "--peer", type=Path, help="a YOLO folder that another tool made; class 0 is fire"
)
parser.add_argument("--rows", nargs="+", help="only these rows")
parser.add_argument("--seeds", type=int, default=3)
parser.add_argument("--scenes", type=int, default=4000)
parser.add_argument("--size", type=int, default=640, help="of a scene")
parser.add_argument("--work", type=Path, default=Path(".flamesmith/proof"))
args = parser.parse_args()
detector = DetectorParams()


def photos_in(paths):
    photos = scored_photos({str(path): read_source(Path(path), "0,fire") for path in paths})
    return [Example.of(p.picture.read(), p.boxes_xyxy, detector.size) for p in photos]


@cache
def real():
    entries = [e for e in load_ingested().entries if e.side in ("train", "val")]
    pairs = [(e.picture, [r.xyxy for r in e.flames]) for e in entries if e.flames or e.fire_free]
    return real_examples(pairs, detector)


def added(row, settings):
    if settings is None:
        return photos_in([args.peer]) if row == "peer" else real()
    params = FuseParams(size=args.size, **settings)
    bank = flame_bank(params, args.work)
    scenes = make_scenes(bank, SCREENED, EXPOSURE, params, range(args.scenes))
    return scene_examples(scenes, args.scenes, 0, detector)


def measure(row, settings, scored):
    paths = [args.work / f"{row}-{seed}.json" for seed in range(args.seeds)]
    extra = None
    for seed, path in enumerate(paths):
        if not path.exists():
            extra = extra or added(row, settings)
            model = train_detector([(real(), 0.5), (extra, 0.5)], detector, seed, pick_device())
            figures = {
                name: score([e.xyxy for e in photos], detect(model, [e.image for e in photos]))
                for name, photos in scored.items()
            }
            write_json(path, figures)
    return [json.loads(path.read_bytes()) for path in paths]


def worded(seeds, name, key):
    """The mean over the seeds and, with several, their standard deviation."""
    values = [figures[name][key] for figures in seeds if key in figures[name]]
    spread = f" ± {statistics.stdev(values):.1f}" if len(values) > 1 else ""
    return f"{statistics.mean(values):.1f}{spread}" if values else ""


def main():
    named = (text.split("=", 1) for text in args.photos)
    scored = {name: photos_in(paths.split(",")) for name, paths in named}
    rows = RECIPES if args.table == "recipes" else ABLATION
    print("| Trained on |", *(f"AP50, {name} | False alarms, {name} |" for name in scored))
    print("|---" * (1 + 2 * len(scored)) + "|")
    for row in args.rows or [row for row in rows if row != "peer" or args.peer]:
        seeds = measure(row, rows[row], scored)
        cells = [worded(seeds, name, key) for name in scored for key in ("ap50", "false_alarms")]
        print(f"| {row} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
