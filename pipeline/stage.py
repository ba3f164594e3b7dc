"""Start a stage for DVC, with the project's own interpreter and the code that dvc.yaml tracks.

DVC runs whichever `python` is first on PATH, so this file needs only the standard library.
"""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).absolute().parents[1]


def interpreter() -> str:
    """The one that `flamesmith init` or `run` recorded, else the one that `make` built."""
    record = PROJECT / ".flamesmith/python"
    recorded = [os.fsdecode(record.read_bytes())] if record.exists() else []
    choices: list[str | Path] = [
        *recorded,
        PROJECT / ".venv/bin/python",
        PROJECT / ".venv/Scripts/python.exe",
    ]
    return next((str(choice) for choice in choices if Path(choice).exists()), sys.executable)


if __name__ == "__main__":
    paths = filter(None, [str(PROJECT / "src"), os.environ.get("PYTHONPATH")])
    os.environ["PYTHONPATH"] = os.pathsep.join(paths)
    command = [interpreter(), "-m", "flamesmith.stages", *sys.argv[1:]]
    if os.name == "nt":  # where exec does not wait
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
