"""The params of `train_ddpm`."""

from typing import Literal

from pydantic import Field

from flamesmith.diffusion.schedule_params import LossWeight, ScheduleParams, Variance
from flamesmith.nets.unet_params import UnetParams
from flamesmith.training.loop_params import Batch, LoopParams, Rate, Steps


class DdpmParams(LoopParams):
    """The DDPM and its training. The image size is that of the crops."""

    steps: Steps = 7000
    channels: Literal[3, 4] = Field(4, description="4 is RGBA; 3 is RGB, and gives rectangles")
    unet: UnetParams = UnetParams()
    schedule: ScheduleParams = ScheduleParams()
    predicts: Literal["velocity", "noise"] = Field(
        "velocity", description="The U-Net's output: ε itself, or v, from which ε follows"
    )
    loss_weight: LossWeight = Field("velocity", description="The weight of ‖ε − ε_θ‖² at each step")
    variance: Variance = Field("posterior", description="σ² of the ELBO and the full sampler")
    batch: Batch = 32
    optimiser: Literal["muon", "adam"] = Field("muon", description="For the hidden layers")
    rate: Rate = 2e-3
