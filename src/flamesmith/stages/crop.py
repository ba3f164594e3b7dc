"""The `crop` stage: labelled pictures become RGBA flames."""

from pathlib import Path

from flamesmith.core.files import write_json
from flamesmith.core.flames import load_flames
from flamesmith.core.sheets import save_sheet, tile
from flamesmith.sources.crop_folder import write_crops
from flamesmith.sources.crop_params import CropParams as Params
from flamesmith.sources.crops import crop_entries
from flamesmith.sources.index import load_ingested

CROPS = Path("data/crops")
SHEET_FLAMES = 96


def main(params: Params) -> None:
    """Write data/crops, with its metrics and a contact sheet."""
    metrics = write_crops(crop_entries(load_ingested().entries, params), CROPS, params)
    write_json(Path("reports/metrics/crop.json"), metrics)
    flames = load_flames(CROPS / "train_full")
    count = min(SHEET_FLAMES, len(flames))
    tiles = [tile(flames[i * len(flames) // count].pixels, 96) for i in range(count)]
    save_sheet(Path("reports/sheets/crops.png"), tiles, columns=12)
    print(
        f"{metrics['train']} flames to train on and {metrics['val']} held out "
        f"({metrics['held_out']}); {metrics['rejected']} listed in {CROPS / 'rejects.json'}."
    )
