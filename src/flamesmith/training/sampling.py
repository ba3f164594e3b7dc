"""Drawing flames from both generators until there are enough that pass the filters."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from flamesmith.core.arrays import Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.flames import Flame
from flamesmith.core.parallel import run_shards
from flamesmith.core.progress import track
from flamesmith.metrics.copies import CopyFinder
from flamesmith.metrics.traits import spread
from flamesmith.training.generators import FlameGenerator
from flamesmith.training.noise import batches
from flamesmith.training.profile import COLLAPSED_BELOW
from flamesmith.training.sample_params import SampleParams
from flamesmith.training.workers import workers_for

TRIES = 5  # draws allowed for each flame wanted
FAULTS = ("blank", "broken", "copy")


def sample_flames(
    models: Path, params: SampleParams, training: Sequence[Flame] = ()
) -> tuple[list[Flame], dict[str, dict[str, int]]]:
    """Small flames in the shares of the mix, and for each generator what was kept and dropped.

    Copies can be told only when the `training` flames are given.
    """
    finder = CopyFinder(training) if training else None
    flames: list[Flame] = []
    tallies = {}
    rng = np.random.default_rng(params.seed)
    for kind, count in params.mix.counts(params.count).items():
        tally: Counter[str] = Counter()
        if count:
            generator = FlameGenerator(models / f"{kind}.safetensors", kind, params)
            passing = islice(_passing(generator, params, count, finder, tally), count)
            kept = np.array(list(track(passing, f"Sampling the {kind}", count)))
            _check(generator, params, kept, count, tally)
            aspects = generator.profile.aspects(kept, rng).tolist()
            flames += [Flame(*flame, kind) for flame in zip(kept, aspects, strict=True)]
        tallies[kind] = {"kept": count} | {fault: tally[fault] for fault in FAULTS}
    return [flames[number] for number in rng.permutation(len(flames))], tallies


def _drawer(path: Path, kind: str, params: SampleParams) -> Callable[[range], Pixels]:
    return FlameGenerator(path, kind, params).draw


def _passing(
    generator: FlameGenerator,
    params: SampleParams,
    count: int,
    finder: CopyFinder | None,
    tally: Counter[str],
) -> Iterator[Pixels]:
    prepare = partial(_drawer, kind=generator.kind, params=params)
    jobs = batches(TRIES * max(count, 32))
    for drawn in run_shards(prepare, [generator.path], jobs, workers_for(count)):
        faults = generator.profile.faults(drawn) if params.drop_faulty else [None] * len(drawn)
        copies = finder.match(drawn).copies if finder else [False] * len(drawn)
        for pixels, fault, copy in zip(drawn, faults, copies, strict=True):
            if reason := "copy" if copy else fault:
                tally[reason] += 1
            else:
                yield pixels


def _check(
    generator: FlameGenerator, params: SampleParams, kept: Pixels, count: int, tally: Counter[str]
) -> None:
    kind = generator.kind
    if len(kept) < count:
        dropped = ", ".join(f"{number} {reason}" for reason, number in tally.most_common())
        cause = f"Only {len(kept)} of the {kind}'s samples are usable ({dropped})."
    elif (
        params.drop_faulty
        and count >= 8
        and spread(kept) < COLLAPSED_BELOW * generator.profile.spread
    ):
        cause = f"The {kind} has collapsed: its samples are all alike."
    else:
        return
    copying = tally["copy"] > tally.total() / 2
    cure = f"Add footage or raise train_{kind}.augment" if copying else f"Raise train_{kind}.steps"
    raise InputError(f"{cause} {cure}, or set sample.mix.{kind} to 0.")
