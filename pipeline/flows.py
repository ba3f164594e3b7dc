"""The entry point of the deployment in prefect.yaml."""

from typing import Any

from prefect import State, flow

from flamesmith.flows import pipeline


@flow(name="flamesmith-refresh")
def refresh(retrain: bool = False, git_remote: str | None = None) -> State[Any]:
    """Rebuild the dataset, and publish a new version if it has changed and passes the gates."""
    return pipeline.refresh(retrain, git_remote)
