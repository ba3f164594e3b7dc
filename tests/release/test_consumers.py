"""Each export, and the shards, in the library that will read it."""

import json
import os
import sys

import numpy as np
import pytest
from support.commands import run
from support.releases import make_release

from flamesmith.release.export import export_scenes
from flamesmith.release.layouts import Format

pytestmark = pytest.mark.slow

TRAIN = """
import json, sys
from ultralytics import YOLO

model = YOLO(sys.argv[1])
model.train(data=sys.argv[2], epochs=1, imgsz=96, batch=8, workers=0, device="cpu", amp=False,
            pretrained=False, plots=False, project=sys.argv[3])
loaders = model.trainer.train_loader, model.trainer.test_loader
labels = {row["im_file"]: row["bboxes"].tolist() for each in loaders for row in each.dataset.labels}
json.dump({"labels": labels, "losses": [*map(float, model.trainer.metrics.values())]},
          open("trained.json", "w"))
"""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return make_release(tmp_path_factory.mktemp("consumers") / "release")


@pytest.fixture(scope="module")
def scenes(release):
    return {scene.key: scene for scene in release.scenes()}


def exported(release, tmp_path, fmt):
    """An export that has since been moved."""
    export_scenes(release.scenes(), tmp_path / "first", fmt, release.manifest)
    return (tmp_path / "first").rename(tmp_path / "moved here")


def boxes_of(scene):
    return np.array([thing.xyxy for thing in scene.objects]).reshape(-1, 4)


@pytest.mark.parametrize("kind", ["bbox", "segm"])
def test_pycocotools_gives_the_truth_a_perfect_score(release, scenes, tmp_path, kind):
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    truth = COCO(exported(release, tmp_path, Format.COCO) / "annotations/instances_train.json")
    found = []
    for number, image in truth.imgs.items():
        for thing in scenes[image["file_name"].removesuffix(".jpg")].objects:
            x1, y1, x2, y2 = thing.xyxy
            shape = {"bbox": [x1, y1, x2 - x1, y2 - y1]} if kind == "bbox" else {}
            row = {"image_id": number, "category_id": 1, "score": 1, "segmentation": thing.rle}
            found.append(row | shape)

    scoring = COCOeval(truth, truth.loadRes(found), kind)
    scoring.evaluate()
    scoring.accumulate()
    scoring.summarize()

    assert scoring.stats[0] == pytest.approx(1)


def test_torchvision_loads_coco(release, scenes, tmp_path):
    from torchvision import datasets

    folder = exported(release, tmp_path, Format.COCO)
    plain = datasets.CocoDetection(folder / "images/val", folder / "annotations/instances_val.json")
    keys = "image_id", "boxes", "masks", "labels"

    targets = [target for _, target in datasets.wrap_dataset_for_transforms_v2(plain, keys)]

    assert any("boxes" in target for target in targets)
    for target in targets:
        scene = scenes[plain.coco.imgs[target["image_id"]]["file_name"].removesuffix(".jpg")]
        assert target.get("boxes", np.zeros((0, 4))).tolist() == boxes_of(scene).tolist()
        for mask, thing in zip(target.get("masks", []), scene.objects, strict=True):
            assert (mask.numpy() == thing.mask()).all()


def test_torchvision_loads_voc(release, scenes, tmp_path):
    from torchvision.datasets import VOCDetection

    folder = exported(release, tmp_path, Format.VOC)

    samples = [*VOCDetection(folder, "2012", "train"), *VOCDetection(folder, "2012", "val")]

    assert len(samples) == len(scenes)
    for image, target in samples:
        scene = scenes[target["annotation"]["filename"].removesuffix(".jpg")]
        corners = [list(thing["bndbox"].values()) for thing in target["annotation"]["object"]]
        assert image.size == scene.size_wh
        assert (np.array(corners, int).reshape(-1, 4) - (1, 1, 0, 0) == boxes_of(scene)).all()


def test_webdataset_reads_the_shards(release, scenes):
    webdataset = pytest.importorskip("webdataset")

    shards = webdataset.WebDataset(list(map(str, release.shards)), shardshuffle=False)
    samples = list(shards.decode("rgb8").to_tuple("__key__", "jpg", "json"))

    assert [key for key, _, _ in samples] == list(scenes)
    for key, image, labels in samples:
        assert image.shape == (labels["height"], labels["width"], 3)
        assert [thing["xyxy"] for thing in labels["objects"]] == boxes_of(scenes[key]).tolist()


@pytest.mark.skipif(
    "ULTRALYTICS_PATH" not in os.environ,
    reason="Ultralytics is no dependency: docs/architecture.md says how to run this",
)
@pytest.mark.parametrize(
    ("fmt", "model"), [(Format.YOLO, "yolo11n.yaml"), (Format.YOLO_SEG, "yolo11n-seg.yaml")]
)
def test_ultralytics_trains_an_epoch(release, scenes, tmp_path, fmt, model):
    folder = exported(release, tmp_path, fmt)
    settings = tmp_path / "settings/Ultralytics"
    settings.mkdir(parents=True)
    (settings / "Arial.ttf").touch()  # which it would download, even when told that it is offline
    env = {
        "PYTHONPATH": os.path.realpath(os.environ["ULTRALYTICS_PATH"]),
        "ULTRALYTICS_API_KEY": "",
        "YOLO_OFFLINE": "1",
        "YOLO_AUTOINSTALL": "0",
        "YOLO_CONFIG_DIR": str(settings.parent),
    }

    run(sys.executable, "-c", TRAIN, model, folder / "data.yaml", tmp_path, cwd=tmp_path, env=env)

    trained = json.loads((tmp_path / "trained.json").read_bytes())
    assert np.isfinite(trained["losses"]).all()
    assert len(trained["labels"]) == len(scenes)
    for path, boxes in trained["labels"].items():
        scene = scenes[path.removesuffix(".jpg")[-6:]]
        centres, sizes = (np.reshape(boxes, (-1, 2, 2)) * scene.size_wh).swapaxes(0, 1)
        found = np.hstack([centres - sizes / 2, centres + sizes / 2])
        assert found == pytest.approx(boxes_of(scene), abs=0.1)
    assert any(folder.glob("labels/*.cache"))
    export_scenes(release.scenes(), folder, fmt, release.manifest)
    assert not any(folder.glob("labels/*.cache"))
