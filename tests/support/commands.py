"""Running flamesmith, DVC and git as a user does."""

import os
import subprocess
import sys


def run(*command, cwd=None, code=0, env=None):
    """Run a command to its end. It must exit with `code` and show no traceback."""
    done = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env=os.environ | (env or {}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        stdin=subprocess.DEVNULL,
    )
    output = done.stdout + done.stderr
    assert done.returncode == code, output
    assert "Traceback (most recent call last)" not in output, output
    return done


def flamesmith(*arguments, **options):
    return run(sys.executable, "-m", "flamesmith", *arguments, **options)


def dvc(*arguments, **options):
    return run(sys.executable, "-m", "dvc", *arguments, **options)


def git(*arguments, **options):
    return run("git", *arguments, **options)
