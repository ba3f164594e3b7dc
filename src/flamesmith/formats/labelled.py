"""The one type that every label format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pycocotools import mask as coco_mask

from flamesmith.core.arrays import Mask, Pixels
from flamesmith.core.scenes import Box
from flamesmith.formats.classes import may_show_fire
from flamesmith.formats.images import read_image, read_rgba
from flamesmith.formats.rejects import Reject

Split = Literal["train", "val", "test"]
Size = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Region:
    """One labelled thing, in pixel edges of the upright image: a box, perhaps with an outline."""

    label: str
    xyxy: Box
    polygons: tuple[Sequence[float], ...] = ()  # each x1, y1, x2, y2, ...
    rle: dict[str, Any] | None = None  # COCO's compressed RLE, at the size of the image

    @property
    def outlined(self) -> bool:
        """Whether the region has more than a box."""
        return bool(self.polygons or self.rle)

    def mask(self, size_wh: Size) -> Mask | None:
        """The image-sized mask, or None for a bare box."""
        encoded: Any = self.rle
        if self.polygons:
            rings: Any = [list(ring) for ring in self.polygons]
            encoded = coco_mask.merge(coco_mask.frPyObjects(rings, size_wh[1], size_wh[0]))
        return None if encoded is None else coco_mask.decode(encoded).astype(bool, order="C")


@dataclass(frozen=True, slots=True)
class Picture:
    """An image or a video frame. Of one that is not `labelled` nothing is known."""

    name: str  # its path inside the source
    path: Path  # a plain image file
    size_wh: Size
    regions: tuple[Region, ...] = ()
    labelled: bool = False
    split: Split | None = None  # the user's own
    clip: str | None = None
    frame: int | None = None  # its place in the clip
    cutout: bool = False  # its alpha is the flame's matte

    def read(self) -> Pixels:
        """The upright RGB pixels."""
        return read_image(self.path)

    def read_rgba(self) -> Pixels:
        """The upright pixels with straight alpha."""
        return read_rgba(self.path)


@dataclass(frozen=True)
class Credit:
    """Who made a source and on what terms, as the source itself states them."""

    text: str = ""
    terms: str = ""
    url: str = ""


@dataclass(frozen=True)
class LabelledSet:
    """What one source holds."""

    format: str
    classes: tuple[str, ...]  # in the order of the user's ids
    pictures: list[Picture]
    rejected: list[Reject]
    flame_classes: tuple[str, ...] = ()
    credit: Credit = Credit()
    class_ids: tuple[int, ...] = ()  # COCO's category ids for `classes`; empty in other formats

    def flames(self, picture: Picture) -> list[Region]:
        """The regions of a picture that are flame."""
        return [region for region in picture.regions if region.label in self.flame_classes]

    def fire_free(self, picture: Picture) -> bool:
        """Whether the labels say that there is neither flame nor smoke."""
        if not picture.labelled or self.flames(picture):
            return False
        if picture.regions and not self.flame_classes:
            return False  # whoever labelled it was not looking for fire
        return not any(may_show_fire(region.label) for region in picture.regions)
