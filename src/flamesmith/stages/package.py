"""The `package` stage: the scenes become a release, with a manifest and a card."""

import json
from pathlib import Path
from typing import Any

from flamesmith.core.params import load_section, read_params
from flamesmith.release.folder import RELEASE
from flamesmith.release.manifest import Counts, Description, weight_checksums
from flamesmith.release.packaging import write_release
from flamesmith.release.params import PackageParams as Params
from flamesmith.release.provenance import flame_sources, params_used, screened_sources
from flamesmith.training.sample_params import SampleParams

SCENES = Path("data/scenes")
SCREENED = Path("data/screened")
METRICS = Path("reports/metrics")


def main(params: Params) -> None:
    """Write data/release."""
    scenes, evaluated = _read(SCENES / "scenes.json"), _read(METRICS / "evaluate.json")
    used = params_used(read_params(), Path("dvc.lock"))
    generated = scenes["flames"] != "real"
    mix = load_section(SampleParams, "sample").mix
    generators = [name for name, part in mix if generated and part]
    description = Description(
        title=params.title,
        licence=params.licence,
        classes=scenes["classes"],
        fire_class=scenes["fire_class"],
        coco_ids=_read(SCREENED / "index.json")["class_ids"],
        counts=Counts(scenes=scenes["scenes"]),
        flames=scenes["flames"],
        recipe=scenes["recipe"],
        sources=flame_sources(Path("data/ingested")) + screened_sources(SCREENED),
        weights=weight_checksums(Path("data/models")) if generated else {},
        copy_rate={name: evaluated[name]["copy_rate"] for name in generators},
        proof=_read(METRICS / "prove.json"),
        params=used,
    )
    counts = write_release(SCENES, RELEASE, description).counts
    starter = ", from starter data" if description.starter else ""
    print(f"{counts.scenes:,} scenes with {counts.boxes:,} boxes are in {RELEASE}{starter}.")


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())
