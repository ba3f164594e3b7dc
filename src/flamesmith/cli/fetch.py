"""`flamesmith fetch`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class PublicSet(StrEnum):
    """The sets that can be fetched."""

    BILKENT = "bilkent"
    FIRENET = "firenet"
    BACKGROUNDS = "backgrounds"


def fetch(
    name: Annotated[PublicSet, typer.Argument(help="Fire clips, test photos or backgrounds.")],
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put it.")],
    mirror: Annotated[
        str | None, typer.Option(metavar="URL", help="Get each file from URL/<host>/<path>.")
    ] = None,
) -> None:
    """Download a public set from its original hosts. Run it again to resume."""
    from flamesmith.sources.fetching import PUBLIC_SETS, fetch_set

    public = PUBLIC_SETS[name]
    print(f"{public.credit.text}\n{public.credit.url}\nTerms: {public.credit.terms}", flush=True)
    labelled = fetch_set(public, folder, mirror)
    for reject in labelled.rejected:
        print(f"Left out {reject}")
    print(
        f"{len(labelled.pictures):,} images. Give {folder} to `flamesmith init` as {public.option}."
    )
