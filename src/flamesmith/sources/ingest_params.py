"""The `ingest` section of params.yaml."""

from pydantic import ConfigDict, Field

from flamesmith.core.params import Section


class IngestParams(Section):
    """Which class is flame, and how much footage is held out."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # a class may be known only by number

    flame_class: str | None = Field(
        None, description="The class of flames, if not fire or flame; commas separate several"
    )
    val_share: float = Field(
        0.2, ge=0.05, le=0.4, description="Share of the clips and of their flames to hold out"
    )
