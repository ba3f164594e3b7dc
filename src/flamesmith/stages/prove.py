"""The `prove` stage: does a detector do better on real photos with the scenes than without?"""

import json
from itertools import compress
from pathlib import Path
from typing import Any

from flamesmith.core.errors import InputError
from flamesmith.core.files import PACKAGE, work_folder, write_json
from flamesmith.core.params import load_section
from flamesmith.core.progress import track
from flamesmith.core.shards import read_shard, shard_paths
from flamesmith.detector.params import ProveParams as Params
from flamesmith.formats.source import read_sources
from flamesmith.sources.duplicates import Originals, signature
from flamesmith.sources.groups import group_pictures
from flamesmith.sources.index import INGESTED, load_ingested
from flamesmith.sources.ingest_params import IngestParams
from flamesmith.sources.scored_photos import Photo, for_validation, scored_photos

TEST = Path("data/raw/test")
SCENES = Path("data/scenes")


def main(params: Params) -> None:
    """Write the proof, or that there was nothing to score on."""
    flame_class = load_section(IngestParams, "ingest").flame_class
    if photos := scored_photos(read_sources(TEST, flame_class)):
        result = _prove(photos, params, flame_class)
    else:
        result = {
            "status": "skipped",
            "verdict": "Not measured: there are no test photos in data/raw/test. "
            f"A synthetic share of {params.shares[0]:.0%} is the default, not a finding.",
            "recommended_share": params.shares[0],
        }
    write_json(Path("reports/metrics/prove.json"), result)
    print(result["verdict"])


def _prove(photos: list[Photo], params: Params, flame_class: str | None) -> dict[str, Any]:
    # These bring torch and timm, which a skipped proof need not wait for.
    from flamesmith.detector.examples import Example
    from flamesmith.detector.proof import Proof
    from flamesmith.detector.sets import real_examples, scene_examples

    training = [entry for entry in load_ingested().entries if entry.side in ("train", "val")]
    read = []
    for photo in track(photos, "Reading test photos", len(photos)):
        try:
            image = photo.picture.read()
        except InputError as error:
            print(f"Left out: {error}")
            continue
        example = Example.of(image, photo.boxes_xyxy, params.detector.size)
        read.append((photo, example, signature(image)))
    seen = Originals([entry.signature for entry in training]).copied_by([row[2] for row in read])
    read = list(compress(read, ~seen))
    if not any(photo.boxes_xyxy for photo, _, _ in read):
        raise InputError(
            f"No test photo shows a labelled flame, leaving aside {seen.sum()} that are also "
            f"training pictures. Add labelled photos of fire to {TEST}, or empty it."
        )
    kept, examples, signatures = zip(*read, strict=True)
    groups = group_pictures([p.picture for p in kept], signatures, [p.source for p in kept])
    validates = for_validation(groups, [bool(p.boxes_xyxy) for p in kept], params.validation)
    validation = list(compress(examples, validates))
    reported = [example for example, taken in zip(examples, validates, strict=True) if not taken]

    made = json.loads((SCENES / "scenes.json").read_bytes())
    stored = (scene for path in shard_paths(SCENES) for scene in read_shard(path))
    scenes = scene_examples(stored, made["scenes"], made["fire_class"], params.detector)
    labelled = [
        (e.picture, [r.xyxy for r in e.flames]) for e in training if e.flames or e.fire_free
    ]
    real = real_examples(labelled, params.detector)
    code = [PACKAGE / name for name in ("core", "detector", "formats", "sources", "stages")]
    settings = f"{params.model_dump_json()} {flame_class}"
    work = work_folder("prove", [TEST, SCENES, INGESTED, *code], settings)
    counts = {
        "validation": len(validation),
        "reported": len(reported),
        "also_in_training": int(seen.sum()),
    }
    return Proof(real, scenes, validation, reported, params, work).run() | {"photos": counts}
