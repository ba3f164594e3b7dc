"""Params of the `prove` stage."""

from typing import Annotated

from pydantic import Field

from flamesmith.core.params import Section

Share = Annotated[float, Field(gt=0, le=1)]


class DetectorParams(Section):
    """How one detector is trained."""

    backbone: str = Field("mobilenetv3_small_100.lamb_in1k", description="A timm model name.")
    pretrained: bool = Field(True, description="Download the backbone's ImageNet weights.")
    size: int = Field(192, ge=64, le=1280, multiple_of=32, description="Input side, in pixels.")
    steps: int = Field(500, ge=1, description="Training steps, the same with and without scenes.")
    batch: int = Field(16, ge=2, le=1024, description="Pictures in a step.")
    rate: float = Field(2e-3, gt=0, le=1, description="Peak learning rate.")


class ProveParams(Section):
    """The comparison of a detector trained with and without the scenes."""

    detector: DetectorParams = DetectorParams()
    seeds: int = Field(3, ge=2, le=20, description="Detectors trained for each figure.")
    shares: list[Share] = Field(
        [0.5, 0.75, 0.9],
        min_length=1,
        description="Synthetic shares of a batch to try. The first stands with no test set.",
    )
    validation: float = Field(
        0.35, gt=0, lt=1, description="Part of the test set that picks the share."
    )
