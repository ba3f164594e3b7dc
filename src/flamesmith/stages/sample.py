"""Draw small flames from both generators, without the blank, the broken and the copies."""

from pathlib import Path

from flamesmith.core.files import write_json
from flamesmith.core.flames import load_flames, save_flames
from flamesmith.metrics.variety import variety
from flamesmith.training.balance import MAX_CLIP_SHARE, balanced_weights
from flamesmith.training.sample_params import SampleParams
from flamesmith.training.sampling import sample_flames

Params = SampleParams


def main(params: Params) -> None:
    """Write the flames, what was dropped, and how varied they are beside the real ones."""
    train = load_flames(Path("data/crops/train"))
    flames, tallies = sample_flames(Path("data/models"), params, train)
    save_flames(Path("data/samples"), flames)
    odds = balanced_weights([flame.origin for flame in train], MAX_CLIP_SHARE)
    varieties = {"bank": variety(flames), "real": variety(train, odds)}
    write_json(Path("reports/metrics/sample.json"), {**tallies, "variety": varieties})
