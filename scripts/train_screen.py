"""Train the bundled network with which `screen` finds flame in backgrounds.

    python scripts/train_screen.py --photos BOXED OUTLINED --footage BILKENT --backgrounds DIR

Backgrounds named warm_*, and every fourth of the rest, are left for benchmarks/screening.py.
"""

import argparse
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
import torch
from numpy.random import Generator
from screen_scenes import compressed, relit, with_candle, with_decoy, with_flame
from torch import Tensor
from torch.nn import functional as F

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.progress import track
from flamesmith.formats.source import read_source
from flamesmith.sources.crop_params import CropParams
from flamesmith.sources.flame_finder import VIEW_SIDE, WEIGHTS, FlameFinder
from flamesmith.sources.hot_spots import hot_spots, view_of
from flamesmith.sources.regions import Patch, UnusableError, cut_flame, lay_out

REAL, STAGED, CANDLES, DECOYS = 4000, 2500, 400, 2000  # views of each kind
STEPS = 2500
FIRE_SCREEN, CLASSES = 556, 450  # ImageNet's class for a fireplace; how many classes are kept
T = TypeVar("T")
Spot = tuple[Pixels, Floats]  # a photo and a row of its `hot_spots`


def burning(path: Path, step: int) -> tuple[list[list[Spot]], list[Pixels]]:
    """For every `step`-th picture, the spots that lie on flame; and the flames, cut out."""
    source = read_source(path)
    spots, flames = [], []
    for picture in [picture for picture in source.pictures if source.flames(picture)][::step]:
        image, found = picture.read(), []
        labelled = np.zeros(image.shape[:2], bool)
        for region in source.flames(picture):
            x1, y1, x2, y2 = map(round, region.xyxy)
            with suppress(UnusableError):
                layout = lay_out(labelled, labelled)
                patch = Patch.of(image, layout, region.xyxy, region.mask(picture.size_wh), 64)
                flames.append(cut_flame(patch, CropParams(min_side=16)))
            found.append((x1, y1, x2, y2))
        on_flame = [
            (image, spot)
            for spot in hot_spots(image, 12)
            if any(_shows(spot, box) for box in found) and _is_warm(view_of(image, spot, 8))
        ]
        spots += [on_flame] * bool(on_flame)
    return spots, flames


def _shows(spot: Floats, box: tuple[int, int, int, int]) -> bool:
    size = max(box[2] - box[0], box[3] - box[1])
    return (
        box[0] <= spot[0] <= box[2] and box[1] <= spot[1] <= box[3] and 0.6 < spot[2] / size < 4.5
    )


def _is_warm(view: Pixels) -> bool:
    return (view[2:6, 2:6, 0].astype(int) - view[2:6, 2:6, 2]).max() > 45


def fire_free(photos: list[Pixels], rng: Generator) -> list[Spot]:
    """The spots of fire-free photos, as they are and relit."""
    spots = []
    for photo in photos:
        spots += [(photo, spot) for spot in hot_spots(photo, 30)]
        for variant in (relit(photo, rng) for _ in range(4)):
            spots += [(variant, spot) for spot in hot_spots(variant, 10)]
    return spots


def look(spot: Spot, side: int, rng: Generator) -> Pixels:
    """A spot's view, a little shifted and zoomed, perhaps mirrored."""
    image, (x, y, span) = spot
    centre = np.clip(
        [x, y] + span * rng.uniform(-0.06, 0.06, 2), 0, np.array(image.shape[1::-1]) - 1
    )
    view = view_of(image, np.r_[centre, span * np.exp(rng.uniform(-0.3, 0.3))], side)
    return cv2.flip(view, 1) if rng.random() < 0.5 else view


def finish(view: Pixels, rng: Generator) -> Pixels:
    """At the network's size, with other colours."""
    saturation, gain = rng.uniform(0.8, 1.2), rng.uniform(0.85, 1.15)
    mix = gain * (saturation * np.eye(3) + (1 - saturation) / 3) * rng.uniform(0.95, 1.05, (3, 1))
    return cv2.transform(cv2.resize(view, (VIEW_SIDE, VIEW_SIDE)), mix)


