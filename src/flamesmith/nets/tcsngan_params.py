"""The sizes of TCSNGAN's two networks."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from flamesmith.core.params import Section

Depth = Annotated[int, Field(ge=0, le=24)]
Heads = Annotated[int, Field(ge=1, le=32)]


class GeneratorParams(Section):
    """The Transformer generator. Lists have one value for each grid, coarsest first."""

    latent: int = Field(64, ge=2, le=1024, description="Length of z")
    width: int = Field(
        192, ge=16, le=2048, multiple_of=16, description="Channels of the first grid"
    )
    depths: list[Depth] = Field([2, 2, 1], min_length=3, max_length=3, description="Encoder blocks")
    heads: list[Heads] = Field([4, 2, 1], min_length=3, max_length=3, description="Attention heads")
    mlp_ratio: int = Field(2, ge=1, le=8, description="Hidden width of an MLP, over its input's")
    window: int = Field(8, ge=2, le=64, description="Longest side of an attention window")
    dropout: float = Field(0, ge=0, le=0.5, description="Dropout after attention and MLP")

    @model_validator(mode="after")
    def _heads_divide_channels(self) -> Self:
        for level, heads in enumerate(self.heads):
            if (channels := self.width // 4**level) % heads:
                raise ValueError(f"{heads} heads do not divide a grid's {channels} channels")
        return self


class DiscriminatorParams(Section):
    """The CSN discriminator."""

    widths: list[Annotated[int, Field(ge=4, le=2048)]] = Field(
        [32, 64], min_length=1, max_length=4, description="Channels of each Res_CSN block"
    )
    modules: int = Field(4, ge=0, le=16, description="K, the number of CSN modules")
    spectral_norm: bool = Field(True, description="Divide each weight by its top singular value")
