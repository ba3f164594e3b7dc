"""A U-Net and a schedule, joined into the ε_θ of the DDPM's equations."""

from dataclasses import dataclass

from torch import Tensor, nn

from flamesmith.diffusion.schedule import Schedule
from flamesmith.nets.devices import autocast


@dataclass(frozen=True)
class Denoiser:
    """ε_θ(x_t, t), whether the network predicts noise or velocity."""

    network: nn.Module
    schedule: Schedule
    predicts: str

    def __call__(self, noisy: Tensor, t: Tensor) -> Tensor:
        with autocast(noisy.device):
            output = self.network(noisy, t / self.schedule.steps)
        if self.predicts == "noise":
            return output
        return self.schedule.eps_from_velocity(noisy, t, output)
