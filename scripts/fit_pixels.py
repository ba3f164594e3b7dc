"""Fit the two bundled pixel classifiers to outlined footage.

python scripts/fit_pixels.py BILKENT
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from flamesmith.formats.source import read_source
from flamesmith.inference.pixels import PIXELS_FILE, PixelClassifier, save_classifiers
from flamesmith.sources.mattes import distance_to

PIXELS_A_CLASS = 4000  # from each clip


def main() -> None:
    """Write pixels.json."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("--out", type=Path, default=PIXELS_FILE)
    args = parser.parse_args()
    source = read_source(args.source)
    inside, near = defaultdict(list), defaultdict(list)
    for picture in [p for p in source.pictures if source.flames(p)][::10]:
        image = picture.read()
        masks = [
            region.mask(picture.size_wh) for region in source.flames(picture) if region.outlined
        ]
        if masks:
            flame = np.array(masks).max(0)
            distance = distance_to(flame)
            inside[picture.clip].append(image[distance_to(~flame) > 1.5])
            near[picture.clip].append(image[(distance > 3) & (distance < 40)])
    rng = np.random.default_rng(0)
    colours, labels = [], []
    for clip in inside:
        flame, other = np.vstack(inside[clip]), np.vstack(near[clip])
        if len(flame) < 1000 or np.median(flame[:, 0]) < 200:
            continue  # its outlines hold more trees or wall than flame
        colours += [rng.choice(flame, PIXELS_A_CLASS), rng.choice(other, PIXELS_A_CLASS)]
        labels += [np.ones(PIXELS_A_CLASS), np.zeros(PIXELS_A_CLASS)]
    x, w = np.vstack(colours).astype(float), np.hstack(labels)
    # Daylight footage has few white cores, so a quarter of the flame pixels are overexposed here.
    overexposed = (w == 1) & (rng.random(len(w)) < 0.25)
    x[overexposed] = (x[overexposed] * rng.uniform(1, 3, (overexposed.sum(), 1))).clip(0, 255)
    fitted = [PixelClassifier.fit(k, x, w, np.ones(len(w))) for k in ("logistic", "gaussians")]
    save_classifiers(args.out, fitted)
    for classifier in fitted:
        accuracy = np.mean((classifier.log_odds(x) > 0) == w)
        print(f"{classifier.kind}: {accuracy:.1%} of its {len(w)} training pixels")


if __name__ == "__main__":
    main()
