"""The params of `upscale`."""

from pydantic import Field

from flamesmith.core.params import Section


class UpscaleParams(Section):
    """How samples are enlarged."""

    seed: int = Field(0, ge=0, description="Seed of the noise from which detail is made")
