"""Contact sheets of scenes and of flames."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from flamesmith.core.arrays import Pixels
from flamesmith.core.files import atomic
from flamesmith.core.scenes import Box, StoredScene

SHEET_SCENES = 48
BACKDROP = 24
BOX_COLOUR = (0, 255, 90)


def tile(image: Pixels, side: int, boxes_xyxy: Iterable[Box] = ()) -> Pixels:
    """An RGB image or a premultiplied RGBA flame, fitted into a square with its boxes drawn."""
    scale = side / max(image.shape[:2])
    height, width = (max(1, round(length * scale)) for length in image.shape[:2])
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_NEAREST
    small = cv2.resize(image, (width, height), interpolation=method)
    if small.shape[2] == 4:
        behind = BACKDROP * (1 - small[..., 3:] / 255)
        small = np.clip(small[..., :3] + behind, 0, 255).astype(np.uint8)
    for box in boxes_xyxy:
        x1, y1, x2, y2 = (round(edge * scale) for edge in box)
        cv2.rectangle(small, (x1, y1), (x2 - 1, y2 - 1), BOX_COLOUR)
    square = np.full((side, side, 3), BACKDROP, np.uint8)
    top, left = (side - height) // 2, (side - width) // 2
    square[top : top + height, left : left + width] = small
    return square


def save_sheet(path: Path, tiles: Sequence[Pixels], columns: int = 8) -> None:
    """Write equal tiles as one picture, in the format that `path` names."""
    spaced = [np.pad(t, ((1, 1), (1, 1), (0, 0))) for t in tiles]
    spaced += [np.zeros_like(spaced[0])] * (-len(spaced) % min(columns, len(spaced)))
    sheet = np.vstack([np.hstack(spaced[i : i + columns]) for i in range(0, len(spaced), columns)])
    with atomic(path) as partial:
        partial.write_bytes(cv2.imencode(path.suffix, sheet[..., ::-1])[1].tobytes())


def save_scene_sheet(path: Path, scenes: Iterable[StoredScene]) -> None:
    """Write the first scenes with their boxes."""
    first = islice(scenes, SHEET_SCENES)
    save_sheet(path, [tile(s.decode().image, 256, [o.xyxy for o in s.objects]) for s in first])
