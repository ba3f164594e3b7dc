"""Running one stage through DVC, and telling from its output how it ended."""

import os
import re
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.exits import BAD_INPUT
from flamesmith.flows.guard import guard

BUG = 1  # Python's exit code for an uncaught exception
LINES_KEPT = 200
_GIT_HINTS = (
    "To track the changes",
    "\tgit add",
    "To enable auto staging",
    "\tdvc config",
    "Use `dvc push`",
)


class StageError(Exception):
    """A stage that failed through no fault of its input."""

    def __init__(self, message: str, may_pass: bool) -> None:
        super().__init__(message)
        self.may_pass = may_pass  # it was killed, or the disk or the network failed it


def reproduce(project: Path, stage: str, log: Callable[[str], None]) -> None:
    """Run a stage alone, passing each line of its output to `log`. No process outlives this."""
    command = [sys.executable, "-m", "dvc", "--wait-for-lock", "repro", "--single-item", stage]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    env = os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8"}
    tail: deque[str] = deque(maxlen=LINES_KEPT)
    with (
        subprocess.Popen(
            command,
            cwd=project,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as dvc,
        guard(dvc.pid),
    ):
        for line in filter(None, map(str.rstrip, dvc.stdout or ())):
            if not line.startswith(_GIT_HINTS):
                tail.append(line)
                log(line)
        dvc.wait()
    if dvc.returncode:
        raise _failure(stage, "\n".join(tail), dvc.returncode)


def _failure(stage: str, output: str, dvc_code: int) -> Exception:
    """DVC exits with 255 whatever the stage's code was, but prints that code."""
    said, _, verdict = f"\n{output}".rpartition("\nERROR: ")
    if dvc_code < 0:
        return StageError(f"{stage}: DVC was killed by signal {-dvc_code}.", may_pass=True)
    if not (found := re.search(r"exited with (-?\d+)", verdict)):
        return InputError(f"{stage}: {verdict.strip()}")  # DVC's own complaint
    code = int(found[1])
    _, marked, message = said.rpartition("\nError: ")
    reason = message if marked else f"it ended with code {code}. Its log says more."
    if code == BAD_INPUT:
        return InputError(f"{stage}: {reason}")
    return StageError(f"{stage}: {reason}", may_pass=code != BUG)
