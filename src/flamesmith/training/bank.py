"""From a folder of weights to finished flames, with no need of the footage behind them."""

from collections.abc import Sequence
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.flames import Flame
from flamesmith.core.params import parse_section
from flamesmith.training.enlarging import enlarge
from flamesmith.training.sample_params import SampleParams
from flamesmith.training.sampling import sample_flames

FILES = ("gan.safetensors", "ddpm.safetensors", "upscaler.safetensors")


def make_bank(models: Path, count: int, seed: int, training: Sequence[Flame] = ()) -> list[Flame]:
    """`count` filtered 192×192 flames, none of them a copy of a `training` flame."""
    if missing := [name for name in FILES if not (models / name).is_file()]:
        raise InputError(
            f"{models} is not a model folder: it has no {', '.join(missing)}. "
            "A project keeps its own in data/models."
        )
    params = parse_section(SampleParams, "sample", {"count": count, "seed": seed})
    return list(enlarge(sample_flames(models, params, training)[0], models / FILES[2], seed))
