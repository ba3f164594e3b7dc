"""The DDPM's equations, against closed forms."""

import pytest
import torch
from torch.distributions import Normal, kl_divergence

from flamesmith.diffusion.samplers import ancestral, dpm_solver, solver_steps
from flamesmith.diffusion.schedule import Schedule, at, noise_loss
from flamesmith.diffusion.schedule_params import ScheduleParams

SCHEDULE = Schedule(ScheduleParams())
T = torch.tensor([1, 17, 400, 999])
MEAN, SPREAD = 0.3, 0.2


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(0)


def normal(*shape):
    return torch.randn(shape, dtype=torch.float64)


def ideal(x, t):
    """E[ε | x_t] where the data is one Gaussian."""
    signal, noise = at(SCHEDULE.signal, t, x), at(SCHEDULE.noise, t, x)
    return noise * (x - signal * MEAN) / (signal**2 * SPREAD**2 + noise**2)


def test_single_steps_add_up_to_the_closed_form():
    x = torch.full((50_000,), 2.0)
    for step in range(300):
        x = SCHEDULE.diffuse_once(x, torch.tensor([step]), torch.randn_like(x))
    assert x.mean().item() == pytest.approx(2 * SCHEDULE.signal[299].item(), abs=0.01)
    assert x.std().item() == pytest.approx(SCHEDULE.noise[299].item(), abs=0.01)


def test_the_posterior_follows_from_bayes_rule():
    clean, noisy = normal(4), normal(4)
    alpha, beta, before = SCHEDULE.alpha[T], SCHEDULE.beta[T], SCHEDULE.alpha_bar[T - 1]
    variance = 1 / (alpha / beta + 1 / (1 - before))
    mean = variance * (alpha.sqrt() * noisy / beta + before.sqrt() * clean / (1 - before))
    torch.testing.assert_close(SCHEDULE.variance("posterior")[T], variance)
    torch.testing.assert_close(SCHEDULE.posterior_mean(clean, noisy, T), mean)


def test_the_true_noise_gives_the_posterior_mean_and_the_clean_image():
    clean, eps = normal(4, 3), normal(4, 3)
    noisy = SCHEDULE.diffuse(clean, T, eps)
    velocity = at(SCHEDULE.signal, T, eps) * eps - at(SCHEDULE.noise, T, eps) * clean
    wanted = SCHEDULE.posterior_mean(clean, noisy, T)
    torch.testing.assert_close(SCHEDULE.reverse_mean(noisy, T, eps), wanted)
    torch.testing.assert_close(SCHEDULE.clean_from(noisy, T, eps), clean)
    torch.testing.assert_close(SCHEDULE.eps_from_velocity(noisy, T, velocity), eps)


@pytest.mark.parametrize("variance", ["beta", "posterior"])
def test_the_elbo_weight_makes_the_loss_a_kl_divergence(variance):
    noisy, eps, guess = normal(4), normal(4), normal(4)
    sigma = SCHEDULE.variance(variance)[T].sqrt()
    true, model = (Normal(SCHEDULE.reverse_mean(noisy, T, e), sigma) for e in (eps, guess))
    loss = noise_loss(eps, guess, T, SCHEDULE.loss_weights("elbo", variance))
    torch.testing.assert_close(loss, kl_divergence(true, model).mean())
    plain = noise_loss(eps, guess, T, SCHEDULE.loss_weights("plain", variance))
    torch.testing.assert_close(plain, (eps - guess).square().mean())
    assert SCHEDULE.loss_weights("elbo", variance).isfinite().all()


@pytest.mark.parametrize("variance", ["beta", "posterior"])
def test_the_full_sampler_recovers_a_gaussian(variance):
    x = ancestral(ideal, SCHEDULE, normal(1, 20_000), lambda: normal(1, 20_000), variance)
    assert (x.mean().item(), x.std().item()) == pytest.approx((MEAN, SPREAD), abs=0.006)


@pytest.mark.parametrize(("steps", "error"), [(16, 0.05), (64, 0.01)])
def test_the_fast_solver_follows_the_exact_flow(steps, error):
    start = normal(1, 1000)
    end = dpm_solver(ideal, SCHEDULE, start, solver_steps(SCHEDULE, steps), clip=False)
    torch.testing.assert_close(end, MEAN + SPREAD * start, atol=error, rtol=0)
