"""The Prefect flows: `dvc repro` with a task for each stage, and the same with publishing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from prefect import State, flow, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.states import Completed, Failed

from flamesmith.core.errors import InputError
from flamesmith.core.params import PARAMS_FILE, read_params
from flamesmith.flows.artifacts import record_artifacts
from flamesmith.flows.graph import Stage, is_stale, read_stages, restore_outputs
from flamesmith.flows.repro import StageError, reproduce
from flamesmith.project.installation import find_project, link_installation
from flamesmith.publishing.freshness import hold
from flamesmith.publishing.lock import project_lock
from flamesmith.publishing.publish import publish
from flamesmith.publishing.storage import RemoteError
from flamesmith.stages.catalogue import parse_params

RETRY_DELAYS_S = [5.0, 60.0]
# The names of the states in which a task fails.
REFUSED = "Refused"  # bad input, or a gate
INTERRUPTED = "Interrupted"  # by a signal, the disk or the network: the only kind worth a retry


@flow(name="flamesmith-build")
def build(hold_weights: bool = False) -> State[Any]:
    """Bring the project's release and report up to date."""
    return _outcome(partial(_run_project, hold_weights, None))


def refresh(retrain: bool = False, git_remote: str | None = None) -> State[Any]:
    """Within a flow: rebuild, then publish a new version if the release changed and passes."""
    return _outcome(partial(_run_project, not retrain, partial(_publish, git_remote=git_remote)))


def _run_project(hold_weights: bool, then: Callable[[Path], State[Any]] | None) -> State[Any]:
    project = find_project()
    with project_lock(project):
        link_installation(project)
        parse_params(read_params(project / PARAMS_FILE))
        states: dict[str, State[Any]] = {}
        for stage in read_stages(project):
            work = partial(_run_stage, project, stage, hold_weights and stage.makes_weights)
            state = states[stage.name] = _as_task(
                stage.name, work, [states[s] for s in stage.after]
            )
            if not state.is_completed():
                return Failed(name=state.name, message=state.message)
        if held := [name for name, state in states.items() if state.name == "Held"]:
            hold(project, held)
        if then is None:
            return Completed(message="The release is up to date.")
        state = _as_task("publish", partial(then, project), list(states.values()))
        return State(type=state.type, name=state.name, message=state.message)


def _run_stage(project: Path, stage: Stage, held: bool) -> State[Any]:
    held = held and restore_outputs(project, stage)  # with no weights yet, there is none to hold
    if not is_stale(project, stage):
        return Completed(name="Unchanged")
    if held:
        get_run_logger().info("Its inputs have changed, but the weights are held as they are.")
        return Completed(name="Held")
    reproduce(project, stage.name, partial(get_run_logger().info, "%s"))
    record_artifacts(stage)
    return Completed()


def _publish(project: Path, git_remote: str | None) -> State[Any]:
    publication = publish(project, git_remote=git_remote)
    for line in publication.lines:
        get_run_logger().info("%s", line)
    if publication.new:
        return Completed(name="Published", message=f"Published {publication.tag}.")
    return Completed(name="Unchanged", message=f"Nothing is new since {publication.tag}.")


def _as_task(name: str, work: Callable[[], State[Any]], after: list[State[Any]]) -> State[Any]:
    """Run `work` as a task, in this thread, so that cancelling the flow interrupts it."""

    @task(
        name=name,
        task_run_name=name,
        cache_policy=NO_CACHE,  # DVC decides what is stale
        retries=len(RETRY_DELAYS_S),
        retry_delay_seconds=RETRY_DELAYS_S,
        retry_condition_fn=_was_interrupted,
    )
    def step() -> State[Any]:
        return _outcome(work)

    state: State[Any] = step(wait_for=after, return_state=True)  # type: ignore[call-overload]
    return state


def _was_interrupted(task: object, run: object, state: State[Any]) -> bool:
    return state.name == INTERRUPTED


def _outcome(work: Callable[[], State[Any]]) -> State[Any]:
    """Turn the failures that have a message into states, which Prefect logs with no traceback."""
    try:
        return work()
    except (RemoteError, OSError) as error:
        return Failed(name=INTERRUPTED, message=str(error))
    except InputError as error:
        return Failed(name=REFUSED, message=str(error))
    except StageError as error:
        return Failed(name=INTERRUPTED if error.may_pass else "Failed", message=str(error))
