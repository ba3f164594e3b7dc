"""Enlarge the samples into the bank of flames that fusion uses."""

from pathlib import Path

from flamesmith.core.flames import load_flames, save_flames
from flamesmith.core.resizing import resized
from flamesmith.core.sheets import save_sheet, tile
from flamesmith.training.enlarging import SIDE, enlarge
from flamesmith.training.upscale_params import UpscaleParams

Params = UpscaleParams
BANK = Path("data/bank")


def main(params: Params) -> None:
    """Write the bank, and a sheet of its first flames in their true shapes."""
    samples = load_flames(Path("data/samples"))
    save_flames(BANK, enlarge(samples, Path("data/models/upscaler.safetensors"), params.seed))
    shown = load_flames(BANK)[:48]
    shaped = [resized(flame.pixels, (max(1, round(SIDE * flame.aspect)), SIDE)) for flame in shown]
    save_sheet(Path("reports/sheets/bank.png"), [tile(pixels, SIDE) for pixels in shaped])
