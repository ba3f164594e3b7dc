"""What scenes hold, and that the same seed gives the same ones."""

import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from support.fusion import (
    EXPOSURE,
    NO_EFFECTS,
    cold_picture,
    compositor,
    drawn_flames,
    write_screened,
)

from flamesmith.core.errors import InputError
from flamesmith.core.flames import save_flames
from flamesmith.core.scenes import SceneObject
from flamesmith.core.shards import read_shard, shard_paths, write_shard
from flamesmith.fusion.backgrounds import Background, Backgrounds
from flamesmith.fusion.params import FuseParams
from flamesmith.fusion.series import Series
from flamesmith.inference.regressions import Exposure
from flamesmith.stages import fuse


def scenes_of(fuser, picture, count, **options):
    return [fuser.fuse(picture, np.random.default_rng(seed), **options) for seed in range(count)]


def longer_sides(scenes):
    boxes = np.array([thing.xyxy for scene in scenes for thing in scene.objects])
    return (boxes[:, 2:] - boxes[:, :2]).max(1)


def series_on(tmp_path, picture, params, **background):
    cv2.imwrite(str(tmp_path / "a.png"), picture[..., ::-1])
    items = [Background("a.png", tmp_path / "a.png", **background)]
    return Series(drawn_flames(), Backgrounds(items), params, Exposure.load(EXPOSURE))


def test_default_sizes_run_from_a_few_pixels_to_the_whole_frame():
    scenes = scenes_of(compositor(), cold_picture(640, 360), 150)
    sides = longer_sides(scenes)
    assert np.mean((sides >= 8) & (sides <= 16)) > 0.01
    assert sides.max() > 450
    assert 0.1 < np.mean([not scene.objects for scene in scenes]) < 0.3


def test_a_camera_has_its_own_sizes():
    fuser = compositor(cameras={"tower": {"smallest": 0.03, "largest": 0.06}})
    assert longer_sides(scenes_of(fuser, cold_picture(320, 240), 40, camera="tower")).max() < 25
    assert longer_sides(scenes_of(fuser, cold_picture(320, 240), 40, camera="yard")).max() > 100


def test_a_misspelt_camera_is_named(tmp_path):
    with pytest.raises(InputError, match=r"names towr\. The cameras are: tower"):
        series_on(tmp_path, cold_picture(), FuseParams(cameras={"towr": {}}), camera="tower")


@pytest.mark.parametrize("recipe", ["default", "paste"])
def test_flame_is_white_on_a_monochrome_camera(recipe):
    grey = np.repeat(cold_picture()[..., 1:2], 3, axis=2)
    scenes = scenes_of(compositor(recipe=recipe), grey, 20, fire=True)
    assert all(np.ptp(scene.image, axis=2).max() == 0 for scene in scenes)
    assert np.mean([s.image[s.objects[0].mask()].mean() for s in scenes]) > 170


def test_a_tinted_infrared_camera_keeps_its_tint():
    grey = cold_picture()[..., 1:2] * 1.8
    purple = (grey + grey * (255 - grey) / 255 * (0.3, -0.22, 0.35)).astype(np.uint8)
    for scene in scenes_of(compositor(), purple, 10, fire=True):
        assert (scene.image[..., 2].astype(int) - scene.image[..., 1]).min() >= 0


@pytest.mark.parametrize("cast", [(-0.3, 0.3, -0.6), (0.3, 0, -0.6)], ids=["foliage", "sodium"])
def test_a_scene_of_one_colour_is_not_taken_for_infrared(cast):
    grey = cold_picture()[..., 1:2] * 1.8
    picture = (grey + grey * (255 - grey) / 255 * cast).astype(np.uint8)
    assert not any("monochrome" in s.made["effects"] for s in scenes_of(compositor(), picture, 3))


def test_carried_boxes_follow_their_objects(tmp_path):
    picture = np.zeros((100, 200, 3), np.uint8)
    picture[10:40, 20:70, 2] = 255
    params = FuseParams(size=128, effects=NO_EFFECTS, fire_free=1)
    series = series_on(tmp_path, picture, params, objects=[SceneObject(3, (20, 10, 70, 40))])
    lefts = set()
    for scene in map(series.scene, range(10)):
        x, y, w, h = cv2.boundingRect((scene.image[..., 2] > 127).astype(np.uint8))
        assert scene.objects[0].xyxy == pytest.approx((x, y, x + w, y + h), abs=1)
        lefts.add(x)
    assert len(lefts) == 2


def test_a_mask_is_mirrored_with_its_picture(tmp_path):
    picture, mask = cold_picture(200, 100), np.zeros((50, 100), np.uint8)
    picture[:, 100:], mask[:, :50] = 0, 255
    cv2.imwrite(str(tmp_path / "mask.png"), mask)
    params = FuseParams(size=128, effects=NO_EFFECTS, fire_free=0)
    for scene in map(
        series_on(tmp_path, picture, params, mask=tmp_path / "mask.png").scene, range(12)
    ):
        assert scene.objects
        assert min(scene.image[:, :63].max(), scene.image[:, 65:].max()) == 0


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_screened(fuse.SCREENED)
    save_flames(fuse.BANK, [replace(f, origin="gan") for f in drawn_flames()])
    save_flames(fuse.REAL, drawn_flames())
    fuse.EXPOSURE.write_bytes(EXPOSURE.read_bytes())


def fused(**params):
    fuse.main(FuseParams(count=70, size=96, shard_scenes=30, **params))
    return [path.read_bytes() for path in shard_paths(fuse.SCENES)]


def test_the_stage_gives_the_same_bytes_with_any_number_of_workers(project, monkeypatch):
    alone = fused()
    monkeypatch.setenv("FLAMESMITH_WORKERS", "2")
    assert fused() == alone
    scenes = [scene for path in shard_paths(fuse.SCENES) for scene in read_shard(path)]
    assert [scene.key for scene in scenes] == [f"{number:06}" for number in range(70)]
    assert json.loads(Path("reports/metrics/fuse.json").read_text()) == {
        "scenes": 70,
        "fire_free": sum(not scene.objects for scene in scenes),
        "boxes": sum(len(scene.objects) for scene in scenes),
    }


def test_an_interrupted_stage_keeps_its_finished_shards(project, monkeypatch):
    undisturbed, written = fused(), []

    def interrupted_once(path, scenes):
        written.append(path.name)
        if len(written) == 2:
            raise KeyboardInterrupt
        write_shard(path, scenes)

    monkeypatch.setattr(fuse, "write_shard", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        fused()
    assert fused() == undisturbed
    assert written.count("scenes-000000.tar") == 1


@pytest.mark.parametrize(
    ("flames", "kinds"), [("generated", {"gan"}), ("real", {"cli"}), ("mix", {"gan", "cli"})]
)
def test_real_flames_are_fused_only_on_request(project, flames, kinds):
    fused(flames=flames)
    fires = [f for s in read_shard(shard_paths(fuse.SCENES)[0]) for f in s.made["fires"]]
    assert {origin[:3] for fire in fires for origin in fire["origins"]} == kinds
