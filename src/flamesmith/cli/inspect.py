"""`flamesmith inspect`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from flamesmith.core.errors import InputError


def inspect(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="A folder, a zip or a video.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    flame_class: Annotated[
        str | None, typer.Option(metavar="NAME", help="The class of flames, if not fire or flame.")
    ] = None,
    sheet: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw a contact sheet to a .jpg or .png.")
    ] = None,
) -> None:
    """Show what would be read from a source, and each reject with its reason."""
    from flamesmith.formats.classes import require_named_class
    from flamesmith.formats.rejects import require_mostly_read
    from flamesmith.formats.source import survey_source
    from flamesmith.sources.inspection import describe, draw_sheet, summarise

    if sheet and sheet.suffix.lower() not in (".jpg", ".jpeg", ".png"):
        raise InputError(f"--sheet must end in .jpg or .png, not {sheet.name}.")
    if sheet and sheet.resolve().is_relative_to(path.resolve()):
        raise InputError(
            f"Write the sheet outside {path}, or it will be read as one of its images."
        )
    labelled = survey_source(path, flame_class)
    require_named_class(labelled.classes, flame_class)
    if labelled.pictures or labelled.rejected:
        summary = summarise(labelled)
        print(json.dumps(summary, indent=1) if as_json else describe(summary))
    if sheet and labelled.pictures:
        draw_sheet(labelled, sheet)
    require_mostly_read(str(path), len(labelled.pictures), labelled.rejected)
