"""`flamesmith synth`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from flamesmith.cli.export import FlameClassOption, RealOption, ShareOption, real_set_for
from flamesmith.core.errors import InputError
from flamesmith.release.layouts import Format


class Recipe(StrEnum):
    """The values of `fuse.recipe`."""

    DEFAULT = "default"
    PASTE = "paste"
    PAPER = "paper"


def synth(
    backgrounds: Annotated[
        list[Path],
        Option(help="Fire-free photos or videos: a folder, zip or file. Repeat it for several."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the dataset.")],
    count: Annotated[int, Option(help="Scenes to make.")] = 1000,
    model: Annotated[
        Path | None,
        Option(metavar="DIR", help="A project, or its data/models. Default: the bundled weights."),
    ] = None,
    recipe: Annotated[Recipe, Option(help="How flames are fused.")] = Recipe.DEFAULT,
    seed: Annotated[int, Option(help="The same seed gives the same scenes.")] = 0,
    workers: Annotated[int | None, Option(min=1, help="Default: one for each core.")] = None,
    size: Annotated[int, Option(metavar="PX", help="Longer side of a scene.")] = 640,
    fmt: Annotated[Format, Option("--format", help="The layout to write.")] = Format.YOLO,
    keep: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A photo, or a pattern, to use even if it seems to show fire."),
    ] = None,
    real: RealOption = None,
    share: ShareOption = None,
    flame_class: FlameClassOption = None,
) -> None:
    """Put labelled fire on your own photos. Needs no project, training or network."""
    from flamesmith.core.params import parse_section
    from flamesmith.fusion.params import FuseParams

    values = {"count": count, "recipe": recipe.value, "seed": seed, "size": size}
    params = parse_section(FuseParams, "fuse", values)
    for path in [*backgrounds, *filter(None, [model])]:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
    for path in backgrounds:
        if out.resolve().is_relative_to(path.resolve()):
            raise InputError(f"Scenes would land among the backgrounds. Put --out outside {path}.")
    if workers:
        os.environ["FLAMESMITH_WORKERS"] = str(workers)
    real_set = real_set_for(out, real, share, flame_class if real else None)
    from flamesmith.api.synthesis import synthesise

    done = synthesise(
        backgrounds,
        out,
        params,
        fmt,
        model=model,
        keep=keep or (),
        real=real_set,
        share=share,
        flame_class=flame_class,
    )
    print(done.summary(out))
