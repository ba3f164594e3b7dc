"""Train TCSNGAN on the crops."""

from pathlib import Path

from flamesmith.core.flames import load_flames
from flamesmith.training.gan import GanTrainer
from flamesmith.training.gan_params import GanParams
from flamesmith.training.loop import train

Params = GanParams
CROPS = [Path("data/crops/train"), Path("data/crops/val")]


def main(params: Params) -> None:
    """Write the best weights and the loss curve."""
    trainer = GanTrainer(params, *map(load_flames, CROPS))
    train(trainer, CROPS, Path("data/models/gan.safetensors"), Path("reports/curves/gan.csv"))
