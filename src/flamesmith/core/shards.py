"""WebDataset tar shards of scenes, the same bytes for the same scenes."""

import io
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

from flamesmith.core.errors import InputError
from flamesmith.core.files import atomic
from flamesmith.core.scenes import StoredScene


class Place(NamedTuple):
    """A scene's two files in a shard, each as its first byte and its size."""

    shard: Path
    key: str
    jpeg: tuple[int, int]
    labels: tuple[int, int]


def shard_name(number: int) -> str:
    """The file name of a shard."""
    return f"scenes-{number:06}.tar"


def shard_paths(folder: Path) -> list[Path]:
    """The shards of a folder, in order."""
    return sorted(folder.glob("scenes-*.tar"))


def write_shard(path: Path, scenes: Iterable[StoredScene]) -> None:
    """Write a shard atomically: one that exists is whole."""
    with atomic(path) as partial, tarfile.open(partial, "w", format=tarfile.USTAR_FORMAT) as tar:
        for scene in scenes:
            for suffix, content in (("jpg", scene.jpeg), ("json", scene.labels())):
                member = tarfile.TarInfo(f"{scene.key}.{suffix}")
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))


def read_shard(path: Path) -> Iterator[StoredScene]:
    """The scenes of a shard, in order."""
    places = index_shard(path)
    with _damage_named(path), path.open("rb") as file:
        yield from (_read(file, place) for place in places)


def index_shard(path: Path) -> list[Place]:
    """Where each scene of a shard lies."""
    with _damage_named(path), tarfile.open(path, "r:") as tar:
        files = ((m.name, (m.offset_data, m.size)) for m in tar if m.isfile())
        return [
            Place(path, name.rpartition(".")[0], jpeg, labels)
            for (name, jpeg), (_, labels) in zip(files, files, strict=True)
        ]


def read_scene(place: Place) -> StoredScene:
    """One scene of a shard."""
    with _damage_named(place.shard), place.shard.open("rb") as file:
        return _read(file, place)


def _read(file: BinaryIO, place: Place) -> StoredScene:
    parts = []
    for start, size in place.jpeg, place.labels:
        file.seek(start)
        parts.append(file.read(size))
    return StoredScene.parse(place.key, *parts)


@contextmanager
def _damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, tarfile.TarError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"The shard {path} is damaged: {error}") from error
