"""The TCSNGAN paper's experiments. Run in a project whose `crop` stage has run.

    tcsngan.py size                      parameters and FLOPs of each preset
    tcsngan.py sweep [--k 0 2 4 10]      K, the number of CSN modules
    tcsngan.py ablation                  spectral norm, and which images DiffAugment changes
    tcsngan.py train --data cifar10 --preset paper --steps 100000 --features inception

Each row trains from scratch and scores its last weights. Finished rows are kept in --work, and an
unfinished one resumes.
"""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
from ruamel.yaml import YAML
from torch.utils.flop_counter import FlopCounterMode

from flamesmith.core.files import PACKAGE, fingerprint, write_json
from flamesmith.core.flames import Flame, load_flames
from flamesmith.metrics.features import load_features
from flamesmith.nets.csn import CsnDiscriminator
from flamesmith.nets.images import to_flames
from flamesmith.nets.transformer import TransformerGenerator
from flamesmith.training.evaluation import Judge
from flamesmith.training.gan import GanTrainer
from flamesmith.training.gan_params import GanParams
from flamesmith.training.loop import Run, TrainingFailed

ABLATION = {
    "as it is": {},
    "no spectral norm": {"spectral_norm": False},
    "DiffAugment on real only": {"diffaugment": "real"},
    "DiffAugment on generated only": {"diffaugment": "generated"},
    "no DiffAugment": {"diffaugment": "none"},
}


def preset(name):
    overlay = YAML(typ="safe").load(PACKAGE / f"presets/{name}.yaml") or {}
    return GanParams(**overlay.get("train_gan", {}))


def changed(params, changes):
    """`changes` names fields of the params, or of their discriminator."""
    values = params.model_dump()
    for name, value in changes.items():
        (values if name in values else values["discriminator"])[name] = value
    return GanParams(**values)


def print_sizes():
    print("| Preset | Generator | Discriminator | The discriminator's share of FLOPs |")
    print("|---|---|---|---|")
    for name in "cpu", "gpu", "paper":
        params = preset(name)
        generator = TransformerGenerator(params.generator, 32, params.channels)
        critic = CsnDiscriminator(params.discriminator, params.channels)
        x, cells, flops = torch.randn(1, params.generator.latent), [], []
        for network in generator, critic:
            with FlopCounterMode(display=False) as counter:
                x = network.eval()(x)
            flops.append(counter.get_total_flops())
            weights = sum(weight.numel() for weight in network.parameters())
            cells.append(f"{weights / 1e6:.2f} M parameters, {flops[-1] / 2e9:.3g} G multiply-adds")
        print(f"| {name} | {cells[0]} | {cells[1]} | {flops[1] / sum(flops):.1%} |")


def load_data(name, root):
    """Training and held-out images. A photo is an opaque flame whose clip is its class."""
    if name == "flames":
        return [load_flames(Path("data/crops", side)) for side in ("train", "val")]
    from torchvision.datasets import CIFAR10, STL10

    if name == "cifar10":
        size, sides = 32, [CIFAR10(root, train, download=True) for train in (True, False)]
    else:
        size, sides = 48, [STL10(root, s, download=True) for s in ("train+unlabeled", "test")]
    return [
        [Flame(np.array(x.resize((size, size)).convert("RGBA")), 1, str(y)) for x, y in side]
        for side in sides
    ]


def measure(params, data, judge, args):
    settings = f"{args.data} {args.features} {args.count} {params.model_dump_json()}"
    work = args.work / fingerprint([], settings)
    if not (work / "scores.json").exists():
        trainer = GanTrainer(params, *data)
        try:
            Run(trainer, work).finish()
        except TrainingFailed as failure:
            print(failure)
        z = torch.randn(args.count, params.generator.latent, generator=torch.manual_seed(0))
        with torch.no_grad():
            images = torch.cat([trainer.average(b.to(trainer.device)) for b in z.split(32)])
        write_json(work / "scores.json", judge.score(to_flames(images.nan_to_num())))
    return json.loads((work / "scores.json").read_bytes())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["size", "sweep", "ablation", "train"])
    parser.add_argument("--data", choices=["flames", "cifar10", "stl10"], default="flames")
    parser.add_argument("--preset", choices=["cpu", "gpu", "paper"], default="cpu")
    parser.add_argument("--steps", type=int, default=600)
    parser.add_argument("--k", type=int, nargs="+", default=[0, 2, 4, 10])
    parser.add_argument("--features", choices=["dinov2", "inception", "random"], default="dinov2")
    parser.add_argument("--count", type=int, default=256, help="samples to score")
    parser.add_argument("--work", type=Path, default=Path(".flamesmith/tcsngan"))
    args = parser.parse_args()
    if args.table == "size":
        return print_sizes()
    base = {"steps": args.steps, "validate_every": min(args.steps, 2000)}
    base |= {} if args.data == "flames" else {"channels": 3, "augment": 0, "max_clip_share": 1}
    base |= {"modules": 10} if args.data == "stl10" else {}
    sweep = {f"K = {k}": {"modules": k} for k in args.k}
    rows = {"sweep": sweep, "ablation": ABLATION, "train": {args.data: {}}}[args.table]
    data = load_data(args.data, args.work / "downloads")
    judge = Judge(load_features(args.features, 112), *data, args.count)
    keys = ["frechet_distance_to_training", "frechet_distance"]
    keys = ["fid", "inception_score"] if args.features == "inception" else keys
    print(f"| {judge.features.name} | {' | '.join(keys)} |\n|---|---|---|")
    for name, changes in rows.items():
        scores = measure(changed(preset(args.preset), base | changes), data, judge, args)
        print(f"| {name} |", *(f"{scores[key]:.4g} |" for key in keys), flush=True)


if __name__ == "__main__":
    main()
