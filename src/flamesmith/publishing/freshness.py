"""Whether the release is what the project's inputs give now, allowing for held weights."""

import hashlib
import json
from collections.abc import Collection
from pathlib import Path

from dvc.repo import Repo
from dvc.repo.graph import collect_pipeline
from dvc.stage import PipelineStage

from flamesmith.core.errors import InputError
from flamesmith.core.files import write_json
from flamesmith.publishing.project import open_project, release_output

HELD = Path(".flamesmith/held.json")


def hold(project: Path, stages: Collection[str]) -> None:
    """Take the outputs of `stages` as good for their inputs as these are now.

    dvc.lock is left true, so `dvc repro` still reruns them. A further change ends the hold.
    """
    with open_project(project) as repo:
        chosen = [stage for stage in repo.index.stages if getattr(stage, "name", None) in stages]
        write_json(project / HELD, {stage.name: _state(stage) for stage in chosen})


def require_fresh(repo: Repo) -> list[str]:
    """Refuse a release that is stale or unbuilt. Returns the stages that count only as held."""
    path = Path(repo.root_dir, HELD)
    holds = json.loads(path.read_bytes()) if path.is_file() else {}
    held, stale = [], []
    for stage in collect_pipeline(release_output(repo).stage, repo.index.graph):
        name = getattr(stage, "name", stage.addressing)
        changed = [entry for entry in stage.outs if entry.status()]
        inputs = [] if stage.frozen else [entry for entry in stage.deps if entry.status()]
        if not (changed or inputs or stage.changed_stage()):
            continue
        if not changed and name in holds and holds[name] == _state(stage):
            held.append(name)
        else:
            paths = [entry.def_path for entry in changed + inputs] or ["its command"]
            stale.append(f"  {name}: {', '.join(paths[:3])}{', ...' * (len(paths) > 3)}")
    if stale:
        raise InputError(
            "The release is stale or unfinished. These have changed, or were never made:\n"
            + "\n".join(stale)
            + "\nRun `flamesmith run`, then publish."
        )
    return held


def _state(stage: PipelineStage) -> str:
    inputs = {dep.def_path: dep.get_hash().value if dep.exists else None for dep in stage.deps}
    outputs = {out.def_path: out.hash_info.value for out in stage.outs}
    text = json.dumps([stage.cmd, inputs, outputs], sort_keys=True, default=str)
    return hashlib.sha256(text.encode()).hexdigest()
