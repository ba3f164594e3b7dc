"""The params of `train_gan`."""

from typing import Literal

from pydantic import Field

from flamesmith.nets.tcsngan_params import DiscriminatorParams, GeneratorParams
from flamesmith.training.loop_params import Batch, LoopParams, Rate, Steps


class GanParams(LoopParams):
    """TCSNGAN and its training. The image size is that of the crops."""

    steps: Steps = 6000
    channels: Literal[3, 4] = Field(4, description="4 is RGBA; 3 is RGB, and gives rectangles")
    generator: GeneratorParams = GeneratorParams()
    discriminator: DiscriminatorParams = DiscriminatorParams()
    generator_batch: Batch = 16
    discriminator_batch: Batch = 16
    optimiser: Literal["muon", "adam"] = Field("muon", description="For the hidden layers")
    generator_rate: Rate = 1e-3
    discriminator_rate: Rate = 2.5e-3
    diffaugment: Literal["both", "real", "generated", "none"] = Field(
        "both", description="Which images DiffAugment changes"
    )
