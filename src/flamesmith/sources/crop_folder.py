"""Writing cropped flames as the folder that training, evaluation and fusion read."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from flamesmith.core.errors import InputError
from flamesmith.core.files import BUNDLED, write_json
from flamesmith.core.flames import Flame, load_flames, save_flames
from flamesmith.inference.regressions import Exposure, overexposed_share
from flamesmith.sources.crop_params import CropParams
from flamesmith.sources.crops import Cropped

MIN_HELD_OUT = 8
MIN_EXPOSURES = 20


def write_crops(pictures: Iterable[Cropped], folder: Path, params: CropParams) -> dict[str, Any]:
    """Write both sides at both sizes, `exposure.json` and `rejects.json`. Returns the metrics."""
    sides: list[str] = []
    brightness: list[float | None] = []
    rejects: list[dict[str, Any]] = []

    def stream() -> Iterator[Flame]:
        for cropped in pictures:
            entry = cropped.entry
            sides.extend([entry.side] * len(cropped.flames))
            brightness.extend([cropped.brightness] * len(cropped.flames))
            for place, reason in cropped.refused.items():
                box = [round(edge) for edge in entry.flames[place].xyxy]
                name = f"{entry.source}/{entry.picture.name}"
                rejects.append({"name": name, "xyxy": box, "reason": reason})
            yield from cropped.flames

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, ignore_cleanup_errors=True) as spool:
        save_flames(Path(spool), stream())
        write_json(folder / "rejects.json", rejects)
        flames = load_flames(Path(spool))
        reasons = Counter(reject["reason"] for reject in rejects)
        held, how = _held_out(flames, sides)
        train = [i for i in range(len(flames)) if i not in held]
        if len(train) < params.min_flames:
            raise InputError(_too_few(len(flames), len(train), reasons, params))
        for side, chosen in (("train", train), ("val", sorted(held))):
            save_flames(folder / f"{side}_full", (flames[i] for i in chosen))
            save_flames(folder / side, (squeeze(flames[i], params.size) for i in chosen))
        seen = [(flames[i], level) for i in train if (level := brightness[i]) is not None]
        _fit_exposure(seen).save(folder / "exposure.json")
        return {
            "train": len(train),
            "val": len(held),
            "train_groups": len({flames[i].origin for i in train}),
            "val_groups": len({flames[i].origin for i in held}),
            "held_out": how,
            "rejected": len(rejects),
            "reasons": dict(sorted(reasons.items())),
        }


def squeeze(flame: Flame, size: int) -> Flame:
    """A flame as a square, each axis averaged where it shrinks and interpolated where it grows."""
    pixels = flame.pixels
    for axis, size_wh in ((0, (pixels.shape[1], size)), (1, (size, size))):
        method = cv2.INTER_AREA if pixels.shape[axis] > size else cv2.INTER_CUBIC
        pixels = cv2.resize(pixels, size_wh, interpolation=method)
    return replace(flame, pixels=np.minimum(pixels, pixels[..., 3:]))


def _held_out(flames: list[Flame], sides: list[str]) -> tuple[set[int], str]:
    """The ingested split, topped up from training when its held-out groups gave too few flames."""
    held = {i for i, side in enumerate(sides) if side == "val"}
    wanted = min(MIN_HELD_OUT, len(flames) // 5)
    if len(held) >= wanted:
        return held, "as ingested"
    counts = Counter(f.origin for i, f in enumerate(flames) if i not in held)
    moved, total = set(), len(held)
    for group in sorted(counts, key=lambda name: (counts[name], name)):
        if total < wanted and total + counts[group] <= len(flames) // 3:
            moved.add(group)
            total += counts[group]
    if total >= wanted:
        return held | {i for i, f in enumerate(flames) if f.origin in moved}, "smallest groups"
    tail = range(len(flames) - len(flames) // 5, len(flames))
    return held | set(tail), "the end of a training clip, so scores are weaker"


def _fit_exposure(seen: list[tuple[Flame, float]]) -> Exposure:
    """Each group weighs the same. Cut-outs have no scene, and borrow the bundled fit."""
    if len(seen) < MIN_EXPOSURES:
        return Exposure.load(BUNDLED / "exposure.json")
    counts = Counter(flame.origin for flame, _ in seen)
    rows = [(level, overexposed_share(f.pixels), 1 / counts[f.origin]) for f, level in seen]
    return Exposure.fit(*np.array(rows).T)


def _too_few(usable: int, train: int, reasons: Counter[str], params: CropParams) -> str:
    refused = "; ".join(f"{count} {reason}" for reason, count in reasons.most_common(4))
    return (
        f"Only {usable} flames are usable, {train} of them for training, which needs "
        f"{params.min_flames}. Refused: {refused or 'none'}. Add labelled pictures of flames at "
        f"least {params.min_side} px long to data/raw/flames (a source's own valid and test splits "
        "give none), or lower crop.min_side or crop.min_flames. "
        "`flamesmith synth` needs no footage."
    )
