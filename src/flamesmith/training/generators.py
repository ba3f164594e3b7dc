"""Opening trained weights, and drawing flames from them: the same flame for the same number."""

from pathlib import Path

from torch import Tensor
from torch.nn import functional as F

from flamesmith.core.arrays import Pixels
from flamesmith.core.errors import InputError
from flamesmith.diffusion.samplers import ancestral, dpm_solver, solver_steps
from flamesmith.diffusion.schedule import Schedule
from flamesmith.diffusion.schedule_params import ScheduleParams
from flamesmith.nets.devices import autocast, pick_device, repeatable
from flamesmith.nets.images import to_flames
from flamesmith.nets.tcsngan_params import GeneratorParams
from flamesmith.nets.transformer import TransformerGenerator
from flamesmith.nets.unet import Unet
from flamesmith.nets.unet_params import UnetParams
from flamesmith.nets.weights import fitting, load_network, read_weights
from flamesmith.training.denoiser import Denoiser
from flamesmith.training.noise import Noise
from flamesmith.training.profile import Profile
from flamesmith.training.sample_params import SamplerParams

KINDS = ("gan", "ddpm")
SPECK_BELOW = -0.8  # alpha of 10%, with none stronger beside it


class FlameGenerator:
    """A trained GAN or DDPM."""

    def __init__(self, path: Path, kind: str, params: SamplerParams) -> None:
        self.path, self.kind, self.params, self.device = path, kind, params, pick_device()
        tensors, config = read_weights(path, kind)
        self.network: TransformerGenerator | Unet
        with fitting(path):
            model = config["model"]
            shape = model["size"], model["channels"]
            if kind == "gan":
                self.network = TransformerGenerator(GeneratorParams(**model["generator"]), *shape)
            else:
                self.network = Unet(UnetParams(**model["unet"]), *shape)
                schedule = Schedule(ScheduleParams(**model["schedule"]))
                self.denoiser = Denoiser(self.network, schedule, model["predicts"])
                self.variance = config["variance"]
            self.profile = Profile(**config["profile"])
            load_network(self.network, tensors, self.device)

    def draw(self, numbers: range) -> Pixels:
        """The unfiltered flames (N, S, S, 4) with these numbers."""
        noise = Noise(self.params.seed, KINDS.index(self.kind), numbers, self.device)
        with repeatable():
            images = self._images(noise)
        if not images.isfinite().all():
            raise InputError(f"{self.path} makes samples that are not finite. Train it again.")
        if images.shape[1] == 4:
            images = images.masked_fill(F.max_pool2d(images[:, 3:], 3, 1, 1) < SPECK_BELOW, -1)
        return to_flames(images)

    def _images(self, noise: Noise) -> Tensor:
        shape = self.network.noise_shape
        start = noise.draw(shape)
        if self.kind == "gan":
            with autocast(self.device):
                return self.network(start)
        schedule = self.denoiser.schedule
        if self.params.sampler == "ancestral":
            return ancestral(
                self.denoiser, schedule, start, lambda: noise.draw(shape), self.variance
            )
        steps = solver_steps(schedule, self.params.solver_steps)
        return dpm_solver(self.denoiser, schedule, start, steps)
