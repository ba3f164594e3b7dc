"""Muon (Jordan et al. 2024) for convolutions, which PyTorch's own does not accept."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import Adam, Optimizer

from flamesmith.nets.devices import autocast

LOOKUPS = ("bias", "time.weight")  # tables and embeddings, which suit Adam


class Muon(Optimizer):
    """Nesterov momentum, with each layer's update orthogonalised and scaled as Adam's is."""

    def __init__(self, weights: Iterable[Tensor], lr: float, momentum: float) -> None:
        super().__init__(weights, {"lr": lr})
        self.momentum = momentum

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                state = self.state[weight]
                if not state:
                    state["momentum"] = torch.zeros_like(weight)
                state["momentum"].lerp_(weight.grad, 1 - self.momentum)
                ahead = weight.grad.lerp(state["momentum"], self.momentum)
                ahead = ahead.movedim(1, -1)  # channels last, as it lies in memory
                matrix = orthogonalise(ahead.reshape(len(ahead), -1))
                rate = group["lr"] * 0.2 * max(matrix.shape) ** 0.5
                weight.sub_(matrix.reshape(ahead.shape).movedim(-1, 1), alpha=rate)


def optimisers_for(
    network: nn.Module, hidden: tuple[str, ...], rate: float, betas: tuple[float, float]
) -> list[Optimizer]:
    """Muon for the matrices of layers whose names start with `hidden`; Adam for the rest."""
    matrices: list[Tensor] = []
    rest: list[Tensor] = []
    for name, weight in network.named_parameters():
        inside = name.startswith(hidden) and weight.ndim > 1
        (matrices if inside and not name.endswith(LOOKUPS) else rest).append(weight)
    adam = Adam(rest, rate, betas, fused=True)
    return [adam, Muon(matrices, rate, betas[0])] if matrices else [adam]


def orthogonalise(matrix: Tensor) -> Tensor:
    """Bring the singular values near 1 by five Newton–Schulz steps."""
    tall = len(matrix) > matrix.shape[1]
    x = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    with autocast(x.device):
        for _ in range(5):
            gram = x @ x.T
            x = torch.addmm(
                x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445
            )
    return (x.T if tall else x).float()
