"""`flamesmith pull`."""

from pathlib import Path
from typing import Annotated

import typer

from flamesmith.cli.export import FlameClassOption, RealOption, ShareOption, real_set_for
from flamesmith.cli.versions import RemoteOption
from flamesmith.release.layouts import Format


def pull(
    url: Annotated[str, typer.Argument(metavar="GIT_URL", help="The project's git URL or folder.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put it.")],
    version: Annotated[
        str | None, typer.Option(metavar="X.Y.Z", help="Default: the highest.")
    ] = None,
    fmt: Annotated[
        Format | None,
        typer.Option("--format", help="Export it. Default: the shards, or yolo with --real."),
    ] = None,
    real: RealOption = None,
    share: ShareOption = None,
    flame_class: FlameClassOption = None,
    remote: RemoteOption = None,
) -> None:
    """Fetch a published version and verify it. Needs no project."""
    from flamesmith.publishing.pull import fetched, pull_release
    from flamesmith.publishing.versions import find_version

    found = find_version(url, version)
    real_set = real_set_for(folder, real, share, flame_class)
    if fmt is None and real is None:
        release = pull_release(url, found, folder, remote)
        print(f"Pulled version {found} to {folder}: {len(release):,} scenes, checksums verified.")
        return

    from flamesmith.release.export import check_destination, export_scenes

    fmt = fmt or Format.YOLO
    check_destination(folder, fmt)
    with fetched(url, found, folder, remote) as release:
        described = release.manifest.model_copy(
            update={"title": f"{release.manifest.title}, version {found}"}
        )
        done = export_scenes(release.scenes(), folder, fmt, described, real=real_set, share=share)
    print(f"Pulled version {found}, checksums verified.\n{done.summary(folder)}")
