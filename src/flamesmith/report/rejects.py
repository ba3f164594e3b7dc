"""What each stage left out, gathered under its reasons."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from flamesmith.formats.rejects import Reject
from flamesmith.sources.index import SourceRecord


@dataclass(frozen=True)
class LeftOut:
    """One stage's rejects."""

    what: str
    listed_in: str
    reasons: dict[str, list[Reject]]  # the commonest first


def left_out(project: Path, sources: Iterable[SourceRecord]) -> list[LeftOut]:
    """The rejects among the backgrounds, the flame sources' files, and the flames in them."""
    screened, cropped = "data/screened/index.json", "data/crops/rejects.json"
    photos = [Reject(**row) for row in json.loads((project / screened).read_bytes())["rejected"]]
    files = [replace(r, name=f"{s.name}/{r.name}") for s in sources for r in s.rejected]
    flames = [
        Reject(row["name"], row["reason"], f"box {', '.join(map(str, row['xyxy']))}")
        for row in json.loads((project / cropped).read_bytes())
    ]
    return [
        LeftOut("Backgrounds", screened, _by_reason(photos)),
        LeftOut(
            "Files and shapes of the flame sources", "data/ingested/index.json", _by_reason(files)
        ),
        LeftOut("Labelled flames", cropped, _by_reason(flames)),
    ]


def _by_reason(rejects: Iterable[Reject]) -> dict[str, list[Reject]]:
    reasons: dict[str, list[Reject]] = {}
    for reject in rejects:
        reasons.setdefault(reject.reason, []).append(reject)
    return dict(sorted(reasons.items(), key=lambda item: -len(item[1])))
