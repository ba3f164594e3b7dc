"""Enlarging small flames with a trained upscaler."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from torch.nn import functional as F

from flamesmith.core.arrays import Pixels
from flamesmith.core.flames import Flame
from flamesmith.core.parallel import run_shards
from flamesmith.core.progress import track
from flamesmith.core.resizing import resized
from flamesmith.nets.devices import autocast, pick_device, repeatable
from flamesmith.nets.images import to_flames, to_tensor
from flamesmith.nets.upscaler import NOISE_CHANNELS, Upscaler
from flamesmith.nets.upscaler_params import UpscalerNetParams
from flamesmith.nets.weights import fitting, load_network, read_weights
from flamesmith.training.noise import Noise, batches
from flamesmith.training.workers import workers_for

SIDE = 192
STREAM = 2  # after the two generators'
AT_ONCE = 4  # large images: more would fall out of the CPU's cache


def enlarge(flames: Sequence[Flame], weights: Path, seed: int = 0) -> Iterator[Flame]:
    """The same flames at 192×192, with detail."""
    jobs = [(numbers, [flames[n].pixels for n in numbers]) for numbers in batches(len(flames))]
    done = run_shards(partial(_Enlarger, seed=seed), [weights], jobs, workers_for(len(flames)))
    large = track((pixels for batch in done for pixels in batch), "Upscaling", len(flames))
    for flame, pixels in zip(flames, large, strict=True):
        yield replace(flame, pixels=pixels)


class _Enlarger:
    def __init__(self, path: Path, seed: int) -> None:
        self.seed, self.device = seed, pick_device()
        tensors, config = read_weights(path, "upscaler")
        with fitting(path):
            self.network = Upscaler(UpscalerNetParams(**config["model"]["network"]))
            load_network(self.network, tensors, self.device)

    def __call__(self, job: tuple[range, list[Pixels]]) -> list[Pixels]:
        numbers, pictures = job
        images = to_tensor(pictures).to(self.device)
        shape = (NOISE_CHANNELS, *images.shape[2:])
        noises = Noise(self.seed, STREAM, numbers, self.device).draw(shape)
        flames: list[Pixels] = []
        with repeatable(), autocast(self.device):
            for small, noise in zip(images.split(AT_ONCE), noises.split(AT_ONCE), strict=True):
                large = self.network(small, noise)
                # Detail may reach one small pixel past the flame, and no further.
                near = F.max_pool2d((small[:, 3:] > -1).float(), 3, 1, 1)
                reach = F.interpolate(near, large.shape[2:], mode="bilinear")
                flames.extend(to_flames((large + 1) * reach - 1))
        return [resized(flame, (SIDE, SIDE)) for flame in flames]
