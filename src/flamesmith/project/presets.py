"""The names of the presets, light enough for the command line to import."""

from enum import StrEnum


class Preset(StrEnum):
    """An overlay on the default params, kept in `presets/NAME.yaml`."""

    QUICK = "quick"
    CPU = "cpu"
    GPU = "gpu"
    PAPER = "paper"
