"""Params of the `fuse` stage."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from flamesmith.core.params import Section

Chance = Annotated[float, Field(ge=0, le=1)]
Recipe = Literal["default", "paper", "paste"]


class Sizes(Section):
    """The longer side of a fire, as a fraction of the longer side of the scene."""

    smallest: float = Field(0.0125, gt=0, le=1, description="0.0125 is 8 px of 640.")
    largest: float = Field(1.0, gt=0, le=1, description="1 is a fire that fills the frame.")

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.smallest > self.largest:
            raise ValueError("smallest must not be above largest")
        return self


class Effects(Section):
    """How often the `default` recipe uses each effect. 0 switches one off."""

    clusters: Chance = Field(0.7, description="A fire is several flames, heaped or in a line.")
    candles: Chance = Field(0.12, description="A scene's fires are smooth candle flames.")
    turbulence: Chance = Field(0.85, description="A fire is torn into tongues and filaments.")
    recolour: Chance = Field(0.95, description="A fire takes another temperature and exposure.")
    glow: Chance = Field(0.9, description="Fires light their surroundings and bloom.")
    smoke: Chance = Field(0.65, description="Smoke rises from the fires.")
    scorch: Chance = Field(0.9, description="Soot and dull red embers surround the fires.")
    occlusion: Chance = Field(0.55, description="Something stands in front of a fire.")
    night: Chance = Field(0.4, description="The background is darkened to dusk or night.")
    decoys: Chance = Field(0.7, description="Things in the background are painted like fire.")
    haze: Chance = Field(0.25, description="Smoke or fog veils the whole scene, flames too.")
    camera: Chance = Field(0.7, description="Blur, noise and compression pass over the scene.")

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, values: object) -> object:
        """Projects made by 0.1.0 hold a rate for `lamps`."""
        if isinstance(values, dict):
            return {name: rate for name, rate in values.items() if name != "lamps"}
        return values


class FuseParams(Section):
    """How scenes are made."""

    count: int = Field(6000, ge=1, le=100_000_000, description="Scenes to make.")
    seed: int = Field(0, ge=0, description="The same seed gives the same scenes.")
    size: int = Field(640, ge=64, le=4096, description="Longer side of a scene, in pixels.")
    recipe: Recipe = Field("default", description="`paper` pastes rectangles, `paste` cut-outs.")
    flames: Literal["generated", "real", "mix"] = Field(
        "generated", description="`real` and `mix` put your own flames' pixels in the release."
    )
    fire_free: Chance = Field(0.15, description="Share of scenes with no fire.")
    max_fires: int = Field(5, ge=1, le=50, description="Most fires placed in a scene.")
    sizes: Sizes = Sizes()
    cameras: dict[str, Sizes] = Field(
        {}, description="Sizes for single cameras, by the name of their subfolder."
    )
    effects: Effects = Effects()
    quality: int = Field(90, ge=30, le=100, description="JPEG quality.")
    shard_scenes: int = Field(250, ge=1, le=100_000, description="Scenes in a tar shard.")
