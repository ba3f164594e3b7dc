"""Ending processes together with those that started them."""

import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress

import psutil

POLL_S = 0.2


def is_alive(process: psutil.Process) -> bool:
    """Whether a process still runs. A dead one that nobody has reaped does not."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def descendants(process: psutil.Process) -> list[psutil.Process]:
    """Every process below `process`."""
    try:
        return process.children(recursive=True)
    except psutil.NoSuchProcess:
        return []


def stop(processes: Iterable[psutil.Process], grace_s: float = 5) -> None:
    """Ask processes to end, and kill those that have not within `grace_s`."""
    left = list(processes)
    for send in (psutil.Process.terminate, psutil.Process.kill):
        for process in left:
            with suppress(psutil.NoSuchProcess):
                send(process)
        deadline = time.monotonic() + grace_s
        while (left := list(filter(is_alive, left))) and time.monotonic() < deadline:
            time.sleep(POLL_S / 10)


def exit_with(owners: Iterable[psutil.Process]) -> None:
    """End this process and its descendants as soon as any of `owners` has ended."""
    watched = list(owners)

    def watch() -> None:
        while all(map(is_alive, watched)):
            time.sleep(POLL_S)
        stop(descendants(psutil.Process()), grace_s=1)
        os._exit(1)

    threading.Thread(target=watch, name="exit-with-owners", daemon=True).start()
