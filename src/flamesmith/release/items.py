"""What an export's writers are given: labelled pictures, and their classes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from flamesmith.core.scenes import SceneObject
from flamesmith.release.holdout import Origin

SPLITS = ("train", "val", "test")


@dataclass(frozen=True, slots=True)
class Item:
    """One picture of an export."""

    stem: str
    suffix: str
    split: str
    size_wh: tuple[int, int]
    objects: list[SceneObject]
    origin: Origin | None = None  # None for a real picture

    @property
    def file_name(self) -> str:
        return self.stem + self.suffix


@dataclass(frozen=True)
class Classes:
    """Names in the order of the objects' `class_id`, with the ids that COCO gives them."""

    names: list[str]
    coco_ids: list[int]

    @classmethod
    def of(cls, names: Sequence[str], coco_ids: Sequence[int]) -> "Classes":
        """With no ids given they start at 1, as COCO's consumers keep 0 for the background."""
        return cls(list(names), list(coco_ids or range(1, len(names) + 1)))


@dataclass(frozen=True)
class Writer:
    """One format."""

    images: str  # the folder of a split's pictures, with `{split}` in it or not
    index: str  # a file that every export in this format has
    write_labels: Callable[[Path, str, Iterable[Item], Classes], None]  # of one split
    write_index: Callable[[Path, list[str], Classes], None] | None = None  # given the splits
    suffixes: tuple[str, ...] = (".jpg", ".png")
    needs_masks: bool = False

    def image_path(self, root: Path, item: Item) -> str:
        """A string, because making a `Path` costs about as much as writing a label file."""
        return f"{root}/{self.images.format(split=item.split)}/{item.file_name}"


def write_file(path: str, content: bytes) -> None:
    """Write one of very many small files."""
    with open(path, "wb") as file:  # noqa: PTH123
        file.write(content)
