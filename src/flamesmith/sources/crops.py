"""Cropping every labelled flame of the ingested pictures."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from flamesmith.core.arrays import Mask, Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.flames import Flame
from flamesmith.core.parallel import run_jobs
from flamesmith.core.progress import track
from flamesmith.inference.regressions import scene_brightness
from flamesmith.sources.crop_params import CropParams
from flamesmith.sources.index import Entry
from flamesmith.sources.overlays import MIN_FRAMES, find_overlays
from flamesmith.sources.regions import Patch, UnusableError, cut_flame, lay_out, take_cutout

OVERLAY_FRAMES = 16
PICTURES_A_JOB = 128


@dataclass
class Cropped:
    """What one picture gave."""

    entry: Entry
    flames: list[Flame] = field(default_factory=list)
    refused: dict[int, str] = field(default_factory=dict)  # reasons, by the flame's place
    brightness: float | None = None  # a cut-out has no scene


@dataclass(frozen=True)
class _Job:
    entries: list[Entry]
    witnesses: list[Entry]  # pictures of the same view, which show its overlays
    params: CropParams


def crop_entries(entries: Sequence[Entry], params: CropParams) -> Iterator[Cropped]:
    """Crop each picture that has flames. The user's own valid and test splits are never read."""
    views = _views([entry for entry in entries if entry.side in ("train", "val")])
    burning = [[entry for entry in view if entry.flames] for view in views]
    chosen = _thinned([entry for view in burning for entry in view], params.max_pictures)
    jobs = []
    for view, candidates in zip(views, burning, strict=True):
        wanted = [entry for entry in candidates if id(entry) in chosen]
        for start in range(0, len(wanted), PICTURES_A_JOB):
            batch = wanted[start : start + PICTURES_A_JOB]
            jobs.append(_Job(batch, _spread(view, OVERLAY_FRAMES), params))
    results = (cropped for batch in run_jobs(_crop_job, jobs) for cropped in batch)
    return track(results, "Cropping flames", len(chosen))


def _views(entries: Sequence[Entry]) -> list[list[Entry]]:
    """Pictures that would share an overlay: a clip's frames, or a source's stills of one size."""
    clips = defaultdict(list)
    for entry in entries:
        clips[entry.source, entry.picture.size_wh, entry.picture.clip or entry.group].append(entry)
    views: dict[tuple[object, ...], list[Entry]] = defaultdict(list)
    for key, clip in clips.items():
        views[key if len(clip) >= MIN_FRAMES else key[:2]] += clip
    return list(views.values())


def _thinned(entries: list[Entry], limit: int) -> set[int]:
    """The ids of at most `limit` entries, shared as equally among the groups as they allow."""
    groups = defaultdict(list)
    for entry in entries:
        groups[entry.group].append(entry)
    chosen: set[int] = set()
    for done, group in enumerate(sorted(groups.values(), key=len)):
        chosen.update(map(id, _spread(group, (limit - len(chosen)) // (len(groups) - done))))
    return chosen


def _spread(entries: list[Entry], count: int) -> list[Entry]:
    count = min(count, len(entries))
    return [entries[i * len(entries) // count] for i in range(count)]


def _crop_job(job: _Job) -> list[Cropped]:
    overlays = find_overlays(_readable(job.witnesses), job.entries[0].picture.size_wh)
    return [_crop_picture(entry, overlays, job.params) for entry in job.entries]


def _readable(entries: list[Entry]) -> Iterator[Pixels]:
    for entry in entries:
        try:
            yield entry.picture.read()
        except InputError:
            continue  # listed as a reject when its own turn comes


def _crop_picture(entry: Entry, overlays: Mask, params: CropParams) -> Cropped:
    picture, cropped = entry.picture, Cropped(entry)
    try:
        if picture.cutout:
            cropped.flames.append(_flame(take_cutout(picture.read_rgba(), params), entry))
            return cropped
        image = picture.read()
    except (InputError, UnusableError) as error:
        cropped.refused = dict.fromkeys(range(len(entry.flames)), str(error))
        return cropped
    cropped.brightness = scene_brightness(image)
    labelled = np.zeros(image.shape[:2], bool)
    for region in entry.flames:
        if (outline := region.mask(picture.size_wh)) is None:
            x1, y1, x2, y2 = map(round, region.xyxy)
            labelled[y1:y2, x1:x2] = True
        else:
            labelled |= outline
    layout = lay_out(labelled, overlays)
    for place, region in enumerate(entry.flames):
        patch = Patch.of(image, layout, region.xyxy, region.mask(picture.size_wh), params.max_side)
        try:
            cropped.flames.append(_flame(cut_flame(patch, params), entry))
        except UnusableError as error:
            cropped.refused[place] = str(error)
    return cropped


def _flame(pixels: Pixels, entry: Entry) -> Flame:
    return Flame(np.ascontiguousarray(pixels), pixels.shape[1] / pixels.shape[0], entry.group)
