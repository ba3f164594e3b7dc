"""Running independent jobs in worker processes, here or on a Dask cluster."""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import psutil

from flamesmith.core.errors import InputError
from flamesmith.core.lifetime import exit_with

Job = TypeVar("Job")
Result = TypeVar("Result")
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")
JOBS_AHEAD = 4  # for each worker: enough to keep it busy, few enough to bound the results held

_prepared: Callable[[], Callable[[Any], Any]]  # in a worker process: `prepare`, called once


def worker_count() -> int:
    """`FLAMESMITH_WORKERS`, or one worker for each core that this process may use."""
    if wanted := os.environ.get("FLAMESMITH_WORKERS"):
        if not wanted.isdecimal() or int(wanted) < 1:
            raise InputError(f"FLAMESMITH_WORKERS is {wanted!r}. Allowed: integer >= 1.")
        return int(wanted)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def run_jobs(
    function: Callable[[Job], Result], jobs: Sequence[Job], workers: int | None = None
) -> Iterator[Result]:
    """Yield `function(job)` for each job, in order, on this machine. Both must be picklable."""
    return _run_here(partial(partial, function), jobs, workers)


def run_shards(
    prepare: Callable[..., Callable[[Job], Result]],
    folders: Sequence[Path],
    jobs: Sequence[Job],
    workers: int | None = None,
) -> Iterator[Result]:
    """Yield `work(job)` for each job, in order, where each worker has `work = prepare(*folders)`.

    The workers are those of the Dask scheduler at `FLAMESMITH_DASK`, if that is set. They get
    copies of `folders` (or files), so `prepare` must read nothing else, and `work` write nothing.
    """
    address = os.environ.get("FLAMESMITH_DASK")
    if not address or not jobs:
        yield from _run_here(partial(prepare, *folders), jobs, workers)
        return
    from flamesmith.core.cluster import connect

    with connect(address, prepare, folders) as cluster:
        yield from _in_order(cluster.executor, cluster.work, jobs, cluster.thread_count)


def _run_here(
    prepare: Callable[[], Callable[[Job], Result]], jobs: Sequence[Job], workers: int | None
) -> Iterator[Result]:
    count = min(workers or worker_count(), len(jobs))
    if count <= 1:
        if jobs:
            yield from map(prepare(), jobs)
        return
    context = multiprocessing.get_context("spawn")
    start = (os.getpid(), prepare)
    with _one_thread_each(), ProcessPoolExecutor(count, context, _start_worker, start) as pool:
        try:
            yield from _in_order(pool, _do_job, jobs, lambda: count)
        except BrokenProcessPool as error:
            raise ChildProcessError(
                "A worker process died, most often for lack of memory. Run the same command "
                "again, with fewer workers (FLAMESMITH_WORKERS) if it keeps happening."
            ) from error


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """Keep workers' maths libraries, which read the environment as they load, to one thread."""
    unset = [name for name in THREAD_VARIABLES if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    try:
        yield
    finally:
        for name in unset:
            os.environ.pop(name, None)


def _in_order(
    executor: Executor,
    work: Callable[[Job], Result],
    jobs: Sequence[Job],
    workers: Callable[[], int],
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    try:
        for job in jobs:
            pending.append(executor.submit(work, job))
            if len(pending) >= JOBS_AHEAD * workers():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _start_worker(owner: int, prepare: Callable[[], Callable[[Any], Any]]) -> None:
    global _prepared
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the owner to handle
    exit_with([psutil.Process(owner)])
    _prepared = cache(prepare)  # called in the first job, so that its errors reach the owner


def _do_job(job: Any) -> Any:
    return _prepared()(job)
