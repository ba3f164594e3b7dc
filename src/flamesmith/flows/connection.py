"""Reaching a Prefect server: the user's, or else a temporary one that ends with this process."""

import subprocess

from prefect import get_client
from prefect.client.base import ServerType
from prefect.client.orchestration import SyncPrefectClient

from flamesmith.core.errors import InputError
from flamesmith.flows.guard import guard

_guards: list["subprocess.Popen[bytes]"] = []  # held, so that their pipes close only as we exit


def connect() -> SyncPrefectClient:
    """A client of a server that answers.

    A temporary server uses the same database as `flamesmith server`, which later shows its runs.
    """
    client = get_client(sync_client=True)
    if client.server_type == ServerType.EPHEMERAL:
        from prefect.server.api.server import SubprocessASGIServer

        if process := SubprocessASGIServer().server_process:  # the one that the client started
            _guards.append(guard(process.pid))
    elif error := client.api_healthcheck():
        raise InputError(
            f"No Prefect server answers at {client.api_url} ({error}). "
            "Start it, or unset PREFECT_API_URL to do without one."
        )
    return get_client(sync_client=True)  # one that has been used cannot be opened again
