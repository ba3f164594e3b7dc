"""`flamesmith run`: `dvc repro` as a Prefect flow."""

import signal
from typing import Annotated

from typer import Option

from flamesmith.core.errors import InputError


def run(
    assignments: Annotated[
        list[str] | None,
        Option(
            "--set", metavar="NAME=VALUE", help="Write a param to params.yaml: fuse.count=5000."
        ),
    ] = None,
    hold_weights: Annotated[
        bool, Option("--hold-weights", help="Keep the trained weights, even if they are stale.")
    ] = False,
) -> None:
    """Run the stages that are stale, as a Prefect flow. It needs no server."""
    from flamesmith.core.params import PARAMS_FILE
    from flamesmith.flows.environment import configure_prefect
    from flamesmith.project.installation import find_project
    from flamesmith.project.settings import set_params
    from flamesmith.publishing.lock import project_lock

    project = find_project()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that clean-up runs
    with project_lock(project):
        set_params(project / PARAMS_FILE, assignments or [])
        configure_prefect()
        from flamesmith.flows.connection import connect
        from flamesmith.flows.pipeline import REFUSED, build

        connect()
        state = build(hold_weights, return_state=True)
    if state.name == REFUSED:
        raise InputError(state.message)
    if not state.is_completed():
        raise SystemExit(f"Error: {state.message}")
    print(f"The release is in {project / 'data/release'}, and its report in reports/index.html.")
