"""Distances against closed forms, and copies that are planted."""

import cv2
import numpy as np
import pytest
from support.flames import blob, clips

from flamesmith.metrics.copies import CopyFinder
from flamesmith.metrics.distances import (
    frechet_distance,
    inception_score,
    kernel_distance,
    precision_recall,
)
from flamesmith.metrics.features import Features, load_features
from flamesmith.training.evaluation import Judge

CHANGES = {
    "same": lambda pixels, rng: pixels,
    "shifted": lambda pixels, rng: np.roll(pixels, (2, -3), (0, 1)),
    "flipped": lambda pixels, rng: pixels[:, ::-1],
    "noised": lambda pixels, rng: (pixels + rng.normal(0, 10, pixels.shape)).clip(0, 255),
    "blurred": lambda pixels, rng: cv2.blur(pixels, (3, 3)),
}


@pytest.fixture
def rng():
    return np.random.default_rng(5)


def test_the_frechet_distance_of_two_gaussians(rng):
    first, second = rng.normal(0, 1, (20_000, 3)), rng.normal(2, 3, (20_000, 3))
    assert frechet_distance(first, second) == pytest.approx(3 * (2**2 + (3 - 1) ** 2), rel=0.02)
    assert frechet_distance(first, first) == pytest.approx(0, abs=1e-6)


def test_the_kernel_distance_is_unbiased_on_small_sets(rng):
    same = [kernel_distance(*rng.normal(size=(2, 10, 8))) for _ in range(500)]
    assert np.mean(same) == pytest.approx(0, abs=0.05)
    assert kernel_distance(rng.normal(size=(200, 8)), rng.normal(1, size=(200, 8))) > 3


def test_a_generator_of_one_mode_is_precise_and_has_low_recall(rng):
    real = np.r_[rng.normal(0, 1, (200, 2)), rng.normal(50, 1, (200, 2))]
    precision, recall = precision_recall(rng.normal(0, 1, (400, 2)), real)
    assert precision > 0.85
    assert recall == pytest.approx(0.5, abs=0.06)


def test_the_inception_score_counts_confident_classes():
    assert inception_score(np.eye(7)) == pytest.approx(7)
    assert inception_score(np.full((5, 7), 1 / 7)) == pytest.approx(1)


@pytest.mark.parametrize("change", CHANGES)
def test_planted_copies_are_found_though_each_flame_has_a_twin_in_its_clip(change, rng):
    training = clips(count=10)
    planted = [CHANGES[change](flame.pixels, rng) for flame in training[::5]]
    matches = CopyFinder(training).match(np.array(planted, np.uint8))
    assert matches.copies.all()
    assert [training[n].origin for n in matches.nearest] == [f.origin for f in training[::5]]


@pytest.mark.parametrize("count", [1, 10])
def test_new_flames_are_no_copies(count, rng):
    new = np.array([blob(rng) for _ in range(40)])
    assert not CopyFinder(clips(count)).match(new).copies.any()


def test_only_inception_features_give_a_fid(rng):
    judge = Judge(Features(), clips(), clips(seed=1), 30)
    like = judge.score(np.array([blob(rng) for _ in range(30)]))
    unlike = judge.score(rng.integers(256, size=(30, 32, 32, 4), dtype=np.uint8))
    assert not {"fid", "inception_score"} & like.keys()
    assert judge.floor().keys() == like.keys()
    assert unlike["frechet_distance"] > 3 * like["frechet_distance"]


@pytest.mark.slow
def test_dinov2_tells_flames_from_noise(rng):
    features = load_features("dinov2", 56)
    flames = features([blob(rng) for _ in range(16)])
    noise = features(rng.integers(256, size=(8, 32, 32, 4), dtype=np.uint8))
    assert flames.shape == (16, 384)
    assert frechet_distance(flames[:8], noise) > 2 * frechet_distance(flames[:8], flames[8:])
