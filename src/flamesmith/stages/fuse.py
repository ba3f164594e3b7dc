"""The `fuse` stage: labelled scenes, as tar shards."""

import shutil
from itertools import islice
from pathlib import Path

import numpy as np

from flamesmith.core.files import PACKAGE, work_folder, write_json
from flamesmith.core.flames import load_flames, save_flames
from flamesmith.core.progress import track
from flamesmith.core.shards import read_shard, shard_name, shard_paths, write_shard
from flamesmith.core.sheets import save_scene_sheet
from flamesmith.fusion.backgrounds import load_backgrounds
from flamesmith.fusion.batches import make_scenes, require_fire
from flamesmith.fusion.params import FuseParams as Params
from flamesmith.training.balance import MAX_CLIP_SHARE, balanced_weights

BANK = Path("data/bank")
REAL = Path("data/crops/train_full")
EXPOSURE = Path("data/crops/exposure.json")
SCREENED = Path("data/screened")
SCENES = Path("data/scenes")


def main(params: Params) -> None:
    """Make the shards that an interrupted run has not made already."""
    inputs = [BANK, REAL, EXPOSURE, SCREENED, PACKAGE / "fusion", PACKAGE / "core", Path(__file__)]
    work = work_folder("fuse", inputs, params.model_dump_json())
    done = min(params.count, len(shard_paths(work)) * params.shard_scenes)
    scenes = make_scenes(
        flame_bank(params, work), SCREENED, EXPOSURE, params, range(done, params.count)
    )
    scenes = track(scenes, "Fusing scenes", params.count, done)
    while shard := list(islice(scenes, params.shard_scenes)):
        write_shard(work / shard_name(int(shard[0].key) // params.shard_scenes), shard)

    backgrounds = load_backgrounds(SCREENED)
    fires = [
        sum(thing.class_id == backgrounds.fire_class for thing in scene.objects)
        for path in shard_paths(work)
        for scene in read_shard(path)
    ]
    require_fire(fires, params)
    counts = {"scenes": len(fires), "fire_free": fires.count(0), "boxes": sum(fires)}
    classes = {"classes": backgrounds.classes, "fire_class": backgrounds.fire_class}
    recipe = {"flames": params.flames, "recipe": params.recipe}
    write_json(SCENES / "scenes.json", classes | counts | recipe)
    write_json(Path("reports/metrics/fuse.json"), counts)
    save_scene_sheet(Path("reports/sheets/scenes.jpg"), read_shard(shard_paths(work)[0]))
    for path in reversed(shard_paths(work)):  # what an interruption leaves is still a prefix
        shutil.move(path, SCENES / path.name)
    shutil.rmtree(work)


def flame_bank(params: Params, work: Path) -> Path:
    """The flames to draw from: as many real ones as generated, balanced over their clips."""
    if params.flames == "generated":
        return BANK
    generated, real = load_flames(BANK), load_flames(REAL)
    odds = balanced_weights([flame.origin for flame in real], MAX_CLIP_SHARE)
    drawn = np.random.default_rng(params.seed).choice(len(real), len(generated), p=odds)
    save_flames(work / "bank", [real[i] for i in drawn] + generated * (params.flames == "mix"))
    return work / "bank"
