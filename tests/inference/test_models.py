"""The two classifiers and the two regressions."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flamesmith.inference.classifiers import ClassGaussians, Logistic
from flamesmith.inference.pixels import load_classifier
from flamesmith.inference.regressions import Exposure, LinearGaussian, LinearRegression


@pytest.mark.parametrize("model", [Logistic, ClassGaussians])
def test_both_classifiers_find_the_bayes_posterior(model):
    rng = np.random.default_rng(0)
    w = (rng.random(50_000) < 0.25).astype(float)
    fitted = model.fit(rng.normal(2 * w)[:, None], w, np.ones(len(w)))
    x = np.linspace(0, 2, 5)
    assert fitted.log_odds(x[:, None]) == pytest.approx(2 * x - 2 + np.log(1 / 3), abs=0.06)


@pytest.mark.parametrize("kind", ["logistic", "gaussians"])
def test_the_bundled_classifiers_know_flame_from_leaf_sky_and_soot(kind):
    colours = np.array([[255, 170, 50], [60, 130, 50], [120, 170, 240], [30, 30, 30]], np.uint8)
    assert (load_classifier(kind).log_odds(colours) > 0).tolist() == [True, False, False, False]


@given(st.integers(0, 1000), st.floats(-2, 2), st.floats(-3, 3))
def test_both_regressions_give_the_same_posterior(seed, slope, at):
    rng = np.random.default_rng(seed)
    x, weights = rng.normal(size=50), rng.random(50)
    w = slope * x + rng.normal(size=50)
    direct, bayes = (m.fit(x, w, weights).posterior(at) for m in (LinearRegression, LinearGaussian))
    assert direct == pytest.approx(bayes, abs=1e-6)


def test_flames_in_dark_scenes_are_drawn_more_overexposed(tmp_path):
    rng = np.random.default_rng(0)
    brightness = rng.uniform(0.1, 0.6, 200)
    Exposure.fit(brightness, (0.7 - brightness) ** 2).save(tmp_path / "exposure.json")
    exposure = Exposure.load(tmp_path / "exposure.json")
    assert exposure.draw(0.2, rng) == pytest.approx(0.25, abs=1e-3)
    assert exposure.draw(1.0, rng) == pytest.approx(0.01, abs=3e-3)
