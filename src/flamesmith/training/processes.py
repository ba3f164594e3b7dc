"""Training in several processes, as torchrun starts them. Alone, all of this does nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import torch
from torch import Tensor
from torch import distributed as dist


def rank() -> int:
    """This process's number. Number 0 writes the files."""
    return int(os.environ.get("RANK", 0)) if dist.is_torchelastic_launched() else 0


def world_size() -> int:
    """How many processes train together."""
    return int(os.environ.get("WORLD_SIZE", 1)) if dist.is_torchelastic_launched() else 1


def share(batch: int) -> int:
    """This process's part of a batch."""
    return -(-batch // world_size())


@contextmanager
def joined(device: torch.device) -> Iterator[None]:
    """Be in touch with the other processes."""
    if world_size() == 1:
        yield
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    dist.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield
    finally:
        dist.destroy_process_group()


@contextmanager
def first_process_first() -> Iterator[None]:
    """Let process 0 finish the block before the others start it."""
    if rank():
        dist.barrier()
    yield
    if world_size() > 1 and not rank():
        dist.barrier()


def average(tensors: Sequence[Tensor]) -> None:
    """Replace each tensor by its mean over the processes, in one exchange."""
    if world_size() > 1:
        flat = torch.cat([tensor.flatten() for tensor in tensors]) / world_size()
        dist.all_reduce(flat)
        for tensor, mean in zip(tensors, flat.split([t.numel() for t in tensors]), strict=True):
            tensor.copy_(mean.view(tensor.shape))
