"""`flamesmith schedule`, and the `server` and `worker` that carry a schedule out."""

import os
import runpy
import signal
import sys
from typing import Annotated

from typer import Option

from flamesmith.core.errors import InputError
from flamesmith.flows.environment import configure_prefect

PORT = 4200
Port = Annotated[int, Option(min=1, max=65535, help="The port of the server on 127.0.0.1.")]


def schedule(
    cron: Annotated[str | None, Option(help='When to run: "0 2 * * *" is 02:00 every day.')] = None,
    timezone: Annotated[
        str | None, Option(help="Such as Europe/Paris. By default this machine's.")
    ] = None,
    retrain: Annotated[
        bool, Option("--retrain", help="Also retrain the generators when their inputs change.")
    ] = False,
    git_remote: Annotated[
        str | None, Option(metavar="NAME", help="Push each version's commit and tag there.")
    ] = None,
    remove: Annotated[bool, Option("--remove", help="Delete this project's schedule.")] = False,
) -> None:
    """Rebuild this project on a schedule, and publish a version whenever there is a new one."""
    from flamesmith.project.installation import find_project

    project = find_project()
    if remove == (cron is not None):
        raise InputError('Give either --cron, as in --cron "0 2 * * *", or --remove.')
    configure_prefect()
    from flamesmith.flows import deployment

    if cron is None:
        print(deployment.remove(project))
        return
    parameters = {"retrain": retrain, "git_remote": git_remote}
    print(deployment.deploy(project, cron, timezone, parameters))
    print("It runs while `flamesmith server` and `flamesmith worker` do.")


def server(port: Port = PORT) -> None:
    """Start a Prefect server and its UI, on this machine only and with analytics off."""
    _prefect("server", "start", "--host", "127.0.0.1", "--port", str(port))


def worker(
    port: Port = PORT,
    pool: Annotated[str, Option(help="The work pool of pipeline/prefect.yaml.")] = "flamesmith",
) -> None:
    """Start a Prefect worker for the scheduled runs. PREFECT_API_URL overrides --port."""
    os.environ.setdefault("PREFECT_API_URL", f"http://127.0.0.1:{port}/api")
    configure_prefect()
    from flamesmith.flows.connection import connect

    connect()
    _prefect("worker", "start", "--pool", pool, "--type", "process", "--install-policy", "never")


def _prefect(*arguments: str) -> None:
    """Become Prefect's own command, so that signals reach it."""
    configure_prefect()
    # Prefect stops by sending itself SIGINT, which a script's background job starts out ignoring.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.argv = ["prefect", "--no-prompt", *arguments]
    runpy.run_module("prefect", run_name="__main__")
