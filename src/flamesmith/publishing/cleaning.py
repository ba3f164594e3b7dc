"""Clearing a project's DVC cache of what no version needs."""

from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.publishing.project import open_project


def clear_cache(project: Path) -> int:
    """Keep what the workspace, a tag, a branch or an experiment uses. Returns the bytes freed."""
    project = project.resolve()
    with open_project(project) as repo:
        cache = Path(repo.cache.local_cache_dir).resolve()
        if not cache.is_relative_to(project):
            raise InputError(
                f"The DVC cache {cache} lies outside the project, so other projects' versions may "
                "be in it. Use `dvc gc --all-tags --projects ...`, naming them all."
            )
        before = _size(cache)
        repo.gc(workspace=True, all_tags=True, all_branches=True, all_experiments=True)
        return before - _size(cache)


def _size(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
