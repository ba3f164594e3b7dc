"""Pairing labels with the images and video frames that they describe."""

import base64
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from flamesmith.formats import video
from flamesmith.formats.detect import Found, looks_like_labels
from flamesmith.formats.drafts import Draft
from flamesmith.formats.images import IMAGE_SUFFIXES
from flamesmith.formats.listing import Listing, folder_of, is_under, stem_of, suffix_of
from flamesmith.formats.rejects import BadFile, Reject
from flamesmith.formats.text import well_formed

_ONE_FILE_AN_IMAGE = ("voc", "labelme")


@dataclass(slots=True)
class Pair:
    """An image file, and every word on it."""

    path: Path
    drafts: list[Draft] = field(default_factory=list)
    clip: str | None = None
    frame: int | None = None


def is_camera_mask(name: str) -> bool:
    """Whether a file is mask.png, or the same in another image format."""
    return stem_of(name).lower() == "mask" and suffix_of(name) in IMAGE_SUFFIXES


class Pairing:
    """The images of a source with their labels. Frames are written under `unpack_to`."""

    def __init__(self, listing: Listing, found: Found, unpack_to: Path) -> None:
        self._listing, self._found, self._unpack_to = listing, found, unpack_to
        self._videos = video.Videos(listing)
        self._frames: dict[str, list[tuple[video.FrameName, Draft]]] = defaultdict(list)
        self.rejected: list[Reject] = []
        self.pairs = {
            name: Pair(listing.path(name)) for name in listing.images if not is_camera_mask(name)
        }
        for draft in found.drafts:
            try:
                self._place(draft)
            except BadFile as fault:
                self.rejected.append(fault.reject(draft.label_file))
        for name in self._videos.names:
            try:
                self._unpack(name)
            except (BadFile, OSError) as error:
                cause = error if isinstance(error, BadFile) else BadFile(str(error.strerror))
                images = [f"{name}: {draft.image}" for _, draft in self._frames[name]]
                self.rejected += [cause.reject(image) for image in images or [name]]
        for name, cause in found.broken.items():
            self._blame(name, cause)

    def _image_of(self, draft: Draft) -> str | None:
        """A file of its own goes by its own name first: the name inside goes stale on renaming."""
        own = [stem_of(draft.label_file)] if draft.format in _ONE_FILE_AN_IMAGE else []
        if own and stem_of(draft.image) == own[0]:
            own = []
        for written in (*own, draft.image):
            name = self._listing.find_image(written, draft.label_file)
            if name in self.pairs:
                return name
        return None

    def _place(self, draft: Draft) -> None:
        if name := self._image_of(draft):
            self.pairs[name].drafts.append(draft)
        elif draft.embedded:
            name = f"{draft.label_file}.jpg"
            path = self._unpack_to / name
            path.parent.mkdir(parents=True, exist_ok=True)
            with well_formed("imageData"):
                path.write_bytes(base64.b64decode(draft.embedded))
            self.pairs[name] = Pair(path, [draft])
        elif frame := self._videos.frame_named(draft.image, draft.label_file, draft.video):
            self._frames[frame.video].append((frame, draft))
        else:
            raise BadFile("the labelled image is missing", draft.image)

    def _unpack(self, name: str) -> None:
        path, labelled = self._listing.path(name), self._frames[name]
        if not labelled and self._frames_are_here(name):
            return
        timing = video.read_timing(path)
        pairs: dict[int, Pair] = {}
        clip = name.rpartition(".")[0]

        def pair_at(index: int) -> Pair:
            target = self._unpack_to / name / f"{index:06}.jpg"
            return pairs.setdefault(index, Pair(target, clip=clip, frame=index))

        if labelled:
            clip = labelled[0][0].clip or clip
            indices = video.frame_indices([frame for frame, _ in labelled], timing)
            for index, (_, draft) in zip(indices, labelled, strict=True):
                pair_at(index).drafts.append(draft)
        else:
            for index in video.still_indices(timing):
                pair_at(index)
        written = video.write_frames(path, {i: p.path for i, p in pairs.items()}, bool(labelled))
        for index, pair in pairs.items():
            if index in written:
                self.pairs[f"{name}/{index:06}.jpg"] = pair
            elif labelled:
                reason = "the video ends before the labelled frame"
                self.rejected.append(Reject(name, reason, pair.drafts[0].image))

    def _frames_are_here(self, name: str) -> bool:
        """Whether the labels of this video found their frames as images."""
        return any(
            (frame := self._videos.frame_named(draft.image, draft.label_file, draft.video))
            and frame.video == name
            for draft in self._found.drafts
        )

    def _blame(self, label_file: str, fault: BadFile) -> None:
        """Reject what an unreadable label file labels, lest it pass for having no objects."""
        try:
            own = self._listing.find_image(stem_of(label_file), label_file)
        except BadFile:
            own = None
        if own in self.pairs:
            lost = [own]
        elif looks_like_labels(self._listing, label_file):
            folder = folder_of(label_file)
            if folder.rpartition("/")[2].lower() in ("annotations", "labels"):
                folder = folder_of(folder)
            lost = [name for name in self.pairs if is_under(name, folder)]
        else:
            self.rejected.append(fault.reject(label_file, whole=False))
            return
        lost = [name for name in lost if not self.pairs[name].drafts]
        detail = f"{label_file}: {fault.detail}" if fault.detail else label_file
        self.rejected += [Reject(name, fault.reason, detail) for name in lost]
        if not lost:
            self.rejected.append(fault.reject(label_file))
        for name in lost:
            del self.pairs[name]
