"""Making a new project, whole or not at all, and bringing an old one up to this version."""

import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.params import PARAMS_FILE, read_params
from flamesmith.project.inputs import RAW, check_source, copy_source, make_raw_folders
from flamesmith.project.installation import (
    PIPELINE_FILES,
    TEMPLATE,
    copy_template,
    link_installation,
)
from flamesmith.project.presets import Preset
from flamesmith.project.repository import remote_url, require_git, start_repository, uncommitted
from flamesmith.project.settings import completed, params_text, preset_values
from flamesmith.project.starter import STARTERS
from flamesmith.release.manifest import STARTER

GITIGNORE = """\
# Pictures and all that is made from them stay out of git.
/data/
/reports/
/dvc_plots/
/.flamesmith/

# A link to the installed package, so that DVC sees when a stage's code changes.
/src/flamesmith
__pycache__/
/.venv/
"""
README = """\
# A flamesmith project

Sources lie under `data/raw/`, settings in `params.yaml`, and the stages in `dvc.yaml`.

```sh
flamesmith run        # build data/release and reports/index.html; `dvc repro` does the same
flamesmith export data/release DIR --format yolo
flamesmith publish    # push the release, commit, and tag a version
```
"""


def create_project(
    folder: Path,
    sources: Mapping[str, Sequence[Path]],
    preset: Preset | None = None,
    remote: str | None = None,
    flame_class: str | None = None,
) -> list[str]:
    """Check everything, then write the project. Return a summary for the user.

    `sources` holds the paths given for "flames", "backgrounds" and "test".
    """
    project = folder.resolve()
    _check_place(project, sources)
    require_git()
    url = remote_url(project, remote)
    given = [(role, path) for role, paths in sources.items() for path in paths]
    summary = [line for role, path in given for line in check_source(role, path, flame_class)]
    preset = preset or _default_preset(bool(sources.get("flames")))
    params = params_text(preset_values(preset, {"ingest": {"flame_class": flame_class}}))

    with _whole_or_not_at_all(project):
        copy_template(project, (*PIPELINE_FILES, ".dvc/config", ".dvc/.gitignore"))
        for name, text in {
            ".gitignore": GITIGNORE,
            "README.md": README,
            PARAMS_FILE.name: params,
        }.items():
            (project / name).write_text(text, encoding="utf-8", newline="\n")
        start_repository(project, url)
        link_installation(project)
        make_raw_folders(project)
        for role, path in given:
            copy_source(path, project / RAW / role)
        for role, draw in STARTERS.items():
            if not sources.get(role):
                draw(project / RAW / role / STARTER)
                place = (RAW / role / STARTER).as_posix()
                summary.append(f"{role}: the starter data. Delete {place} when you add your own.")
    return [*summary, f"preset: {preset}", f"remote: {url}"]


def upgrade_project(project: Path) -> None:
    """Give a project this version's pipeline files, and the params that it lacks."""
    if project != TEMPLATE:
        if changed := uncommitted(project, (*PIPELINE_FILES, str(PARAMS_FILE))):
            raise InputError(f"An upgrade rewrites these files, so commit them first:\n{changed}")
        values = read_params(project / PARAMS_FILE)
        if (whole := completed(values)) != values:
            (project / PARAMS_FILE).write_text(params_text(whole), encoding="utf-8", newline="\n")
        copy_template(project)
    link_installation(project)
    make_raw_folders(project)


def _check_place(project: Path, sources: Mapping[str, Sequence[Path]]) -> None:
    if (project / "dvc.yaml").exists():
        raise InputError(f"{project} is already a project. Add sources under its {RAW.as_posix()}.")
    if project.exists() and (not project.is_dir() or any(project.iterdir())):
        raise InputError(f"{project} exists and is not an empty folder. Name a new one.")
    seen: dict[Path, str] = {}
    for role, paths in sources.items():
        for path in paths:
            if not path.exists():
                raise InputError(f"--{role}: {path} does not exist.")
            if project.is_relative_to(path.resolve()):
                raise InputError(f"--{role}: {path} holds the project. Make it somewhere else.")
            if seen.get(path.resolve()) == role:
                raise InputError(f"--{role}: {path} is given twice.")
            seen[path.resolve()] = role


def _default_preset(has_flames: bool) -> Preset:
    if not has_flames:
        return Preset.QUICK
    import torch

    return Preset.GPU if torch.cuda.is_available() else Preset.CPU


@contextmanager
def _whole_or_not_at_all(project: Path) -> Iterator[None]:
    """Leave `project` as it was, empty or absent, unless the block finishes."""
    existed = project.exists()
    project.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        for path in project.iterdir():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()
        if not existed:
            shutil.rmtree(project, ignore_errors=True)
        raise
