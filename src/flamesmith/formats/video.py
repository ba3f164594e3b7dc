"""Videos: which frame a label means, and writing frames out as images."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import cv2

from flamesmith.core.progress import track
from flamesmith.formats import bilkent
from flamesmith.formats.images import IMAGE_SUFFIXES, MAX_PIXELS
from flamesmith.formats.listing import Listing, folder_of, portable, stem_of, suffix_of
from flamesmith.formats.rejects import BadFile

VIDEO_SUFFIXES = frozenset(
    (".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".wmv", ".mts", ".flv")
)
MAX_STILLS = 200  # from a video with no labels
_JPEG = (
    *(cv2.IMWRITE_JPEG_QUALITY, 95),
    *(cv2.IMWRITE_JPEG_SAMPLING_FACTOR, cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444),
)
_UNREADABLE = "the video is damaged, or its codec is not supported"


class Timing(NamedTuple):
    """A video's length, as its header gives it."""

    frames: int
    fps: float


class FrameName(NamedTuple):
    """The frame that a label names."""

    video: str
    number: int
    clip: str | None = None  # Bilkent's name for the video
    from_zero: bool = False  # known to count every frame, from 0


class Videos:
    """The videos of a source."""

    def __init__(self, listing: Listing) -> None:
        self.names = listing.with_suffix(*VIDEO_SUFFIXES)
        self._by_stem: dict[str, list[str]] = {}
        for name in self.names:
            self._by_stem.setdefault(stem_of(name).casefold(), []).append(name)

    def frame_named(self, image: str, label_file: str, video: str | None) -> FrameName | None:
        """The frame that a label means by the name of an image that is not there."""
        image = portable(image)
        stem = stem_of(image) if suffix_of(image) in IMAGE_SUFFIXES else image.rpartition("/")[2]
        if match := bilkent.FRAME_NAME.fullmatch(stem):
            found = self._find(label_file, stem_of(bilkent.CLIPS[match[1]].file), match[1])
            return FrameName(found, int(match[2]), match[1]) if found else None
        if match := re.fullmatch(r"frame_(\d{6})", stem):  # CVAT's, in every format it exports
            stems = [stem_of(portable(video or "")), stem_of(label_file), *label_file.split("/")]
            found = self._find(label_file, *stems) or self._only_one_near(label_file)
            return FrameName(found, int(match[1]), from_zero=True) if found else None
        match = re.fullmatch(r"(?i)(.*?)[ _-]*(?:frame)?[ _-]*(\d{1,9})", stem)
        if match and (found := self._find(label_file, match[1])):
            return FrameName(found, int(match[2]))
        if match and not match[1] and (found := self._only_one_near(label_file)):
            return FrameName(found, int(match[2]))
        return None

    def _find(self, label_file: str, *stems: str) -> str | None:
        for stem in stems:
            if found := self._by_stem.get(stem.casefold()):
                return found[0] if len(found) == 1 else self._only_one_near(label_file, found)
        return None

    def _only_one_near(self, label_file: str, among: list[str] | None = None) -> str | None:
        folder = label_file
        while folder:
            folder = folder_of(folder)
            prefix = folder and folder + "/"
            if near := [name for name in among or self.names if name.startswith(prefix)]:
                return near[0] if len(near) == 1 else None
        return None


def frame_indices(frames: list[FrameName], timing: Timing) -> list[int]:
    """Where in one video the named frames lie, counted from 0."""
    numbers = [frame.number for frame in frames]
    if clip := frames[0].clip:
        return [bilkent.frame_index(bilkent.CLIPS[clip], n, timing.fps) for n in numbers]
    if frames[0].from_zero or (min(numbers), max(numbers)) == (0, timing.frames - 1):
        return numbers
    if max(numbers) == timing.frames and min(numbers) > 0:
        return [number - 1 for number in numbers]
    raise BadFile(
        "cannot tell which frames of the video the labels mean; add the labelled frames as "
        "images, or name the labels frame_000000 and so on, counting every frame from 0",
        f"labels {min(numbers)} to {max(numbers)}, {timing.frames} frames",
    )


def still_indices(timing: Timing) -> range:
    """A frame for each second, or fewer spread over a long video."""
    step = max(1, round(timing.fps), math.ceil(timing.frames / MAX_STILLS))
    return range(0, timing.frames if timing.frames > 0 else step * MAX_STILLS, step)


def read_timing(path: Path) -> Timing:
    """The length and rate of a video."""
    with _opened(path) as video:
        return Timing(int(video.get(cv2.CAP_PROP_FRAME_COUNT)), video.get(cv2.CAP_PROP_FPS))


def write_frames(path: Path, targets: Mapping[int, Path], exact: bool = True) -> set[int]:
    """Save the frames with these indices, upright, and return those that the video has.

    Seeking is not exact in every codec, so labelled frames are reached by decoding in order.
    """
    written, position = set(), 0
    with _opened(path) as video:
        for index in track(sorted(targets), f"Unpacking {path.name}", len(targets)):
            if not exact and index - position > 250 and video.set(cv2.CAP_PROP_POS_FRAMES, index):
                position = index
            while position <= index and video.grab():
                position += 1
            if position == index + 1 and (frame := video.retrieve()[1]) is not None:
                targets[index].parent.mkdir(parents=True, exist_ok=True)
                targets[index].write_bytes(cv2.imencode(".jpg", frame, _JPEG)[1].tobytes())
                written.add(index)
    if not position:
        raise BadFile(_UNREADABLE)
    return written


@contextmanager
def _opened(path: Path) -> Iterator[cv2.VideoCapture]:
    # Given a stream and not a path, FFmpeg cannot follow a playlist that poses as a video.
    with path.open("rb") as file:
        video = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        try:
            if not video.isOpened():
                raise BadFile(_UNREADABLE)
            width, height = map(video.get, (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
            if width * height > MAX_PIXELS:
                raise BadFile(f"the video's frames have more than {MAX_PIXELS:,} pixels")
            yield video
        finally:
            video.release()
