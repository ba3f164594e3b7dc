"""From backgrounds to an exported dataset, with no project."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from flamesmith.api.bank import load_bank
from flamesmith.api.screening import screen
from flamesmith.core.files import write_json
from flamesmith.core.flames import save_flames
from flamesmith.core.sheets import SHEET_SCENES, save_scene_sheet
from flamesmith.formats.bilkent import CREDIT
from flamesmith.formats.rejects import Reject
from flamesmith.fusion.backgrounds import load_backgrounds
from flamesmith.fusion.batches import make_scenes, require_fire
from flamesmith.fusion.params import FuseParams
from flamesmith.nets.devices import repeatable
from flamesmith.release.export import Exported, check_destination, export_scenes
from flamesmith.release.layouts import Format
from flamesmith.release.manifest import Counts, Description, Source
from flamesmith.release.provenance import screened_sources
from flamesmith.release.staging import check_room

if TYPE_CHECKING:
    from flamesmith.release.real import RealSet

SHEET, LEFT_OUT = "sheet.jpg", "left-out.json"
REJECTS_SHOWN = 10
BUNDLED_SOURCE = Source(
    role="flames",
    name="Bilkent VisiFire, through flamesmith's bundled weights",
    pictures=2683,
    credit=f"{CREDIT.text} {CREDIT.url}",
    terms=CREDIT.terms,
)


def synthesise(
    backgrounds: Sequence[Path],
    out: Path,
    params: FuseParams,
    fmt: Format,
    *,
    model: Path | None = None,
    keep: Sequence[str] = (),
    real: "RealSet | None" = None,
    share: float | None = None,
    flame_class: str | None = None,
) -> Exported:
    """Screen the backgrounds, draw flames, and export the scenes with a card and a sheet."""
    check_destination(out, fmt)
    check_room(out, (SHEET, LEFT_OUT))
    held_out = real.held_out if real else []
    with tempfile.TemporaryDirectory(prefix="flamesmith-", ignore_cleanup_errors=True) as scratch:
        flames, screened, exposure = (Path(scratch, n) for n in ("bank", "screened", "exposure"))
        with repeatable(), ThreadPoolExecutor(1) as aside:
            drawing = aside.submit(load_bank, model, seed=params.seed)
            rejected = screen(
                backgrounds, screened, params.size, keep, flame_class, held_out
            ).rejected
            bank = drawing.result()
        save_flames(flames, bank.flames)
        bank.exposure.save(exposure)
        found = load_backgrounds(screened)
        sources = [source for source in screened_sources(screened) if source.role != "test"]
        description = Description(
            classes=found.classes,
            fire_class=found.fire_class,
            coco_ids=found.coco_ids,
            counts=Counts(scenes=params.count),
            recipe=params.recipe,
            sources=[BUNDLED_SOURCE] * (model is None) + sources,
            weights=bank.weights,
            params={"fuse": params.model_dump()},
        )
        scenes = make_scenes(flames, screened, exposure, params, range(params.count))
        first = list(islice(scenes, SHEET_SCENES))
        require_fire([len(scene.made["fires"]) for scene in first], params)

        def extras(root: Path) -> None:
            save_scene_sheet(root / SHEET, first)
            if rejected:
                write_json(root / LEFT_OUT, list(map(str, rejected)))

        done = export_scenes(
            chain(first, scenes), out, fmt, description, real=real, share=share, extras=extras
        )
    looks = (
        f"{out / SHEET} shows the first scenes and their boxes. Night, fire-free scenes and "
        "unboxed decoys in fire colours are there on purpose."
    )
    used = f"Backgrounds used: {len(found.items):,}."
    return replace(done, notes=[*done.notes, used, *_listed(rejected, out), looks])


def _listed(rejected: Sequence[Reject], out: Path) -> list[str]:
    if not rejected:
        return []
    head = f"{len(rejected):,} left out of the backgrounds, all listed in {out / LEFT_OUT}:"
    shown = [f"  {reject}" for reject in rejected[:REJECTS_SHOWN]]
    return [head, *shown, "--keep NAME uses one that was wrongly taken for fire."]
