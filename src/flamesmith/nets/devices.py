"""Where networks run, and in what precision."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from flamesmith.core.errors import InputError


def pick_device() -> torch.device:
    """`FLAMESMITH_DEVICE`, or this process's GPU where there is one, or the CPU."""
    name = os.environ.get("FLAMESMITH_DEVICE") or ("cuda" if torch.cuda.is_available() else "cpu")
    if name == "cuda":
        name = f"cuda:{os.environ.get('LOCAL_RANK', 0)}"
    known = ["cpu", *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
    known += ["mps"] * torch.backends.mps.is_available()
    if name not in known:
        raise InputError(f"No device {name} here. Set FLAMESMITH_DEVICE to: {', '.join(known)}.")
    return torch.device(name)


def autocast(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it, unless `FLAMESMITH_PRECISION` is `fp32`."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    wanted = os.environ.get("FLAMESMITH_PRECISION") != "fp32"
    return torch.autocast(device.type, torch.bfloat16, enabled=native and wanted)


@contextmanager
def repeatable() -> Iterator[None]:
    """Run each network on one thread, since sums split over several round differently."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with torch.no_grad():
            yield
    finally:
        torch.set_num_threads(threads)
