"""Score mattes made from boxes alone against true masks, beside OpenCV's GrabCut.

    python benchmarks/mattes.py OUTLINED

OUTLINED holds images/ and masks/. Each connected piece of a mask whose box is at least 30 px long
is one flame; every method gets the picture and the boxes.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from flamesmith.core.arrays import Mask, Pixels
from flamesmith.core.progress import track
from flamesmith.formats.images import read_image, read_mask
from flamesmith.sources.crop_params import CropParams
from flamesmith.sources.regions import Patch, lay_out

Box = tuple[int, int, int, int]


def matte(image: Pixels, layout: Pixels, box: Box, params: CropParams) -> Mask:
    """The crop stage's matte, cut at one half, within the box."""
    patch = Patch.of(image, layout, box, None, params.max_side)
    found = np.zeros(image.shape[:2], np.float32)
    found[patch.window] = cv2.resize(patch.matte(params), found[patch.window].shape[::-1])
    return found[box[1] : box[3], box[0] : box[2]] > 0.5


def grabcut(image: Pixels, box: Box) -> Mask:
    """Five rounds on the whole picture, as in OpenCV's tutorial."""
    x1, y1, x2, y2 = box
    labels = np.full(image.shape[:2], cv2.GC_BGD, np.uint8)
    labels[y1:y2, x1:x2] = cv2.GC_PR_FGD
    labels[0, 0] = cv2.GC_BGD  # it needs some background, even when the box is the whole picture
    cv2.setRNGSeed(0)
    cv2.grabCut(image, labels, None, None, None, 5, cv2.GC_INIT_WITH_MASK)
    return labels[y1:y2, x1:x2] == cv2.GC_PR_FGD


def main() -> None:
    """Print each method's mean IoU and CPU time."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("outlined", type=Path)
    parser.add_argument("--skip-grabcut", action="store_true", help="it takes minutes")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    methods = ["logistic", "gaussians", "whole box"] + ["GrabCut"] * (not args.skip_grabcut)
    scores, seconds = defaultdict(list), defaultdict(float)
    paths = sorted((args.outlined / "images").iterdir())
    for path in track(paths, "Scoring mattes", len(paths)):
        image, truth = read_image(path), read_mask(args.outlined / "masks" / f"{path.stem}.png")
        stats = cv2.connectedComponentsWithStats(truth.astype(np.uint8))[2][1:, :4].tolist()
        boxes = [(x, y, x + w, y + h) for x, y, w, h in stats if max(w, h) >= CropParams().min_side]
        labelled = np.zeros_like(truth)
        for x1, y1, x2, y2 in boxes:
            labelled[y1:y2, x1:x2] = True
        layout = lay_out(labelled, np.zeros_like(truth))
        for box in boxes:
            wanted = truth[box[1] : box[3], box[0] : box[2]]
            for method in methods:
                start = time.process_time()
                if method == "GrabCut":
                    found = grabcut(image, box)
                elif method == "whole box":
                    found = np.ones_like(wanted)
                else:
                    found = matte(image, layout, box, CropParams(classifier=method))
                seconds[method] += time.process_time() - start
                scores[method].append((found & wanted).sum() / (found | wanted).sum())
    print(f"{len(scores['logistic'])} flames\n\n| Method | Mean IoU | Median | CPU time |")
    print("|---|---|---|---|")
    for method, ious in scores.items():
        ratio = seconds[method] / seconds["logistic"]
        print(f"| {method} | {np.mean(ious):.3f} | {np.median(ious):.3f} | {ratio:.1f}× |")


if __name__ == "__main__":
    main()
