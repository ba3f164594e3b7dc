"""The params of `sample`."""

from typing import Literal, Self

from pydantic import Field, model_validator

from flamesmith.core.params import Section


class Mix(Section):
    """Each generator's part of the bank. The two need not add up to 1."""

    gan: float = Field(0.5, ge=0, description="TCSNGAN's part")
    ddpm: float = Field(0.5, ge=0, description="The DDPM's part")

    @model_validator(mode="after")
    def _not_empty(self) -> Self:
        if not self.gan + self.ddpm:
            raise ValueError("gan or ddpm must be over 0")
        return self

    def counts(self, total: int) -> dict[str, int]:
        """How many of `total` flames each generator makes."""
        gan = round(total * self.gan / (self.gan + self.ddpm))
        return {"gan": gan, "ddpm": total - gan}


class SamplerParams(Section):
    """How flames are drawn from a generator."""

    sampler: Literal["fast", "ancestral"] = Field(
        "fast", description="For the DDPM: DPM-Solver++, or its own sampler through all T steps"
    )
    solver_steps: int = Field(16, ge=2, le=1000, description="Steps of the fast sampler")
    seed: int = Field(0, ge=0, description="Seed of the samples")


class SampleParams(SamplerParams):
    """The bank of generated flames."""

    count: int = Field(1500, ge=1, le=50_000, description="Flames in the bank, at 147 kB each")
    mix: Mix = Mix()
    drop_faulty: bool = Field(
        True, description="Drop blank and broken flames. Copies are dropped in any case"
    )
