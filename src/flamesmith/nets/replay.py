"""CUDA graphs. A step of a small network takes longer to launch from Python than to run."""

from collections.abc import Callable

import torch
from torch import Tensor

WARM_CALLS = 3  # in which optimisers make their state, and libraries pick their kernels


class Replayed:
    """A function of GPU tensors, whose kernels are recorded once and then launched as one.

    Its Python no longer runs then. So its inputs must keep their shapes, whatever else changes
    between calls must be a tensor that is changed in place, and it must move nothing to or from
    the CPU. Random numbers still follow the GPU's seed.
    """

    def __init__(self, work: Callable[..., Tensor], device: torch.device) -> None:
        self.work, self.calls = work, 0
        self.graph, self.stream = torch.cuda.CUDAGraph(), torch.cuda.Stream(device)

    def __call__(self, *inputs: Tensor) -> Tensor:
        self.calls += 1
        with torch.cuda.device(self.stream.device):
            if self.calls <= WARM_CALLS:
                torch.cuda.synchronize()
                with torch.cuda.stream(self.stream):
                    output = self.work(*inputs)
                torch.cuda.synchronize()
                return output.clone()
            if self.calls == WARM_CALLS + 1:
                self.inputs = [tensor.clone() for tensor in inputs]
                with torch.cuda.graph(self.graph, stream=self.stream):
                    self.output = self.work(*self.inputs)
            for recorded, tensor in zip(self.inputs, inputs, strict=True):
                recorded.copy_(tensor)
            self.graph.replay()
            return self.output.clone()
