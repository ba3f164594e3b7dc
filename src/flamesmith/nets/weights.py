"""Safetensors files that carry their kind, format version and config."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor, nn

from flamesmith.core.errors import InputError
from flamesmith.core.files import atomic

FORMAT = 1
KEY = "flamesmith"  # one key: safetensors writes several in an order that changes between runs


def save_weights(
    path: Path,
    kind: str,
    tensors: Mapping[str, Tensor],
    config: Mapping[str, Any],
    half: bool = True,
) -> None:
    """Write `tensors` atomically, as float16 if `half`. `config` is anything that JSON holds."""
    stored = {
        name: (tensor.half() if half and tensor.is_floating_point() else tensor).cpu().contiguous()
        for name, tensor in tensors.items()
    }
    header = json.dumps({"format": FORMAT, "kind": kind, "config": config}, sort_keys=True)
    with atomic(path) as partial:
        partial.write_bytes(save(stored, {KEY: header}))


def read_weights(path: Path, kind: str) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """The tensors and the config of a file of this `kind`."""
    try:
        with safe_open(path, "pt") as file:
            header = json.loads((file.metadata() or {})[KEY])
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        version, found, config = header["format"], header["kind"], header["config"]
    except (OSError, SafetensorError) as error:
        raise InputError(f"Cannot read the weights {path}: {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} holds weights that flamesmith did not write.") from error
    if version != FORMAT:
        raise InputError(
            f"{path} has format {version}, and this flamesmith reads format {FORMAT}. "
            "Upgrade flamesmith, or train again."
        )
    if found != kind:
        raise InputError(f"{path} holds {found} weights, where {kind} weights are needed.")
    if not all(torch.isfinite(tensor).all() for tensor in tensors.values()):
        raise InputError(f"{path} is damaged: some of its weights are not finite.")
    return tensors, config


def prefixed(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """`tensors` under the name `prefix`, so that one file can hold several networks."""
    return {f"{prefix}.{name}": tensor for name, tensor in tensors.items()}


def part(prefix: str, tensors: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The inverse of `prefixed`."""
    start = f"{prefix}."
    return {name.removeprefix(start): t for name, t in tensors.items() if name.startswith(start)}


@contextmanager
def fitting(path: Path) -> Iterator[None]:
    """Report a config and tensors that do not make a network as a fault of their file."""
    try:
        yield
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{path} is damaged: its weights do not fit its config. {error}"
        ) from error


def load_network(network: nn.Module, tensors: Mapping[str, Tensor], device: torch.device) -> None:
    """Give `network` a training's weights, and make it ready to run."""
    network.load_state_dict(part("network", tensors))
    network.eval().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
