"""What DVC knows of a project's stages: their order, their outputs and whether they are stale."""

from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import networkx
from dvc.exceptions import CheckoutError, DvcException
from dvc.repo import Repo

from flamesmith.core.errors import InputError


@dataclass(frozen=True)
class Stage:
    """One stage of dvc.yaml."""

    name: str
    after: tuple[str, ...]
    outputs: tuple[Path, ...]
    metrics: tuple[Path, ...]

    @property
    def makes_weights(self) -> bool:
        """Whether this is one of the trainings, which a scheduled run holds."""
        return any(path.suffix == ".safetensors" for path in self.outputs)


def read_stages(project: Path) -> list[Stage]:
    """The stages in an order that can run, as near to that of dvc.yaml as may be."""
    with _open(project) as repo:
        needs = repo.index.graph  # an edge leads from a stage to one that it needs
        order = networkx.lexicographical_topological_sort(needs.reverse(), repo.index.stages.index)
        return [
            Stage(
                stage.addressing,
                tuple(needed.addressing for needed in needs.successors(stage) if needed.cmd),
                tuple(Path(out.fs_path) for out in stage.outs),
                tuple(Path(out.fs_path) for out in stage.outs if out.metric),
            )
            for stage in order
            if stage.cmd  # a .dvc file has none
        ]


def is_stale(project: Path, stage: Stage) -> bool:
    """Whether `dvc repro` would run this stage, given its inputs as they are now."""
    with _open(project) as repo:
        return bool(repo.status(targets=[stage.name]))


def restore_outputs(project: Path, stage: Stage) -> bool:
    """Whether the stage has all its outputs, after taking any that are missing from the cache."""
    if missing := [str(path) for path in stage.outputs if not path.exists()]:
        with _open(project) as repo, suppress(CheckoutError):
            if all(out.hash_info for out in repo.stage.get_target(stage.name).outs):  # it has run
                repo.checkout(missing)
    return all(path.exists() for path in stage.outputs)


@contextmanager
def _open(project: Path) -> Iterator[Repo]:
    try:
        with chdir(project), Repo() as repo:  # DVC names stages from the current folder
            yield repo
    except DvcException as error:
        raise InputError(f"DVC cannot read the pipeline: {error}") from error
