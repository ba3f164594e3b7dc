"""The noise schedule's settings."""

from typing import Literal

from pydantic import Field

from flamesmith.core.params import Section

Variance = Literal["beta", "posterior"]
LossWeight = Literal["plain", "elbo", "velocity"]


class ScheduleParams(Section):
    """How β runs over the steps."""

    steps: int = Field(1000, ge=10, le=4000, description="T")
    beta_start: float = Field(1e-4, gt=0, lt=1, description="The first β")
    beta_end: float = Field(0.02, gt=0, lt=1, description="The last β")
    shape: Literal["linear", "quadratic", "cosine"] = Field(
        "linear", description="Linear in β, linear in √β, or a cosine in ᾱ (which has its own ends)"
    )
