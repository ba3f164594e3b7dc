"""The real photos that a detector is scored on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

from flamesmith.core.errors import InputError
from flamesmith.core.scenes import Box
from flamesmith.formats.labelled import LabelledSet, Picture
from flamesmith.formats.listing import folder_of
from flamesmith.sources.splits import draw


@dataclass(frozen=True)
class Photo:
    """A picture with its flames. One with none is known to be fire-free."""

    source: str
    picture: Picture
    boxes_xyxy: list[Box]


def scored_photos(sets: Mapping[str, LabelledSet]) -> list[Photo]:
    """The photos whose labels say where the flames are, or that there are none."""
    photos = []
    for name, found in sets.items():
        labelled = {folder_of(picture.name) for picture in found.pictures if picture.labelled}
        if bare := sorted({folder_of(picture.name) for picture in found.pictures} - labelled):
            folder = f"{name}/{bare[0]}".rstrip("/")
            raise InputError(
                f"The test photos in {folder} have no labels. If they show "
                "no fire, put them in a folder named no-fire. Otherwise label their flames."
            )
        if not found.flame_classes and any(picture.regions for picture in found.pictures):
            raise InputError(
                f"No class of the test set {name} is flame: {', '.join(found.classes)}. "
                "Name the flame one with --flame-class, or the param ingest.flame_class."
            )
        for picture in found.pictures:
            boxes = [region.xyxy for region in found.flames(picture)]
            if boxes or found.fire_free(picture):
                photos.append(Photo(name, picture, boxes))
    return photos


def for_validation(groups: Sequence[str], burning: Sequence[bool], share: float) -> list[bool]:
    """Which photos choose settings; the others are reported. A group is never divided.

    If either part would be left with no fire, none is taken for validation.
    """
    chosen = [draw(group) < share for group in groups]
    return chosen if len(set(compress(chosen, burning))) == 2 else [False] * len(groups)
