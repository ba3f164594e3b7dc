"""The `screen` stage: backgrounds are checked, and those that show flame are set aside."""

import tempfile
from pathlib import Path

from flamesmith.core.files import write_json
from flamesmith.core.params import load_section
from flamesmith.formats.source import read_sources
from flamesmith.sources.background_sets import is_listed, open_project_backgrounds
from flamesmith.sources.backgrounds import screen_backgrounds
from flamesmith.sources.index import load_ingested
from flamesmith.sources.ingest_params import IngestParams
from flamesmith.sources.screen_params import ScreenParams as Params

BACKGROUNDS = Path("data/raw/backgrounds")
SCREENED = Path("data/screened")
LISTED = 20


def main(params: Params) -> None:
    """Write data/screened and its metrics."""
    flame_class = load_section(IngestParams, "ingest").flame_class
    with tempfile.TemporaryDirectory(prefix="flamesmith-") as unpacked:
        sets = open_project_backgrounds(BACKGROUNDS, Path(unpacked, "backgrounds"), flame_class)
        tests = read_sources(Path("data/raw/test"), flame_class, Path(unpacked, "test"))
        screened = screen_backgrounds(sets, SCREENED, params, tests, load_ingested())
    write_json(Path("reports/metrics/screen.json"), screened.metrics())
    print(f"{len(screened.kept)} backgrounds kept; {SCREENED / 'index.json'} lists those left out.")
    for reject in screened.rejected[:LISTED]:
        print(f"  {reject}")
    for pattern in params.keep:
        if not any(is_listed(background.name, [pattern]) for background in screened.kept):
            print(f"screen.keep has {pattern!r}, which matches no kept background.")
