"""How good a project's flames are, on DINOv2 features. Run in a built project.

    flames.py solver             the DDPM's fast sampler against its 1,000 steps
    flames.py upscaler CROPS     the upscaler against bicubic, on real flames that it has not seen
    flames.py sizes CROPS        a GAN and an upscaler trained at 32 px, and at 64

CROPS is `data/crops` of a project made from other footage. Its flames of 192 px or more are used.
"""

import argparse
from pathlib import Path

import cv2
import numpy as np
from ruamel.yaml import YAML

from flamesmith.core.files import PACKAGE
from flamesmith.core.flames import load_flames, save_flames
from flamesmith.metrics.distances import frechet_distance, kernel_distance
from flamesmith.metrics.features import load_features
from flamesmith.nets.images import to_flames, to_tensor
from flamesmith.nets.upscaler import bicubic
from flamesmith.sources.crop_folder import squeeze
from flamesmith.training.enlarging import SIDE, enlarge
from flamesmith.training.evaluation import Judge, draw_samples
from flamesmith.training.gan import GanTrainer
from flamesmith.training.gan_params import GanParams
from flamesmith.training.generators import FlameGenerator
from flamesmith.training.loop import Run
from flamesmith.training.sample_params import SampleParams, SamplerParams
from flamesmith.training.sampling import sample_flames
from flamesmith.training.upscaler import UpscalerTrainer
from flamesmith.training.upscaler_params import UpscalerParams

MODELS, CROPS = Path("data/models"), Path("data/crops")
FULL = ("train_full", "val_full")
LARGE_INPUT = 196  # the multiple of DINOv2's patch that is nearest to a flame's 192


def solver(args):
    sides = (load_flames(CROPS / side) for side in ("train", "val"))
    judge = Judge(load_features("dinov2", 112), *sides, 500)
    print(
        "| Sampler | Fréchet, held out | Fréchet, training | Kernel, training |\n|---|---|---|---|"
    )
    keys = "frechet_distance", "frechet_distance_to_training", "kernel_distance_to_training"
    for sampler in "fast", "ancestral":
        ddpm = FlameGenerator(MODELS / "ddpm.safetensors", "ddpm", SamplerParams(sampler=sampler))
        scores = judge.score(draw_samples(ddpm, args.count))
        print(f"| {sampler} |", *(f"{scores[key]:.4g} |" for key in keys), flush=True)


def large_flames(crops):
    flames = [flame for side in FULL for flame in load_flames(crops / side)]
    return [squeeze(flame, SIDE) for flame in flames if max(flame.pixels.shape[:2]) >= SIDE]


def upscaler(args):
    real, features = large_flames(args.crops), load_features("dinov2", LARGE_INPUT)
    small, truth = [squeeze(flame, 32) for flame in real], np.stack([f.pixels for f in real])
    made = {
        "bicubic": to_flames(bicubic(to_tensor([flame.pixels for flame in small]), 6)),
        "upscaler": np.stack([f.pixels for f in enlarge(small, MODELS / "upscaler.safetensors")]),
    }
    # Each half is compared with the other half's originals: the estimate needs independent sets.
    wanted = features(truth)
    print(
        f"| {len(real)} flames | Kernel distance | PSNR, colour | PSNR, alpha |\n|---|---|---|---|"
    )
    for name, pixels in made.items():
        found = features(pixels)
        distance = np.mean([kernel_distance(found[n::2], wanted[1 - n :: 2]) for n in (0, 1)])
        psnr = (cv2.PSNR(pixels[..., c].ravel(), truth[..., c].ravel()) for c in (slice(3), 3))
        print(f"| {name} | {distance:.3f} |", *(f"{value:.1f} dB |" for value in psnr))


def bank_at(size, preset, steps, count):
    """The enlarged samples of a GAN of this size. They are kept, so a second call is quick."""
    work = Path(f".flamesmith/sizes/{size}-{preset}-{steps}-{count}")
    if not (work / "bank").exists():
        overlay = YAML(typ="safe").load(PACKAGE / f"presets/{preset}.yaml") or {}
        loop = {"steps": steps, "validate_every": steps}
        gan, upscaler = (overlay.get(f"train_{kind}", {}) | loop for kind in ("gan", "upscaler"))
        upscaler["network"] = upscaler.get("network", {}) | {"factor": SIDE // size}
        full = [load_flames(CROPS / side) for side in FULL]
        small = ([squeeze(flame, size) for flame in side] for side in full)
        for trainer in (
            GanTrainer(GanParams(**gan), *small),
            UpscalerTrainer(UpscalerParams(**upscaler), *full),
        ):
            run = Run(trainer, work / trainer.kind)
            run.finish()
            (work / f"{trainer.kind}.safetensors").write_bytes(run.best.read_bytes())
        params = SampleParams(count=count, mix={"ddpm": 0}, drop_faulty=False)
        samples = sample_flames(work, params)[0]
        save_flames(work / "bank", enlarge(samples, work / "upscaler.safetensors"))
    return load_flames(work / "bank")


def sizes(args):
    features = load_features("dinov2", LARGE_INPUT)
    wanted = features([flame.pixels for flame in large_flames(args.crops)])
    print("| Generated at | Fréchet distance | Kernel distance |\n|---|---|---|")
    for size in 32, 64:
        bank = bank_at(size, args.preset, args.steps, args.count)
        found = features([flame.pixels for flame in bank])
        distances = (measure(found, wanted) for measure in (frechet_distance, kernel_distance))
        print(f"| {size} |", *(f"{value:.4g} |" for value in distances), flush=True)


def main():
    tables = {table.__name__: table for table in (solver, upscaler, sizes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("crops", type=Path, nargs="?")
    parser.add_argument("--count", type=int, default=128, help="samples to score")
    parser.add_argument("--steps", type=int, default=600, help="of each training, for `sizes`")
    parser.add_argument("--preset", choices=["cpu", "gpu"], default="cpu", help="for `sizes`")
    args = parser.parse_args()
    if args.table != "solver" and not args.crops:
        parser.error(f"{args.table} needs CROPS")
    tables[args.table](args)


if __name__ == "__main__":
    main()
