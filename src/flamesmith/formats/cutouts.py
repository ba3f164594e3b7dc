"""RGBA cut-outs: images that are one flame each, on a clear ground."""

from dataclasses import replace

from flamesmith.formats import shapes
from flamesmith.formats.classes import FIRE
from flamesmith.formats.labelled import Picture
from flamesmith.formats.rejects import BadFile

FAINTEST = 8  # alpha below this is the haze that background removers leave
MIN_CLEAR_SHARE = 0.1  # with less, it is a photo that happens to have an alpha channel


def as_cutout(picture: Picture) -> Picture | None:
    """An unlabelled picture with alpha as a cut-out, or None if it is a photo."""
    shown = picture.read_rgba()[..., 3] >= FAINTEST
    if not shown.any():
        raise BadFile("the image is wholly transparent")
    if 1 - shown.mean() < MIN_CLEAR_SHARE:
        return None
    return replace(picture, regions=(shapes.masked(FIRE, shown),), labelled=True, cutout=True)
