"""The `crop` section of params.yaml."""

from typing import Literal

from pydantic import Field

from flamesmith.core.params import Section


class CropParams(Section):
    """Which labelled flames are cut out, and how."""

    size: Literal[32, 48, 64] = Field(32, description="Side of the squares that generators learn")
    alpha: Literal["matte", "rectangle"] = Field(
        "matte", description="A soft cut-out, or the opaque rectangle of the paper"
    )
    classifier: Literal["logistic", "gaussians"] = Field(
        "logistic", description="The pixel classifier that turns boxes into mattes"
    )
    min_side: int = Field(30, ge=8, le=512, description="Shortest usable flame, on its longer side")
    max_side: int = Field(384, ge=192, le=1024, description="Longer flames are shrunk to this")
    max_pictures: int = Field(
        8000, ge=100, description="Most pictures to crop; the longest clips are thinned first"
    )
    min_flames: int = Field(20, ge=2, description="Fewest training flames worth going on with")
