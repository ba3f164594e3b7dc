"""A small process that stops a child of ours when we end, even if we are killed outright."""

import signal
import subprocess
import sys
from contextlib import suppress

import psutil

from flamesmith.core.lifetime import descendants, stop


def guard(pid: int) -> "subprocess.Popen[bytes]":
    """Have `pid` and its descendants stopped as soon as the returned process's stdin closes."""
    return subprocess.Popen([sys.executable, "-m", __name__, str(pid)], stdin=subprocess.PIPE)


if __name__ == "__main__":
    for ignored in (signal.SIGINT, signal.SIGTERM):  # which reach a whole process group
        signal.signal(ignored, signal.SIG_IGN)
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int(sys.argv[1]))
        sys.stdin.buffer.read()
        stop([child, *descendants(child)])
