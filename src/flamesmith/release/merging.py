"""Mixing scenes with the user's real pictures, in their classes and in a given share."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.core.scenes import SceneObject, StoredScene
from flamesmith.formats.classes import is_smoke
from flamesmith.release.items import Classes, Item, Writer, write_file
from flamesmith.release.manifest import Description

if TYPE_CHECKING:  # it imports every reader, which an export with no real set does not need
    from flamesmith.release.real import RealSet

SHARE_LIMIT = 0.05  # nearer than this to 0 or 1, one side would be repeated without end


class Merge:
    """One export's merge. `notes` collects what the user should know of it."""

    def __init__(self, real: "RealSet", description: Description, share: float | None) -> None:
        self.share = description.proof.recommended_share if share is None else share
        if self.share not in (0, 1) and not SHARE_LIMIT <= self.share <= 1 - SHARE_LIMIT:
            raise InputError(f"--share must be 0, 1, or from {SHARE_LIMIT} to {1 - SHARE_LIMIT}.")
        self._pictures = [p for p in real.pictures if self.share < 1 or p.split != "train"]
        self._real, self.notes = real, list(real.notes)
        self.classes, fire = real.classes, real.fire_class
        names, ids = real.classes.names, real.classes.coco_ids
        if fire is None:
            self.classes = Classes([*names, "fire"], [*ids, max(ids, default=0) + 1])
            fire = len(names)
            self.notes.append(
                "The real set has no flame class, so fire is added as the last, and validation "
                "cannot score it. If one of its classes is flame, name it with --flame-class."
            )
        self._ids = {
            number: fire if number == description.fire_class else _match(name, names)
            for number, name in enumerate(description.classes)
        }
        if dropped := [description.classes[n] for n, found in self._ids.items() if found is None]:
            self.notes.append(f"The real set does not label {', '.join(dropped)}, so nor do these.")
        boxed = any(map(is_smoke, description.classes))
        others = ["" if number == fire else name for number, name in enumerate(names)]
        self._smoke = None if boxed else _match("smoke", others)
        labelled = {fire, self._smoke, *self._ids.values()}
        if unlabelled := [name for n, name in enumerate(names) if n not in labelled]:
            self.notes.append(
                f"The scenes have no labels for {', '.join(unlabelled)}. If the backgrounds show "
                "any, build the release from labelled backgrounds."
            )

    def admit(self, scenes: Iterable[StoredScene]) -> Iterable[StoredScene]:
        """The scenes that may train beside the real set."""
        return self._real.off_held_out(scenes, self.notes) if self.share else ()

    def relabel(self, scene: StoredScene) -> StoredScene:
        """The scene in the real set's classes. Drawn smoke gets its box if smoke is one of them."""
        objects = [
            replace(thing, class_id=number)
            for thing in scene.objects
            if (number := self._ids.get(thing.class_id)) is not None
        ]
        if self._smoke is not None:
            objects += [SceneObject(self._smoke, tuple(b)) for b in scene.made.get("smoke", ())]
        return replace(scene, objects=objects)

    def write_real(self, root: Path, writer: Writer) -> list[Item]:
        """Write the real pictures, under plain names that cannot clash."""
        items, damaged = [], []
        shown = track(self._pictures, "Writing real pictures", len(self._pictures))
        for number, real in enumerate(shown):
            try:
                suffix, content = real.encoded(writer.suffixes)
            except InputError:
                damaged.append(real.picture.name)
                continue
            name = re.sub(r"[^A-Za-z0-9-]+", "_", Path(real.picture.name).stem)[:60]
            stem = f"real_{number:06}_{name}"
            items.append(Item(stem, suffix, real.split, real.picture.size_wh, real.objects))
            (root / writer.images.format(split=real.split)).mkdir(exist_ok=True)
            write_file(writer.image_path(root, items[-1]), content)
        if damaged:
            self.notes.append(f"Damaged real pictures left out: {len(damaged):,}, as {damaged[0]}.")
        return items

    def repeats(self, items: list[Item]) -> list[Item]:
        """The pictures to repeat to reach the share. The scarcer side does, so none is wasted."""
        scenes = [item for item in items if item.origin]
        training = [item for item in items if not item.origin and item.split == "train"]
        if not any(item.split == "val" for item in items) or (self.share < 1 and not training):
            raise InputError("The real set leaves no picture for training, or none for validation.")
        synthetic, real = len(scenes), len(training)
        if 0 < self.share < 1:
            odds = self.share / (1 - self.share)
            synthetic = max(len(scenes), round(len(training) * odds))
            real = max(len(training), round(len(scenes) / odds))
        self.notes.append(
            f"Training is {synthetic / (synthetic + real):.0%} synthetic: "
            f"{_repeated(len(scenes), synthetic, 'scenes')} and "
            f"{_repeated(len(training), real, 'real pictures')}."
        )
        if synthetic >= 2 * len(scenes) > 0:
            self.notes.append(f"A fuse.count of {synthetic} would need no scene to be repeated.")
        return _more(scenes, synthetic) + _more(training, real)


def _match(name: str, names: list[str]) -> int | None:
    same = [n for n, other in enumerate(names) if other.casefold() == name.casefold()]
    smoke = [n for n, other in enumerate(names) if is_smoke(other) and is_smoke(name)]
    return next(iter(same + smoke), None)


def _more(items: list[Item], total: int) -> list[Item]:
    """The repeats that bring `items` to `total`, spread evenly."""
    extra = total - len(items)
    return [items[number * len(items) // extra] for number in range(extra)]


def _repeated(count: int, total: int, what: str) -> str:
    return f"{count:,} {what}" + (f" (repeated to {total:,})" if total > count else "")