def examples(
    fires: list[list[Spot]], flames: list[Pixels], plain: list[Spot], rng: Generator
) -> Iterator[tuple[Pixels, bool]]:
    """Each training view, and whether it shows flame."""

    def pick(items: Sequence[T]) -> T:
        return items[int(rng.integers(len(items)))]

    def side() -> int:
        return int(rng.choice([44, 64, VIEW_SIDE]))

    def stage() -> Pixels:
        image, _ = pick(plain)
        spot = np.r_[rng.random(2) * image.shape[1::-1], rng.uniform(44, 200)]
        return look((image, spot), side(), rng)

    for _ in range(REAL):
        yield compressed(look(pick(pick(fires)), side(), rng), rng), True
    for _ in range(STAGED):
        yield with_flame(stage(), pick(flames), rng), True
    for _ in range(CANDLES):
        yield with_candle(stage(), rng), True
    for _ in range(DECOYS):
        yield with_decoy(stage(), rng), False
    for spot in plain:
        rough = rng.random() < 0.5
        yield (
            compressed(look(spot, side(), rng), rng) if rough else look(spot, VIEW_SIDE, rng),
            False,
        )


def train_head(finder: FlameFinder, features: Tensor, labels: Tensor) -> None:
    """Fit the head alone."""
    optimiser = torch.optim.AdamW(finder.head.parameters(), weight_decay=0.5)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, STEPS)
    finder.head.train()
    for batch in torch.randint(len(labels), (STEPS, 256)):
        logits = finder.head(features[batch])[:, 0]
        optimiser.zero_grad()
        F.binary_cross_entropy_with_logits(
            logits, labels[batch], pos_weight=torch.tensor(0.3)
        ).backward()
        optimiser.step()
        schedule.step()
    finder.eval()


def keep_likely_classes(finder: FlameFinder, photos: list[Pixels]) -> None:
    """Cut ImageNet's classes down to the fireplace and those most seen in ordinary places."""
    seen = torch.stack([finder.window_classes(photo).sqrt().mean(0) for photo in photos]).sum(0)
    seen[FIRE_SCREEN] = torch.inf
    kept, old = seen.topk(CLASSES).indices, finder.net.classifier
    finder.net.classifier = torch.nn.Linear(old.in_features, CLASSES)
    finder.net.classifier.load_state_dict({"weight": old.weight[kept], "bias": old.bias[kept]})


def main() -> None:
    """Write screen.safetensors."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=Path, nargs="+", required=True)
    parser.add_argument("--footage", type=Path, required=True)
    parser.add_argument("--backgrounds", type=Path, required=True)
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    args = parser.parse_args()
    rng = np.random.default_rng(0)
    torch.manual_seed(0)
    sets = [burning(path, 1) for path in args.photos] + [burning(args.footage, 25)]
    fires = [spots for found, _ in sets for spots in found]
    flames = [flame for _, found in sets for flame in found]
    pictures = [p for p in read_source(args.backgrounds).pictures if not p.name.startswith("warm_")]
    photos = [picture.read() for i, picture in enumerate(pictures) if i % 4]
    plain = fire_free(photos, rng)
    print(f"{len(fires)} pictures of fire, {len(flames)} cut-outs, {len(plain)} fire-free spots")
    finder = FlameFinder(1000, pretrained=True)
    keep_likely_classes(finder, photos[::2])
    total = REAL + STAGED + CANDLES + DECOYS + len(plain)
    stream = track(examples(fires, flames, plain, rng), "Looking at views", total)
    features, labels = [], []
    while batch := list(islice(stream, 32)):
        features.append(finder.spot_features([finish(view, rng) for view, _ in batch]))
        labels += [float(label) for _, label in batch]
    train_head(finder, torch.cat(features), torch.tensor(labels))
    finder.save(args.out)


if __name__ == "__main__":
    main()
