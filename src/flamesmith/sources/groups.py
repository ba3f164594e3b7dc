"""Grouping the pictures that must stay on one side of a split."""

import re
from collections.abc import Hashable, Iterator, Sequence
from itertools import compress, pairwise

from flamesmith.formats.labelled import Picture
from flamesmith.formats.listing import folder_of, stem_of
from flamesmith.formats.names import roboflow_original
from flamesmith.sources.duplicates import same_shot, scene_labels


def group_pictures(
    pictures: Sequence[Picture], signatures: Sequence[bytes], sources: Sequence[str] | None = None
) -> list[str]:
    """The group of each picture, named for its first clip or picture.

    A group joins the frames of a clip, Roboflow's copies of an upload, and near-duplicates.
    Give each picture's source where there are several: clips in two may share a name.
    """
    scopes = [f"{source}/" for source in sources] if sources else [""] * len(pictures)
    first: dict[Hashable, int] = {}
    links = []
    for index, (scope, picture) in enumerate(zip(scopes, pictures, strict=True)):
        for kind, key in enumerate((picture.clip, roboflow_original(picture.name))):
            if key is not None:
                links.append((first.setdefault((scope, kind, key), index), index))
    links += _alike_neighbours(pictures, signatures, scopes)
    labels = scene_labels(signatures, links).tolist()
    names: dict[int, tuple[bool, str]] = {}
    for label, scope, picture in zip(labels, scopes, pictures, strict=True):
        name = picture.clip is None, scope + (picture.clip or picture.name)
        names[label] = min(names.get(label, name), name)
    return [names[label][1] for label in labels]


def place_in_series(picture: Picture) -> tuple[str, int]:
    """A picture's clip and frame, or else its name apart from its last number, and that number."""
    if picture.clip is not None and picture.frame is not None:
        return picture.clip, picture.frame
    stem = roboflow_original(picture.name) or stem_of(picture.name)
    match = re.fullmatch(r"(.*?)(\d{1,18})(\D*)", stem)
    series, number = (match[1] + match[3], int(match[2])) if match else (stem, 0)
    return f"{folder_of(picture.name)}/{series}", number


def _alike_neighbours(
    pictures: Sequence[Picture], signatures: Sequence[bytes], scopes: list[str]
) -> Iterator[tuple[int, int]]:
    """img_41 and img_42, of one size and look, are frames of a video that nobody named."""
    places = sorted(
        (scopes[index], picture.size_wh, *place_in_series(picture), index)
        for index, picture in enumerate(pictures)
        if picture.clip is None and not picture.cutout
    )
    pairs = [(one[-1], two[-1]) for one, two in pairwise(places) if one[:3] == two[:3]]
    alike = same_shot([signatures[i] for i, _ in pairs], [signatures[j] for _, j in pairs])
    return compress(pairs, alike)
