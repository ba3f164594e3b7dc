"""Stage: index the flame sources, with their groups, splits and rejects."""

import shutil
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.files import write_json
from flamesmith.formats.source import read_sources
from flamesmith.sources.index import INGESTED, save_ingested
from flamesmith.sources.ingest_params import IngestParams as Params
from flamesmith.sources.ingesting import ingest, ingest_metrics
from flamesmith.sources.ledger import LEDGER, load_sides, save_sides

FLAMES = Path("data/raw/flames")
REJECTS_SHOWN = 5


def main(params: Params) -> None:
    """Write data/ingested, and add the new pictures' sides to the ledger."""
    shutil.rmtree(INGESTED, ignore_errors=True)
    sets = read_sources(FLAMES, params.flame_class, INGESTED / "unpacked")
    if not sets:
        raise InputError(f"{FLAMES} holds no source. Put a folder or a zip of labelled fire there.")
    placed = load_sides(LEDGER, params.val_share)
    ingested = ingest(sets, params, placed)
    save_ingested(INGESTED, ingested)
    save_sides(LEDGER, params.val_share, placed)
    write_json(Path("reports/metrics/ingest.json"), ingest_metrics(ingested))
    for source in ingested.sources:
        print(f"{source.name}: {source.format}, {source.images} images, {source.boxes} boxes")
        for reject in source.rejected[:REJECTS_SHOWN]:
            print(f"  left out {reject}")
        if (more := len(source.rejected) - REJECTS_SHOWN) > 0:
            print(f"  and {more} more, listed in {INGESTED / 'index.json'}")
    for note in ingested.notes:
        print(note)
