"""The size of the DDPM's U-Net."""

from typing import Annotated

from pydantic import Field

from flamesmith.core.params import Section


class UnetParams(Section):
    """The noise predictor."""

    widths: list[Annotated[int, Field(ge=8, le=1024, multiple_of=8)]] = Field(
        [64, 96, 128], min_length=1, max_length=4, description="Channels at each resolution"
    )
    blocks: int = Field(1, ge=1, le=4, description="Residual blocks a resolution, each way")
    patch: int = Field(2, ge=1, le=2, description="Side of the pixel groups that it works on")
    dropout: float = Field(0, ge=0, le=0.5, description="Dropout inside residual blocks")
