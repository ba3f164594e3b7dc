"""The params of `train_upscaler`."""

from pydantic import Field

from flamesmith.nets.tcsngan_params import DiscriminatorParams
from flamesmith.nets.upscaler_params import UpscalerNetParams
from flamesmith.training.loop_params import Batch, LoopParams, Rate, Steps


class UpscalerParams(LoopParams):
    """The upscaler, the critic that judges its detail, and their training."""

    steps: Steps = 5000
    network: UpscalerNetParams = UpscalerNetParams()
    critic: DiscriminatorParams = DiscriminatorParams(modules=1)
    batch: Batch = 12
    rate: Rate = 1.2e-3
    adversarial_weight: float = Field(
        0.1, ge=0, le=10, description="More gives more detail and less PSNR; 0 gives no invention"
    )
