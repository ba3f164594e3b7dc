"""`export` against supervision's, `pull` against DVC on loose files, and an idle `dvc repro`.

The project's scenes are repeated to 5,000. Exports are timed after their imports, and supervision
starts from labels already in memory. Pulls are whole commands, from a local remote.
"""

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
from timing import Row, python, seconds

from flamesmith.core.shards import shard_name, write_shard
from flamesmith.fusion.params import FuseParams
from flamesmith.release.export import export_scenes
from flamesmith.release.folder import RELEASE, Release, open_release
from flamesmith.release.layouts import Format
from flamesmith.release.manifest import Counts
from flamesmith.release.packaging import write_release

SCENES = 5000
MASKED_SCENES = 500  # supervision holds every mask at full size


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


def rows(args, scratch):
    if not (args.project / RELEASE).is_dir():
        return
    source, project = open_release(args.project), scratch / "project"
    whole = resized(source, SCENES, project / RELEASE)
    part = resized(source, MASKED_SCENES, scratch / "part")
    loose_files(whole, project / "loose")
    for fmt in Format:
        release = whole if fmt in (Format.YOLO, Format.VOC) else part
        ours = partial(export_scenes, release.scenes(), scratch / fmt, fmt, release.manifest)
        peer = peer_export(release, project / "loose", fmt, scratch / f"peer-{fmt}")
        path = f"`export`, {fmt}, {len(release):,} scenes"
        yield Row(path, "supervision", seconds(ours), seconds(peer), 2)

    env = os.environ | {"DVC_SITE_CACHE_DIR": str(scratch / "site")}
    run = partial(subprocess.run, cwd=project, env=env, check=True, capture_output=True)
    dvc, tag = [sys.executable, "-m", "dvc"], "dataset@v1.0.0"
    for command in (
        ["git", "init"],
        [*dvc, "init"],
        [*dvc, "remote", "add", "--default", "storage", str(scratch / "remote")],
        [*dvc, "add", str(RELEASE), "loose"],
        [*dvc, "push"],
        ["git", "add", "."],
        ["git", "-c", "user.name=bench", "-c", "user.email=", "commit", "-m", "Benchmark"],
        ["git", "tag", tag],
    ):
        run(command)
    url = project.as_uri()
    pull = partial(run, [sys.executable, "-m", "flamesmith", "pull", url, scratch / "pulled"])
    get = partial(run, [*dvc, "get", url, "loose", "--rev", tag, "--out", scratch / "got"])
    yield Row(f"`pull`, {SCENES:,} scenes", "DVC on loose files", seconds(pull), seconds(get), 2)

    if python("-m", "dvc", "status", "--json", cwd=args.project).strip() == "{}":
        idle_s = seconds(partial(python, "-m", "dvc", "repro", cwd=args.project), 2)
        yield Row("`dvc repro` with nothing to do", "the time allowed", idle_s, 3, 1)
