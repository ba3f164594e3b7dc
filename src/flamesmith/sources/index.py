"""The index of flame sources that `ingest` writes, and later stages read."""

import base64
import json
import os
from array import array
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from flamesmith.core.errors import InputError
from flamesmith.core.files import atomic, write_json
from flamesmith.formats.labelled import Credit, Picture, Region
from flamesmith.formats.rejects import Reject
from flamesmith.sources.splits import Side

INGESTED = Path("data/ingested")


@dataclass(frozen=True)
class SourceRecord:
    """What one source held. The counts are of all splits, before duplicates are dropped."""

    name: str
    format: str
    classes: tuple[str, ...]
    flame_classes: tuple[str, ...]
    credit: Credit
    images: int
    boxes: int
    rejected: list[Reject]


@dataclass(frozen=True, slots=True)
class Entry:
    """A picture and its place.

    Only the sides train and val supply crops. Test is the user's own validation and test data.
    Unused are duplicates, and pictures too like those on another side.
    """

    picture: Picture
    source: str
    group: str
    side: Side
    flames: tuple[Region, ...]
    fire_free: bool
    signature: bytes
    digest: str  # of the image file, so that the index changes when a picture does


@dataclass(frozen=True)
class Ingested:
    """Every picture of every flame source, each clip in the order of its frames."""

    sources: list[SourceRecord]
    entries: list[Entry]
    notes: list[str]  # what the user should know of the split


def save_ingested(folder: Path, ingested: Ingested) -> None:
    """Write `index.json`, which describes the sources, and a line of JSON for each picture."""
    with atomic(folder / "pictures.jsonl") as partial, partial.open("wb") as file:
        for entry in ingested.entries:
            file.write(json.dumps(_row(entry, folder), separators=(",", ":")).encode() + b"\n")
    sources = [asdict(source) for source in ingested.sources]
    write_json(folder / "index.json", {"sources": sources, "notes": ingested.notes})


def load_sources(folder: Path = INGESTED) -> list[SourceRecord]:
    """The sources alone, which is quick."""
    records = []
    for row in _read_index(folder)["sources"]:
        row |= {key: tuple(row[key]) for key in ("classes", "flame_classes")}
        row |= {"credit": Credit(**row["credit"])}
        records.append(SourceRecord(**row | {"rejected": [Reject(**r) for r in row["rejected"]]}))
    return records


def load_ingested(folder: Path = INGESTED) -> Ingested:
    """The whole index."""
    sources = load_sources(folder)
    flame_classes = {source.name: source.flame_classes for source in sources}
    with (folder / "pictures.jsonl").open("rb") as file:
        entries = [_entry(json.loads(line), folder, flame_classes) for line in file]
    return Ingested(sources, entries, _read_index(folder)["notes"])


def _read_index(folder: Path) -> Any:
    try:
        return json.loads((folder / "index.json").read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {folder}: {error}. Run the ingest stage.") from error


_OF_PICTURE = ("name", "size_wh", "labelled", "split", "clip", "frame", "cutout")
_OF_ENTRY = ("source", "group", "side", "fire_free", "digest")


def _row(entry: Entry, folder: Path) -> dict[str, Any]:
    picture = entry.picture
    regions = [
        [r.label, r.xyxy, [[round(value, 2) for value in ring] for ring in r.polygons], r.rle]
        for r in picture.regions
    ]
    return {
        **{key: getattr(picture, key) for key in _OF_PICTURE},
        **{key: getattr(entry, key) for key in _OF_ENTRY},
        "path": os.path.relpath(picture.path, folder).replace(os.sep, "/"),
        "regions": regions,
        "signature": base64.b64encode(entry.signature).decode(),
    }


def _entry(row: dict[str, Any], folder: Path, flame_classes: dict[str, tuple[str, ...]]) -> Entry:
    regions = tuple(
        Region(label, tuple(xyxy), tuple(array("d", ring) for ring in rings), rle)
        for label, xyxy, rings, rle in row["regions"]
    )
    row["size_wh"] = tuple(row["size_wh"])
    path = Path(os.path.normpath(folder / row["path"]))
    return Entry(
        picture=Picture(path=path, regions=regions, **{key: row[key] for key in _OF_PICTURE}),
        flames=tuple(r for r in regions if r.label in flame_classes[row["source"]]),
        signature=base64.b64decode(row["signature"]),
        **{key: row[key] for key in _OF_ENTRY},
    )
