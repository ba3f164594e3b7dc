"""Exporting scenes, alone or with a real set, as a folder that a trainer reads."""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.core.scenes import StoredScene
from flamesmith.release import coco, voc, yolo
from flamesmith.release.card import render_card
from flamesmith.release.holdout import Origin, validation_scenes
from flamesmith.release.items import SPLITS, Classes, Item, Writer, write_file
from flamesmith.release.layouts import Format
from flamesmith.release.manifest import CARD, Description
from flamesmith.release.masked import keep_masked
from flamesmith.release.merging import Merge
from flamesmith.release.packaging import Tally
from flamesmith.release.staging import check_room, staging

if TYPE_CHECKING:
    from flamesmith.release.real import RealSet

WRITERS = {
    Format.YOLO: yolo.BOXES,
    Format.YOLO_SEG: yolo.POLYGONS,
    Format.COCO: coco.INSTANCES,
    Format.VOC: voc.BOXES,
}


@dataclass(frozen=True)
class Exported:
    """The pictures in each split, repeats included, and what the user should know of them."""

    train: int
    val: int
    notes: list[str]

    def summary(self, folder: Path) -> str:
        """What a command prints."""
        head = f"Wrote {self.train:,} training and {self.val:,} validation pictures to {folder}."
        return "\n".join([head, *self.notes])


def check_destination(folder: Path, fmt: Format) -> None:
    """Refuse, before any long work, a folder that an export could not be written to."""
    check_room(folder, (CARD, WRITERS[fmt].index))


def export_scenes(
    scenes: Iterable[StoredScene],
    folder: Path,
    fmt: Format,
    description: Description,
    *,
    real: "RealSet | None" = None,
    share: float | None = None,
    extras: Callable[[Path], None] | None = None,
) -> Exported:
    """Write `scenes`, in one pass and with their JPEGs as they are, and a card.

    `share` is the synthetic share of training when there is a `real` set; the recommended one by
    default. `extras` may add files to the folder that it is given, after the last scene.
    """
    writer = WRITERS[fmt]
    merge = Merge(real, description, share) if real else None
    classes = merge.classes if merge else Classes.of(description.classes, description.coco_ids)
    tally = Tally(description.fire_class)
    scenes = track(scenes, "Writing scenes", description.counts.scenes)
    scenes = tally.watch(merge.admit(scenes) if merge else scenes)
    check_destination(folder, fmt)
    with staging(folder) as root:
        items, notes = _write_pictures(scenes, merge, root, writer, classes)
        if merge:
            items += _repeat(merge.repeats(items), root, writer)
            notes += merge.notes
        else:
            items, note = _split_scenes(items, root, writer)
            notes += [note, "Validation is synthetic, so its score says little about real fire."]
        sizes = _write_labels(items, root, writer, classes)
        card = description.model_copy(update={"counts": tally.counts(), "classes": classes.names})
        (root / CARD).write_bytes(render_card(card, [f"Format: {fmt}.", *notes]).encode())
        if extras:
            extras(root)
    return Exported(sizes["train"], sizes["val"], notes)


def _write_pictures(
    scenes: Iterable[StoredScene], merge: Merge | None, root: Path, writer: Writer, classes: Classes
) -> tuple[list[Item], list[str]]:
    for split in ("train", "val"):
        (root / writer.images.format(split=split)).mkdir(parents=True, exist_ok=True)
    if merge:
        scenes = map(merge.relabel, scenes)
    synthetic = [_write_scene(scene, root, writer) for scene in scenes]
    real = merge.write_real(root, writer) if merge else []
    if not writer.needs_masks:
        return synthetic + real, []
    kept, notes = keep_masked({"scenes": synthetic, "real pictures": real}, classes.names)
    stems = {item.stem for item in kept}
    for item in synthetic + real:
        if item.stem not in stems:
            Path(writer.image_path(root, item)).unlink()
    return kept, notes


def _write_scene(scene: StoredScene, root: Path, writer: Writer) -> Item:
    if not (scene.key.isascii() and scene.key.isdigit()):
        raise InputError(f"A scene is named {scene.key!r}, and not by its number.")
    origin = Origin(*(str(scene.made.get(key) or "") for key in Origin._fields))
    item = Item(scene.key, ".jpg", "train", scene.size_wh, scene.objects, origin)
    write_file(writer.image_path(root, item), scene.jpeg)
    return item


def _split_scenes(scenes: list[Item], root: Path, writer: Writer) -> tuple[list[Item], str]:
    validates, note = validation_scenes([item.origin for item in scenes if item.origin])
    items = []
    for item, held in zip(scenes, validates, strict=True):
        items.append(replace(item, split="val") if held else item)
        if held:
            Path(writer.image_path(root, item)).replace(writer.image_path(root, items[-1]))
    return items, note


def _write_labels(items: list[Item], root: Path, writer: Writer, classes: Classes) -> Counter[str]:
    sizes = Counter(item.split for item in items)
    splits = [split for split in SPLITS if split != "test" or sizes[split]]
    for split in splits:
        members = (item for item in items if item.split == split)
        shown = track(members, f"Writing {split} labels", sizes[split])
        writer.write_labels(root, split, shown, classes)
    if writer.write_index:
        writer.write_index(root, splits, classes)
    return sizes


def _repeat(items: list[Item], root: Path, writer: Writer) -> list[Item]:
    """A further copy of each picture, which takes no room where the file system has links."""
    copies = []
    for number, item in enumerate(items):
        copies.append(replace(item, stem=f"repeat_{number:06}_{item.stem}"))
        paths = writer.image_path(root, item), writer.image_path(root, copies[-1])
        try:
            os.link(*paths)
        except OSError:
            shutil.copyfile(*paths)
    return copies
