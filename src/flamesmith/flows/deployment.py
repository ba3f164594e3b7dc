"""A project's scheduled deployment, made from its pipeline/prefect.yaml."""

import hashlib
import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from prefect.client.schemas.actions import WorkPoolCreate
from prefect.client.schemas.schedules import CronSchedule
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound
from prefect.workers.process import ProcessWorker
from pydantic import ValidationError
from ruamel.yaml import YAML, YAMLError
from tzlocal import get_localzone_name

from flamesmith.core.errors import InputError
from flamesmith.core.files import atomic
from flamesmith.flows.connection import connect

DEFINITION = Path("pipeline/prefect.yaml")
FILLED_IN = Path(".flamesmith/prefect.yaml")
FLOW = "flamesmith-refresh"


def deployment_name(project: Path) -> str:
    """A name that no other project on the same server has."""
    place = hashlib.sha256(os.fsencode(project)).hexdigest()[:6]
    return re.sub(r"[^\w-]+", "-", project.name) + f"-{place}"


def deploy(project: Path, cron: str, timezone: str | None, parameters: dict[str, Any]) -> str:
    """Create the project's deployment, or replace its schedule. Return a summary."""
    schedule = {"cron": cron, "timezone": timezone or get_localzone_name() or "UTC"}
    try:
        CronSchedule.model_validate(schedule)
    except ValidationError as error:
        problems = "; ".join(f"--{e['loc'][0]}: {e['msg']}" for e in error.errors())
        raise InputError(f'{problems}. For 02:00 every day: --cron "0 2 * * *".') from None
    yaml = YAML(typ="safe")
    try:
        definition = yaml.load(project / DEFINITION)
        (deployment,) = definition["deployments"]
        pool = deployment["work_pool"]["name"]
    except (YAMLError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{DEFINITION} must hold one deployment with a work pool: {error}"
        ) from error
    name = deployment_name(project)
    deployment.update(name=name, schedules=[schedule], parameters=parameters)
    definition["pull"] = [
        {"prefect.deployments.steps.set_working_directory": {"directory": str(project)}}
    ]
    with atomic(project / FILLED_IN) as partial:
        yaml.dump(definition, partial)

    with connect() as client:
        template = ProcessWorker.get_default_base_job_template()
        with suppress(ObjectAlreadyExists):
            client.create_work_pool(
                WorkPoolCreate(name=pool, type="process", base_job_template=template)
            )
        done = subprocess.run(
            [
                sys.executable,
                "-m",
                "prefect",
                "--no-prompt",
                "deploy",
                "--all",
                "--prefect-file",
                FILLED_IN,
            ],
            cwd=project,
            env=os.environ | {"PREFECT_API_URL": str(client.api_url)},
            capture_output=True,
            text=True,
            errors="replace",
        )
    if done.returncode:
        raise InputError(f"Prefect refused {DEFINITION}:\n{done.stdout}{done.stderr}")
    return f'Deployed {FLOW}/{name} to the pool {pool}, at "{cron}" in {schedule["timezone"]}.'


def remove(project: Path) -> str:
    """Delete the project's deployment. Return a summary."""
    name = f"{FLOW}/{deployment_name(project)}"
    with connect() as client:
        try:
            client.delete_deployment(client.read_deployment_by_name(name).id)
        except ObjectNotFound:
            return "This project has no schedule."
    return f"Removed {name}."
