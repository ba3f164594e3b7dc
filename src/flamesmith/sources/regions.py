"""One labelled region of a picture, made into a flame or refused with a reason."""

from dataclasses import dataclass

import cv2
import numpy as np

from flamesmith.core.arrays import Floats, Mask, Pixels
from flamesmith.core.scenes import Box
from flamesmith.inference.pixels import load_classifier
from flamesmith.sources.crop_params import CropParams
from flamesmith.sources.cutting import lift, main_body, taper
from flamesmith.sources.mattes import distance_to, flame_matte

TOO_SMALL = "too small"
NO_FLAME = "no flame in it"
SLICED = "mostly cut off by an overlay, the frame or its label"
SHAPELESS = "it fills its box, and shows no outline"
CONTEXT = 0.3  # of a region's size, taken on each side
# How far a flame may reach out of its label, in the label's size. Outlines are often rough.
OUTLINE_SLACK, BOX_SLACK = 0.18, 0.12
OUTSIDE, LABELLED, BARRED, OWN = 0, 1, 2, 4


class UnusableError(Exception):
    """A region that gives no flame. The message is the reason."""


@dataclass(frozen=True)
class Patch:
    """A region with its surroundings, shrunk if it is large."""

    image: Pixels
    inside: Mask
    around: Mask  # known not to be flame
    barred: Mask  # overlays and the frame's edge
    boxed: bool  # it has no outline
    slack: float  # pixels
    window: tuple[slice, slice]  # where it lies in its picture

    @classmethod
    def of(
        cls, image: Pixels, layout: Pixels, xyxy: Box, outline: Mask | None, max_side: int
    ) -> "Patch":
        """`layout` is the picture's `lay_out`. With no `outline`, the region is its box."""
        x1, y1, x2, y2 = map(round, xyxy)
        size = float(np.sqrt((x2 - x1) * (y2 - y1)))
        margin = int(CONTEXT * size) + 6
        top, left = max(0, y1 - margin), max(0, x1 - margin)
        window = np.s_[top : y2 + margin, left : x2 + margin]
        pixels, marks = image[window], layout[window].copy()
        if outline is None:
            marks[y1 - top : y2 - top, x1 - left : x2 - left] |= OWN
        else:
            marks[outline[window]] |= OWN
        barred = marks & BARRED > 0
        scale = min(1.0, max_side / max(x2 - x1, y2 - y1, 1))
        if scale < 1:
            pixels, marks = shrink(pixels, scale), shrink(marks, scale, cv2.INTER_NEAREST_EXACT)
            barred = shrink(barred.astype(np.float32), scale) > 0
        around = (distance_to(marks & (OWN | LABELLED) > 0) > 2) & ~barred
        slack = 2 + (BOX_SLACK if outline is None else OUTLINE_SLACK) * size * scale
        return cls(
            pixels, (marks & OWN > 0) & ~barred, around, barred, outline is None, slack, window
        )

    def matte(self, params: CropParams) -> Floats:
        """How much of each pixel is flame."""
        general = load_classifier(params.classifier if self.boxed else "logistic")
        return flame_matte(self.image, self.inside, self.around, general, self.boxed)


def lay_out(labelled: Mask, overlays: Mask) -> Pixels:
    """What each pixel of a picture is, as flags: in some flame's label, or barred from crops."""
    barred = np.pad(overlays[2:-2, 2:-2], 2, constant_values=True)
    return labelled.view(np.uint8) * np.uint8(LABELLED) | barred.view(np.uint8) * np.uint8(BARRED)


def shrink(pixels: Pixels, scale: float, method: int = cv2.INTER_AREA) -> Pixels:
    """Resize by `scale`, to a pixel at the least."""
    height, width = (max(1, round(length * scale)) for length in pixels.shape[:2])
    return cv2.resize(pixels, (width, height), interpolation=method)


def cut_flame(patch: Patch, params: CropParams) -> Pixels:
    """The patch's flame as tight premultiplied RGBA."""
    check_size(patch.inside, params)
    matte = patch.matte(params)
    solid = patch.inside & (matte > 0.5)
    if solid.sum() < 0.15 * patch.inside.sum() or not _glows(patch, solid):
        raise UnusableError(NO_FLAME)
    barred = patch.barred | (distance_to(patch.inside) > patch.slack)
    alpha = main_body(taper(matte, patch.image, barred), patch.inside)
    if (alpha > 0.5).sum() < 0.5 * solid.sum() or _is_sliced(matte > 0.5, barred):
        raise UnusableError(SLICED)
    flame = lift(patch.image, alpha)
    body = flame[..., 3] > 100
    check_size(body, params)
    if body[bounds(body)].mean() > 0.85:
        raise UnusableError(SHAPELESS)
    if params.alpha == "rectangle":
        return _rectangle(patch, alpha > 0.5, params)
    return flame[bounds(flame[..., 3] > 0)]


def take_cutout(rgba: Pixels, params: CropParams) -> Pixels:
    """A user's own cut-out, with straight alpha, as tight premultiplied RGBA."""
    check_size(rgba[..., 3] > 0, params)
    flame = cv2.cvtColor(rgba[bounds(rgba[..., 3] > 0)], cv2.COLOR_RGBA2mRGBA)
    if params.alpha == "rectangle":
        flame[..., 3] = 255
    return shrink(flame, min(1.0, params.max_side / max(flame.shape[:2])))


def bounds(mask: Mask) -> tuple[slice, slice]:
    """The smallest window that holds a mask."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    return np.s_[y : y + height, x : x + width]


def check_size(mask: Mask, params: CropParams) -> None:
    """Refuse a flame that is too short, or has too few pixels to show a shape."""
    if max(mask[bounds(mask)].shape) < params.min_side or mask.sum() < params.min_side**2 / 5:
        raise UnusableError(TOO_SMALL)


def _glows(patch: Patch, solid: Mask) -> bool:
    """Whether the hottest part is bright, orange to white, and stands out as lit smoke does not."""
    colours = patch.image[solid].astype(np.float32)
    heat = colours[:, 0] + colours[:, 1]
    cool, hot = np.quantile(heat, [0.1, 0.85])
    red, green, blue = colours[heat >= hot].mean(0)
    if np.mean(colours[:, 1] - colours[:, 2]) < 10:  # grey, as in infrared, or pink
        return False
    if green > 225:
        return True
    surroundings = patch.image[patch.around, 0]
    engulfed = len(surroundings) > 0 and np.quantile(surroundings, 0.25) > 0.65 * red
    fiery = red > 205 and red - blue > 60 and green - blue > 0.33 * (red - blue)
    return bool(fiery and hot - cool > 40 and not engulfed)


def _is_sliced(flame: Mask, barred: Mask) -> bool:
    """Whether much of the flame's top and sides is a cut. A flat base is natural."""
    flame = flame & ~barred
    padded = np.pad(barred, 1)
    cut = flame & (padded[:-2, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:])
    return bool(cut.sum() > 2 * np.sqrt(flame.sum()))


def _rectangle(patch: Patch, flame: Mask, params: CropParams) -> Pixels:
    """The flame's box, or the tallest band of it that no overlay crosses."""
    window = bounds(flame)
    crossed = np.flatnonzero(np.r_[True, patch.barred[window].any(1), True])
    tallest = np.diff(crossed).argmax()
    band = slice(crossed[tallest], crossed[tallest + 1] - 1)
    if flame[window][band].sum() < 0.5 * flame.sum():
        raise UnusableError(SLICED)
    check_size(flame[window][band], params)
    return cv2.cvtColor(patch.image[window][band], cv2.COLOR_RGB2RGBA)
