"""Training draws, DiffAugment, and what enters the bank."""

from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from support.flames import clips

from flamesmith.core.errors import InputError
from flamesmith.core.files import BUNDLED
from flamesmith.core.flames import Flame
from flamesmith.training.balance import balanced_weights
from flamesmith.training.diffaugment import diffaugment
from flamesmith.training.enlarging import enlarge
from flamesmith.training.generators import FlameGenerator
from flamesmith.training.sample_params import SampleParams
from flamesmith.training.sampling import sample_flames

GAN_ONLY = SampleParams(count=12, mix={"gan": 1, "ddpm": 0})


@pytest.fixture(scope="module")
def gan():
    return FlameGenerator(BUNDLED / "gan.safetensors", "gan", GAN_ONLY)


@given(st.lists(st.integers(1, 300), min_size=1, max_size=12))
def test_no_clip_gives_over_its_share(sizes):
    clip = np.repeat(np.arange(len(sizes)), sizes)
    shares = np.bincount(clip, balanced_weights(clip.astype(str), 0.2))
    assert shares.sum() == pytest.approx(1)
    assert shares.max() <= max(0.2, 1 / len(sizes)) + 1e-9


@pytest.mark.filterwarnings("ignore:Input #0 requires gradient")
def test_diffaugment_passes_gradients():
    images = torch.randn(2, 4, 8, 8, requires_grad=True)

    def same_draws(x):
        torch.manual_seed(0)
        return diffaugment(x)

    # It is linear, so a large step measures the gradient exactly, even in float32.
    assert torch.autograd.gradcheck(same_draws, images, eps=0.1, atol=1e-4)
    assert torch.autograd.grad(same_draws(images).sum(), images)[0].abs().sum() > 0


def test_the_bank_follows_the_mix_and_the_seed():
    def drawn(seed):
        params = SampleParams(count=8, seed=seed, solver_steps=8, mix={"gan": 3, "ddpm": 1})
        return sample_flames(BUNDLED, params)[0]

    first, again, other = drawn(0), drawn(0), drawn(1)
    assert Counter(flame.origin for flame in first) == {"gan": 6, "ddpm": 2}
    pixels = [[flame.pixels.tobytes() for flame in flames] for flames in (first, again, other)]
    assert pixels[0] == pixels[1]
    assert not set(pixels[0]) & set(pixels[2])


def test_copies_never_enter_the_bank(gan):
    planted = gan.draw(range(32))[:6]
    training = clips() + [Flame(pixels, 1, f"planted{n}") for n, pixels in enumerate(planted)]
    flames, tallies = sample_flames(BUNDLED, GAN_ONLY, training)
    assert tallies["gan"]["copy"] == 6
    assert not {f.pixels.tobytes() for f in flames} & {pixels.tobytes() for pixels in planted}


def test_blank_and_broken_flames_are_told(gan):
    noise = np.random.default_rng(0).integers(256, size=(32, 32, 4), dtype=np.uint8)
    good = gan.draw(range(32))
    assert gan.profile.faults(np.array([0 * noise, noise, good[0][..., [2, 1, 0, 3]]])) == [
        "blank",
        "broken",
        "broken",
    ]
    assert gan.profile.faults(good).count(None) >= 20


def test_a_generator_of_blanks_yields_no_bank(monkeypatch):
    blank = np.zeros((32, 32, 32, 4), np.uint8)
    monkeypatch.setattr(FlameGenerator, "draw", lambda self, numbers: blank)
    with pytest.raises(InputError, match=r"Only 0 of the gan's samples are usable \(160 blank"):
        sample_flames(BUNDLED, GAN_ONLY)


def test_the_upscaler_keeps_the_flame_and_adds_detail(gan):
    import cv2

    for small in gan.draw(range(4)):
        (large,) = enlarge([Flame(small, 1, "gan")], BUNDLED / "upscaler.safetensors")
        back = cv2.resize(large.pixels, (32, 32), interpolation=cv2.INTER_AREA)
        plain = cv2.resize(small, (192, 192), interpolation=cv2.INTER_CUBIC)
        edges = [cv2.Laplacian(x, cv2.CV_32F).std((0, 1)) for x in (large.pixels, plain)]
        assert cv2.absdiff(back, small).mean() < 8
        assert (edges[0] > edges[1])[[0, 1, 3]].all()
        assert (large.pixels[..., :3] <= large.pixels[..., 3:]).all()
