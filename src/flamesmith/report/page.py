"""The report: a project's results as one HTML page that needs no script and no other file."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from flamesmith.core.flames import load_flames
from flamesmith.release.card import terms_of, what_is_shown
from flamesmith.release.folder import RELEASE, Release, open_release
from flamesmith.report.answer import answer, proof_rows
from flamesmith.report.curves import charts_of
from flamesmith.report.pictures import SceneView, flame_uris, square_uri
from flamesmith.report.rejects import left_out
from flamesmith.report.spread import SIZE_NAMES, spread_of
from flamesmith.sources.index import INGESTED, load_ingested

GENERATORS = {"gan": "GAN", "ddpm": "DDPM"}
NETWORKS = GENERATORS | {"upscaler": "Upscaler"}
SCENES_SHOWN = 24
SCENES_MEASURED = 5000  # scenes are drawn independently, so the first stand for all
FLAMES_SHOWN = 24
PAIRS_SHOWN = 24
REJECTS_SHOWN = 100  # for each reason


def render_page(project: Path) -> str:
    """The report of a project whose other stages have run."""
    release, ingested = open_release(project / RELEASE), load_ingested(project / INGESTED)
    manifest = release.manifest
    real_boxes = (
        (flame.xyxy, entry.picture.size_wh)
        for entry in ingested.entries
        if entry.side != "unused"
        for flame in entry.flames
    )
    environment = Environment(
        loader=PackageLoader("flamesmith.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,}".format
    environment.filters["percent"] = "{:.0%}".format
    return environment.get_template("page.html.j2").render(
        release=manifest,
        answer=answer(manifest),
        proof=manifest.proof.model_dump(),
        proof_rows=proof_rows(manifest.proof),
        **_scenes(release),
        **_flames(project),
        real_spread=spread_of(real_boxes),
        size_names=SIZE_NAMES,
        charts=[
            chart
            for name, title in NETWORKS.items()
            for chart in charts_of(project / f"reports/curves/{name}.csv", title)
        ],
        left_out=left_out(project, ingested.sources),
        rejects_shown=REJECTS_SHOWN,
        notes=ingested.notes,
        shown=what_is_shown(manifest),
        terms_of=terms_of,
        params=json.dumps(manifest.params, indent=1, ensure_ascii=False),
    )


def _scenes(release: Release) -> dict[str, Any]:
    views: list[Any] = []
    boxes, count = [], min(len(release), SCENES_MEASURED)
    for scene in islice(release.scenes(), count):
        if len(views) < SCENES_SHOWN:
            views.append(SceneView.of(scene))
        fires = (o for o in scene.objects if o.class_id == release.manifest.fire_class)
        boxes += [(fire.xyxy, scene.size_wh) for fire in fires]
    return {"scenes": views, "scenes_measured": count, "spread": spread_of(boxes)}


def _flames(project: Path) -> dict[str, Any]:
    bank = load_flames(project / "data/bank")
    sets = {"Real": load_flames(project / "data/crops/train_full")}
    pairs = {}
    for kind, title in GENERATORS.items():
        sets[title] = [flame for flame in bank if flame.origin == kind]
        both = (load_flames(project / f"data/evaluated/{kind}{end}") for end in ("", "_nearest"))
        shown = islice(zip(*both, strict=True), PAIRS_SHOWN)
        pairs[kind] = [(square_uri(made), square_uri(real), real.origin) for made, real in shown]
    metrics = project / "reports/metrics"
    return {
        "generators": GENERATORS,
        "flames": {title: flame_uris(flames, FLAMES_SHOWN) for title, flames in sets.items()},
        "pairs": pairs,
        "scores": json.loads((metrics / "evaluate.json").read_bytes()),
        "sampled": json.loads((metrics / "sample.json").read_bytes()),
    }
