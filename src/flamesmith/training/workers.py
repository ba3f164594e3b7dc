"""How many processes are worth starting to run a network."""

from flamesmith.core.parallel import worker_count
from flamesmith.nets.devices import pick_device

FLAMES_A_WORKER = 1000  # fewer take less time to make than a process takes to import PyTorch


def workers_for(count: int) -> int:
    """For `count` flames. A GPU is fed by one process."""
    wanted = 1 + count // FLAMES_A_WORKER
    return min(worker_count(), wanted) if pick_device().type == "cpu" else 1
