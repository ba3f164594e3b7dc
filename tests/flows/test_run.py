"""`flamesmith run`, with real DVC and Prefect."""

import signal
import socket

import pytest
from support.commands import dvc, flamesmith
from support.prefect_api import last_run, rows_of, task_states
from support.processes import assert_gone, background, wait_until
from support.toy_pipeline import FLAMES, ORDERS, hanging_stage

from flamesmith.core.lifetime import descendants
from flamesmith.publishing.lock import project_lock
from flamesmith.release.folder import open_release


def test_run_needs_no_server_and_keeps_what_was_set(project):
    done = flamesmith("run", "--set", "fuse.count=7", cwd=project / "data")
    assert "fused them all" in done.stderr
    assert len(open_release(project / "data/release")) == 1
    assert "count: 7   # how many" in (project / "params.yaml").read_text()
    dvc("status", "--quiet", cwd=project)


@pytest.mark.parametrize(
    ("assignment", "said"),
    [
        ("fuse.cont=5", "Unknown param fuse.cont. Allowed: "),
        ("fuse.count=-5", "Allowed: integer >= 1"),
        ("fusion.count=5", "Unknown params section fusion"),
        ("fuse.count", "SECTION.NAME=VALUE"),
    ],
)
def test_a_bad_param_stops_it_before_any_work(project, assignment, said):
    before = (project / "params.yaml").read_bytes()
    done = flamesmith("run", "--set", "fuse.count=7", "--set", assignment, cwd=project, code=2)
    assert said in done.stderr
    assert (project / "params.yaml").read_bytes() == before
    assert not (project / "dvc.lock").exists()


def test_run_outside_a_project(tmp_path):
    assert "flamesmith init" in flamesmith("run", cwd=tmp_path, code=2).stderr


def test_runs_never_overlap(project):
    with project_lock(project):
        assert "Another flamesmith" in flamesmith("run", cwd=project, code=2).stderr


def test_a_server_that_does_not_answer_is_named(project):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        env = {"PREFECT_API_URL": f"http://127.0.0.1:{silent.getsockname()[1]}/api"}
        assert "No Prefect server" in flamesmith("run", cwd=project, code=2, env=env).stderr


@pytest.mark.slow
def test_the_server_shows_tasks_logs_retries_and_artifacts(project, api):
    (project / ORDERS).write_text("exit 75")
    flamesmith("run", cwd=project)
    run = last_run(api)
    assert task_states(api, run, 3) == dict.fromkeys(["train_gan", "fuse", "package"], "Completed")
    tasks = {task["name"]: task for task in rows_of(api, "task_runs", run)}
    assert {name: task["run_count"] for name, task in tasks.items() if task["run_count"] > 1} == {
        "fuse": 2
    }
    assert [i["id"] for i in tasks["fuse"]["task_inputs"]["wait_for"]] == [tasks["train_gan"]["id"]]
    logs = [
        log["message"]
        for log in rows_of(api, "logs", run)
        if log["task_run_id"] == tasks["fuse"]["id"]
    ]
    assert "fused them all" in logs
    artifacts = {artifact["key"]: artifact["data"] for artifact in rows_of(api, "artifacts", run)}
    assert '"scenes.all"' in artifacts["fuse-metrics"]
    assert artifacts["scenes-sheet"].startswith("data:image/jpeg;base64,")

    (project / FLAMES / "second").touch()
    flamesmith("run", "--hold-weights", cwd=project)
    assert task_states(api, last_run(api), 3) == {
        "train_gan": "Held",
        "fuse": "Unchanged",
        "package": "Unchanged",
    }


@pytest.mark.slow
def test_bad_input_is_not_retried_and_exits_with_2(project, api):
    (project / ORDERS).write_text("exit 2")
    done = flamesmith("run", cwd=project, code=2)
    assert done.stderr.endswith("Error: fuse: the [bold]yard[/] is 100%s wrong.\nMend it.\n")
    assert task_states(api, last_run(api), 2) == {"train_gan": "Completed", "fuse": "Refused"}


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_no_process_outlives_a_run(project, tmp_path, name):
    (project / ORDERS).write_text("hang")
    with background("flamesmith", "run", cwd=project, log=tmp_path / "log") as run:
        stage = hanging_stage(project)
        started = descendants(run)
        assert stage in started
        assert any("uvicorn" in process.cmdline() for process in started)
        run.send_signal(getattr(signal, name))
        assert_gone([run, *started])
    assert "Traceback" not in (tmp_path / "log").read_text()
    wait_until(lambda: not any(p.is_running() for p in started))  # DVC takes a zombie for alive
    dvc("repro", cwd=project)  # and no lock is left either
