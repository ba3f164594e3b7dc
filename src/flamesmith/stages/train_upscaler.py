"""Train the upscaler on the crops."""

from pathlib import Path

from flamesmith.core.flames import load_flames
from flamesmith.training.loop import train
from flamesmith.training.upscaler import UpscalerTrainer
from flamesmith.training.upscaler_params import UpscalerParams

Params = UpscalerParams
CROPS = [Path("data/crops/train_full"), Path("data/crops/val_full")]


def main(params: Params) -> None:
    """Write the best weights and the loss curve."""
    trainer = UpscalerTrainer(params, *map(load_flames, CROPS))
    train(
        trainer,
        CROPS,
        Path("data/models/upscaler.safetensors"),
        Path("reports/curves/upscaler.csv"),
    )
