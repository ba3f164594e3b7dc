"""Fetching a published version into a folder, checked and resumably."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track
from flamesmith.publishing.published import Published, open_published
from flamesmith.publishing.versions import Version
from flamesmith.release.folder import Release, is_intact, open_release
from flamesmith.release.manifest import CARD, MANIFEST, Shard, parse_manifest
from flamesmith.release.staging import exclusive, refuse_overwrite

STATE = ".flamesmith-pull"
_DOWNLOADS = 4


def pull_release(url: str, version: Version, folder: Path, remote: str | None = None) -> Release:
    """Put a version in `folder`, in place of any that is there. Other files are left alone."""
    old = _release_files(folder)
    refuse_overwrite(folder, {MANIFEST, CARD} - old)
    with fetched(url, version, folder, remote) as release:
        shards = [path.name for path in release.shards]
        refuse_overwrite(folder, set(shards) - old)
        # At every moment the manifest in the folder lists all the release files that are there.
        for name in old - {MANIFEST}:
            (folder / name).unlink(missing_ok=True)
        for name in (MANIFEST, CARD, *shards):
            (release.folder / name).replace(folder / name)
    return Release(folder, release.manifest)


@contextmanager
def fetched(url: str, version: Version, folder: Path, remote: str | None) -> Iterator[Release]:
    """Yield the version, in a hidden subfolder. That stays if the block fails, to resume from."""
    with exclusive(folder, STATE):
        staged = folder / STATE
        with open_published(url, version, remote) as published:
            shards = published.manifest().shards
            pool = ThreadPoolExecutor(_DOWNLOADS)
            try:
                done = pool.map(partial(_fetch, published, folder), shards)
                list(track(done, "Pulling shards", len(shards)))
            finally:
                pool.shutdown(cancel_futures=True)
            for name in (CARD, MANIFEST):
                (staged / name).write_bytes(published.read(name))
        yield open_release(staged)
    shutil.rmtree(staged, ignore_errors=True)


def _fetch(published: Published, folder: Path, shard: Shard) -> None:
    target = folder / STATE / shard.name
    if is_intact(target, shard):
        return
    target.unlink(missing_ok=True)
    if is_intact(folder / shard.name, shard):
        with suppress(OSError):  # a file system with no links
            return os.link(folder / shard.name, target)
    published.download(shard.name, target)
    if not is_intact(target, shard):
        raise published.damaged(shard.name)


def _release_files(folder: Path) -> set[str]:
    """The files of the release in `folder`, whole or not."""
    if not (folder / MANIFEST).is_file():
        return set()
    try:
        manifest = parse_manifest((folder / MANIFEST).read_bytes(), str(folder))
    except InputError as error:
        raise InputError(f"{error}\nIt will not be replaced. Pull into another folder.") from error
    return {MANIFEST, CARD, *(shard.name for shard in manifest.shards)}
