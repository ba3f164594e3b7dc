"""A set of RGBA flames, real or generated, and the folder that stores it."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from flamesmith.core.arrays import Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.files import atomic, write_json


@dataclass(frozen=True)
class Flame:
    """One flame. Its pixels may have been squeezed into a square: `aspect` is its true shape."""

    pixels: Pixels  # (H, W, 4) uint8, premultiplied RGBA
    aspect: float  # width / height
    origin: str  # the group (clip) of a real flame, or the generator of a made one


def save_flames(folder: Path, flames: Iterable[Flame]) -> None:
    """Write `pixels.bin`, every flame's bytes in a row, and `flames.json`, which indexes it."""
    rows = []
    with atomic(folder / "pixels.bin") as partial, partial.open("wb") as file:
        for flame in flames:
            file.write(flame.pixels.astype(np.uint8, casting="no", copy=False).tobytes())
            shape = flame.pixels.shape
            rows.append({"shape": shape, "aspect": round(flame.aspect, 4), "origin": flame.origin})
    write_json(folder / "flames.json", rows)


def load_flames(folder: Path) -> list[Flame]:
    """Open a folder of flames. The pixels are mapped read-only, so workers share them."""
    try:
        rows = json.loads((folder / "flames.json").read_bytes())
        if not rows:
            return []
        ends = np.cumsum([np.prod(row["shape"]) for row in rows])
        data = np.asarray(np.memmap(folder / "pixels.bin", np.uint8, "r", shape=(ends[-1],)))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the flames in {folder}: {error}") from error
    return [
        Flame(part.reshape(row["shape"]), row["aspect"], row["origin"])
        for row, part in zip(rows, np.split(data, ends[:-1]), strict=True)
    ]
