"""The `screen` section of params.yaml."""

from pydantic import Field

from flamesmith.core.params import Section


class ScreenParams(Section):
    """Which backgrounds are used, and at what size they are stored."""

    flame_threshold: float = Field(
        0.98, gt=0, le=1, description="Set aside a photo whose flame score is higher; 1 keeps all"
    )
    fireplace_threshold: float = Field(
        0.3, gt=0, le=1, description="The same for its fireplace score"
    )
    keep: list[str] = Field(
        [], description="Names or patterns, such as yard/*, of photos to keep whatever their score"
    )
    max_side: int = Field(1280, ge=128, le=8192, description="Longer photos are shrunk to this")
    min_side: int = Field(64, ge=16, le=8192, description="Shortest usable photo side, in pixels")
