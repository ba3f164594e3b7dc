"""Loading photos and scenes as a detector's examples, within a bound on memory."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.core.scenes import Box, StoredScene
from flamesmith.detector.examples import Example
from flamesmith.detector.params import DetectorParams
from flamesmith.formats.labelled import Picture

SET_BYTES = 1 << 30


def most_examples(params: DetectorParams) -> int:
    """How many pictures of one training set are held: no more than training draws."""
    return min(params.steps * params.batch, SET_BYTES // (3 * params.size**2))


def real_examples(
    pictures: Sequence[tuple[Picture, list[Box]]], params: DetectorParams
) -> list[Example]:
    """Labelled pictures, or a fixed sample of them. One that cannot be decoded is left out."""
    chosen = np.random.default_rng(0).permutation(len(pictures))[: most_examples(params)]
    examples = []
    for index in track(sorted(chosen), "Reading real pictures", len(chosen)):
        picture, boxes = pictures[index]
        try:
            examples.append(Example.of(picture.read(), boxes, params.size))
        except InputError as error:
            print(f"Left out: {error}")
    return examples


def scene_examples(
    scenes: Iterable[StoredScene], count: int, fire_class: int, params: DetectorParams
) -> list[Example]:
    """The first of `count` scenes, with their flames."""
    count = min(count, most_examples(params))
    return [
        Example.of(
            scene.decode().image,
            [thing.xyxy for thing in scene.objects if thing.class_id == fire_class],
            params.size,
        )
        for scene in track(islice(scenes, count), "Reading scenes", count)
    ]
