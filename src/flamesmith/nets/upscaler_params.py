"""The size of the upscaler."""

from typing import Literal

from pydantic import Field

from flamesmith.core.params import Section


class UpscalerNetParams(Section):
    """The PixelShuffle network."""

    factor: Literal[3, 4, 6] = Field(6, description="Enlargement: 192 over crop.size")
    width: int = Field(48, ge=4, le=256, description="Channels at the small size")
    blocks: int = Field(3, ge=0, le=16, description="Residual blocks at the small size")
    fine_width: int = Field(16, ge=4, le=128, description="Channels after the first PixelShuffle")
