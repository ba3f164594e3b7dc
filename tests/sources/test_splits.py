"""Whole groups go to one side, and stay there."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flamesmith.sources.splits import Item, split

clips = st.lists(st.tuples(st.integers(20, 60), st.integers(0, 5)), min_size=1, max_size=12)


def frames(lengths_and_flames, prefix="clip"):
    return [
        Item(f"{prefix}{clip}", f"{prefix}{clip}", frame, flames)
        for clip, (length, flames) in enumerate(lengths_and_flames)
        for frame in range(length)
    ]


def on(side, items, sides):
    return [item for item, own in zip(items, sides, strict=True) if own == side]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(clips)
def test_both_sides_get_a_useful_share_of_the_flames(sizes):
    items = frames(sizes)
    sides, total = split(items, 0.2), sum(item.flames for item in items)
    assert sum(item.flames for item in on("val", items, sides)) >= 0.05 * total
    assert sum(item.flames for item in on("train", items, sides)) >= 0.6 * total


@settings(max_examples=100, derandomize=True, deadline=None)
@given(clips, clips)
def test_adding_clips_and_frames_moves_nothing(first, more):
    items = frames(first)
    sides = split(items, 0.2)
    placed = [replace(item, side=side) for item, side in zip(items, sides, strict=True)]
    added = frames(more, "new") + [replace(item, frame=item.frame + 100) for item in items]
    assert split(placed + added, 0.2)[: len(items)] == sides
    assert split(placed, 0.2) == sides


@pytest.mark.parametrize("count", [3, 5, 12, 100])
def test_enough_clips_are_held_out_whole(count):
    items = frames([(20, 1)] * count)
    sides = split(items, 0.2)
    train, val = ({item.group for item in on(side, items, sides)} for side in ("train", "val"))
    assert not train & val
    assert len(train | val) == count and 0.15 <= len(val) / count <= 1 / 3


@pytest.mark.parametrize("sizes", [[(100, 1)], [(100, 1), (100, 2)], [(100, 5), (1, 1), (1, 1)]])
def test_too_few_clips_hold_out_a_stretch_after_a_gap(sizes):
    assert split(frames(sizes), 0.2)[:100] == ["train"] * 75 + ["unused"] * 5 + ["val"] * 20


def test_a_new_frame_follows_its_neighbours_and_a_bridge_is_left_out():
    sides = ["train", None, "train", None, "val", None]
    items = [Item("g", "clip", frame, 1, side) for frame, side in enumerate(sides)]
    bridge = Item("g", "photo", 0, 1)
    assert split([*items, bridge], 0.2) == [*["train"] * 3, "unused", "val", "val", "unused"]
