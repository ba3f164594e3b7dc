"""Clocks, and a row of the speed table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass

HEADER = "| Path | Peer | flamesmith | Peer | Ratio | Target |\n|---|---|---|---|---|---|"


@dataclass(frozen=True)
class Row:
    """The seconds that flamesmith and its peer take for the same work."""

    path: str
    peer: str
    ours_s: float
    peer_s: float
    target: float | None = None

    def __str__(self) -> str:
        times = f"{self.ours_s:.2f} s | {self.peer_s:.2f} s | {self.peer_s / self.ours_s:.2f}×"
        target = f"{self.target:g}×" if self.target else ""
        return f"| {self.path} | {self.peer} | {times} | {target} |"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The least wall time of `repeats` calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def python(*arguments: object, cwd: object = None, **env: str) -> str:
    """Run this interpreter to its end, and return what it printed."""
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout + done.stderr)
    return done.stdout
