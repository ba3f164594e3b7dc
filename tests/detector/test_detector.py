"""The detector's parts, and the figures made from its findings."""

import cv2
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from flamesmith.detector.examples import Example, augment
from flamesmith.detector.fitting import detect, train_detector
from flamesmith.detector.loss import assign
from flamesmith.detector.params import DetectorParams
from flamesmith.detector.proof import summarise, verdict
from flamesmith.detector.scoring import score

NOTHING = np.zeros((0, 4))
LARGE, SMALL = [0.1, 0.1, 0.6, 0.6], [0.8, 0.8, 0.83, 0.83]


def square(rng, side=64):
    image = rng.integers(0, 60, (side, side, 3), np.uint8)
    x, y, w = *rng.integers(0, side // 2, 2), rng.integers(14, side // 2)
    image[y : y + w, x : x + w] = (255, 140, 0)
    return Example.of(image, [(x, y, x + w, y + w)], side)


@given(st.integers(0, 2**32).map(np.random.default_rng))
def test_augmented_boxes_follow_the_picture(rng):
    image, boxes = augment(square(rng), rng)
    x, y, w, h = cv2.boundingRect((image[..., 0].astype(int) - image[..., 2] > 85).astype(np.uint8))
    for box in boxes:
        assert box == pytest.approx((x, y, x + w, y + h), abs=1.2)


@given(st.integers(0, 180), st.integers(0, 180), st.integers(1, 192), st.integers(1, 192))
def test_every_box_gets_a_point_and_padding_none(x, y, width, height):
    box = [x, y, min(x + width, 192), min(y + height, 192)]
    positive, wanted = assign(torch.tensor([[[0.0] * 4, box], [[0.0] * 4] * 2]), 192)
    assert positive.any(1).tolist() == [True, False]
    assert (wanted[positive] == torch.tensor(box)).all()


def test_ap50_counts_misses_by_size():
    figures = score([np.array([LARGE, SMALL])], [np.array([[*LARGE, 0.9]])])
    assert figures == pytest.approx({"ap50": 50.5, "ap50_small": 0, "ap50_large": 100}, abs=0.1)


def test_false_alarms_are_counted_where_four_fires_in_five_raise_one():
    fires, clear = [0.9, 0.8, 0.7, 0.6, 0.1], [0.65, 0.5, 0.2, 0.05]
    found = [np.array([[*LARGE, confidence]]) for confidence in fires + clear]
    assert score([np.array([LARGE])] * 5 + [NOTHING] * 4, found)["false_alarms"] == 25


@pytest.mark.parametrize(
    ("with_scenes", "status"),
    [([25, 26, 27], "helps"), ([20, 21.5, 23], "does not help"), ([9, 9, 9], "does not help")],
)
def test_only_a_gain_beyond_the_spread_helps(with_scenes, status):
    alone, mixed = (
        summarise([{"ap50": v} for v in seeds]) for seeds in ([19, 20, 23], with_scenes)
    )
    assert verdict(alone, mixed)["status"] == status


def test_the_detector_learns_to_find_squares():
    rng = np.random.default_rng(0)
    examples = [square(rng) for _ in range(80)]
    params = DetectorParams(backbone="test_resnet", pretrained=False, size=64, steps=120, batch=8)
    model = train_detector([(examples[:60], 1)], params, 0, torch.device("cpu"))
    found = detect(model, [example.image for example in examples[60:]])
    assert score([example.xyxy for example in examples[60:]], found)["ap50"] > 70
