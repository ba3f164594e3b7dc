"""`flamesmith export`, and the options that `pull` shares with it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flamesmith.core.errors import InputError
from flamesmith.release.layouts import Format

if TYPE_CHECKING:
    from flamesmith.release.real import RealSet

RealOption = Annotated[
    Path | None,
    typer.Option(help="Your labelled real set, to merge: its classes and validation are used."),
]
ShareOption = Annotated[
    float | None,
    typer.Option(help="With --real, the synthetic share of training. Default: the card's."),
]
FlameClassOption = Annotated[
    str | None, typer.Option(help="The flame class in your labels, if its name is unusual.")
]


def export(
    release: Annotated[Path, typer.Argument(help="A release's folder, or a project's.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write the dataset.")],
    fmt: Annotated[Format, typer.Option("--format", help="The layout to write.")] = Format.YOLO,
    real: RealOption = None,
    share: ShareOption = None,
    flame_class: FlameClassOption = None,
) -> None:
    """Write a release as a dataset that a trainer reads."""
    from flamesmith.release.export import export_scenes
    from flamesmith.release.folder import open_release

    opened = open_release(release)
    if folder.resolve().is_relative_to(opened.folder.resolve()):
        raise InputError(f"Exporting to {folder} would change the release. Choose another folder.")
    real_set = real_set_for(folder, real, share, flame_class)
    done = export_scenes(opened.scenes(), folder, fmt, opened.manifest, real=real_set, share=share)
    print(done.summary(folder))


def real_set_for(
    folder: Path, real: Path | None, share: float | None, flame_class: str | None
) -> "RealSet | None":
    """The set that `--real` names, for an export to `folder`."""
    if real is None:
        if share is not None or flame_class is not None:
            raise InputError("--share and --flame-class apply to a real set: add --real PATH.")
        return None
    if folder.resolve().is_relative_to(real.resolve()):
        raise InputError(f"Exporting to {folder} would change the real set. Choose another folder.")
    from flamesmith.release.real import read_real

    return read_real(real, flame_class)
