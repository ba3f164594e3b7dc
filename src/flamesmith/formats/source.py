"""Reading a folder, a zip or a video into a labelled set, whatever its format."""

import atexit
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.formats import fitting, names
from flamesmith.formats.archives import unpack_zip
from flamesmith.formats.classes import FIRE, flame_classes, may_show_fire, says_no_fire
from flamesmith.formats.credits import find_credit
from flamesmith.formats.cutouts import as_cutout
from flamesmith.formats.detect import find_labels
from flamesmith.formats.images import IMAGE_SUFFIXES, Header, read_header
from flamesmith.formats.labelled import LabelledSet, Picture, Region, Split
from flamesmith.formats.listing import Listing, folder_of, in_no_fire_folder, is_litter, stem_of
from flamesmith.formats.pairing import Pair, Pairing
from flamesmith.formats.rejects import BadFile, Reject, require_mostly_read
from flamesmith.formats.split_lists import declared_splits
from flamesmith.formats.video import VIDEO_SUFFIXES

_MEDIA = IMAGE_SUFFIXES | VIDEO_SUFFIXES
_PARTS = {"images", "labels", "annotations", "masks", "jpegimages"}  # of one source, not sources


def read_source(
    path: Path, flame_class: str | None = None, unpack_to: Path | None = None
) -> LabelledSet:
    """Read a source, and stop if it is empty or mostly rejects.

    Zips and video frames are written under `unpack_to`, or to a folder that is removed at exit.
    """
    labelled = survey_source(path, flame_class, unpack_to)
    require_mostly_read(str(path), len(labelled.pictures), labelled.rejected)
    return labelled


def survey_source(
    path: Path, flame_class: str | None = None, unpack_to: Path | None = None
) -> LabelledSet:
    """Read a source, however little of it can be used."""
    unpack_to = unpack_to or _temporary_folder()
    rejected = []
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if path.is_dir():
        entries = _entries(path)
    elif path.suffix.lower() == ".zip":
        rejected = unpack_zip(path, unpack_to / "files")
        entries = _entries(unpack_to / "files")
    elif path.suffix.lower() in _MEDIA:
        entries = [path]
    else:
        raise InputError(
            f"{path} is not a folder, a zip, an image or a video. "
            "Give the folder that holds the pictures and their labels."
        )
    return _read(path, entries, rejected, flame_class, unpack_to)


def list_sources(folder: Path) -> list[Path]:
    """The sources in a folder of them. The folder stands for whatever lies loose in it."""
    entries = _entries(folder) if folder.is_dir() else []
    loose = [entry for entry in entries if _is_loose(entry)]
    has_pictures = any(entry.is_dir() or entry.suffix.lower() in _MEDIA for entry in loose)
    return [folder] * has_pictures + [entry for entry in entries if not _is_loose(entry)]


def read_sources(
    folder: Path, flame_class: str | None = None, unpack_to: Path | None = None
) -> dict[str, LabelledSet]:
    """Read each source in a folder such as data/raw/flames, by its name."""
    unpack_to = unpack_to or _temporary_folder()
    sets: dict[str, LabelledSet] = {}
    for path in list_sources(folder):
        name = path.name if path.is_dir() or path.with_suffix("").exists() else path.stem
        name = f"{name} (loose)" if path == folder and (folder / name).exists() else name
        if path == folder:
            loose = filter(_is_loose, _entries(folder))
            sets[name] = _read(path, loose, [], flame_class, unpack_to / name)
            require_mostly_read(str(path), len(sets[name].pictures), sets[name].rejected)
        else:
            sets[name] = read_source(path, flame_class, unpack_to / name)
    return sets


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if not is_litter(entry.name))
    except OSError as error:
        raise InputError(f"Cannot open {folder}: {error.strerror}.") from error


def _is_loose(entry: Path) -> bool:
    if entry.is_dir():
        return entry.name.lower() in _PARTS or bool(names.split_named(entry.name))
    return entry.suffix.lower() != ".zip"


