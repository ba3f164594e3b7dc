"""Gathering what a release was made from."""

import json
from pathlib import Path
from typing import Any

from flamesmith.core.params import PARAMS_FILE, read_params
from flamesmith.formats.labelled import Credit
from flamesmith.release.manifest import Source
from flamesmith.sources.index import load_sources


def flame_sources(ingested: Path) -> list[Source]:
    """The sources of the flames."""
    return [
        Source(role="flames", name=source.name, pictures=source.images, **_credited(source.credit))
        for source in load_sources(ingested)
    ]


def screened_sources(screened: Path) -> list[Source]:
    """The sources of the backgrounds and of the test photos."""
    rows = json.loads((screened / "index.json").read_bytes())["sources"]
    return [Source(**row | _credited(Credit(**row["credit"]))) for row in rows]


def params_used(params: dict[str, Any], lock: Path) -> dict[str, Any]:
    """`params`, but with those that the weights were trained with, if they are held."""
    stages = read_params(lock).get("stages", {}) if lock.is_file() else {}
    used = dict(params)
    for name, stage in stages.items():
        recorded = stage.get("params", {}).get(PARAMS_FILE.name, {})
        # DVC sorts the keys, and equal params must give equal bytes.
        if name.startswith("train_") and name in recorded and recorded[name] != used.get(name):
            used[name] = recorded[name]
    return used


def _credited(credit: Credit) -> dict[str, str]:
    return {"credit": f"{credit.text} {credit.url}".strip(), "terms": credit.terms}
