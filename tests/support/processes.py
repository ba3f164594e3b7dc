"""Background processes for tests: starting them, waiting on them, and seeing that they are gone."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import SimpleNamespace

import psutil

from flamesmith.core.lifetime import descendants, is_alive, stop

PATIENCE_S = 240


def wait_until(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.2)
    return value


def assert_gone(processes):
    wait_until(lambda: not any(map(is_alive, processes)))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def background(module, *arguments, log, cwd=None, env=None):
    """Run `python -m module` for the length of the block."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with (
        log.open("wb") as output,
        psutil.Popen(
            command, cwd=cwd, env=os.environ | (env or {}), stdout=output, stderr=subprocess.STDOUT
        ) as process,
    ):
        try:
            yield process
        finally:
            stop([process, *descendants(process)])


@contextmanager
def dask_cluster(folder):
    """A scheduler and two single-thread workers on loopback, each in a folder of its own."""
    from distributed import Client

    folder.mkdir()
    contact = folder / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", contact]
    env = {"PYTHONPATH": str(Path(__file__).parents[1])}
    with ExitStack() as stack:
        scheduler = ("dask", "scheduler", *local, "--port", 0)
        stack.enter_context(background(*scheduler, log=folder / "log", cwd=folder, env=env))
        workers = []
        for home in (folder / "a", folder / "b"):
            home.mkdir()
            worker = (
                "dask",
                "worker",
                *local,
                "--no-nanny",
                "--nthreads",
                1,
                "--local-directory",
                home,
            )
            workers.append(
                stack.enter_context(background(*worker, log=home / "log", cwd=home, env=env))
            )
        wait_until(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=PATIENCE_S)
        yield SimpleNamespace(address=address, workers=workers)
