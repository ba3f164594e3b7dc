"""Fire on one picture."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps
from torch import Tensor

from flamesmith.api.bank import Bank, settings
from flamesmith.api.samples import Sample, as_sample
from flamesmith.core.arrays import Mask, Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.scenes import Scene, SceneObject
from flamesmith.formats.images import read_image
from flamesmith.fusion.compositor import Compositor
from flamesmith.fusion.params import FuseParams

MIN_SIDE = 16


def fuse(
    image: Path | str | Image.Image | Tensor | Pixels,
    bank: Bank,
    *,
    seed: int | None = None,
    avoid: Iterable[Iterable[float]] = (),
    mask: Mask | None = None,
    params: FuseParams | None = None,
    first_label: int = 1,
) -> Sample:
    """A copy of `image`, at its own size, with fire in it; and the labels of that fire.

    `image` is a file, a PIL image, a (3, H, W) tensor or an (H, W, 3) array, in uint8 RGB. Flame
    covers none of the XYXY boxes in `avoid`, and shows only where the (H, W) `mask` is not zero.
    A picture that leaves no room gets no fire. It is not screened for flame of its own.
    """
    pixels = _as_array(image)
    if mask is not None and np.shape(mask) != pixels.shape[:2]:
        raise InputError(f"The mask is {np.shape(mask)}, and the picture {pixels.shape[:2]}.")
    allowed = None if mask is None else (np.asarray(mask) != 0) * np.uint8(255)
    compositor = Compositor(bank.flames, settings(params), bank.exposure)
    scene = add_fire(compositor, pixels, np.random.default_rng(seed), avoid, allowed)
    return as_sample(scene, first_label)


def add_fire(
    compositor: Compositor,
    image: Pixels,
    rng: np.random.Generator,
    avoid: Iterable[Iterable[float]],
    mask: Pixels | None = None,
) -> Scene:
    """A scene whose objects are only the new ones."""
    if image.dtype != np.uint8 or image.shape[2:] != (3,) or min(image.shape[:2]) < MIN_SIDE:
        raise InputError(
            f"Fire is added to uint8 RGB of at least {MIN_SIDE} px a side, and this picture is "
            f"{image.dtype} of shape {image.shape}. Add it before normalising."
        )
    boxes = np.array([*avoid], float)
    if len(boxes) and boxes.shape[1:] != (4,):
        raise InputError("`avoid` is a list of boxes, each x1, y1, x2, y2.")
    objects = [SceneObject(-1, (x1, y1, x2, y2)) for x1, y1, x2, y2 in boxes]
    scene = compositor.fuse(np.ascontiguousarray(image), rng, objects=objects, mask=mask, fire=True)
    return Scene(scene.image, scene.objects[len(objects) :], scene.made)


def _as_array(image: Path | str | Image.Image | Tensor | Pixels) -> Pixels:
    if isinstance(image, Path | str):
        return read_image(Path(image))
    if isinstance(image, Image.Image):
        return np.asarray(ImageOps.exif_transpose(image).convert("RGB"))
    return image.movedim(0, -1).numpy(force=True) if isinstance(image, Tensor) else image
