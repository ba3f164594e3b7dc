"""`flamesmith schedule`, carried out by a real server and worker on loopback."""

from datetime import UTC, datetime, timedelta

import pytest
from support.commands import flamesmith, git
from support.prefect_api import task_states
from support.processes import assert_gone, background, wait_until
from support.toy_pipeline import BACKGROUNDS, FLAMES, ORDERS, hanging_stage

from flamesmith.core.lifetime import descendants
from flamesmith.release.folder import open_release

ENDED = ("COMPLETED", "FAILED", "CANCELLED", "CRASHED")


class Deployment:
    """A project's deployment, as the server has it."""

    def __init__(self, api, project, *options):
        self.api = api
        said = flamesmith("schedule", *options, cwd=project).stdout
        self.row = api.get(f"/deployments/name/{said.split()[1]}").raise_for_status().json()

    def start(self):
        return self.api.post(f"/deployments/{self.row['id']}/create_flow_run", json={}).json()

    def runs(self):
        body = {"deployments": {"id": {"any_": [self.row["id"]]}}}
        return self.api.post("/flow_runs/filter", json=body).json()

    def end_of(self, run):
        def ended():
            now = self.api.get(f"/flow_runs/{run['id']}").json()
            return now["state_type"] in ENDED and now["state"]

        return wait_until(ended)


def far_off():
    """A cron line that does not fire during a test."""
    return f"0 0 1 {(datetime.now(UTC) + timedelta(days=150)).month} *"


@pytest.fixture(scope="module")
def worker(server_api, tmp_path_factory):
    folder = tmp_path_factory.mktemp("worker")
    env = {"PREFECT_WORKER_QUERY_SECONDS": "1", "PREFECT_WORKER_PREFETCH_SECONDS": "0"}
    port = server_api.base_url.port
    with background(
        "flamesmith", "worker", "--port", port, log=folder / "log", cwd=folder, env=env
    ) as process:
        yield process


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--cron", "every night"], "--cron"),
        (["--cron", "0 2 * * *", "--timezone", "Mars/Olympus"], "--timezone"),
        ([], "either --cron"),
    ],
)
def test_a_bad_schedule_is_named(project, options, said):
    assert said in flamesmith("schedule", *options, cwd=project, code=2).stderr


@pytest.mark.slow
def test_a_new_background_is_published_when_the_schedule_fires(project, api, worker):
    flamesmith("run", cwd=project)
    flamesmith("publish", cwd=project)
    (project / BACKGROUNDS / "second").touch()
    (project / FLAMES / "second").touch()

    deployment = Deployment(api, project, "--cron", "* * * * *")
    run = wait_until(lambda: [run for run in deployment.runs() if run["start_time"]])[0]
    assert run["auto_scheduled"]
    assert deployment.end_of(run)["message"] == "Published dataset@v1.1.0."
    deployment = Deployment(api, project, "--cron", far_off(), "--timezone", "Europe/Paris")
    assert [s["schedule"]["cron"] for s in deployment.row["schedules"]] == [far_off()]
    assert task_states(api, run, 4) == {
        "train_gan": "Held",
        "fuse": "Completed",
        "package": "Completed",
        "publish": "Published",
    }
    manifest = open_release(project / "data/release").manifest
    assert (manifest.counts.scenes, manifest.params) == (2, {"weights": "first"})

    wait_until(lambda: not descendants(worker))
    assert (
        deployment.end_of(deployment.start())["message"] == "Nothing is new since dataset@v1.1.0."
    )

    (project / BACKGROUNDS / "second").unlink()
    stopped = deployment.end_of(deployment.start())
    assert stopped["type"] == "FAILED"
    assert "has shrunk from 2 to 1" in stopped["message"]
    assert git("tag", cwd=project).stdout.split() == ["dataset@v1.0.0", "dataset@v1.1.0"]

    (project / BACKGROUNDS / "second").touch()
    deployment = Deployment(api, project, "--cron", far_off(), "--retrain")
    assert deployment.end_of(deployment.start())["message"] == "Published dataset@v1.2.0."
    assert open_release(project / "data/release").manifest.params == {"weights": "first second"}

    assert "Removed" in flamesmith("schedule", "--remove", cwd=project).stdout
    assert api.get(f"/deployments/{deployment.row['id']}").status_code == 404


@pytest.mark.slow
def test_runs_never_overlap_and_cancelling_leaves_no_process(project, api, worker):
    (project / ORDERS).write_text("hang")
    deployment = Deployment(api, project, "--cron", far_off())
    first = deployment.start()
    stage = hanging_stage(project)
    started = descendants(worker)
    assert stage in started

    assert deployment.end_of(deployment.start())["type"] == "CANCELLED"

    api.post(f"/flow_runs/{first['id']}/set_state", json={"state": {"type": "CANCELLING"}})
    assert deployment.end_of(first)["type"] == "CANCELLED"
    assert_gone(started)
    assert not git("tag", cwd=project).stdout
