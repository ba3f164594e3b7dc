"""A published version, read through DVC from a git URL or a project's folder."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dvc.api import DVCFileSystem

from flamesmith.core.errors import InputError
from flamesmith.publishing.git import local_repository
from flamesmith.publishing.storage import reaching
from flamesmith.publishing.versions import Version
from flamesmith.release.folder import RELEASE
from flamesmith.release.manifest import MANIFEST, Manifest, parse_manifest


@dataclass(frozen=True)
class Published:
    """The files of one version."""

    version: Version
    files: DVCFileSystem

    def manifest(self) -> Manifest:
        """The manifest, which has the shards' checksums."""
        return parse_manifest(self.read(MANIFEST), f"version {self.version}")

    def read(self, name: str) -> bytes:
        """A small file, checked against the hash that leads to it from the tag."""
        with self._fetching(name) as path:
            content: bytes = self.files.read_bytes(path)
            expected = self.files.info(path)["md5"]
        if hashlib.md5(content, usedforsecurity=False).hexdigest() != expected:
            raise self.damaged(name)
        return content

    def download(self, name: str, target: Path) -> None:
        """Copy a file. `get_file` might link it to the publisher's cache instead."""
        with (
            self._fetching(name) as path,
            self.files.open(path) as source,
            target.open("wb") as out,
        ):
            shutil.copyfileobj(source, out, 2**20)

    def damaged(self, name: str) -> InputError:
        """The error for a file that is not what was published."""
        return InputError(
            f"{name} of version {self.version} does not match its checksum: the remote's copy is "
            "damaged."
        )

    @contextmanager
    def _fetching(self, name: str) -> Iterator[str]:
        with reaching(f"fetch {name} of version {self.version} from its DVC remote"):
            yield f"/{RELEASE.as_posix()}/{name}"


@contextmanager
def open_published(url: str, version: Version, remote: str | None = None) -> Iterator[Published]:
    """Open a version. `remote` stands in for the DVC remote that it was published to."""
    with local_repository(url) as folder, TemporaryDirectory() as scratch:
        # DVC would keep an index of every clone for ever, and trust it over the remote.
        config: dict[str, Any] = {"core": {"site_cache_dir": scratch}}
        if remote:
            location = remote if "://" in remote else str(Path(remote).resolve())
            config["core"]["remote"] = "given"
            config["remote"] = {"given": {"url": location}}
        with reaching(f"open version {version}"):
            files = DVCFileSystem(folder, rev=f"refs/tags/{version.tag}", config=config)
            repository = files.repo
        with closing(repository), closing(files):
            yield Published(version, files)


def read_manifest(url: str, version: Version, remote: str | None = None) -> Manifest:
    """The manifest of a version, without its shards."""
    with open_published(url, version, remote) as published:
        return published.manifest()
