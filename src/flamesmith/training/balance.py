"""The odds of drawing each real flame, set so that no clip dominates."""

from collections.abc import Sequence

import numpy as np

from flamesmith.core.arrays import Floats

MAX_CLIP_SHARE = 0.2


def balanced_weights(
    origins: Sequence[str], max_share: float, merits: Floats | None = None
) -> Floats:
    """Each flame's chance of being drawn, in proportion to its merit as far as the cap allows.

    No origin gets over `max_share`, or over an equal share where there are too few for that.
    """
    merits = np.ones(len(origins)) if merits is None else merits
    _, origin = np.unique(origins, return_inverse=True)
    totals = np.bincount(origin, merits)
    cap = max(max_share, 1 / len(totals))
    shares, left, unserved = np.empty(len(totals)), 1.0, totals.sum()
    for number in np.argsort(-totals):  # what the cap takes from one goes to all the smaller ones
        shares[number] = min(cap, left * totals[number] / unserved)
        left, unserved = left - shares[number], unserved - totals[number]
    return merits * (shares / totals)[origin]
