"""The splits that a source declares in a data.yaml or in lists such as val.txt."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from flamesmith.formats.labelled import Split
from flamesmith.formats.listing import Listing, folder_of, is_under, portable, stem_of
from flamesmith.formats.names import split_named
from flamesmith.formats.rejects import BadFile
from flamesmith.formats.text import read_lines


def declared_splits(listing: Listing, settings: dict[str, dict[str, Any]]) -> dict[str, Split]:
    """The split of each image that a list or a YAML file places."""
    named: set[tuple[str, Split]] = {
        (name, split)
        for name in listing.with_suffix(".txt")
        if (split := split_named(stem_of(name)))
    }
    for name, values in settings.items():
        named.update(_places(listing, folder_of(name), values))
    splits: dict[str, set[Split]] = defaultdict(set)
    for place, split in named:
        for image in _images(listing, place):
            splits[image].add(split)
    # People with no validation set point `val` at their training images.
    order: tuple[Split, ...] = ("train", "test", "val")
    return {image: min(found, key=order.index) for image, found in splits.items()}


def _places(listing: Listing, home: str, values: dict[str, Any]) -> Iterator[tuple[str, Split]]:
    """Exports carry the paths of other machines: the longest end that exists here is meant."""
    folders = {folder_of(image) for image in listing.images}
    for key, paths in values.items():
        if not (split := split_named(str(key))):
            continue
        for path in paths if isinstance(paths, list) else [paths]:
            parts = portable(path).split("/") if isinstance(path, str) else []
            parts = [part for part in parts if part not in ("", ".", "..")]
            for start in range(len(parts)):
                place = posixpath.join(home, *parts[start:])
                if place in listing or any(is_under(f"{folder}/", place) for folder in folders):
                    yield place, split
                    break
                if split_named(parts[start]):  # what is left would fit any split
                    break


def _images(listing: Listing, place: str) -> Iterator[str]:
    if place not in listing:
        yield from (image for image in listing.images if is_under(image, place))
        return
    for line in read_lines(listing.path(place)):
        with suppress(BadFile):
            if image := listing.find_image(line, place):
                yield image
