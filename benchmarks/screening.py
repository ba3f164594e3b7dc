"""How many photos of each folder `screen` sets aside.

    python benchmarks/screening.py FOLDER...

A folder's warm_* photos are counted apart, and so is the quarter of its scene_* photos that
scripts/train_screen.py leaves out.
"""

import argparse
from pathlib import Path

import numpy as np

from flamesmith.core.arrays import Floats
from flamesmith.formats.source import read_source
from flamesmith.sources.flame_finder import WEIGHTS, FlameFinder
from flamesmith.sources.screen_params import ScreenParams


def score(folder: Path, finder: FlameFinder) -> dict[str, Floats]:
    """Both scores of each photo, for the folder and for its parts."""
    pictures = read_source(folder).pictures
    images = (picture.read() for picture in pictures)
    scores = np.array([(finder.flame(image), finder.fireplace(image)) for image in images])
    parts = {
        "": scores,
        ", warm_*": scores[[p.name.startswith("warm_") for p in pictures]],
        ", scene_* not trained on": scores[[p.name.startswith("scene_") for p in pictures]][::4],
    }
    name = "/".join(folder.parts[-2:])
    return {name + suffix: rows for suffix, rows in parts.items() if len(rows)}


def main() -> None:
    """Print a table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--weights", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    finder, sets = FlameFinder.load(args.weights), {}
    thresholds = [ScreenParams().flame_threshold, ScreenParams().fireplace_threshold]
    for folder in args.folders:
        sets |= score(folder, finder)
    print(f"Thresholds: flame {thresholds[0]}, fireplace {thresholds[1]}\n")
    print("| Photos | Count | Flame | Fireplace | Set aside |\n|---|---|---|---|---|")
    for name, scores in sets.items():
        over = scores > thresholds
        either = f"{over.any(1).sum()} ({over.any(1).mean():.1%})"
        print(f"| {name} | {len(over)} | {over[:, 0].sum()} | {over[:, 1].sum()} | {either} |")


if __name__ == "__main__":
    main()
