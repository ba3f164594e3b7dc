"""Small releases of drawn scenes."""

import shutil
from contextlib import chdir
from pathlib import Path

import cv2
import numpy as np
from typer.testing import CliRunner

from flamesmith.cli.main import app
from flamesmith.core.scenes import Scene, SceneObject, StoredScene, encode_mask
from flamesmith.core.shards import shard_name, write_shard
from flamesmith.release.folder import open_release
from flamesmith.release.manifest import Counts, Description, Source
from flamesmith.release.packaging import write_release

FIXTURE = Path(__file__).parents[1] / "fixtures/release-format-1"


def command(*arguments, cwd="."):
    """What a command prints, run in this process. Bad input raises InputError."""
    with chdir(cwd):
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def flame_object(mask, class_id=0):
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return SceneObject(class_id, (x, y, x + width, y + height), encode_mask(mask))


def drawn_scene(number, size_wh=(96, 64), backgrounds=20, seed=0, fire_class=0):
    """Every fifth is fire-free. Every other flame is in two pieces, with a hole in one."""
    rng = np.random.default_rng([seed, number])
    width, height = size_wh
    place = number % backgrounds
    image = np.full((height, width, 3), (20, 60 + place % 20 * 5, 110), np.uint8)
    objects = []
    if number % 5 != 4:
        x, y = (int(rng.integers(side // 4, side * 3 // 4)) for side in size_wh)
        radius = int(rng.integers(height // 10, height // 6))
        mask = cv2.circle(np.zeros((height, width), np.uint8), (x, y), radius, 1, -1)
        if number % 2:
            mask[y - 1 : y + 2, x - 1 : x + 2] = 0
            mask[y - radius - 5 : y - radius - 2, x : x + 4] = 1
        image[mask > 0] = 255, 150, 20
        objects.append(flame_object(mask, fire_class))
    made = {"background": f"yard/{place}.jpg", "camera": "", "group": f"view{place // 2}"}
    return StoredScene.encode(number, Scene(image, objects, made))


def describe(count, **fields):
    sources = [
        Source(role="flames", name="circles", pictures=8, credit="Drawn", terms="CC0"),
        Source(role="backgrounds", name="yard", pictures=20),
    ]
    return Description(**{"counts": Counts(scenes=count), "sources": sources} | fields)


def make_release(folder, scenes=None, per_shard=16, **fields):
    scenes = [drawn_scene(number) for number in range(40)] if scenes is None else scenes
    loose = folder.with_name(f"{folder.name}-scenes")
    for start in range(0, len(scenes), per_shard):
        write_shard(loose / shard_name(start // per_shard), scenes[start : start + per_shard])
    write_release(loose, folder, describe(len(scenes), **fields))
    shutil.rmtree(loose)
    return open_release(folder)


def files_of(folder):
    """Every file's content by its relative path, but for flamesmith's hidden records."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    return {name: content for name, content in found.items() if not name.startswith(".flames")}
