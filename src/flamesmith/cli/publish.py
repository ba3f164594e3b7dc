"""`flamesmith publish` and `flamesmith clean`."""

from pathlib import Path
from typing import Annotated

import typer

from flamesmith.publishing.gate_names import Gate


def publish(
    version: Annotated[
        str | None, typer.Option(metavar="X.Y.Z", help="Default: the next minor version.")
    ] = None,
    allow: Annotated[
        list[Gate] | None, typer.Option(help="A gate that may fail, this once. Repeatable.")
    ] = None,
    git_remote: Annotated[
        str | None, typer.Option(help="Also push the commit and the tag to this git remote.")
    ] = None,
) -> None:
    """Push this project's release, commit, and tag it dataset@vX.Y.Z."""
    from flamesmith.publishing.publish import publish as publish_release

    done = publish_release(Path.cwd(), version, allow=allow or (), git_remote=git_remote)
    print("\n".join(done.lines))


def clean() -> None:
    """Clear this project's cache of old builds. Every tagged version is kept."""
    from flamesmith.publishing.cleaning import clear_cache

    print(f"Freed {clear_cache(Path.cwd()) / 1e6:,.1f} MB. Every tagged version is kept.")
