"""Dividing groups of pictures between training and validation, without moving any placed before."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

Side = Literal["train", "val", "test", "unused"]

GAP_SHARE = 0.05  # of a clip's frames, left out before its held-out stretch
MAX_HELD = 0.4  # of the flames, where the smallest group is larger than the share asked for
MIN_GROUPS = 3  # with fewer, holding out a whole one costs too much


@dataclass(frozen=True, slots=True)
class Item:
    """One picture, as the split sees it."""

    group: str
    series: str  # its clip
    frame: int
    flames: int  # usable ones
    side: Side | None = None  # where an earlier run put it


def draw(group: str) -> float:
    """A number in [0, 1) that depends on the name alone."""
    return int.from_bytes(hashlib.sha256(group.encode()).digest()[:6]) / (1 << 48)


def split(items: Sequence[Item], val_share: float) -> list[Side]:
    """The side of each item: train, val, or unused where it would bring the two too close.

    Earlier sides are kept, and new pictures join their group. New groups fill validation up to
    `val_share` of the usable flames. Where whole groups cannot, the end of each clip does.
    """
    groups: dict[str, list[int]] = defaultdict(list)
    for index, item in enumerate(items):
        groups[item.group].append(index)
    sides = [item.side for item in items]
    fresh = {name: rows for name, rows in groups.items() if not any(sides[row] for row in rows)}
    for name in groups.keys() - fresh.keys():
        _join_placed(items, groups[name], sides)

    flames = {name: sum(items[row].flames for row in rows) for name, rows in groups.items()}
    useful = {name: flames[name] for name in sorted(fresh, key=_turn) if flames[name]}
    total, count = sum(flames.values()), sum(map(bool, flames.values()))
    in_val = [
        item for item, side in zip(items, sides, strict=True) if side == "val" and item.flames
    ]
    held = sum(item.flames for item in in_val)
    # Each clip held out is a kind of flame that the generators never see.
    room = max(2, round(val_share * count)) - len({item.group for item in in_val})
    chosen = _choose(useful, held, room, total, val_share) if count >= MIN_GROUPS else set()
    held += sum(useful[name] for name in chosen)
    for name, rows in fresh.items():
        is_val = name in chosen or (not flames[name] and _turn(name) < val_share)
        for row in rows:
            sides[row] = "val" if is_val else "train"
    if held < val_share * total / 4:
        for name in useful.keys() - chosen:
            _hold_out_stretches(items, fresh[name], sides, val_share)
    return [side or "unused" for side in sides]


def _turn(group: str) -> float:
    """A group's draw, whatever its source's folder is called."""
    return draw(group.split("/", 1)[-1])


def _choose(flames: dict[str, int], held: int, room: int, total: int, share: float) -> set[str]:
    """Take up to `room` groups in turn while they fit. Small ones go first, to fit a second."""
    target = share * total
    chosen: set[str] = set()
    for largest in (0.6 * target, 1.25 * target):
        for name, count in flames.items():
            fits = count <= largest and held + count <= 1.25 * target
            wanted = held < 0.75 * target and (len(chosen) < room or held < target / 3)
            if name not in chosen and fits and wanted:
                chosen.add(name)
                held += count
    smallest = min(flames.keys() - chosen, key=lambda name: (flames[name], name), default=None)
    if smallest and held < target / 3 and held + flames[smallest] <= MAX_HELD * total:
        chosen.add(smallest)
    return chosen


def _series(items: Sequence[Item], rows: list[int]) -> list[list[int]]:
    series: dict[str, list[int]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: items[row].frame):
        series[items[row].series].append(row)
    return list(series.values())


def _hold_out_stretches(
    items: Sequence[Item], rows: list[int], sides: list[Side | None], share: float
) -> None:
    for clip in _series(items, rows):
        with_flames = [place for place, row in enumerate(clip) if items[row].flames]
        if len(with_flames) < 2:
            continue
        start = with_flames[-max(1, round(share * len(with_flames)))]
        gap = round(GAP_SHARE * len(with_flames))
        for place in range(max(start - gap, with_flames[0] + 1), len(clip)):
            sides[clip[place]] = "val" if place >= start else "unused"


def _join_placed(items: Sequence[Item], rows: list[int], sides: list[Side | None]) -> None:
    """In a group that lies on both sides, a new frame follows its neighbours, if they agree."""
    placed = Counter(sides[row] for row in rows if sides[row])
    if len(placed) == 1:
        for row in rows:
            sides[row] = next(iter(placed))
        return
    for clip in _series(items, rows):
        before: Side | None = None
        waiting: list[int] = []
        for row in clip:
            if (side := items[row].side) is None:
                waiting.append(row)
                continue
            for new in waiting:
                sides[new] = side if before in (None, side) else "unused"
            before, waiting = side, []
        for new in waiting:
            sides[new] = before
