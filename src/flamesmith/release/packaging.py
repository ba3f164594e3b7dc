"""Making a release from a folder of shards."""

import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.files import atomic, sha256_file, write_json
from flamesmith.core.progress import track
from flamesmith.core.scenes import StoredScene
from flamesmith.core.shards import read_shard, shard_paths
from flamesmith.release.card import render_card
from flamesmith.release.manifest import CARD, MANIFEST, Counts, Description, Manifest, Shard


class Tally:
    """Counts the scenes that pass through it."""

    def __init__(self, fire_class: int) -> None:
        self._fire_class = fire_class
        self._scenes = self._fire_free = self._boxes = 0
        self._backgrounds: set[str] = set()

    def watch(self, scenes: Iterable[StoredScene]) -> Iterator[StoredScene]:
        """Yield `scenes`, and count them."""
        for scene in scenes:
            self._scenes += 1
            self._fire_free += all(o.class_id != self._fire_class for o in scene.objects)
            self._boxes += len(scene.objects)
            self._backgrounds.add(scene.made.get("background", ""))
            yield scene

    def counts(self) -> Counts:
        """The totals so far."""
        return Counts(
            scenes=self._scenes,
            fire_free=self._fire_free,
            boxes=self._boxes,
            backgrounds=len(self._backgrounds),
        )


def write_release(scenes: Path, folder: Path, description: Description) -> Manifest:
    """Copy the shards in `scenes` to `folder`, with a card. The manifest is written last."""
    tally = Tally(description.fire_class)
    paths = shard_paths(scenes)
    shards = []
    for path in track(paths, "Packaging shards", len(paths)):
        held = sum(1 for _ in tally.watch(read_shard(path)))
        with atomic(folder / path.name) as partial:
            shutil.copyfile(path, partial)
        size = path.stat().st_size
        shards.append(Shard(name=path.name, sha256=sha256_file(path), size=size, scenes=held))
    counts = tally.counts()
    if counts.scenes != description.counts.scenes:
        raise InputError(
            f"The shards in {scenes} hold {counts.scenes:,} scenes instead of "
            f"{description.counts.scenes:,}. Delete that folder and run again."
        )
    manifest = Manifest.model_validate(dict(description) | {"counts": counts, "shards": shards})
    with atomic(folder / CARD) as partial:
        partial.write_bytes(render_card(manifest).encode())
    write_json(folder / MANIFEST, manifest.as_json())
    return manifest
