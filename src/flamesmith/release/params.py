"""The params of the `package` stage."""

from pydantic import Field

from flamesmith.core.params import Section


class PackageParams(Section):
    """What the release says about itself."""

    title: str = Field(
        "Synthetic fire scenes", min_length=1, max_length=200, description="The card's heading."
    )
    licence: str = Field(
        "",
        max_length=500,
        description="The licence that you offer the release under. The sources' terms still apply.",
    )
