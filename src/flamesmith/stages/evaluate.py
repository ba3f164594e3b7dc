"""Score both generators: fidelity, diversity and copying."""

from pathlib import Path
from typing import Any

import numpy as np

from flamesmith.core.files import write_json
from flamesmith.core.flames import Flame, load_flames, save_flames
from flamesmith.core.sheets import save_sheet, tile
from flamesmith.metrics.copies import CopyFinder
from flamesmith.metrics.features import load_features
from flamesmith.training.evaluate_params import EvaluateParams
from flamesmith.training.evaluation import Judge, draw_samples
from flamesmith.training.generators import KINDS, FlameGenerator

Params = EvaluateParams
SHOWN = 96


def main(params: Params) -> None:
    """Write the scores, each generator's first samples, and their nearest real flames."""
    train, val = load_flames(Path("data/crops/train")), load_flames(Path("data/crops/val"))
    judge = Judge(load_features(params.features, params.side), train, val, params.count)
    finder = CopyFinder(train)
    metrics: dict[str, Any] = {"features": judge.features.name, "against": judge.against}
    for kind in KINDS:
        generator = FlameGenerator(Path(f"data/models/{kind}.safetensors"), kind, params)
        samples = draw_samples(generator, params.count)
        matches = finder.match(samples)
        metrics[kind] = judge.score(samples) | {"copy_rate": round(float(matches.copies.mean()), 4)}
        aspects = generator.profile.aspects(samples, np.random.default_rng(params.seed)).tolist()
        shown = [Flame(*flame, kind) for flame in zip(samples, aspects, strict=True)][:SHOWN]
        save_flames(Path(f"data/evaluated/{kind}"), shown)
        nearest = [train[number] for number in matches.nearest[:SHOWN]]
        save_flames(Path(f"data/evaluated/{kind}_nearest"), nearest)
        save_sheet(Path(f"reports/sheets/{kind}.png"), [tile(f.pixels, 96) for f in shown], 12)
    write_json(Path("reports/metrics/evaluate.json"), metrics | {"real": judge.floor()})
