"""Reading an image of any common kind as upright 8-bit pixels."""

import os
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError
from pillow_heif import register_heif_opener

from flamesmith.core.arrays import Mask, Pixels
from flamesmith.formats.rejects import BadFile

MAX_PIXELS = 120_000_000
IMAGE_SUFFIXES = frozenset(
    ".jpg .jpeg .jfif .png .webp .heic .heif .avif .bmp .tif .tiff .gif".split()  # noqa: SIM905
)
_DECODERS = ("JPEG", "PNG", "HEIF", "WEBP", "BMP", "TIFF", "GIF", "AVIF")
_LAST_BYTES = {"JPEG": b"\xff\xd9", "PNG": b"IEND\xaeB`\x82"}
_TOO_LARGE = f"the image has more than {MAX_PIXELS:,} pixels"

register_heif_opener()
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # MAX_PIXELS decides


class Header(NamedTuple):
    """What an image file says of itself."""

    size_wh: tuple[int, int]  # upright
    orientation: int  # EXIF's: 1 is upright, and 5 to 8 swap width and height
    has_alpha: bool


def read_header(path: Path) -> Header:
    """Describe an image, decoding it only if it seems to have been cut short."""
    with _opened(path) as image:
        orientation = _orientation(image)
        size = image.size if orientation < 5 else (image.height, image.width)
        if (ending := _LAST_BYTES.get(image.format or "")) and (file := getattr(image, "fp", None)):
            file.seek(-len(ending), os.SEEK_END)
            if file.read() != ending:
                image.draft(None, (1, 1))
                image.load()
        return Header(size, orientation, image.has_transparency_data)


def image_size(path: Path) -> tuple[int, int]:
    """The upright width and height."""
    return read_header(path).size_wh


def read_image(path: Path, at_least: int | None = None) -> Pixels:
    """Upright RGB. With `at_least`, a JPEG may come shrunk to no less than that side, faster."""
    return _read(path, "RGB", at_least)


def read_rgba(path: Path) -> Pixels:
    """Upright RGBA with straight alpha."""
    return _read(path, "RGBA")


def read_values(path: Path) -> Pixels:
    """A mask's stored values, upright: (H, W) grey levels or palette indices, or RGB on black."""
    with _opened(path) as image:
        if len(image.getbands()) == 1:
            return turn_upright(np.array(image), _orientation(image))
    rgba = read_rgba(path)
    colour, opaque = rgba[..., :3], rgba[..., 3:] > 127
    if not opaque.all() and not (colour * opaque).any():  # drawn in black on a clear layer
        return opaque[..., 0] * np.uint8(255)
    return colour * opaque


def read_mask(path: Path) -> Mask:
    """Where a two-level image is on, be it 0/1, 0/255, coloured or a JPEG."""
    rgba = read_rgba(path)
    level = rgba[..., :3].max(axis=2) * (rgba[..., 3] > 127)
    return level > level.max() // 2


def turn_upright(pixels: Pixels, orientation: int) -> Pixels:
    """Apply an EXIF orientation to stored pixels."""
    if orientation >= 5:
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    if orientation in (3, 4, 7, 8):
        pixels = pixels[::-1]
    return np.ascontiguousarray(pixels)


def _read(path: Path, mode: str, at_least: int | None = None) -> Pixels:
    with _opened(path) as image:
        orientation = _orientation(image)
        if at_least:
            image.draft(None, (at_least, at_least))
        if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it
            image = Image.fromarray((np.asarray(image) >> 8).clip(0, 255).astype(np.uint8))
        elif image.mode == "P":
            image = image.convert("RGBA")
        pixels = np.array(image if image.mode == mode else image.convert(mode))
        return turn_upright(pixels, orientation)


def _orientation(image: Image.Image) -> int:
    # TIFF and HEIF come upright from their decoders; the first has no such key, the second says 1.
    if "exif" not in image.info:
        return 1
    try:
        orientation = image.getexif().get(ExifTags.Base.Orientation)
    except (SyntaxError, struct.error):  # damaged metadata does not spoil the pixels
        return 1
    return int(orientation) if orientation and orientation in range(1, 9) else 1


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path, formats=_DECODERS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise BadFile(_TOO_LARGE, path.name)
            yield image
    except Image.DecompressionBombError:
        raise BadFile(_TOO_LARGE, path.name) from None
    except UnidentifiedImageError:
        raise BadFile("the file is not an image", path.name) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadFile("the image is damaged or unreadable", f"{path.name}: {cause}") from error
