"""Screening backgrounds that belong to no project."""

import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.formats.labelled import LabelledSet, Picture
from flamesmith.sources.background_sets import BackgroundSet, open_backgrounds
from flamesmith.sources.backgrounds import Screened, screen_backgrounds
from flamesmith.sources.screen_params import ScreenParams


def screen(
    paths: Iterable[Path],
    out: Path,
    size: int,
    keep: Sequence[str],
    flame_class: str | None = None,
    held_out: Sequence[Picture] = (),
) -> Screened:
    """Write the usable photos of some folders, zips, videos or files to `out`.

    Copies of the `held_out` pictures, which a detector will be scored on, are not usable.
    """
    with tempfile.TemporaryDirectory(prefix="flamesmith-") as unpacked:
        sets: dict[str, BackgroundSet] = {}
        for number, path in enumerate(dict.fromkeys(paths), 1):
            found = open_backgrounds(path, Path(unpacked, str(number)), flame_class)
            name = f"{found.name}-{number}" if found.name in sets else found.name
            sets[name] = replace(found, name=name)
        if not sets:
            raise InputError("Name at least one folder of backgrounds.")
        longest = max(ScreenParams().max_side, size)
        params = ScreenParams(keep=list(keep), max_side=longest)
        tests = {"real": LabelledSet("photos", (), list(held_out), [])} if held_out else None
        return screen_backgrounds(list(sets.values()), out, params, tests)