def _temporary_folder() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="flamesmith-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _read(
    source: Path,
    entries: Iterable[Path],
    rejected: list[Reject],
    flame_class: str | None,
    unpack_to: Path,
) -> LabelledSet:
    listing = Listing(entries)
    try:
        found = find_labels(listing)
        splits = declared_splits(listing, found.settings)
        pairing = Pairing(listing, found, unpack_to / "frames")
        rejected = rejected + listing.rejected + pairing.rejected
        for name in listing.with_suffix(".zip"):
            reason = "a zip inside a source is not opened; give it as a source of its own"
            rejected.append(Reject(name, reason, whole=not pairing.pairs))
        no_fire = says_no_fire(source.resolve().stem) or says_no_fire(source.stem)
        pictures = _pictures(pairing.pairs, splits, no_fire, rejected)
        used = {region.label for picture in pictures for region in picture.regions}
        classes = (*found.classes, *sorted(used.difference(found.classes), key=_fire_first))
        flames = flame_classes(classes, flame_class)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    formats = {draft.format for pair in pairing.pairs.values() for draft in pair.drafts}
    formats.update("cutouts" for picture in pictures if picture.cutout)
    formats = formats or {draft.format for draft in found.drafts}
    credit = find_credit(listing, found.credits, (draft.image for draft in found.drafts))
    rejected.sort(key=lambda reject: reject.name)
    name = "+".join(sorted(formats)) or "photos"
    ids = tuple(found.class_ids[label] for label in classes if label in found.class_ids)
    ids = ids if len(set(ids)) == len(classes) else ()
    return LabelledSet(name, classes, pictures, rejected, flames, credit, ids)


def _fire_first(label: str) -> tuple[bool, str]:
    return label.casefold() != FIRE, label


def _pictures(
    pairs: dict[str, Pair], splits: dict[str, Split], no_fire: bool, rejected: list[Reject]
) -> list[Picture]:
    headers: dict[str, Header] = {}
    order = sorted(pairs)
    for name in track(order, "Checking images", len(order)) if len(order) > 5000 else order:
        pairs[name].drafts = pairs[name].drafts and fitting.choose(pairs[name].drafts)
        try:
            headers[name] = read_header(pairs[name].path)
        except BadFile as fault:
            rejected.append(fault.reject(name))
    shrunk = fitting.shrunk_sizes((d, h) for n, h in headers.items() for d in pairs[n].drafts)
    labelled_folders = {folder_of(name) for name, pair in pairs.items() if pair.drafts}
    pictures = []
    for name, header in headers.items():
        try:
            fitted = [r for draft in pairs[name].drafts for r in fitting.fit(draft, header, shrunk)]
            fire_free = no_fire or in_no_fire_folder(name)
            picture = _picture(name, pairs[name], header, fitted, splits.get(name), fire_free)
            if header.has_alpha and not fire_free and folder_of(name) not in labelled_folders:
                picture = as_cutout(picture) or picture
        except BadFile as fault:
            rejected.append(fault.reject(name))
            continue
        pictures.append(picture)
        if dropped := len(fitted) - len(picture.regions) if fitted else 0:
            reason = "a point, a line, a tag or an empty shape was skipped"
            rejected.append(Reject(name, reason, f"{dropped} of {len(fitted)}", whole=False))
    return pictures


def _any_fire(regions: Iterable[Region]) -> bool:
    return any(may_show_fire(region.label) for region in regions)


def _picture(
    name: str,
    pair: Pair,
    header: Header,
    fitted: list[Region | None],
    declared: Split | None,
    fire_free: bool,
) -> Picture:
    regions = tuple(filter(None, fitted))
    negative = not fitted and (fire_free or any(d.empty_is_negative for d in pair.drafts))
    split = names.split_of_folder(folder_of(name)) or declared
    for draft in pair.drafts:
        split = split or draft.split
        if draft.format in ("coco", "via", "cvat"):  # one file for a split: instances_val.json
            split = split or names.split_named(stem_of(draft.label_file))
    clip, frame = (pair.clip, pair.frame) if pair.clip else names.clip_and_frame(name)
    drawn = (region for draft in pair.drafts for region in draft.regions)
    lost_fire = len(regions) < len(fitted) and _any_fire(drawn) and not _any_fire(regions)
    labelled = (bool(regions) and not lost_fire) or negative
    return Picture(name, pair.path, header.size_wh, regions, labelled, split, clip, frame)
