"""The side that each picture was first given, kept so that adding data moves nothing across."""

import json
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.files import write_json
from flamesmith.sources.splits import Side

LEDGER = Path("data/splits.json")


def load_sides(path: Path, val_share: float) -> dict[str, Side]:
    """The sides given at this share, by the digest of each picture."""
    return _read(path).get(str(val_share), {})


def save_sides(path: Path, val_share: float, sides: dict[str, Side]) -> None:
    """Record sides. Those of other shares stay, so that an experiment disturbs nothing."""
    write_json(path, _read(path) | {str(val_share): dict(sorted(sides.items()))})


def _read(path: Path) -> dict[str, dict[str, Side]]:
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged: {error}. Delete it to split afresh.") from error
