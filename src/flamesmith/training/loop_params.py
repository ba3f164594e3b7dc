"""The settings that every training shares."""

from typing import Annotated, Literal

from pydantic import Field

from flamesmith.core.params import Section

Steps = Annotated[int, Field(ge=1, le=10_000_000, description="Training steps")]
Batch = Annotated[int, Field(ge=2, le=4096, description="Images a step, over all processes")]
Rate = Annotated[float, Field(gt=0, le=1, description="Peak learning rate")]


class LoopParams(Section):
    """The base of each training's params."""

    start_from: Literal["scratch", "bundled"] = Field(
        "scratch", description="The first weights. The bundled ones need the default networks"
    )
    steps: Steps = 1000
    validate_every: int = Field(500, ge=1, description="Steps between validations and checkpoints")
    cooldown: float = Field(0.5, ge=0, le=1, description="Last share of steps, with a falling rate")
    ema: float = Field(0.998, ge=0, lt=1, description="Decay of the weights' moving average")
    max_clip_share: float = Field(0.2, gt=0, le=1, description="Most draws that one clip may give")
    augment: float = Field(1, ge=0, le=1.5, description="Strength of warps and colour shifts")
    seed: int = Field(0, ge=0, description="Seed of the first weights and of every draw")
