"""Running independent jobs in worker processes."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")


def worker_count() -> int:
    """`FLAMESMITH_WORKERS`, or one worker for each core."""
    return int(os.environ.get("FLAMESMITH_WORKERS") or os.cpu_count() or 1)


def run_jobs(
    function: Callable[[Job], Result], jobs: Sequence[Job], workers: int | None = None
) -> Iterator[Result]:
    """Yield `function(job)` for each job, in order. Both must be picklable."""
    workers = min(workers or worker_count(), len(jobs))
    if workers <= 1:
        yield from map(function, jobs)
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(function, jobs)
