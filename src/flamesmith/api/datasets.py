"""torch Datasets: of a release's scenes, and of scenes made as they are asked for."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from pathlib import Path

import cv2
import torch
from torch.utils.data import Dataset, IterableDataset, get_worker_info
from torchvision import tv_tensors

from flamesmith.api.bank import Bank, load_bank, settings
from flamesmith.api.samples import Sample, Target, as_sample
from flamesmith.api.screening import screen
from flamesmith.core.params import parse_section
from flamesmith.core.scenes import Scene
from flamesmith.core.shards import index_shard, read_scene
from flamesmith.fusion.backgrounds import load_backgrounds
from flamesmith.fusion.params import FuseParams
from flamesmith.fusion.series import Series
from flamesmith.release.folder import open_release

Transforms = Callable[[tv_tensors.Image, Target], Sample]


class _Scenes(Dataset[Sample]):
    """Labels start at 1 by default, because torchvision's detectors keep 0 for the background."""

    def __init__(self, classes: list[str], transforms: Transforms | None, first_label: int) -> None:
        self.classes = dict(enumerate(classes, first_label))  # the name of each label
        self.transforms, self.first_label = transforms, first_label

    def _sample(self, scene: Scene) -> Sample:
        sample = as_sample(scene, self.first_label)
        return self.transforms(*sample) if self.transforms else sample


class ReleaseScenes(_Scenes):
    """The scenes of a release, or of a project's, read from its shards after a check of each."""

    def __init__(
        self, release: Path | str, *, transforms: Transforms | None = None, first_label: int = 1
    ) -> None:
        opened = open_release(Path(release).absolute())
        opened.verify()
        super().__init__(opened.manifest.classes, transforms, first_label)
        self.manifest = opened.manifest
        self._places = [place for shard in opened.shards for place in index_shard(shard)]

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, index: int) -> Sample:
        return self._sample(read_scene(self._places[index]).decode())


class FreshScenes(_Scenes):
    """`length` new scenes an epoch. Each depends on the seed, the epoch and its index alone.

    The backgrounds are screened once, and `rejected` lists those left out. `keep` names photos
    to use even if they seem to show flame.
    """

    def __init__(
        self,
        backgrounds: Path | str | Iterable[Path | str],
        bank: Bank | None = None,
        *,
        length: int = 10_000,
        seed: int | None = None,
        params: FuseParams | None = None,
        keep: Sequence[str] = (),
        transforms: Transforms | None = None,
        first_label: int = 1,
    ) -> None:
        params = settings(params)
        if seed is not None:
            params = parse_section(FuseParams, "fuse", dict(params) | {"seed": seed})
        folder = Path(tempfile.mkdtemp(prefix="flamesmith-"))
        weakref.finalize(self, _remove, folder, os.getpid())
        paths = [backgrounds] if isinstance(backgrounds, Path | str) else backgrounds
        self.rejected = screen(map(Path, paths), folder, params.size, keep).rejected
        bank = bank or load_bank()
        self._series = Series(bank.flames, load_backgrounds(folder), params, bank.exposure)
        super().__init__(self._series.backgrounds.classes, transforms, first_label)
        self._numbers = range(length)
        self._epoch = torch.zeros((), dtype=torch.int64).share_memory_()  # with persistent workers

    def set_epoch(self, epoch: int) -> None:
        """Choose the epoch. Call it before each pass, as with a `DistributedSampler`."""
        self._epoch.fill_(epoch)

    def endless(self) -> IterableDataset[Sample]:
        """This epoch's scenes, on past `length` for ever, shared out among a loader's workers."""
        return _Endless(self)

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: int) -> Sample:
        return self.scene(self._numbers[index])

    def scene(self, number: int) -> Sample:
        """Scene `number` of this epoch, however large the number."""
        if get_worker_info():
            cv2.setNumThreads(0)  # a forked worker has none of the parent's threads
        return self._sample(self._series.scene(number, int(self._epoch)))


class _Endless(IterableDataset[Sample]):
    def __init__(self, scenes: FreshScenes) -> None:
        self.scenes = scenes

    def __iter__(self) -> Iterator[Sample]:
        worker = get_worker_info()
        return map(self.scenes.scene, count(worker.id, worker.num_workers) if worker else count())


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # not in a forked worker
        shutil.rmtree(folder, ignore_errors=True)
