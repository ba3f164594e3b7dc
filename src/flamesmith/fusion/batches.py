"""Making many scenes of a series, in worker processes or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

import cv2

from flamesmith.core.errors import InputError
from flamesmith.core.flames import load_flames
from flamesmith.core.parallel import run_shards
from flamesmith.core.scenes import StoredScene
from flamesmith.fusion.backgrounds import load_backgrounds
from flamesmith.fusion.params import FuseParams
from flamesmith.fusion.series import Series
from flamesmith.inference.regressions import Exposure

BATCH = 50


def make_scenes(
    bank: Path,
    screened: Path,
    exposure: Path,
    params: FuseParams,
    numbers: Sequence[int],
    workers: int | None = None,
) -> Iterator[StoredScene]:
    """Yield the scenes with these numbers, in order: the same bytes for any number of workers."""
    batches = [numbers[start : start + BATCH] for start in range(0, len(numbers), BATCH)]
    folders = [bank, screened, exposure]
    return chain.from_iterable(run_shards(partial(_prepare, params), folders, batches, workers))


def require_fire(fires: Sequence[int], params: FuseParams) -> None:
    """Stop if, by the number of fires in each of some scenes, the backgrounds have no room."""
    if params.fire_free < 0.5 and len(fires) >= 20 and not any(fires):
        raise InputError(
            "No fire fits on these backgrounds: their masks and labelled objects leave no room "
            "for a flame of `fuse.sizes.smallest`."
        )


def _prepare(
    params: FuseParams, bank: Path, screened: Path, exposure: Path
) -> Callable[[Sequence[int]], list[StoredScene]]:
    cv2.setNumThreads(1)
    series = Series(load_flames(bank), load_backgrounds(screened), params, Exposure.load(exposure))
    return lambda numbers: [series.stored(number) for number in numbers]
