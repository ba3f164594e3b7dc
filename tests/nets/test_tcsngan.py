"""TCSNGAN's two networks are as the paper describes them."""

import pytest
import torch
from torch import nn

from flamesmith.nets.csn import CsnDiscriminator, hinge_loss
from flamesmith.nets.tcsngan_params import DiscriminatorParams, GeneratorParams
from flamesmith.nets.transformer import TransformerGenerator, WindowAttention
from flamesmith.project.presets import Preset
from flamesmith.project.settings import preset_values


@pytest.mark.parametrize("size", [32, 48, 64])
@pytest.mark.parametrize("channels", [3, 4])
def test_each_size_and_colour_mode_runs(size, channels):
    params = GeneratorParams(width=64)
    images = TransformerGenerator(params, size, channels)(torch.randn(2, params.latent))
    assert images.shape == (2, channels, size, size)
    assert images.abs().max() <= 1
    assert CsnDiscriminator(DiscriminatorParams(), channels)(images).shape == (2,)


def test_the_paper_preset_is_the_full_generator():
    params = GeneratorParams(**preset_values(Preset.PAPER)["train_gan"]["generator"])
    with torch.device("meta"):
        generator = TransformerGenerator(params, 32, 3)
    assert sum(p.numel() for p in generator.parameters()) == pytest.approx(83e6, rel=0.02)


@pytest.mark.parametrize("normalised", [True, False])
def test_every_discriminator_layer_has_a_largest_singular_value_of_one(normalised):
    torch.manual_seed(0)
    network = CsnDiscriminator(DiscriminatorParams(spectral_norm=normalised), 4)
    with torch.no_grad():
        for weight in network.parameters():
            weight.normal_()
        for _ in range(300):  # each pass takes one step of the power iteration
            network(torch.zeros(1, 4, 8, 8))
    layers = [m for m in network.eval().modules() if isinstance(m, nn.Conv2d | nn.Linear)]
    largest = [torch.linalg.matrix_norm(m.weight.detach().flatten(1), 2).item() for m in layers]
    assert len(layers) == 2 * 3 + 4 + 1
    assert (largest == pytest.approx([1] * len(layers), abs=0.02)) == normalised


def test_attention_agrees_with_pytorchs_and_stays_in_its_window():
    torch.manual_seed(0)
    ours, theirs = WindowAttention(8, 2, 4), nn.MultiheadAttention(8, 2, batch_first=True)
    ours.qkv.weight, ours.qkv.bias = theirs.in_proj_weight, theirs.in_proj_bias
    ours.out = theirs.out_proj
    grid = torch.randn(1, 8, 8, 8)
    tokens = grid[:, 4:, :4].flatten(1, 2)
    wanted = theirs(tokens, tokens, tokens, attn_mask=ours.bias[:, ours.offsets])[0]
    torch.testing.assert_close(ours(grid)[:, 4:, :4].flatten(1, 2), wanted)


def test_the_hinge_loss():
    assert hinge_loss(torch.tensor([1.0, 3.0]), torch.tensor([-1.0, -2.0])) == 0
    assert hinge_loss(torch.tensor([0.0, 2.0]), torch.tensor([1.0, -1.0])) == 1.5
