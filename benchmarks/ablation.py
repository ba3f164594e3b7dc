"""The design and the table of `proof.py ablation`.

Every run switches off half of the effects, in the pattern of a Hadamard matrix and its negative.
Each effect is then measured by all the runs, and apart from every other effect and pair of effects.
Switching off one at a time would need about seven times the runs for the same precision.
"""

import statistics

import numpy as np
from scipy.linalg import hadamard

from flamesmith.fusion.params import Effects

NAMES = list(Effects.model_fields)
_HALF = hadamard(1 << (len(NAMES) - 1).bit_length())[:, -len(NAMES) :]
SIGNS = np.vstack([_HALF, -_HALF])  # a row for each run: 1 where an effect is as by default
_OFF = [[name for name, sign in zip(NAMES, row, strict=True) if sign < 0] for row in SIGNS]
RUNS = {
    f"run {number} without {' '.join(off)}": {"seed": number, "effects": dict.fromkeys(off, 0)}
    for number, off in enumerate(_OFF)
}


def worth(runs, name, key):
    """For each effect, what it adds to a figure, with the standard error."""
    if key not in runs[0][0][name]:
        return [""] * len(NAMES)
    values = np.array([statistics.mean(seed[name][key] for seed in seeds) for seeds in runs])
    gains = 2 * SIGNS.T @ values / len(values)
    unexplained = values - values.mean() - SIGNS @ gains / 2
    error = 2 * unexplained.std(ddof=1 + len(NAMES)) / len(values) ** 0.5
    return [f"{gain:+.1f} ± {error:.1f}" for gain in gains]
