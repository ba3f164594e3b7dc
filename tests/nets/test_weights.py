"""Weights files: whole ones open, and any other gets a message."""

from pathlib import Path

import pytest
import torch

from flamesmith.core.errors import InputError
from flamesmith.core.files import BUNDLED
from flamesmith.nets import weights
from flamesmith.nets.weights import read_weights, save_weights
from flamesmith.training.bank import make_bank

FORMAT_1 = Path(__file__).parents[1] / "fixtures/weights-format-1"


def test_weights_of_format_1_still_make_flames():
    from flamesmith.training.enlarging import enlarge
    from flamesmith.training.sample_params import SampleParams
    from flamesmith.training.sampling import sample_flames

    small, _ = sample_flames(FORMAT_1, SampleParams(count=4, drop_faulty=False))
    large = list(enlarge(small, FORMAT_1 / "upscaler.safetensors"))
    assert sorted(flame.origin for flame in large) == ["ddpm", "ddpm", "gan", "gan"]
    assert {flame.pixels.shape for flame in large} == {(192, 192, 4)}


def test_the_bundled_weights_are_small_and_make_flames():
    assert sum(path.stat().st_size for path in BUNDLED.iterdir()) < 10e6
    for flame in make_bank(BUNDLED, 8, seed=0):
        red, green, blue, alpha = flame.pixels.reshape(-1, 4).mean(0)
        assert 25 < alpha < 200
        assert red > green > blue


def test_a_truncated_file_is_named(tmp_path):
    path = tmp_path / "gan.safetensors"
    path.write_bytes((FORMAT_1 / path.name).read_bytes()[:-10])
    with pytest.raises(InputError, match=r"gan\.safetensors"):
        read_weights(path, "gan")


def test_a_pickle_is_never_loaded(tmp_path):
    torch.save({"w": torch.ones(1)}, tmp_path / "gan.safetensors")
    with pytest.raises(InputError, match="Cannot read"):
        read_weights(tmp_path / "gan.safetensors", "gan")


def test_another_kind_and_a_newer_format_are_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="holds ddpm weights"):
        read_weights(FORMAT_1 / "ddpm.safetensors", "gan")
    with monkeypatch.context() as later:
        later.setattr(weights, "FORMAT", weights.FORMAT + 1)
        save_weights(tmp_path / "w", "gan", {"w": torch.ones(1)}, {})
    with pytest.raises(InputError, match="Upgrade flamesmith"):
        read_weights(tmp_path / "w", "gan")
