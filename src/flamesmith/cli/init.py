"""`flamesmith init` and `upgrade`: make a project, and keep it in step with the package."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from flamesmith.project.presets import Preset


def init(
    folder: Annotated[Path, Argument(metavar="DIR", help="A new or empty folder.")],
    flames: Annotated[
        list[Path] | None,
        Option(help="Labelled footage of fire: a folder or zip. Repeat it for several."),
    ] = None,
    backgrounds: Annotated[
        list[Path] | None,
        Option(help="Fire-free photos or videos of the places to watch. Repeat it for several."),
    ] = None,
    test: Annotated[
        list[Path] | None,
        Option(help="Real labelled photos to measure the dataset on. Repeat it for several."),
    ] = None,
    preset: Annotated[
        Preset | None,
        Option(help="By default quick without --flames; with them gpu if there is one, else cpu."),
    ] = None,
    remote: Annotated[
        str | None,
        Option(metavar="URL", help="Where releases go: any DVC remote. By default DIR-remote."),
    ] = None,
    flame_class: Annotated[
        str | None, Option(metavar="NAME", help="The flame class, if its name is an unusual one.")
    ] = None,
) -> None:
    """Make a project from copies of your data. Starter data stands in for what you leave out."""
    from flamesmith.project.creation import create_project

    sources = {"flames": flames or [], "backgrounds": backgrounds or [], "test": test or []}
    print("\n".join(create_project(folder, sources, preset, remote, flame_class)))
    print(f"Made the project {folder}. Next, in that folder: flamesmith run")


def upgrade() -> None:
    """Bring this project's dvc.yaml, pipeline/ and params up to the installed flamesmith."""
    from flamesmith.project.creation import upgrade_project
    from flamesmith.project.installation import find_project

    upgrade_project(find_project())
    print("The project is up to date. `git diff` shows what changed, `dvc status` what will rerun.")
