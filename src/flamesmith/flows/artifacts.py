"""A stage's metrics and contact sheets, as artifacts in the Prefect UI."""

import base64
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from prefect.artifacts import create_image_artifact, create_table_artifact

from flamesmith.flows.graph import Stage

SHEET_SIDE = 1280


def record_artifacts(stage: Stage) -> None:
    """Attach what the stage measured and drew to the task that is running."""
    for path in stage.metrics:
        values = _flatten(json.loads(path.read_bytes()), "")
        rows = [{"metric": name, "value": str(value)} for name, value in values]
        create_table_artifact(rows, key=_key(path, "metrics"))
    for path in stage.outputs:
        if path.suffix in {".jpg", ".png"}:
            create_image_artifact(_data_url(path), key=_key(path, "sheet"))


def _flatten(value: object, name: str) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flatten(inner, f"{name}.{key}" if name else key)
    else:
        yield name, value


def _key(path: Path, kind: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", f"{path.stem.lower()}-{kind}")  # all that Prefect allows


def _data_url(path: Path) -> str:
    """The picture itself, because the UI cannot reach the project's files."""
    jpeg = io.BytesIO()
    with Image.open(path) as sheet:
        sheet.thumbnail((SHEET_SIDE, SHEET_SIDE))
        sheet.convert("RGB").save(jpeg, "JPEG", quality=75)
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
