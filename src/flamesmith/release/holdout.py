"""Choosing what validates an export when nobody has said."""

from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple

from flamesmith.sources.splits import draw

TARGET, LEAST, MOST = 0.1, 0.05, 0.35
_APART = "Validation uses backgrounds that training does not"
_NEAR = f"{_APART}. There are too few distinct views, so training may have near-duplicates of them."


class Origin(NamedTuple):
    """Where a scene's background came from."""

    camera: str
    group: str
    background: str


def hold_out(units: Sequence[str], most: float = MOST, needed: Container[str] = ()) -> set[str]:
    """The units that validate, given each picture's: about a tenth of the pictures, or none.

    A unit's name decides, so it stays on its side as others are added. Only where that gives too
    few or too many pictures do the sizes count. Those that training has `needed` are never chosen.
    """
    shares = {unit: n / len(units) for unit, n in Counter(units).items() if unit not in needed}
    chosen = {unit for unit in shares if draw(unit) < TARGET}
    if LEAST <= sum(shares[unit] for unit in chosen) <= most:
        return chosen
    chosen, total = set(), 0.0
    for unit in sorted(shares, key=draw):
        if total < TARGET and total + shares[unit] <= most:
            chosen.add(unit)
            total += shares[unit]
    return chosen if total >= LEAST / 2 else set()


def validation_scenes(origins: Sequence[Origin]) -> tuple[list[bool], str]:
    """Whether each scene validates, and a note on how far validation is apart from training.

    Whole groups of near-duplicates are held out, unless that would leave a camera with nothing
    in training: the detector is meant for those very views.
    """
    groups = [origin.group or origin.background for origin in origins]
    backgrounds = [origin.background for origin in origins]
    numbers = [str(number) for number in range(len(origins))]
    for units, most, spare_cameras, note in (
        (groups, MOST, True, f"{_APART}, nor any near-duplicate of them."),
        (backgrounds, 0.5, True, _NEAR),
        (backgrounds, 0.5, False, f"{_APART}. A camera with one still is in only one of the two."),
        (numbers, 0.5, False, "With so few backgrounds, validation shares them with training."),
    ):
        needed = _one_for_each_camera(origins, units) if spare_cameras else set()
        if chosen := hold_out(units, most, needed):
            return [unit in chosen for unit in units], note
    return [False] * len(origins), "One scene is too few to hold any out for validation."


def _one_for_each_camera(origins: Sequence[Origin], units: Sequence[str]) -> set[str]:
    """The unit of each camera that is last in line for validation."""
    pairs = {(unit, o.camera) for unit, o in zip(units, origins, strict=True) if o.camera}
    ordered = sorted(pairs, key=lambda pair: draw(pair[0]))
    return set({camera: unit for unit, camera in ordered}.values())
