"""The schedule and both samplers agree with diffusers'."""

import pytest
import torch

from flamesmith.diffusion.samplers import ancestral, dpm_solver, solver_steps
from flamesmith.diffusion.schedule import Schedule
from flamesmith.diffusion.schedule_params import ScheduleParams

SHAPES = {"linear": "linear", "quadratic": "scaled_linear", "cosine": "squaredcos_cap_v2"}
VARIANCES = {"posterior": "fixed_small", "beta": "fixed_large"}


def toy(x, t):
    return (x * 0.9 + t.view(-1, 1, 1, 1) / 5000).tanh() * 1.2


def both_trajectories(predict, params, variance, shape):
    """Our last image, and theirs, from the same noise."""
    from diffusers import DDPMScheduler

    theirs = DDPMScheduler(params.steps, variance_type=VARIANCES[variance], clip_sample=False)
    rng = torch.Generator().manual_seed(0)
    x = start = torch.randn(shape, generator=rng)
    state = rng.get_state()
    for t in theirs.timesteps:
        x = theirs.step(predict(x, t[None]), t, x, generator=rng).prev_sample
    rng.set_state(state)
    schedule = Schedule(params)
    return ancestral(
        predict, schedule, start, lambda: torch.randn(shape, generator=rng), variance
    ), x


@pytest.mark.parametrize("shape", SHAPES)
def test_the_schedules(shape):
    from diffusers import DDPMScheduler

    ours, theirs = Schedule(ScheduleParams(shape=shape)), DDPMScheduler(beta_schedule=SHAPES[shape])
    torch.testing.assert_close(ours.beta.float(), theirs.betas)
    clean, eps, t = torch.randn(3, 2, 4, 4), torch.randn(3, 2, 4, 4), torch.tensor([0, 500, 999])
    wanted = theirs.add_noise(clean, eps, t)
    torch.testing.assert_close(ours.diffuse(clean, t, eps), wanted, atol=1e-4, rtol=0)


@pytest.mark.parametrize("variance", VARIANCES)
def test_the_full_sampler(variance):
    ours, theirs = both_trajectories(toy, ScheduleParams(steps=200), variance, (1, 2, 4, 4))
    torch.testing.assert_close(ours, theirs, atol=2e-3, rtol=2e-3)


def test_the_fast_solver():
    from diffusers import DPMSolverMultistepScheduler

    schedule = Schedule(ScheduleParams())
    steps = solver_steps(schedule, 16)
    theirs = DPMSolverMultistepScheduler(final_sigmas_type="zero")
    theirs.set_timesteps(timesteps=steps)
    x = start = torch.randn(1, 2, 4, 4, generator=torch.Generator().manual_seed(0))
    for t in theirs.timesteps:
        x = theirs.step(toy(x, t[None]), t, x).prev_sample
    ours = dpm_solver(toy, schedule, start, steps, clip=False)
    torch.testing.assert_close(ours, x, atol=2e-3, rtol=2e-3)


@pytest.mark.slow
@torch.no_grad()
def test_a_whole_trajectory_of_a_published_model():
    """Both schedulers get the network's prediction at our x_t, so that it runs once a step."""
    from diffusers import DDPMScheduler, UNet2DModel

    name = "google/ddpm-cifar10-32"
    unet = UNet2DModel.from_pretrained(name, use_safetensors=True, low_cpu_mem_usage=False)
    theirs = DDPMScheduler.from_pretrained(name, clip_sample=False)
    ours_rng, their_rng = (torch.Generator().manual_seed(0) for _ in range(2))
    start = torch.randn(1, 3, 32, 32, generator=torch.Generator().manual_seed(1))
    followed = [start]

    def predict(x, t):
        eps = unet(x, t).sample
        followed.append(theirs.step(eps, t[0], followed[-1], generator=their_rng).prev_sample)
        return eps

    def draw():
        return torch.randn(start.shape, generator=ours_rng)

    image = ancestral(predict, Schedule(ScheduleParams()), start, draw, "beta")
    assert len(followed) == 1001
    assert image.abs().max() < 1.2
    torch.testing.assert_close(image, followed[-1], atol=0.01, rtol=0)
