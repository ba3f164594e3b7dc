"""Train the DDPM on the crops."""

from pathlib import Path

from flamesmith.core.flames import load_flames
from flamesmith.training.ddpm import DdpmTrainer
from flamesmith.training.ddpm_params import DdpmParams
from flamesmith.training.loop import train

Params = DdpmParams
CROPS = [Path("data/crops/train"), Path("data/crops/val")]


def main(params: Params) -> None:
    """Write the best weights and the loss curve."""
    trainer = DdpmTrainer(params, *map(load_flames, CROPS))
    train(trainer, CROPS, Path("data/models/ddpm.safetensors"), Path("reports/curves/ddpm.csv"))
