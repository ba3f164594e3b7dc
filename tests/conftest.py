"""An environment that keeps tests repeatable, offline and out of the developer's own settings."""

import os
import signal
import sysconfig

import pytest
from hypothesis import HealthCheck, settings

# Set on import, because numpy and torch read them when they load.
os.environ.update(
    OMP_NUM_THREADS="1",
    OPENBLAS_NUM_THREADS="1",
    FLAMESMITH_WORKERS="1",
    NO_ALBUMENTATIONS_UPDATE="1",
    DO_NOT_TRACK="1",
    DVC_NO_ANALYTICS="1",
    PREFECT_SERVER_ANALYTICS_ENABLED="false",
    GIT_AUTHOR_NAME="flamesmith tests",
    GIT_AUTHOR_EMAIL="tests@example.invalid",
    GIT_COMMITTER_NAME="flamesmith tests",
    GIT_COMMITTER_EMAIL="tests@example.invalid",
    GIT_CONFIG_GLOBAL=os.devnull,
    PATH=os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]]),
)
for name in ("FLAMESMITH_DASK", "PREFECT_API_URL", "PREFECT_API_KEY", "PREFECT_PROFILE"):
    os.environ.pop(name, None)
# A background job ignores Ctrl-C, and would hand that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def private_homes(tmp_path_factory):
    """Folders of the session's own for what DVC and Prefect keep outside a project."""
    for name in ("DVC_GLOBAL_CONFIG_DIR", "DVC_SITE_CACHE_DIR", "PREFECT_HOME"):
        os.environ[name] = str(tmp_path_factory.mktemp(name.lower()))


@pytest.fixture(scope="session")
def built_project(tmp_path_factory, private_homes):
    """The whole pipeline, run once at a tiny size. To change it, take `support.projects`' copy."""
    from support.projects import build_project

    return build_project(tmp_path_factory.mktemp("built") / "my project")


@pytest.fixture(scope="session")
def bank():
    """A few flames from the bundled weights."""
    from flamesmith.api import load_bank

    return load_bank(count=16)
