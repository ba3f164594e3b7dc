"""Check and time training on a GPU. Needs no project: `python benchmarks/gpu.py`.

Each network of the `gpu` preset trains for a few steps, in plain float32 and then as the pipeline
runs it, and must stay finite. The bundled generators must draw what they draw on a CPU. With
several GPUs, a training under torchrun must finish.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from ruamel.yaml import YAML

from flamesmith.core.files import BUNDLED, PACKAGE
from flamesmith.core.flames import save_flames
from flamesmith.nets.devices import pick_device
from flamesmith.project.presets import Preset
from flamesmith.sources.crop_folder import squeeze
from flamesmith.training.bank import make_bank
from flamesmith.training.ddpm import DdpmParams, DdpmTrainer
from flamesmith.training.gan import GanParams, GanTrainer
from flamesmith.training.generators import KINDS, FlameGenerator
from flamesmith.training.sample_params import SamplerParams
from flamesmith.training.upscaler import UpscalerParams, UpscalerTrainer

MOST_DIFFERENCE = 4  # mean, of 255: bfloat16 against float32


def steps_a_second(trainer, steps):
    """After as many steps again to warm up. Reading a loss waits for the device."""
    for first in 1, steps + 1:
        start = time.perf_counter()
        losses = torch.stack([trainer.step(first + n) for n in range(steps)])
        assert losses.isfinite().all(), f"The {trainer.kind}'s loss is not finite."
    return steps / (time.perf_counter() - start)


def time_training(large, small, preset, steps):
    overlay = YAML(typ="safe").load(PACKAGE / f"presets/{preset}.yaml") or {}
    print("| Training | fp32 eager, steps/s | As run, steps/s | Ratio |\n|---|---|---|---|")
    for kind, params, flames in (
        (GanTrainer, GanParams, small),
        (DdpmTrainer, DdpmParams, small),
        (UpscalerTrainer, UpscalerParams, large),
    ):
        rates = []
        for precision in "fp32", "":
            os.environ["FLAMESMITH_PRECISION"] = precision
            trainer = kind(params(**overlay.get(f"train_{kind.kind}", {})), flames, [])
            if trainer.device.type == "cuda" and not precision:
                trainer.network.compile()
            rates.append(steps_a_second(trainer, steps))
        print(f"| {kind.kind} | {rates[0]:.1f} | {rates[1]:.1f} | {rates[1] / rates[0]:.2f}× |")


def compare_with_cpu(device):
    for kind in KINDS:
        drawn = []
        for name, precision in ("cpu", "fp32"), (str(device), ""):
            os.environ.update(FLAMESMITH_DEVICE=name, FLAMESMITH_PRECISION=precision)
            generator = FlameGenerator(BUNDLED / f"{kind}.safetensors", kind, SamplerParams())
            drawn.append(generator.draw(range(32)).astype(float))
        difference = np.abs(drawn[0] - drawn[1]).mean()
        print(f"The {kind}'s samples differ from a CPU's by {difference:.2f} of 255.")
        assert difference < MOST_DIFFERENCE
    del os.environ["FLAMESMITH_DEVICE"]


def train_on_all_gpus(small):
    with tempfile.TemporaryDirectory() as project:
        for side in "train", "val":
            save_flames(Path(project, "data/crops", side), small)
        Path(project, "params.yaml").write_text("train_gan: {steps: 200}\n")
        torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone"]
        stage = ["--nproc-per-node", "gpu", "-m", "flamesmith.stages", "train_gan"]
        subprocess.run([*torchrun, *stage], cwd=project, check=True)
    print(f"A training on {torch.cuda.device_count()} GPUs finished.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--preset", choices=[*Preset], default=Preset.GPU)
    parser.add_argument("--steps", type=int, default=50)
    args = parser.parse_args()
    device = pick_device()
    print("On", torch.cuda.get_device_name(device) if device.type == "cuda" else device)
    large = make_bank(BUNDLED, 64, 0)
    small = [squeeze(flame, 32) for flame in large]
    time_training(large, small, args.preset, args.steps)
    compare_with_cpu(device)
    if torch.cuda.device_count() > 1:
        train_on_all_gpus(small)


if __name__ == "__main__":
    main()
