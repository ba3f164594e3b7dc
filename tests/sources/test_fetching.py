"""Fetching from a loopback server that has the layout of the real hosts."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from support import labels
from support.commands import flamesmith

from flamesmith.core.errors import InputError
from flamesmith.formats import bilkent
from flamesmith.formats.source import read_source
from flamesmith.sources import downloads
from flamesmith.sources.fetching import PUBLIC_SETS, fetch_set

pytestmark = pytest.mark.slow
FIRENET = PUBLIC_SETS["firenet"]


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        if not self.path.startswith("/moved"):  # as GitHub does
            self.send_response(302)
            self.send_header("Location", "/moved" + self.path)
            return self.end_headers()
        if (body := self.server.files.get(self.path.removeprefix("/moved/"))) is None:
            return self.send_error(404)
        etag, start = f'"{hashlib.sha256(body).hexdigest()}"', 0
        if self.server.ranges and self.headers["If-Range"] == etag:
            start = int(self.headers["Range"].removeprefix("bytes=").rstrip("-"))
        self.server.starts.append(start)
        self.send_response(206 if start else 200)
        self.send_header("ETag", etag)
        self.send_header("Content-Length", str(len(body) - start))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.end_headers()
        self.wfile.write(body[start : self.server.cut_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setattr(downloads, "PAUSE_S", 0)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        server.files, server.starts, server.cut_at, server.ranges = {}, [], None, True
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def serve(host, url, path):
    host.files[url.partition("://")[2]] = path.read_bytes()


def serve_firenet(host, folder, seed=0):
    for split in ("train", "validation"):
        labels.voc(folder / "fire-dataset" / split)
    labels.save(folder / "fire-dataset/train/filler", np.random.default_rng(seed).bytes(300_000))
    serve(host, FIRENET.urls[0], labels.zipped(folder / "fire-dataset"))


def test_bilkent_gives_a_flame_source_and_a_second_run_only_mends(host, tmp_path):
    for seed, (name, clip) in enumerate(bilkent.CLIPS.items()):
        labels.save_video(tmp_path / clip.file, [labels.photo(seed)] * 2, fps=clip.rate)
        frames = {f"{name}_Frame_002.jpg": [("Fire", (8, 12, 40, 52))]}
        labels.save_via_csv(tmp_path / f"{name}_GT.csv", frames)
    for url in PUBLIC_SETS["bilkent"].urls:
        serve(host, url, tmp_path / url.rpartition("/")[2])
    done = flamesmith("fetch", "bilkent", tmp_path / "out", "--mirror", host.url)
    assert "do not redistribute" in done.stdout and "--flames" in done.stdout
    found = read_source(tmp_path / "out")
    assert sorted(p.clip for p in found.pictures if found.flames(p)) == list(bilkent.CLIPS)
    assert found.credit == bilkent.CREDIT
    labels.save(tmp_path / "out/forest1.avi", b"spoilt")
    assert len(fetch_set(PUBLIC_SETS["bilkent"], tmp_path / "out", host.url).pictures) == 12
    assert len(host.starts) == 24 + 1


def test_backgrounds_leave_out_the_photos_of_fire(host, tmp_path):
    for seed, name in enumerate(["normal_images/a.jpg", "fire_images/b.jpg"]):
        labels.save(tmp_path / "Dataset-2e5d" / name, labels.photo(seed))
    serve(host, PUBLIC_SETS["backgrounds"].urls[0], labels.zipped(tmp_path / "Dataset-2e5d"))
    found = fetch_set(PUBLIC_SETS["backgrounds"], tmp_path / "out", host.url)
    assert [picture.name for picture in found.pictures] == ["normal_images/a.jpg"]
    assert "MIT" in found.credit.terms


@pytest.mark.parametrize("then", ["resumes", "has no ranges", "has a new file"])
def test_a_broken_download_is_finished_by_the_next_run(host, tmp_path, then):
    serve_firenet(host, tmp_path)
    host.cut_at = 200_000
    with pytest.raises(InputError, match="The same command resumes"):
        fetch_set(FIRENET, tmp_path / "out", host.url)
    host.cut_at, host.ranges = None, then != "has no ranges"
    if then == "has a new file":
        serve_firenet(host, tmp_path, seed=1)
    assert len(fetch_set(FIRENET, tmp_path / "out", host.url).pictures) == 6
    assert (host.starts[-1] > 100_000) == (then == "resumes")
    filler = (tmp_path / "fire-dataset/train/filler").read_bytes()
    assert (tmp_path / "out/train/filler").read_bytes() == filler


def test_a_missing_or_damaged_download_is_named_and_not_kept(host, tmp_path):
    with pytest.raises(InputError, match=r"fire-dataset\.zip: the server answered 404"):
        fetch_set(FIRENET, tmp_path / "out", host.url)
    serve_firenet(host, tmp_path)
    ((key, body),) = host.files.items()
    host.files[key] = body[:150_000] + bytes(10) + body[150_010:]
    with pytest.raises(InputError, match="not sound"):
        fetch_set(FIRENET, tmp_path / "out", host.url)
    assert not list((tmp_path / "out").rglob("*.jpg"))
    host.files[key] = body
    assert len(fetch_set(FIRENET, tmp_path / "out", host.url).pictures) == 6


def test_a_folder_of_other_files_is_left_alone(host, tmp_path):
    labels.save(tmp_path / "mine.txt", "mine")
    done = flamesmith("fetch", "firenet", tmp_path, "--mirror", host.url, code=2)
    assert "already holds other files" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
