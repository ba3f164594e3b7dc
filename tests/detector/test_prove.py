"""The `prove` stage, on drawn pictures."""

import json
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from support.fusion import cold_picture, compositor

from flamesmith.core.errors import InputError
from flamesmith.core.files import write_json
from flamesmith.core.scenes import StoredScene
from flamesmith.core.shards import shard_name, write_shard
from flamesmith.detector.params import ProveParams
from flamesmith.sources.ingest_params import IngestParams
from flamesmith.sources.scored_photos import for_validation
from flamesmith.stages import ingest, prove

TINY = {"backbone": "test_resnet", "pretrained": False, "size": 64, "steps": 3, "batch": 4}
PARAMS = ProveParams(detector=TINY, seeds=2, shares=[0.5, 0.75], validation=0.5)


def scene(seed, fire=True):
    fuser = compositor(recipe="paste", sizes={"smallest": 0.25, "largest": 0.35})
    return fuser.fuse(cold_picture(seed=seed), np.random.default_rng(seed), fire=fire)


def write_photos(folder, seeds, labelled=True):
    folder.mkdir(parents=True)
    for seed in seeds:
        made, stem = scene(seed, labelled), chr(97 + seed % 26) * (1 + seed // 26)
        cv2.imwrite(str(folder / f"{stem}.jpg"), made.image[..., ::-1])
        if labelled:
            (folder / "classes.txt").write_text("fire\n")
            rows = [
                f"0 {(x1 + x2) / 320} {(y1 + y2) / 240} {(x2 - x1) / 160} {(y2 - y1) / 120}\n"
                for x1, y1, x2, y2 in (thing.xyxy for thing in made.objects)
            ]
            (folder / f"{stem}.txt").write_text("".join(rows))


def proved():
    prove.main(PARAMS)
    return json.loads(Path("reports/metrics/prove.json").read_text())


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("params.yaml").write_text("ingest: {}\n")
    write_photos(Path("data/raw/flames/own"), range(20))
    ingest.main(IngestParams())
    write_shard(
        prove.SCENES / shard_name(0), [StoredScene.encode(n, scene(n + 99)) for n in range(6)]
    )
    write_json(prove.SCENES / "scenes.json", {"scenes": 6, "fire_class": 0})


def test_with_no_test_set_the_share_is_a_stated_default():
    result = proved()
    assert (result["status"], result["recommended_share"]) == ("skipped", 0.5)
    assert "default" in result["verdict"]


def test_training_pictures_are_not_scored_on():
    write_photos(prove.TEST / "photos", [0, 1, *range(30, 50)])
    write_photos(prove.TEST / "no-fire", range(60, 72), labelled=False)
    result = proved()
    assert result["photos"]["also_in_training"] == 2
    assert result["photos"]["validation"] + result["photos"]["reported"] == 32
    assert result["share_search"].keys() == {"50%", "75%"}
    for arm in ("real_only", "with_scenes"):
        assert result[arm].keys() >= {"ap50", "ap50_large", "false_alarms"}
    shutil.rmtree(".flamesmith")
    assert proved() == result


def test_an_unlabelled_folder_is_not_taken_for_fire_free():
    write_photos(prove.TEST / "holiday", range(30, 33), labelled=False)
    with pytest.raises(InputError, match=r"holiday have no labels.*no-fire"):
        proved()


def test_a_test_set_with_no_fire_is_refused():
    write_photos(prove.TEST / "no-fire", range(30, 33), labelled=False)
    with pytest.raises(InputError, match="No test photo shows a labelled flame"):
        proved()


def test_one_clip_is_reported_whole():
    assert for_validation(["clip"] * 3 + ["a", "b"], [True] * 3 + [False] * 2, 0.99) == [False] * 5
