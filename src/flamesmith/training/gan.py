"""Training TCSNGAN with the hinge loss and DiffAugment."""

from collections.abc import Sequence

import torch
from torch import Tensor

from flamesmith.core.flames import Flame
from flamesmith.nets.csn import CsnDiscriminator, hinge_loss
from flamesmith.nets.devices import autocast
from flamesmith.nets.transformer import TransformerGenerator
from flamesmith.training.diffaugment import diffaugment
from flamesmith.training.gan_params import GanParams
from flamesmith.training.muon import optimisers_for
from flamesmith.training.processes import share
from flamesmith.training.trainer import Trainer, seeded
from flamesmith.training.validation import REFERENCE_COUNT, RealFlames, feature_distance

BETAS = (0.0, 0.99)


class GanTrainer(Trainer):
    """Each step updates the discriminator and then the generator, from the same samples."""

    kind = "gan"
    losses = ("generator_loss", "discriminator_loss")

    def __init__(self, params: GanParams, train: Sequence[Flame], val: Sequence[Flame]) -> None:
        self.params = params
        self.real = RealFlames(train, val, params, params.channels)
        with seeded(params.seed):
            generator = TransformerGenerator(params.generator, self.real.size, params.channels)
            discriminator = CsnDiscriminator(params.discriminator, params.channels)
        super().__init__(params, generator, discriminator)
        hidden = ("encoders", "body") if params.optimiser == "muon" else ()
        self.of_generator = optimisers_for(generator, hidden, params.generator_rate, BETAS)
        self.of_critic = optimisers_for(discriminator, hidden, params.discriminator_rate, BETAS)
        self.optimisers = [*self.of_generator, *self.of_critic]
        self.config = self.real.config(**params.model_dump(include={"generator", "discriminator"}))

    def learn(self) -> list[Tensor]:
        params = self.params
        judged, taught = share(params.discriminator_batch), share(params.generator_batch)
        z = torch.randn(max(judged, taught), params.generator.latent, device=self.device)
        with autocast(self.device):
            made = self.network(z)
        real = self._augmented(self.real.batch(judged, self.device), "real")
        both = torch.cat([real, self._augmented(made[:judged].detach(), "generated")])
        discriminator_loss = hinge_loss(*self._scores(both).chunk(2))
        self.descend(discriminator_loss, *self.of_critic)
        generator_loss = -self._scores(self._augmented(made[:taught], "generated")).mean()
        self.descend(generator_loss, *self.of_generator)
        return [generator_loss, discriminator_loss]

    def validate(self, step: int) -> float:
        z = torch.randn(REFERENCE_COUNT, self.params.generator.latent).to(self.device)
        with autocast(self.device):
            samples = torch.cat([self.average(batch) for batch in z.split(32)])
        distance = feature_distance(samples, self.real.reference)
        self.real.check_variety(samples, step)
        return distance

    def _augmented(self, images: Tensor, side: str) -> Tensor:
        return diffaugment(images) if self.params.diffaugment in ("both", side) else images

    def _scores(self, images: Tensor) -> Tensor:
        with autocast(self.device):
            return self.critic(images.contiguous(memory_format=torch.channels_last))
