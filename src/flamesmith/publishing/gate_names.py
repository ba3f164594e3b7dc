"""The names of the gates, light enough for `--help`."""

from enum import StrEnum


class Gate(StrEnum):
    """A check that a release passes before it is published."""

    COPY_RATE = "copy-rate"
    LABELS = "labels"
    SOURCES = "sources"
    VALIDATION = "validation"
