"""WebDataset tar shards of scenes, the same bytes for the same scenes."""

import io
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.files import atomic
from flamesmith.core.scenes import StoredScene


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
    try:
        with tarfile.open(path, "r:") as tar:
            files = ((m.name, file.read()) for m in tar if (file := tar.extractfile(m)))
            for (name, jpeg), (_, labels) in zip(files, files, strict=True):
                yield StoredScene.parse(Path(name).stem, jpeg, labels)
    except (OSError, tarfile.TarError, ValueError, KeyError) as error:
        raise InputError(f"The shard {path} is damaged: {error}") from error
