"""The params of `evaluate`."""

from typing import Literal

from pydantic import Field

from flamesmith.training.sample_params import SamplerParams


class EvaluateParams(SamplerParams):
    """How the generators are scored."""

    count: int = Field(500, ge=4, le=10_000, description="Samples of each generator, unfiltered")
    features: Literal["dinov2", "inception", "random"] = Field(
        "dinov2", description="What describes a flame. Only random convolutions need no download"
    )
    side: int = Field(112, ge=28, le=518, multiple_of=14, description="Size of DINOv2's input")
