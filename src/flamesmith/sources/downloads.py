"""Downloading one file, resuming where an earlier try stopped."""

import time
from pathlib import Path

import httpx

from flamesmith.core.errors import InputError
from flamesmith.core.progress import track

MAX_BYTES = 4 << 30
TRIES, PAUSE_S = 4, 1.0
_CHUNK = 1 << 16


def download(client: httpx.Client, url: str, target: Path) -> None:
    """Get `url` into `target`, which appears only when it is whole."""
    partial = target.with_name(target.name + ".part")
    version = target.with_name(target.name + ".version")
    for attempt in range(1, TRIES + 1):
        try:
            _get_rest(client, url, partial, version)
            break
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            status = error.response.status_code if isinstance(error, httpx.HTTPStatusError) else 0
            passing = (
                isinstance(error, httpx.TransportError) or status in (416, 429) or status >= 500
            )
            if attempt == TRIES or not passing or isinstance(error, httpx.UnsupportedProtocol):
                cause = f"the server answered {status}" if status else str(error) or "it timed out"
                shown = url.rpartition("@")[2]  # a mirror's address may hold a password
                raise InputError(
                    f"Cannot download {shown}: {cause}. The same command resumes."
                ) from error
            time.sleep(PAUSE_S * attempt)
    partial.replace(target)
    version.unlink(missing_ok=True)


def _get_rest(client: httpx.Client, url: str, partial: Path, version: Path) -> None:
    """With If-Range, a server whose file has changed sends all of it (RFC 9110, 13.1.5)."""
    headers = {"Accept-Encoding": "identity"}
    have = partial.stat().st_size if partial.exists() and version.exists() else 0
    if have:
        headers |= {"Range": f"bytes={have}-", "If-Range": version.read_text("utf-8")}
    with client.stream("GET", url, headers=headers, follow_redirects=True) as response:
        if response.status_code == 416:
            version.unlink(missing_ok=True)
        response.raise_for_status()
        if response.status_code != 206:
            have = 0
            partial.write_bytes(b"")
            version.unlink(missing_ok=True)
            etag = response.headers.get("ETag", "W/")
            if mark := response.headers.get("Last-Modified") if etag.startswith("W/") else etag:
                version.write_text(mark, "utf-8")
        elif not response.headers.get("Content-Range", "").startswith(f"bytes {have}-"):
            version.unlink(missing_ok=True)
            raise httpx.RemoteProtocolError("the server sent the wrong part")
        size = have + int(response.headers.get("Content-Length", 0))
        chunks = response.iter_bytes(_CHUNK)
        if size > have:  # a generated archive comes with no length
            chunks = track(chunks, partial.stem, -(-size // _CHUNK), have // _CHUNK)
        with partial.open("ab") as file:
            for chunk in chunks:
                if max(size, file.tell()) > MAX_BYTES:
                    raise InputError(f"{partial.stem} is over the limit of {MAX_BYTES >> 30} GiB.")
                file.write(chunk)
