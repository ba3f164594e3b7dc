"""The paper's generator against itself in float32, and DDPM sampling against diffusers."""

from functools import partial

import numpy as np
import torch
from diffusers import DPMSolverMultistepScheduler
from ruamel.yaml import YAML
from timing import Row, seconds

from flamesmith.core.files import BUNDLED, PACKAGE
from flamesmith.metrics.distances import frechet_distance
from flamesmith.metrics.features import Features
from flamesmith.nets.devices import autocast, pick_device
from flamesmith.nets.images import to_flames
from flamesmith.nets.transformer import TransformerGenerator
from flamesmith.training.gan_params import GanParams
from flamesmith.training.generators import FlameGenerator
from flamesmith.training.noise import Noise, batches
from flamesmith.training.sample_params import SamplerParams

SAMPLES = 128


def rows(args, scratch):
    yield from generator_rows()
    yield ddpm_row()


def generator_rows():
    """On a GPU, flamesmith's side is compiled, as it is in a long training."""
    device = pick_device()
    gpu = device.type == "cuda"
    params = GanParams(**YAML(typ="safe").load(PACKAGE / "presets/paper.yaml")["train_gan"])
    plain = TransformerGenerator(params.generator, 32, 3).to(device)
    ours = torch.compile(plain) if gpu else plain
    z = torch.randn(128 if gpu else 4, params.generator.latent, device=device)

    def step(network, learning):
        with torch.set_grad_enabled(learning):
            loss = network.train(learning)(z).square().mean()
        if learning:
            loss.backward()
        if gpu:
            torch.cuda.synchronize()

    for name, learning in ("training", True), ("sampling", False):
        with autocast(device):
            ours_s = seconds(partial(step, ours, learning), 3)
        peer_s = seconds(partial(step, plain, learning), 3)
        path = f"the paper's generator, {name}, batch of {len(z)}"
        yield Row(path, "itself in fp32 eager", ours_s, peer_s, 3 if gpu else 2)


def ddpm_row():
    """diffusers gets the fewest steps at which it comes as close to a 100-step solution."""
    load = partial(FlameGenerator, BUNDLED / "ddpm.safetensors", "ddpm")
    ours, exact = load(SamplerParams()), load(SamplerParams(solver_steps=100))
    schedule = ours.denoiser.schedule

    def draw(generator):
        return np.concatenate([generator.draw(numbers) for numbers in batches(SAMPLES)])

    @torch.no_grad()
    def with_diffusers(steps):
        flames = []
        for numbers in batches(SAMPLES):
            solver = DPMSolverMultistepScheduler(prediction_type="v_prediction")
            solver.set_timesteps(steps)
            x = Noise(0, 1, numbers, ours.device).draw(ours.network.noise_shape)
            for t in solver.timesteps:
                times = (t / schedule.steps).expand(len(x)).to(x.device)
                x = solver.step(ours.network(x, times), t, x).prev_sample
            flames.append(to_flames(x))
        return np.concatenate(flames)

    features = Features()
    reference = features(draw(exact))
    allowed = frechet_distance(features(draw(ours)), reference)
    for steps in 8, 12, 16, 20, 25, 32:
        if frechet_distance(features(with_diffusers(steps)), reference) <= allowed:
            break
    ours_s, peer_s = seconds(partial(draw, ours)), seconds(partial(with_diffusers, steps))
    return Row(f"DDPM, {SAMPLES} samples", f"diffusers, {steps} steps", ours_s, peer_s, 2)
