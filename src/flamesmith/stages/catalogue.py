"""The params model of each section of params.yaml, loaded without the code that it configures."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from flamesmith.core.errors import InputError
from flamesmith.core.params import Section, parse_section

# A stage, its module and its section share one name.
SECTIONS = {
    "ingest": "sources.ingest_params:IngestParams",
    "screen": "sources.screen_params:ScreenParams",
    "crop": "sources.crop_params:CropParams",
    "train_gan": "training.gan_params:GanParams",
    "train_ddpm": "training.ddpm_params:DdpmParams",
    "train_upscaler": "training.upscaler_params:UpscalerParams",
    "evaluate": "training.evaluate_params:EvaluateParams",
    "sample": "training.sample_params:SampleParams",
    "upscale": "training.upscale_params:UpscaleParams",
    "fuse": "fusion.params:FuseParams",
    "prove": "detector.params:ProveParams",
    "package": "release.params:PackageParams",
    "report": "core.params:Section",
}


def model_of(section: str) -> type[Section]:
    """The model of one section."""
    model: type[Section] = resolve_name(f"flamesmith.{SECTIONS[section]}")
    return model


def parse_params(values: Mapping[str, Any]) -> dict[str, Section]:
    """Validate a whole params file, naming every wrong param in one error."""
    problems = [
        f"Unknown params section {name}. Allowed: {', '.join(SECTIONS)}."
        for name in values
        if name not in SECTIONS
    ]
    sections = {}
    for name in SECTIONS:
        section = values.get(name)
        try:
            sections[name] = parse_section(model_of(name), name, {} if section is None else section)
        except InputError as error:
            problems.append(str(error))
    if problems:
        raise InputError("\n".join(problems))
    return sections
