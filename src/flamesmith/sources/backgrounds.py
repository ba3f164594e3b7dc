"""Screening backgrounds into the folder that fusion reads."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

import cv2
import numpy as np

from flamesmith.core.arrays import Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.files import write_json
from flamesmith.core.parallel import worker_count
from flamesmith.core.progress import track
from flamesmith.core.scenes import SceneObject
from flamesmith.formats.images import read_image, read_mask
from flamesmith.formats.labelled import LabelledSet, Picture
from flamesmith.formats.rejects import BadFile, Reject
from flamesmith.fusion.backgrounds import Background
from flamesmith.nets.devices import repeatable
from flamesmith.sources.background_sets import (
    BackgroundSet,
    ClassList,
    class_list,
    is_listed,
    labelled_as_fire,
)
from flamesmith.sources.duplicates import Originals, scene_labels, signature, signatures_of
from flamesmith.sources.flame_finder import FlameFinder
from flamesmith.sources.index import Ingested
from flamesmith.sources.screen_params import ScreenParams

SHOWS_FLAME = "it seems to show flame"
SHOWS_FIREPLACE = "it seems to show a fireplace, which may be lit"
LABELLED_FIRE = "it is labelled with flame or smoke"
TEST_PHOTO = "it is also a test photo"
FLAME_FRAME = "it is a frame of a flame source"
HELD_OUT = "it is in its set's own valid or test split"
TOO_SMALL = "it is too small"


@dataclass
class Screened:
    """What screening kept and left out."""

    kept: list[Background] = field(default_factory=list)
    rejected: list[Reject] = field(default_factory=list)

    def metrics(self) -> dict[str, Any]:
        """Counts, with each reject under its reason."""
        reasons = Counter(reject.reason for reject in self.rejected if reject.whole)
        return {
            "kept": len(self.kept),
            "cameras": len({background.camera for background in self.kept}),
            "rejected": reasons.total(),
            "shows_flame": reasons[SHOWS_FLAME] + reasons[SHOWS_FIREPLACE],
            "reasons": dict(sorted(reasons.items())),
        }


@dataclass(frozen=True)
class _Seen:
    picture: Picture
    background: Background


def screen_backgrounds(
    sets: Sequence[BackgroundSet],
    out: Path,
    params: ScreenParams,
    tests: Mapping[str, LabelledSet] | None = None,
    flames: Ingested | None = None,
) -> Screened:
    """Write the usable backgrounds and `index.json` to `out`."""
    if not sets:
        raise InputError("There are no backgrounds. Add photos or videos to data/raw/backgrounds.")
    classes = class_list(sets, flames.sources if flames else [])
    barred = {TEST_PHOTO: [], FLAME_FRAME: [e.signature for e in flames.entries] if flames else []}
    sources = []
    for name, test in (tests or {}).items():
        barred[TEST_PHOTO] += (readable := signatures_of(test.pictures, "Reading tests"))
        sources.append(_source_row("test", name, test, len(readable)))
    finder, screened = FlameFinder.load(), Screened()
    for source in sets:
        rejected = list(source.labelled.rejected)
        seen = list(_Screener(source, out, params, classes, finder).run(rejected))
        for reason, others in barred.items():
            copies = Originals(others).copied_by([photo.background.signature for photo in seen])
            for photo in (photo for photo, copy in zip(seen, copies, strict=True) if copy):
                rejected.append(Reject(photo.picture.name, reason))
                photo.background.image.unlink()
            seen = [photo for photo, copy in zip(seen, copies, strict=True) if not copy]
        screened.kept += [photo.background for photo in seen]
        screened.rejected += [replace(r, name=f"{source.name}/{r.name}") for r in rejected]
        sources.append(_source_row("backgrounds", source.name, source.labelled, len(seen)))
    if not screened.kept:
        raise InputError(_none_left(screened))
    groups: dict[int, str] = {}
    signatures = [background.signature for background in screened.kept]
    for i, label in enumerate(scene_labels(signatures).tolist()):
        background = screened.kept[i]
        screened.kept[i] = replace(background, group=groups.setdefault(label, background.name))
    index = {
        "classes": classes.names,
        "class_ids": classes.category_ids,
        "fire_class": classes.fire,
        "smoke_class": classes.smoke,
        "sources": sources,
        "rejected": [asdict(reject) for reject in screened.rejected],
        "backgrounds": [background.row(out) for background in screened.kept],
    }
    write_json(out / "index.json", index)
    return screened


class _Screener:
    """Reads, stores and scores the pictures of one source."""

    def __init__(
        self,
        source: BackgroundSet,
        out: Path,
        params: ScreenParams,
        classes: ClassList,
        finder: FlameFinder,
    ) -> None:
        self.source, self.out, self.params = source, out, params
        self.classes, self.finder = classes, finder
        splits = {picture.split for picture in source.labelled.pictures}
        # Beside other cameras' folders, one named `test` is only a camera.
        self.is_split = "train" in splits or bool(source.labelled.classes and None in splits)
        self.masks = {
            folder: self._store_mask(f"{source.name}/{folder / file.name}", file)
            for folder, file in source.camera_masks().items()
        }

    def run(self, rejected: list[Reject]) -> Iterator[_Seen]:
        """Yield the pictures that show no flame, and add the others to `rejected`."""
        pictures = self.source.labelled.pictures
        with repeatable(), ThreadPoolExecutor(worker_count()) as pool:
            results = pool.map(self._see, pictures)
            for seen in track(results, f"Screening {self.source.name}", len(pictures)):
                if isinstance(seen, Reject):
                    rejected.append(seen)
                else:
                    yield seen

    def _suspicion(self, picture: Picture, image: Pixels) -> Reject | None:
        params = self.params
        if (
            params.flame_threshold < 1
            and (score := self.finder.flame(image)) > params.flame_threshold
        ):
            return Reject(picture.name, SHOWS_FLAME, f"score {score:.3f}")
        most = params.fireplace_threshold
        if most < 1 and (score := self.finder.fireplace(image)) > most:
            return Reject(picture.name, SHOWS_FIREPLACE, f"score {score:.3f}")
        return None

    def _see(self, picture: Picture) -> _Seen | Reject:
        name, params = f"{self.source.name}/{picture.name}", self.params
        listed = is_listed(name, params.keep)
        if self.is_split and not listed and picture.split in ("val", "test"):
            return Reject(picture.name, HELD_OUT)
        if not listed and labelled_as_fire(self.source.labelled, picture):
            return Reject(picture.name, LABELLED_FIRE)
        if min(picture.size_wh) < params.min_side:
            return Reject(picture.name, TOO_SMALL, f"a side is under {params.min_side} px")
        scale = min(1.0, params.max_side / max(picture.size_wh))
        size_wh = [max(1, round(length * scale)) for length in picture.size_wh]
        try:
            image = read_image(picture.path, at_least=min(size_wh))
        except BadFile as fault:
            return fault.reject(picture.name)
        image = cv2.resize(image, size_wh, interpolation=cv2.INTER_AREA)
        if not listed and (suspicion := self._suspicion(picture, image)):
            return suspicion
        path = self._store(name, "images", ".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
        across, down = (new / old for new, old in zip(size_wh, picture.size_wh, strict=True))
        objects = []
        for region in picture.regions:
            x1, y1, x2, y2 = region.xyxy
            box = x1 * across, y1 * down, x2 * across, y2 * down
            objects.append(SceneObject(self.classes.ids[region.label], box))
        mask = next(
            (self.masks[f] for f in PurePosixPath(picture.name).parents if f in self.masks), None
        )
        camera = self.source.camera(picture)
        return _Seen(picture, Background(name, path, camera, "", mask, objects, signature(image)))

    def _store_mask(self, name: str, file: Path) -> Path:
        try:
            mask = read_mask(file)
        except BadFile as fault:
            raise InputError(f"Cannot read the camera mask {name}: {fault}") from fault
        if not mask.any():
            raise InputError(f"The camera mask {name} is all black. Paint white where fire may be.")
        return self._store(name, "masks", ".png", mask * np.uint8(255))

    def _store(self, name: str, kind: str, suffix: str, pixels: Pixels) -> Path:
        """Encoding afresh drops all metadata. The file's name stays as other photos come and go."""
        path = self.out / kind / (hashlib.sha256(ascii(name).encode()).hexdigest()[:16] + suffix)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(suffix, pixels)[1].tobytes())
        return path


def _source_row(role: str, name: str, source: LabelledSet, usable: int) -> dict[str, Any]:
    return {"role": role, "name": name, "pictures": usable, "credit": asdict(source.credit)}


def _none_left(screened: Screened) -> str:
    reasons = screened.metrics()["reasons"]
    listed = "; ".join(f"{count} because {reason}" for reason, count in reasons.items())
    return (
        f"No background is left. Left out: {listed}. Add fire-free photos, or name those that "
        "were wrongly taken for fire in the param screen.keep, or with synth's --keep."
    )
