"""A stand-in project, and a real Prefect server on loopback."""

import httpx
import pytest
from support.processes import background, free_port, wait_until
from support.toy_pipeline import make_project


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "my yard")


@pytest.fixture(scope="session")
def server_api(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("server"), free_port()
    env = {
        "PREFECT_HOME": str(folder),
        "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "2",
    }
    with (
        background("flamesmith", "server", "--port", port, log=folder / "log", env=env) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}/api", timeout=60) as api,
    ):

        def answers():
            assert process.poll() is None, (folder / "log").read_text()
            try:
                return api.get("/health").is_success
            except httpx.TransportError:
                return False

        wait_until(answers)
        yield api


@pytest.fixture
def api(server_api, monkeypatch):
    """The server's REST API. The commands that a test starts use that server."""
    monkeypatch.setenv("PREFECT_API_URL", str(server_api.base_url).rstrip("/"))
    return server_api
