"""Fusion, `synth` and the on-the-fly dataset."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2
from timing import Row, python, seconds
from torchvision.io import decode_image

from flamesmith.api import FreshScenes, FuseParams, load_bank
from flamesmith.api.screening import screen
from flamesmith.core.flames import save_flames
from flamesmith.fusion.backgrounds import load_backgrounds
from flamesmith.fusion.batches import make_scenes
from flamesmith.fusion.series import Series

SCENES = 1000
MANY = 10_000
SEED = 77  # not one that the recipe was tuned on


def rows(args, scratch):
    cv2.setNumThreads(1)
    bank, screened = load_bank(), scratch / "screened"
    screen([args.backgrounds], screened, 640, ())

    def fuse(count, out, **settings):
        params = FuseParams(seed=SEED, **settings)
        series = Series(bank.flames, load_backgrounds(screened), params, bank.exposure)
        out.mkdir(exist_ok=True)
        for scene in map(series.stored, range(count)):
            (out / f"{scene.key}.jpg").write_bytes(scene.jpeg)
            (out / f"{scene.key}.json").write_bytes(scene.labels())

    def paste(name, count):
        return count / float(python(args.paste, "paste", scratch / name, count))

    fuse(SCENES, scratch / "default")
    if args.paste:
        peer_s = paste("peer", SCENES)
        for recipe, target in ("paste", 2), ("default", 1):
            ours_s = seconds(partial(fuse, SCENES, scratch / recipe, recipe=recipe))
            yield Row(f"fusion, `{recipe}`, {SCENES:,} scenes", "paste", ours_s, peer_s, target)
        for count in SCENES, MANY:
            where = "--backgrounds", args.backgrounds, "--out", scratch / f"synth-{count}"
            synth = partial(python, "-m", "flamesmith", "synth", *where, "--workers", 2)
            ours_s = seconds(partial(synth, "--count", count))
            with ThreadPoolExecutor(2) as pool:
                peer_s = seconds(lambda n=count // 2: list(pool.map(paste, "ab", (n, n))))
            target = 1 if count == MANY else None
            yield Row(f"`synth`, {count:,} scenes", "paste, twice at once", ours_s, peer_s, target)

    save_flames(scratch / "bank", bank.flames)
    bank.exposure.save(scratch / "exposure")
    inputs = scratch / "bank", screened, scratch / "exposure", FuseParams(seed=SEED), range(5000)
    two_s, one_s = (seconds(lambda n=n: sum(1 for _ in make_scenes(*inputs, n))) for n in (2, 1))
    yield Row("fusion, two workers, 5,000 scenes", "one worker", two_s, one_s, 1.8)

    files = sorted((scratch / "default").glob("*.jpg"))
    peer_s = seconds(lambda: sum(1 for path in files if decode_image(path).ndim))
    for what, settings, target in ("scenes", {}, 0.5), ("with no fire", {"fire_free": 1}, None):
        params = FuseParams(seed=SEED, **settings)
        fresh = FreshScenes(args.backgrounds, bank, length=SCENES, params=params)
        ours_s = seconds(lambda scenes=fresh: sum(1 for _ in scenes))
        yield Row(f"`FreshScenes`, {SCENES:,} {what}", "decoding JPEGs", ours_s, peer_s, target)
