"""The user's own labelled set, as an export merges it."""

import io
from base64 import b64decode
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import ExifTags, Image

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.core.scenes import SceneObject, StoredScene, encode_mask
from flamesmith.formats.labelled import Picture
from flamesmith.formats.source import read_source
from flamesmith.release.holdout import hold_out
from flamesmith.release.items import Classes
from flamesmith.sources.duplicates import SIGNATURE_BYTES, Originals, signature, signatures_of
from flamesmith.sources.groups import group_pictures

_SUFFIXES = {"JPEG": ".jpg", "PNG": ".png"}


@dataclass(frozen=True)
class RealPicture:
    """A labelled picture, with the split that it goes to."""

    picture: Picture
    split: str
    objects: list[SceneObject]

    def encoded(self, suffixes: tuple[str, ...]) -> tuple[str, bytes]:
        """The file as it is if every trainer sees it as its labels do; else an upright JPEG.

        One that says where it was taken is encoded afresh too, which drops its metadata.
        """
        try:
            with Image.open(self.picture.path) as image:
                suffix = _SUFFIXES.get(image.format or "", "")
                exif = image.getexif()
                plain = (
                    exif.get(ExifTags.Base.Orientation, 1) == 1 and ExifTags.IFD.GPSInfo not in exif
                )
                if suffix in suffixes and plain and image.mode in ("RGB", "L"):
                    image.draft(None, (1, 1))
                    image.load()  # at an eighth of its size, to find a file that is cut short
                    return suffix, self.picture.path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {self.picture.name}: {error}") from error
        content = io.BytesIO()
        Image.fromarray(self.picture.read()).save(content, "JPEG", quality=95)
        return ".jpg", content.getvalue()


@dataclass(frozen=True)
class RealSet:
    """Real pictures, their classes, and notes on how they were split."""

    classes: Classes
    fire_class: int | None
    pictures: list[RealPicture]
    notes: list[str]

    @property
    def held_out(self) -> list[Picture]:
        """The pictures that a detector will be scored on."""
        return [one.picture for one in self.pictures if one.split != "train"]

    def off_held_out(
        self, scenes: Iterable[StoredScene], notes: list[str]
    ) -> Iterator[StoredScene]:
        """The scenes whose background is no held-out picture. `notes` is told of the others."""
        originals = Originals(signatures_of(self.held_out, "Reading validation pictures"))

        @cache
        def verdict(text: str) -> str:
            with suppress(ValueError):
                if len(found := b64decode(text)) == SIGNATURE_BYTES:
                    return "copy" if originals.copied_by([found])[0] else "apart"
            return "unknown"

        tally: Counter[str] = Counter()
        for scene in scenes:
            tally[kind := verdict(str(scene.made.get("signature", "")))] += 1
            if kind != "copy":
                yield scene
        if tally["copy"] == tally.total() > 0:
            raise InputError("Every background is a validation or test picture of the real set.")
        if tally["copy"]:
            notes.append(
                f"{tally['copy']:,} scenes are left out, since their backgrounds are validation "
                "or test pictures of the real set."
            )
        if tally["unknown"]:
            notes.append(
                "This release has no signatures of its backgrounds, so none could be checked "
                "against your validation pictures. One built afresh has them."
            )


def read_real(path: Path, flame_class: str | None = None) -> RealSet:
    """Read a labelled set in any format. Its own splits are kept."""
    source = read_source(path, flame_class)
    pictures = [picture for picture in source.pictures if picture.labelled and not picture.cutout]
    if not pictures:
        raise InputError(f"{path} has no labelled pictures, which is what --real takes.")
    splits, notes = _splits(pictures)
    if unused := len(source.pictures) - len(pictures) + len(source.rejected):
        notes.append(
            f"{unused:,} files of the real set are unlabelled or rejected, and are left out: "
            "`flamesmith inspect` lists the rejects. To use an unlabelled picture as fire-free, "
            "give it an empty label file, or put it in a folder named no-fire."
        )
    flames = sorted(source.flame_classes, key=lambda name: name.casefold() != "fire")
    classes = Classes.of(source.classes, source.class_ids)
    ids = {name: number for number, name in enumerate(source.classes)}
    real = [
        RealPicture(picture, split, _objects(picture, ids))
        for picture, split in zip(pictures, splits, strict=True)
    ]
    return RealSet(classes, ids[flames[0]] if flames else None, real, notes)


def _objects(picture: Picture, ids: dict[str, int]) -> list[SceneObject]:
    objects = []
    for region in picture.regions:
        mask = region.mask(picture.size_wh)
        encoded = encode_mask(mask) if mask is not None and mask.any() else None
        objects.append(SceneObject(ids[region.label], region.xyxy, encoded))
    return objects


def _splits(pictures: list[Picture]) -> tuple[list[str], list[str]]:
    splits: list[str] = [picture.split or "train" for picture in pictures]
    if "val" in splits:
        return splits, ["Validation is the real set's own validation split."]
    training = [number for number, split in enumerate(splits) if split == "train"]
    members = [pictures[number] for number in training]
    signatures = [_signature(p) for p in track(members, "Grouping real pictures", len(members))]
    groups = group_pictures(members, signatures)
    if chosen := hold_out(groups) or hold_out(groups, 0.5):
        held = [n for n, group in zip(training, groups, strict=True) if group in chosen]
        how = "whole clips and groups of near-duplicates"
    else:
        training.sort(key=lambda n: (pictures[n].clip or "", pictures[n].frame or 0, n))
        held = training[-max(1, len(training) // 5) :]
        how = "its last fifth; as they are all alike, the score will flatter"
    for number in held:
        splits[number] = "val"
    return splits, [f"The real set has no validation split, so {len(held):,} pictures are: {how}."]


def _signature(picture: Picture) -> bytes:
    try:
        return signature(picture.read())
    except InputError as error:
        raise InputError(f"{error} Remove it from the real set, or mend it.") from error
