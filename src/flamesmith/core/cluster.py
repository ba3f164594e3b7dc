"""Sending a stage's inputs to a Dask cluster, whose workers need share no file system with it."""

import io
import shutil
import tarfile
import threading
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

from flamesmith.core.errors import InputError
from flamesmith.core.files import PACKAGE, fingerprint

try:
    from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker
except ImportError as error:
    raise InputError(
        "FLAMESMITH_DASK is set, but Dask is not installed: install flamesmith's `dask` extra."
    ) from error

WAIT_S = 60  # for the first worker


@dataclass(frozen=True)
class Cluster:
    """A connection whose workers hold one run's inputs."""

    executor: Executor
    work: Callable[[Any], Any]
    thread_count: Callable[[], int]


class Inputs(WorkerPlugin):
    """One run's inputs. The scheduler hands them to each worker, even one that joins late."""

    def __init__(self, prepare: Callable[..., Any], folders: Sequence[Path]) -> None:
        self.name = f"flamesmith-{uuid.uuid4().hex}"
        self.prepare = prepare
        self.code = _code_version()
        self.places = [f"{n}/{folder.resolve().name}" for n, folder in enumerate(folders)]
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w", dereference=True) as tar:
            for folder, place in zip(folders, self.places, strict=True):
                tar.add(folder, place)
        self.archive = buffer.getvalue()

    def setup(self, worker: Worker) -> None:
        """Unpack the inputs into the worker's scratch folder."""
        self.root = Path(worker.local_directory) / self.name
        self.threads = threading.local()
        with tarfile.open(fileobj=io.BytesIO(self.archive)) as tar:
            tar.extractall(self.root, filter="data")
        self.archive = b""

    def teardown(self, worker: Worker) -> None:
        """Leave none of the user's pictures on the worker."""
        shutil.rmtree(self.root, ignore_errors=True)

    def work(self, job: Any) -> Any:
        """Do a job. Each thread prepares for itself, because the work need not be thread-safe."""
        if self.code != _code_version():
            raise InputError("A Dask worker has another version of flamesmith. Install the same.")
        if not hasattr(self.threads, "work"):
            self.threads.work = self.prepare(*(self.root / place for place in self.places))
        return self.threads.work(job)


@contextmanager
def connect(
    address: str, prepare: Callable[..., Any], folders: Sequence[Path]
) -> Iterator[Cluster]:
    """Give the cluster at `address` copies of `folders` for as long as the block lasts."""
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler at {address} (FLAMESMITH_DASK): {error}") from error
    with client:
        client.wait_for_workers(1, timeout=WAIT_S)
        inputs = Inputs(prepare, folders)
        client.register_plugin(inputs)
        try:
            yield Cluster(
                client.get_executor(pure=False),
                partial(_work, inputs.name),
                lambda: max(1, sum(client.nthreads().values())),
            )
        except KilledWorker as error:
            raise ChildProcessError(f"Dask workers keep dying on one shard: {error}") from error
        finally:
            client.unregister_worker_plugin(inputs.name)


def _work(name: str, job: Any) -> Any:
    inputs: Any = get_worker().plugins[name]
    return inputs.work(job)


@cache
def _code_version() -> str:
    return fingerprint(sorted(PACKAGE.rglob("*.py")))
