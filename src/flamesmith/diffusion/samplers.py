"""From noise to images, given a function that predicts ε from x_t (N, ...) and t (N,)."""

from collections.abc import Callable

import torch
from torch import Tensor

from flamesmith.diffusion.schedule import Schedule
from flamesmith.diffusion.schedule_params import Variance

PredictNoise = Callable[[Tensor, Tensor], Tensor]


def ancestral(
    predict: PredictNoise,
    schedule: Schedule,
    x: Tensor,
    draw: Callable[[], Tensor],
    variance: Variance = "posterior",
) -> Tensor:
    """The DDPM's own sampler, through every step from x = x_T. `draw` gives each step's z."""
    sigma = schedule.variance(variance).sqrt().tolist()
    for step in reversed(range(schedule.steps)):
        t = torch.full((len(x),), step, device=x.device)
        x = schedule.reverse_mean(x, t, predict(x, t))
        if step:
            x = x + sigma[step] * draw()
    return x


def solver_steps(schedule: Schedule, count: int) -> list[int]:
    """At most `count` steps from the last to the first, closer together where noise is low."""
    places = torch.linspace(1, 0, count, dtype=torch.float64) ** 2 * (schedule.steps - 1)
    return places.round().long().unique_consecutive().tolist()


def dpm_solver(
    predict: PredictNoise, schedule: Schedule, x: Tensor, steps: list[int], clip: bool = True
) -> Tensor:
    """DPM-Solver++(2M) (Lu et al. 2022, algorithm 2), with one prediction at each of `steps`."""
    signal, noise = schedule.signal[steps].tolist(), schedule.noise[steps].tolist()
    gaps = (schedule.signal / schedule.noise)[steps].log().diff()  # h, in half log-SNR
    clean = x
    for number, step in enumerate(steps):
        t = torch.full((len(x),), step, device=x.device)
        before, clean = clean, schedule.clean_from(x, t, predict(x, t))
        if clip:
            clean = clean.clamp(-1, 1)
        if number == len(gaps):
            break
        slope = float(gaps[number] / gaps[number - 1] / 2) if number else 0
        target = clean + slope * (clean - before)
        pull = signal[number + 1] * float(torch.expm1(-gaps[number]))
        x = noise[number + 1] / noise[number] * x - pull * target
    return clean
