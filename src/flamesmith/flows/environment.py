"""The settings that Prefect must find in the environment when it is imported."""

import os

PRIVATE = {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
}
DEFAULTS = {
    "PREFECT_SERVER_EPHEMERAL_ENABLED": "true",
    # Prefect allows 20 s, which a first start on a busy machine can exceed.
    "PREFECT_SERVER_EPHEMERAL_STARTUP_TIMEOUT_SECONDS": "180",
}


def configure_prefect() -> None:
    """Switch off what phones home, and let a run start a server of its own."""
    os.environ.update(DEFAULTS | dict(os.environ) | PRIVATE)
