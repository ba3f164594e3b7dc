"""Training the upscaler to agree with its input, and to add detail that a critic takes for real."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from flamesmith.core.errors import InputError
from flamesmith.core.flames import Flame
from flamesmith.nets.csn import CsnDiscriminator, hinge_loss
from flamesmith.nets.devices import autocast
from flamesmith.nets.upscaler import NOISE_CHANNELS, Upscaler
from flamesmith.training.muon import optimisers_for
from flamesmith.training.patches import Patches
from flamesmith.training.processes import share
from flamesmith.training.trainer import Trainer, seeded
from flamesmith.training.upscaler_params import UpscalerParams
from flamesmith.training.validation import CPU, feature_distance

BETAS = (0.5, 0.99)
DETAIL_GAIN = 4  # detail is faint beside the flame itself
EXACT_WEIGHT = 0.5  # of the error in each pixel, which pulls towards a blur
REFERENCE_COUNT = 96


class UpscalerTrainer(Trainer):
    """The critic is a CSN discriminator that scores each part of a patch."""

    kind = "upscaler"
    losses = ("pixel_loss", "adversarial_loss", "critic_loss")

    def __init__(
        self, params: UpscalerParams, train: Sequence[Flame], val: Sequence[Flame]
    ) -> None:
        if not train:
            raise InputError("There are no flames to train on: see data/crops/rejects.json.")
        self.params, self.factor = params, params.network.factor
        self.patches = Patches(train, params)
        with seeded(params.seed):
            self.judge = CsnDiscriminator(params.critic, 32)
            super().__init__(params, Upscaler(params.network), self.judge)
            sides = (self.patches, Patches(val or train, params))
            self.reference = torch.cat([side.batch(REFERENCE_COUNT, CPU) for side in sides])
        self.of_network = optimisers_for(
            self.network, ("coarse", "spread", "fine"), params.rate, BETAS
        )
        self.of_critic = optimisers_for(self.critic, ("body",), params.rate, BETAS)
        self.optimisers = [*self.of_network, *self.of_critic]
        self.config = {"model": params.model_dump(include={"network", "critic"})}

    def learn(self) -> list[Tensor]:
        real = self.patches.batch(share(self.params.batch), self.device)
        small = F.avg_pool2d(real, self.factor)
        made = self._enlarge(self.network, _soften(small))
        real_view, made_view = self._critic_view(real), self._critic_view(made)
        critic_loss = hinge_loss(*self._scores(torch.cat([real_view, made_view.detach()])).chunk(2))
        self.descend(critic_loss, *self.of_critic)
        pixel_loss = F.l1_loss(made, real)
        drift = F.l1_loss(F.avg_pool2d(made, self.factor), small)
        adversarial_loss = -self._scores(made_view).mean()
        loss = drift + EXACT_WEIGHT * pixel_loss + self.params.adversarial_weight * adversarial_loss
        self.descend(loss, *self.of_network)
        return [pixel_loss, adversarial_loss, critic_loss]

    def validate(self, step: int) -> float:
        small = F.avg_pool2d(self.reference.to(self.device), self.factor)
        made = torch.cat([self._enlarge(self.average, batch) for batch in small.split(32)])
        return feature_distance(self._detail(made), self._detail(self.reference).clamp(-1, 1))

    def _enlarge(self, network: nn.Module, small: Tensor) -> Tensor:
        noise = torch.randn(len(small), NOISE_CHANNELS, *small.shape[2:], device=self.device)
        with autocast(self.device):
            return network(small, noise)

    def _detail(self, images: Tensor) -> Tensor:
        coarse = F.avg_pool2d(images, self.factor)
        return DETAIL_GAIN * (images - F.interpolate(coarse, images.shape[2:], mode="bilinear"))

    def _critic_view(self, images: Tensor) -> Tensor:
        return F.pixel_unshuffle(torch.cat([images, self._detail(images)], 1), 2)

    def _scores(self, views: Tensor) -> Tensor:
        with autocast(self.device):
            return self.judge.score_map(views.contiguous(memory_format=torch.channels_last))


def _soften(small: Tensor) -> Tensor:
    """Blur and speckle a little, as generators do and as flames filmed from afar are."""
    blur, speckle = torch.rand(2, len(small), 1, 1, 1, device=small.device) ** 2
    blurred = F.avg_pool2d(small, 3, 1, 1, count_include_pad=False)
    noise = torch.randn_like(small) * (small[:, 3:] + 1.2) * 0.015
    return small.lerp(blurred, 0.6 * blur) + speckle * noise
