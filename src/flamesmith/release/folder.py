"""A release on disk, whose shards are checked before they are read."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.files import sha256_file
from flamesmith.core.scenes import StoredScene
from flamesmith.core.shards import read_shard
from flamesmith.release.manifest import MANIFEST, Manifest, Shard, parse_manifest

RELEASE = Path("data/release")


@dataclass(frozen=True)
class Release:
    """A folder of shards with its manifest."""

    folder: Path
    manifest: Manifest

    def __len__(self) -> int:
        return self.manifest.counts.scenes

    @property
    def shards(self) -> list[Path]:
        """The shards' paths, in order."""
        return [self.folder / shard.name for shard in self.manifest.shards]

    def scenes(self) -> Iterator[StoredScene]:
        """Every scene, in order."""
        for shard in self.manifest.shards:
            yield from read_shard(self._checked(shard))

    def verify(self) -> None:
        """Check every shard against its SHA-256."""
        for shard in self.manifest.shards:
            self._checked(shard)

    def _checked(self, shard: Shard) -> Path:
        path = self.folder / shard.name
        if not is_intact(path, shard):
            raise InputError(_damaged(path, "does not match its checksum"))
        return path


def open_release(folder: Path | str) -> Release:
    """Open a release, or a project's. Sizes are checked now, and checksums as shards are read."""
    folder = Path(folder)
    if not (folder / MANIFEST).exists() and (folder / RELEASE).is_dir():
        folder /= RELEASE
    try:
        manifest = parse_manifest((folder / MANIFEST).read_bytes(), str(folder))
    except OSError as error:
        raise InputError(
            f"There is no release in {folder}: cannot read {MANIFEST} ({error.strerror}). "
            "`flamesmith run` builds one, and `flamesmith pull` fetches one."
        ) from error
    for shard in manifest.shards:
        path = folder / shard.name
        if not path.is_file():
            raise InputError(_damaged(path, "is missing"))
        if (size := path.stat().st_size) != shard.size:
            raise InputError(_damaged(path, f"has {size:,} bytes instead of {shard.size:,}"))
    return Release(folder, manifest)


def is_intact(path: Path, shard: Shard) -> bool:
    """Whether `path` holds exactly that shard."""
    return path.is_file() and sha256_file(path) == shard.sha256


def _damaged(path: Path, how: str) -> str:
    return f"The release is damaged: {path} {how}. Pull it again, or build it again."
