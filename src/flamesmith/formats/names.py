"""What the name of a file says: its split, its clip, and the original that it is a copy of."""

import re
from functools import lru_cache

from flamesmith.formats.labelled import Split
from flamesmith.formats.listing import folder_of, stem_of

_SPLIT = re.compile(
    r"(?:(?:obj|instances|annotations|images|labels)[_-])?(train|val|test)(?:ing|id|idation)?"
    r"(?:\d{4}|[ _-]?(?:data|set|images|annotations|labels))?"
)
_SPLITS: dict[str, Split] = {"train": "train", "val": "val", "test": "test"}
_ROBOFLOW_COPY = re.compile(r"(.+?)(?:_(?:jpe?g|png|webp|bmp))*\.rf\.[0-9a-z]{16,}", re.IGNORECASE)
_FRAME = re.compile(
    r"(?:(?P<video>.+[_.](?:mp4|avi|mov|mkv|webm))[_-]"
    r"|(?P<clip>.*?)[ _-]*frame[ _-]?)(?P<n>\d{1,9})",
    re.IGNORECASE,
)
_CLIP_FOLDER = re.compile(r"(?:clip|video|vid|seq|sequence|take)[ _-]?\d+", re.IGNORECASE)


def split_named(word: str) -> Split | None:
    """The split that a folder, a list or a subset is named for."""
    match = _SPLIT.fullmatch(word.lower())
    return _SPLITS[match[1]] if match else None


@lru_cache(maxsize=1024)
def split_of_folder(folder: str) -> Split | None:
    """The split of the innermost folder that is named for one."""
    return next(filter(None, map(split_named, reversed(folder.split("/")))), None)


def roboflow_original(name: str) -> str | None:
    """The stem of the upload that Roboflow made this image from, if it did."""
    match = _ROBOFLOW_COPY.fullmatch(stem_of(name))
    return match[1] if match else None


def clip_and_frame(name: str) -> tuple[str | None, int | None]:
    """The clip and number of a frame.

    Frames are named like `yard_frame_12`, `yard_mp4-12`, `yard/frame_000012` or `clip3/0012`.
    """
    stem = roboflow_original(name) or stem_of(name)
    match = _FRAME.fullmatch(stem)
    if match and (clip := match["video"] or match["clip"]):
        return clip, int(match["n"])
    folder, is_clip = _clip_folder(folder_of(name))
    if is_clip and not match:
        match = re.search(r"(?P<n>\d{1,9})$", stem)
    return (folder or "frames", int(match["n"])) if match else (None, None)


@lru_cache(maxsize=1024)
def _clip_folder(folder: str) -> tuple[str, bool]:
    parts = [part for part in folder.split("/") if not split_named(part)]
    return "/".join(parts), any(map(_CLIP_FOLDER.fullmatch, parts[-2:]))
