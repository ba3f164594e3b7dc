"""Indexing flame sources: checking every picture, grouping them, and giving each a side."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain
from typing import Any

from flamesmith.core.errors import InputError
from flamesmith.core.files import sha256_file
from flamesmith.core.parallel import worker_count
from flamesmith.core.progress import track
from flamesmith.formats.classes import ask_for_class, is_flame, is_smoke, require_named_class
from flamesmith.formats.images import read_image
from flamesmith.formats.labelled import LabelledSet, Picture, Region
from flamesmith.formats.listing import folder_of
from flamesmith.formats.names import roboflow_original
from flamesmith.formats.rejects import BadFile, Reject, require_mostly_read
from flamesmith.sources.duplicates import Originals, signature
from flamesmith.sources.groups import group_pictures, place_in_series
from flamesmith.sources.index import Entry, Ingested, SourceRecord
from flamesmith.sources.ingest_params import IngestParams
from flamesmith.sources.splits import Item, Side, split

USABLE_SIDE = 24  # a flame counts towards the split if its box has the area of this square
MIN_LEFT = 0.25  # of the usable flames, after withholding groups that the user's validation shares


def require_flames(name: str, labelled: LabelledSet) -> None:
    """Stop at a flame source that labels no flame, unless it is a set of fire-free photos."""
    if any(map(labelled.flames, labelled.pictures)):
        return
    if any(picture.regions for picture in labelled.pictures) and not labelled.flame_classes:
        raise InputError(f"No class of {name} is called fire. {ask_for_class(labelled.classes)}")
    if not all(picture.labelled for picture in labelled.pictures):
        cause = f" Left out: {labelled.rejected[0]}." if labelled.rejected else ""
        raise InputError(
            f"{name} has {len(labelled.pictures)} pictures and 0 labelled flames.{cause} A flame "
            "source needs boxes, outlines or masks (VIA, YOLO, COCO, VOC, CVAT, LabelMe or a mask "
            "folder) in the same folder or zip, or must be RGBA cut-outs."
        )


def require_flame_sources(sets: Mapping[str, LabelledSet], flame_class: str | None) -> None:
    """Stop at a flame class that may be a slip for another, or at a source with no flames.

    Where there is no other class to mean, the name may be that of the test set or the backgrounds.
    """
    classes = [name for one in sets.values() for name in one.classes]
    if not all(is_flame(name) or is_smoke(name) for name in classes):
        require_named_class(classes, flame_class)
    for name, labelled in sets.items():
        require_flames(name, labelled)


def usable_flames(flames: Iterable[Region]) -> int:
    """How many flames are large enough to learn from."""
    boxes = (flame.xyxy for flame in flames)
    return sum((x2 - x1) * (y2 - y1) >= USABLE_SIDE**2 for x1, y1, x2, y2 in boxes)


def ingest(
    sets: Mapping[str, LabelledSet], params: IngestParams, placed: dict[str, Side]
) -> Ingested:
    """Index the sources. `placed` holds the sides of earlier runs by digest, and gains the new."""
    require_flame_sources(sets, params.flame_class)
    sources, entries = [], []
    for name, labelled in sets.items():
        record, checked = _check(name, labelled)
        sources.append(record)
        entries += checked
    entries = _grouped(entries)
    notes: list[str] = []
    sides = _set_aside(entries, notes)
    rows = [row for row in range(len(entries)) if row not in sides]
    items = [_item(entries[row], placed.get(entries[row].digest)) for row in rows]
    for row, side in zip(rows, split(items, params.val_share), strict=True):
        sides[row] = placed[entries[row].digest] = side
    entries = [replace(entry, side=sides[row]) for row, entry in enumerate(entries)]
    _require_flames_to_train_on(entries)
    if shared := _groups_on(entries, "train") & _groups_on(entries, "val"):
        notes.append(
            f"Training and validation share {len(shared)} of the clips, as there were too few to "
            "hold any out whole: validation is a later stretch of the same footage, so the scores "
            "are weaker evidence. Add footage of other fires."
        )
    return Ingested(sources, entries, notes)


def ingest_metrics(ingested: Ingested) -> dict[str, Any]:
    """The counts that `dvc metrics show` lists."""
    entries = ingested.entries
    counts: dict[str, Any] = {
        "sources": len(ingested.sources),
        "images": sum(source.images for source in ingested.sources),
        "boxes": sum(source.boxes for source in ingested.sources),
        "unlabelled": sum(not entry.picture.labelled for entry in entries),
        "rejected": sum(reject.whole for source in ingested.sources for reject in source.rejected),
        "unused": sum(entry.side == "unused" for entry in entries),
    }
    for side in ("train", "val", "test"):
        own = [entry for entry in entries if entry.side == side]
        counts[side] = {
            "images": len(own),
            "groups": len(_groups_on(own, side)),
            "usable_flames": sum(usable_flames(entry.flames) for entry in own),
        }
    return counts


def _check(name: str, labelled: LabelledSet) -> tuple[SourceRecord, list[Entry]]:
    """Decode every picture, so that no later stage meets a broken one."""

    def look(picture: Picture) -> Entry | Reject:
        try:
            thumbnail = signature(read_image(picture.path, at_least=256))
        except BadFile as fault:
            return fault.reject(picture.name)
        flames, digest = tuple(labelled.flames(picture)), sha256_file(picture.path)[:16]
        fire_free = labelled.fire_free(picture)
        return Entry(picture, name, "", "unused", flames, fire_free, thumbnail, digest)

    pictures = sorted(labelled.pictures, key=place_in_series)
    batches = (pictures[start : start + 64] for start in range(0, len(pictures), 64))
    with ThreadPoolExecutor(worker_count()) as pool:
        looked = chain.from_iterable(pool.map(lambda batch: list(map(look, batch)), batches))
        results = list(track(looked, f"Checking {name}", len(pictures)))
    entries = [result for result in results if isinstance(result, Entry)]
    rejected = labelled.rejected + [result for result in results if isinstance(result, Reject)]
    require_mostly_read(name, len(entries), rejected)
    boxes = sum(len(entry.picture.regions) for entry in entries)
    facts = labelled.format, labelled.classes, labelled.flame_classes, labelled.credit
    return SourceRecord(name, *facts, len(entries), boxes, rejected), entries


def _grouped(entries: list[Entry]) -> list[Entry]:
    """Name the groups. An empty label amid frames of a fire is more often forgotten than true."""
    groups = group_pictures(
        [entry.picture for entry in entries],
        [entry.signature for entry in entries],
        [entry.source for entry in entries],
    )
    burning = {(g, e.source) for g, e in zip(groups, entries, strict=True) if e.flames}
    return [
        replace(e, group=group, fire_free=e.fire_free and (group, e.source) not in burning)
        for group, e in zip(groups, entries, strict=True)
    ]


def _set_aside(entries: list[Entry], notes: list[str]) -> dict[int, Side]:
    """The side, by row, of each picture that cannot supply crops."""
    theirs = {row for row, entry in enumerate(entries) if entry.picture.split in ("val", "test")}
    sides: dict[int, Side] = dict.fromkeys(theirs, "test")
    seen: set[object] = set()
    for row in sorted(range(len(entries)), key=lambda r: (r not in theirs, not entries[r].flames)):
        entry = entries[row]
        keys: set[object] = {entry.digest}
        if original := roboflow_original(entry.picture.name):
            keys.add((entry.source, folder_of(entry.picture.name), original))
        if seen & keys:
            sides[row] = "unused"
        seen |= keys

    members: dict[str, list[int]] = defaultdict(list)
    for row, entry in enumerate(entries):
        members[entry.group].append(row)
    shared = sorted({entries[row].group for row in theirs})
    leaking = [row for group in shared for row in members[group] if row not in sides]
    flames = Counter({r: usable_flames(e.flames) for r, e in enumerate(entries) if r not in sides})
    if sum(flames[row] for row in leaking) <= (1 - MIN_LEFT) * flames.total():
        sides.update(dict.fromkeys(leaking, "unused"))
        if leaking:
            notes.append(
                f"{len(leaking)} pictures supply no crops: they are of the same clip or scene as "
                "pictures in your own validation or test split."
            )
        return sides
    for group in {entries[row].group for row in leaking}:
        held = [entries[row] for row in members[group] if row in theirs]
        originals = {roboflow_original(entry.picture.name) for entry in held} - {None}
        copies = Originals([entry.signature for entry in held]).copied_by(
            [entries[row].signature for row in members[group]]
        )
        for row, is_copy in zip(members[group], copies, strict=True):
            if (
                is_copy
                or row in theirs
                or roboflow_original(entries[row].picture.name) in originals
            ):
                sides[row] = "unused"
    notes.append(
        "Your own splits divide the same clips, so scores on them flatter any detector. Their "
        "validation and test frames, and copies of those, are not used; the clips are split anew."
    )
    return sides


def _item(entry: Entry, side: Side | None) -> Item:
    series, frame = place_in_series(entry.picture)
    return Item(entry.group, f"{entry.source}/{series}", frame, usable_flames(entry.flames), side)


def _groups_on(entries: list[Entry], side: str) -> set[str]:
    return {entry.group for entry in entries if entry.side == side}


def _require_flames_to_train_on(entries: list[Entry]) -> None:
    if not any(entry.flames for entry in entries if entry.side == "train"):
        total = sum(len(entry.flames) for entry in entries)
        theirs = sum(len(e.flames) for e in entries if e.picture.split in ("val", "test"))
        raise InputError(
            f"There are 0 flames to train on, of {total} labelled; {theirs} lie in your own "
            "validation and test splits, which supply no crops. Add labelled pictures of fire "
            "outside those splits to data/raw/flames."
        )
