"""`AddFire`, inside a user's own Compose."""

import pickle

import albumentations as A
import cv2
import numpy as np
import pytest
from support.fusion import cold_picture
from torch.utils.data import DataLoader

from flamesmith.api import AddFire, FuseParams, InputError

CAR = {"pascal_voc": [0, 0, 40, 120], "coco": [0, 0, 40, 120], "yolo": [0.125, 0.5, 0.25, 1]}


def pipeline(bank, label, form="pascal_voc", fields=("labels",), **options):
    steps = [AddFire(bank, label, p=1, **options), A.HorizontalFlip(p=1)]
    return A.Compose(steps, A.BboxParams(form, list(fields) or None), seed=0)


@pytest.mark.parametrize("form", CAR)
@pytest.mark.parametrize(("car", "fire"), [("car", "fire"), (0, 3)])
def test_fire_joins_the_users_boxes_in_their_format_and_classes(bank, form, car, fire):
    compose = pipeline(bank, fire, form)
    for boxes in [], [CAR[form]], [], [CAR[form]]:
        out = compose(image=cold_picture(), bboxes=boxes, labels=[car] * len(boxes))
        assert len(out["bboxes"]) == len(out["labels"]) > len(boxes)
        assert out["labels"] == [car] * len(boxes) + [fire] * (len(out["labels"]) - len(boxes))


@pytest.mark.parametrize("cars", [0, 1])
def test_boxes_and_masks_stay_on_the_fire(bank, cars):
    clear = FuseParams(effects={"haze": 0, "camera": 0})
    out = pipeline(bank, 1, mask_value=7, fuse_params=clear)(
        image=cold_picture(),
        bboxes=[CAR["coco"]] * cars,
        labels=[0] * cars,
        masks=[np.zeros((120, 160), np.uint8)] * cars,
        mask=np.zeros((120, 160), np.uint8),
    )
    fires = np.array(out["masks"][cars:])
    assert len(fires)
    assert (out["mask"] == 7 * fires.max(0)).all()
    assert not (cars and fires[..., 120:].any())
    for box, mask in zip(out["bboxes"][cars:], fires, strict=True):
        x, y, width, height = cv2.boundingRect(mask)
        assert box == pytest.approx([x, y, x + width, y + height], abs=0.01)
        assert out["image"][mask > 0, 0].mean() > out["image"][mask > 0, 2].mean()


def test_a_class_column_needs_no_label_field(bank):
    out = pipeline(bank, 5, fields=())(image=cold_picture(), bboxes=[[0, 0, 40, 120, 2]])
    assert {box[4] for box in out["bboxes"]} == {2, 5}


def test_smoke_is_drawn_only_if_it_has_a_label(bank):
    for smoke, wanted in (None, {"fire"}), ("smoke", {"fire", "smoke"}):
        compose = pipeline(bank, "fire", smoke_label=smoke)
        labels, drawn = set(), []
        for _ in range(8):
            labels.update(compose(image=cold_picture(), bboxes=[], labels=[])["labels"])
            drawn += compose.transforms[0].params["scene"].made["smoke"]
        assert (labels, bool(drawn)) == (wanted, bool(smoke))


def test_fire_is_never_added_without_its_label(bank):
    with pytest.raises(InputError, match="no label"):
        A.Compose([AddFire(bank, 0, p=1)])(image=cold_picture())
    with pytest.raises(InputError, match="Each box has 0 labels"):
        pipeline(bank, 0, fields=())(image=cold_picture(), bboxes=[CAR["coco"]])


def test_workers_add_different_fires(bank):
    compose = pickle.loads(pickle.dumps(pipeline(bank, 0)))

    def burnt(_):
        return compose(image=cold_picture(), bboxes=[], labels=[])["image"].tobytes()

    loader = DataLoader(range(4), num_workers=2, collate_fn=burnt, multiprocessing_context="fork")
    assert len({*loader, *loader}) == 8


@pytest.mark.parametrize(("car", "fire"), [("car", 0), (1, "fire")])
def test_a_label_of_another_type_than_the_users_is_refused(bank, car, fire):
    with pytest.raises(InputError, match="type of labels"):
        pipeline(bank, fire)(image=cold_picture(), bboxes=[CAR["coco"]], labels=[car])


def test_a_longer_name_is_not_cut_to_fit_the_users_array(bank):
    labels = np.array(["car"])
    out = pipeline(bank, "fire")(image=cold_picture(), bboxes=[CAR["coco"]], labels=labels)
    assert list(out["labels"][:2]) == ["car", "fire"]
