"""Writing Ultralytics' layout, with boxes or with polygons."""

import json
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from flamesmith.core.scenes import SceneObject
from flamesmith.release.items import Classes, Item, Writer, write_file
from flamesmith.release.outlines import outline


def _box(thing: SceneObject, width: int, height: int) -> list[float]:
    x1, y1, x2, y2 = thing.xyxy
    return [(x1 + x2) / 2 / width, (y1 + y2) / 2 / height, (x2 - x1) / width, (y2 - y1) / height]


def _polygon(thing: SceneObject, width: int, height: int) -> list[float]:
    return (outline(thing.rle) / (width, height)).ravel().tolist()


def _write_labels(
    shape: Callable[[SceneObject, int, int], list[float]],
    root: Path,
    split: str,
    items: Iterable[Item],
    classes: Classes,
) -> None:
    folder = root / "labels" / split
    folder.mkdir(parents=True)
    for item in items:
        lines = []
        for thing in item.objects:
            numbers = tuple(shape(thing, *item.size_wh))
            lines.append(b"%d%s\n" % (thing.class_id, b" %.6f" * len(numbers) % numbers))
        write_file(f"{folder}/{item.stem}.txt", b"".join(lines))


def _write_data_yaml(root: Path, splits: list[str], classes: Classes) -> None:
    # With no `path` key, Ultralytics looks beside this file, so the folder can be moved.
    lines = [f"{split}: images/{split}" for split in splits]
    lines += [f"nc: {len(classes.names)}", "names:"]
    # A JSON string is a quoted scalar in every YAML version: a class named `no` stays text.
    lines += [f"  - {json.dumps(name, ensure_ascii=False)}" for name in classes.names]
    (root / "data.yaml").write_bytes("\n".join([*lines, ""]).encode())


BOXES = Writer("images/{split}", "data.yaml", partial(_write_labels, _box), _write_data_yaml)
POLYGONS = Writer(
    BOXES.images, BOXES.index, partial(_write_labels, _polygon), _write_data_yaml, needs_masks=True
)
