"""Training the DDPM to predict noise."""

from collections.abc import Sequence

import torch
from torch import Tensor

from flamesmith.core.flames import Flame
from flamesmith.diffusion.samplers import dpm_solver, solver_steps
from flamesmith.diffusion.schedule import Schedule, noise_loss
from flamesmith.nets.unet import Unet
from flamesmith.training.ddpm_params import DdpmParams
from flamesmith.training.denoiser import Denoiser
from flamesmith.training.muon import optimisers_for
from flamesmith.training.processes import share
from flamesmith.training.trainer import Trainer, seeded
from flamesmith.training.validation import RealFlames

HIDDEN_LAYERS = ("encoder", "decoder", "down", "up", "attention")


class DdpmTrainer(Trainer):
    """Validation is the loss on the reference flames, which rises when the model memorises."""

    kind = "ddpm"
    losses = ("loss",)

    def __init__(self, params: DdpmParams, train: Sequence[Flame], val: Sequence[Flame]) -> None:
        self.params = params
        self.real = RealFlames(train, val, params, params.channels)
        self.schedule = Schedule(params.schedule)
        self.loss_weights = self.schedule.loss_weights(params.loss_weight, params.variance)
        with seeded(params.seed):
            self.unet = Unet(params.unet, self.real.size, params.channels)
        super().__init__(params, self.unet, None)
        hidden = HIDDEN_LAYERS if params.optimiser == "muon" else ()
        self.optimisers = optimisers_for(self.unet, hidden, params.rate, (0.9, 0.99))
        model = params.model_dump(include={"unet", "schedule", "predicts"})
        self.config = self.real.config(**model) | {"variance": params.variance}

    def learn(self) -> list[Tensor]:
        loss = self._loss(self.network, self.real.batch(share(self.params.batch), self.device))
        self.descend(loss, *self.optimisers, clip=1)
        return [loss]

    def validate(self, step: int) -> float:
        batches = self.real.reference.to(self.device).split(32)
        loss = torch.stack([self._loss(self.average, batch) for batch in batches]).mean()
        if not loss.isfinite():
            raise FloatingPointError("its validation loss became NaN or infinite")
        denoiser = Denoiser(self.average, self.schedule, self.params.predicts)
        noise = torch.randn(16, *self.unet.noise_shape).to(self.device)
        samples = dpm_solver(denoiser, self.schedule, noise, solver_steps(self.schedule, 6))
        self.real.check_variety(samples, step)
        return float(loss)

    def _loss(self, network: torch.nn.Module, clean: Tensor) -> Tensor:
        # Evenly spread steps with one random offset: still uniform, with a steadier mean.
        offsets = torch.arange(len(clean)) + torch.rand(1, dtype=torch.float64)
        t = (offsets / len(clean) * self.schedule.steps).long().to(self.device)
        eps = torch.randn_like(clean)
        denoiser = Denoiser(network, self.schedule, self.params.predicts)
        predicted = denoiser(self.schedule.diffuse(clean, t, eps), t)
        return noise_loss(eps, predicted, t, self.loss_weights)
