"""What the training loop needs from a model, and the state that a checkpoint holds."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from flamesmith.core.errors import InputError
from flamesmith.nets.devices import pick_device
from flamesmith.nets.weights import part, prefixed, read_weights
from flamesmith.training import processes
from flamesmith.training.loop_params import LoopParams

WARMUP_STEPS = 100


class Collapse(Exception):
    """A generator's samples have all become alike."""


def reseed(*numbers: int) -> None:
    """Seed PyTorch's global generators from several numbers."""
    torch.manual_seed(int(np.random.SeedSequence(numbers).generate_state(1)[0]))


@contextmanager
def seeded(*numbers: int) -> Iterator[None]:
    """Draw from a seed inside the block, and leave the caller's CPU generator as it was."""
    with torch.random.fork_rng(devices=[]):
        reseed(*numbers)
        yield


class Trainer(ABC):
    """A network, its moving average, perhaps a critic, and their optimisers."""

    kind: str
    losses: tuple[str, ...]
    optimisers: list[Optimizer]
    config: dict[str, Any]  # stored with the weights

    def __init__(self, loop: LoopParams, network: nn.Module, critic: nn.Module | None) -> None:
        self.loop, self.device = loop, pick_device()
        self.network, self.critic = network, critic or nn.Identity()
        self.average = deepcopy(network).requires_grad_(False).eval()
        self.nets = nn.ModuleDict(
            {"network": network, "average": self.average, "critic": self.critic}
        ).to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]

    @abstractmethod
    def learn(self) -> list[Tensor]:
        """Update the networks from one batch, and return the `losses`."""

    @abstractmethod
    def validate(self, step: int) -> float:
        """Score the moving average: lower is better. May raise `Collapse`."""

    def step(self, number: int) -> Tensor:
        """Take step `number`, counted from 1. Its randomness and rates follow from that alone."""
        loop = self.loop
        reseed(loop.seed, number, processes.rank())
        warm = number / min(WARMUP_STEPS, loop.steps / 4)
        cool = (loop.steps - number + 1) / max(loop.cooldown * loop.steps, 1)
        for group in (g for optimiser in self.optimisers for g in optimiser.param_groups):
            group["lr"] = group.setdefault("peak", group["lr"]) * min(1, warm, cool)
        losses = torch.stack(self.learn()).detach()
        decay = min(loop.ema, number / (number + 12))
        with torch.no_grad():
            torch._foreach_lerp_(
                [*self.average.parameters()], [*self.network.parameters()], 1 - decay
            )
        return losses

    def descend(self, loss: Tensor, *optimisers: Optimizer, clip: float | None = None) -> None:
        """Lower `loss` by changing only what `optimisers` own."""
        weights = [w for o in optimisers for group in o.param_groups for w in group["params"]]
        loss.backward(inputs=weights)
        processes.average([weight.grad for weight in weights if weight.grad is not None])
        if clip:
            nn.utils.clip_grad_norm_(weights, clip, foreach=True)
        for optimiser in optimisers:
            optimiser.step()
            optimiser.zero_grad()

    def weights(self) -> dict[str, Tensor]:
        """What is kept. The critic is there so that training can go on from these weights."""
        critic = prefixed("critic", self.critic.state_dict())
        return prefixed("network", self.average.state_dict()) | critic

    def start_from(self, path: Path) -> None:
        """Take the weights of an earlier training."""
        tensors, config = read_weights(path, self.kind)
        if config["model"] != self.config["model"]:
            raise InputError(
                f"The bundled {self.kind} is {config['model']}, but the params and crops ask for "
                f"{self.config['model']}. Set train_{self.kind}.start_from to scratch."
            )
        for name, net in self.nets.items():
            net.load_state_dict(part("critic" if name == "critic" else "network", tensors))

    def state(self) -> dict[str, Tensor]:
        """Everything that the next step depends on."""
        tensors = prefixed("nets", self.nets.state_dict())
        for number, optimiser in enumerate(self.optimisers):
            for index, moments in optimiser.state_dict()["state"].items():
                tensors |= prefixed(f"optimiser{number}.{index}", moments)
        return tensors

    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        """The inverse of `state`."""
        self.nets.load_state_dict(part("nets", tensors))
        for number, optimiser in enumerate(self.optimisers):
            state = optimiser.state_dict()
            for index, weight in enumerate(optimiser.param_groups[0]["params"]):
                # Fused optimisers need each moment laid out in memory as its weight is.
                state["state"][index] = {
                    name: torch.empty_like(weight).copy_(moment) if moment.ndim else moment
                    for name, moment in part(f"optimiser{number}.{index}", tensors).items()
                }
            optimiser.load_state_dict(state)
