"""The equations of a DDPM (Ho et al. 2020). Step t of the paper is index t − 1 here."""

import torch
from torch import Tensor

from flamesmith.diffusion.schedule_params import LossWeight, ScheduleParams, Variance


def betas(params: ScheduleParams) -> Tensor:
    """β for each step, in float64."""
    if params.shape == "cosine":  # Nichol and Dhariwal 2021, equation 17
        share = torch.linspace(0, 1, params.steps + 1, dtype=torch.float64)
        kept = torch.cos((share + 0.008) / 1.008 * torch.pi / 2) ** 2
        return (1 - kept[1:] / kept[:-1]).clamp(max=0.999)
    power = 2 if params.shape == "quadratic" else 1
    ends = params.beta_start ** (1 / power), params.beta_end ** (1 / power)
    return torch.linspace(*ends, params.steps, dtype=torch.float64) ** power


def at(values: Tensor, t: Tensor, like: Tensor) -> Tensor:
    """`values[t]`, for t (N,), shaped to multiply the batch `like`."""
    return values.to(like)[t].view(-1, *[1] * (like.ndim - 1))


class Schedule:
    """β, α and ᾱ, and what follows from them. Images are (N, ...) and t is (N,)."""

    def __init__(self, params: ScheduleParams) -> None:
        self.steps = params.steps
        self.beta = betas(params)
        self.alpha = 1 - self.beta
        self.alpha_bar = self.alpha.cumprod(0)
        self.alpha_bar_before = torch.cat([torch.ones(1), self.alpha_bar[:-1]])
        self.signal = self.alpha_bar.sqrt()
        self.noise = (1 - self.alpha_bar).sqrt()

    def diffuse_once(self, before: Tensor, t: Tensor, eps: Tensor) -> Tensor:
        """x_t = √α_t·x_{t−1} + √β_t·ε."""
        return at(self.alpha.sqrt(), t, eps) * before + at(self.beta.sqrt(), t, eps) * eps

    def diffuse(self, clean: Tensor, t: Tensor, eps: Tensor) -> Tensor:
        """x_t = √ᾱ_t·x_0 + √(1−ᾱ_t)·ε."""
        return at(self.signal, t, eps) * clean + at(self.noise, t, eps) * eps

    def clean_from(self, noisy: Tensor, t: Tensor, eps: Tensor) -> Tensor:
        """`diffuse`, solved for x_0."""
        return (noisy - at(self.noise, t, eps) * eps) / at(self.signal, t, eps)

    def eps_from_velocity(self, noisy: Tensor, t: Tensor, velocity: Tensor) -> Tensor:
        """ε from v = √ᾱ_t·ε − √(1−ᾱ_t)·x_0 (Salimans and Ho 2022)."""
        return at(self.signal, t, noisy) * velocity + at(self.noise, t, noisy) * noisy

    def posterior_mean(self, clean: Tensor, noisy: Tensor, t: Tensor) -> Tensor:
        """The mean of q(x_{t−1} | x_t, x_0)."""
        of_noisy = self.alpha.sqrt() * (1 - self.alpha_bar_before) / (1 - self.alpha_bar)
        of_clean = self.alpha_bar_before.sqrt() * self.beta / (1 - self.alpha_bar)
        return at(of_noisy, t, noisy) * noisy + at(of_clean, t, noisy) * clean

    def variance(self, kind: Variance) -> Tensor:
        """σ_t² for each step: β_t, or the posterior's β̃_t = β_t(1−ᾱ_{t−1}) / (1−ᾱ_t)."""
        if kind == "beta":
            return self.beta
        return self.beta * (1 - self.alpha_bar_before) / (1 - self.alpha_bar)

    def reverse_mean(self, noisy: Tensor, t: Tensor, eps: Tensor) -> Tensor:
        """(x_t − β_t/√(1−ᾱ_t)·ε_θ) / √α_t."""
        return (noisy - at(self.beta / self.noise, t, eps) * eps) / at(self.alpha.sqrt(), t, eps)

    def loss_weights(self, kind: LossWeight, variance: Variance) -> Tensor:
        """What multiplies ‖ε − ε_θ‖² at each step."""
        if kind == "plain":
            return torch.ones_like(self.beta)
        if kind == "velocity":  # makes it ‖v − v_θ‖², which also cares about the noisiest steps
            return 1 / self.alpha_bar
        sigma2 = self.variance(variance)
        sigma2 = torch.where(sigma2 > 0, sigma2, sigma2[1])  # β̃_1 is 0: the second stands in
        return self.beta**2 / (2 * sigma2 * self.alpha * (1 - self.alpha_bar))


def noise_loss(eps: Tensor, predicted: Tensor, t: Tensor, weights: Tensor) -> Tensor:
    """The weighted ‖ε − ε_θ‖², as a mean over images and pixels."""
    return (at(weights, t, eps) * (eps - predicted) ** 2).mean()
