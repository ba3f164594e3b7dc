"""What a format's reader hands over: the labels of one image, before that image is looked at."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from flamesmith.formats.labelled import Region, Size, Split
from flamesmith.formats.rejects import BadFile
from flamesmith.formats.text import well_formed


@dataclass(slots=True)
class Draft:
    """One label file's word on one image."""

    format: str
    label_file: str
    image: str  # as the label file writes it
    regions: list[Region] = field(default_factory=list)
    empty_is_negative: bool = True  # False where the tool lists images that nobody has labelled
    drawn_wh: Size | None = None  # the size that the label file states
    relative: bool = False  # coordinates are shares of the image's size
    split: Split | None = None
    video: str | None = None  # the video that the label file names
    embedded: str | None = None  # the image itself, in base64
    fault: BadFile | None = None

    def fill(self, regions: Callable[[], Iterable[Region]]) -> "Draft":
        """Add regions. One that is malformed faults the image: its other labels are not all."""
        try:
            with well_formed(self.label_file):
                self.regions.extend(regions())
        except BadFile as fault:
            self.fault = fault
        return self


@dataclass
class Labels:
    """All that one reader found."""

    drafts: list[Draft]
    classes: list[str] = field(default_factory=list)  # where the format declares their order
    class_ids: list[int] = field(default_factory=list)  # where they need not count from 0


def stated_size(width: object, height: object) -> Size | None:
    """The size that a label file states, unless it is missing, zero or nonsense."""
    try:
        size = round(float(str(width))), round(float(str(height)))
    except (ValueError, OverflowError):
        return None
    return size if min(size) > 0 else None
