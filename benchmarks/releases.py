"""Time `export` against supervision's, and `pull` against DVC on loose files, in CPU seconds.

    python benchmarks/releases.py RELEASE [--scenes N]

The release's scenes are repeated to N. Exports are timed in this process, after their imports;
supervision starts from labels already in memory. Pulls are whole commands, from a local remote.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import supervision as sv

from flamesmith.core.shards import shard_name, write_shard
from flamesmith.fusion.params import FuseParams
from flamesmith.release.export import export_scenes
from flamesmith.release.folder import RELEASE, Release, open_release
from flamesmith.release.layouts import Format
from flamesmith.release.manifest import Counts
from flamesmith.release.packaging import write_release

MASKED_SCENES = 500  # supervision holds every mask at full size


def cpu_seconds(work: Callable[[], object]) -> float:
    before = os.times()
    work()
    return sum(os.times()[:4]) - sum(before[:4])


def resized(release: Release, count: int, folder: Path) -> Release:
    """A release of `count` scenes, each with bytes of its own so that DVC can share none."""
    numbered = enumerate(islice(cycle(release.scenes()), count))
    scenes = (replace(s, key=f"{n:06}", jpeg=s.jpeg + b"%d" % n) for n, s in numbered)
    size = FuseParams().shard_scenes
    with tempfile.TemporaryDirectory() as shards:
        for number in range(-(-count // size)):
            write_shard(Path(shards, shard_name(number)), islice(scenes, size))
        described = release.manifest.model_copy(update={"counts": Counts(scenes=count)})
        write_release(Path(shards), folder, described)
    return open_release(folder)


def loose_files(release: Release, folder: Path) -> None:
    folder.mkdir(parents=True)
    for scene in release.scenes():
        (folder / f"{scene.key}.jpg").write_bytes(scene.jpeg)
        (folder / f"{scene.key}.json").write_bytes(scene.labels())


def peer_export(release: Release, loose: Path, fmt: Format, out: Path) -> Callable[[], None]:
    labels = {}
    for scene in release.scenes():
        objects = [thing for thing in scene.objects if thing.rle]
        masked = objects and fmt in (Format.YOLO_SEG, Format.COCO)
        labels[str(loose / f"{scene.key}.jpg")] = sv.Detections(
            xyxy=np.array([thing.xyxy for thing in objects], float).reshape(-1, 4),
            class_id=np.array([thing.class_id for thing in objects], int),
            mask=np.array([thing.mask() for thing in objects]) if masked else None,
        )
    dataset = sv.DetectionDataset(release.manifest.classes, list(labels), labels)
    images, others = str(out / "images"), str(out / "labels")
    if fmt is Format.COCO:
        return partial(dataset.as_coco, images, others + ".json")
    if fmt is Format.VOC:
        return partial(dataset.as_pascal_voc, images, others)
    return partial(dataset.as_yolo, images, others, str(out / "data.yaml"))


def report(path: str, scenes: int, ours: float, peer: float) -> None:
    print(f"{path:16}{scenes:8,}{ours:12.2f}{peer:8.2f}{peer / ours:7.1f}x", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path)
    parser.add_argument("--scenes", type=int, default=5000)
    arguments = parser.parse_args()
    source = open_release(arguments.release)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        project, loose = root / "project", root / "project/loose"
        whole = resized(source, arguments.scenes, project / RELEASE)
        part = resized(source, min(arguments.scenes, MASKED_SCENES), root / "part")
        loose_files(whole, loose)
        print(f"{'':16}{'scenes':>8}{'flamesmith':>12}{'peer':>8}{'ratio':>8}")
        for fmt in Format:
            release = whole if fmt in (Format.YOLO, Format.VOC) else part
            ours = partial(export_scenes, release.scenes(), root / fmt, fmt, release.manifest)
            peer = peer_export(release, loose, fmt, root / f"peer-{fmt}")
            report(f"export {fmt}", len(release), cpu_seconds(ours), cpu_seconds(peer))

        env = os.environ | {"DVC_NO_ANALYTICS": "1", "DVC_SITE_CACHE_DIR": str(root / "site")}
        run = partial(subprocess.run, cwd=project, env=env, check=True, capture_output=True)
        dvc, tag = [sys.executable, "-m", "dvc"], "dataset@v1.0.0"
        for command in (
            ["git", "init"],
            [*dvc, "init"],
            [*dvc, "remote", "add", "--default", "storage", str(root / "remote")],
            [*dvc, "add", str(RELEASE), "loose"],
            [*dvc, "push"],
            ["git", "add", "."],
            ["git", "-c", "user.name=bench", "-c", "user.email=", "commit", "-m", "Benchmark"],
            ["git", "tag", tag],
        ):
            run(command)
        url = project.as_uri()
        pull = [sys.executable, "-m", "flamesmith", "pull", url, str(root / "pulled")]
        get = [*dvc, "get", url, "loose", "--rev", tag, "--out", str(root / "got")]
        report("pull", len(whole), cpu_seconds(partial(run, pull)), cpu_seconds(partial(run, get)))


if __name__ == "__main__":
    main()
