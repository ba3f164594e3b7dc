"""Asking a Prefect server's REST API what its UI would show."""

from support.processes import wait_until


def last_run(api):
    body = {"sort": "START_TIME_DESC", "flow_runs": {"start_time": {"is_null_": False}}}
    return api.post("/flow_runs/filter", json=body).raise_for_status().json()[0]


def rows_of(api, kind, run):
    """The task_runs, logs or artifacts of a flow run."""
    body = {kind: {"flow_run_id": {"any_": [run["id"]]}}}
    return api.post(f"/{kind}/filter", json=body).raise_for_status().json()


def task_states(api, run, count):
    """Each task's final state. The server records them a moment after they happen."""

    def recorded():
        tasks = rows_of(api, "task_runs", run)
        ended = [task for task in tasks if task["state_type"] in ("COMPLETED", "FAILED")]
        return len(ended) >= count and {task["name"]: task["state_name"] for task in tasks}

    return wait_until(recorded)
