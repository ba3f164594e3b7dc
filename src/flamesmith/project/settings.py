"""Writing params.yaml: from a preset, and with `--set`."""

import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError
from ruamel.yaml.representer import SafeRepresenter

from flamesmith.core.errors import InputError
from flamesmith.core.files import PACKAGE, atomic
from flamesmith.core.params import read_params
from flamesmith.project.presets import Preset
from flamesmith.stages.catalogue import model_of, parse_params

HEADER = (
    "# One section for each stage of dvc.yaml. A change reruns that stage and those after it.\n"
)
COMMENT_COLUMN = 30


def overlay(base: dict[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Lay `changes` over `base`, in place and at every depth, and return it."""
    for name, value in changes.items():
        if isinstance(value, Mapping) and isinstance(base.get(name), dict):
            overlay(base[name], value)
        else:
            base[name] = value
    return base


def completed(values: Mapping[str, Any]) -> dict[str, Any]:
    """Validated params, with each missing one at its default."""
    return {name: section.model_dump(mode="json") for name, section in parse_params(values).items()}


def preset_values(preset: Preset, changes: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Every param of a preset, with `changes` laid over it."""
    values = overlay(completed({}), YAML(typ="safe").load(PACKAGE / f"presets/{preset}.yaml") or {})
    return completed(overlay(values, changes or {}))


def params_text(values: Mapping[str, Any]) -> str:
    """A params file in which each param carries its description."""
    parts = [HEADER]
    for name, section in values.items():
        schema = model_of(name).model_json_schema()
        lines = list(_lines(section, schema, schema, "  "))
        parts.append("\n".join([f"{name}:", *lines, ""]) if lines else f"{name}: {{}}\n")
    return "\n".join(parts)


def set_params(path: Path, assignments: Sequence[str]) -> None:
    """Apply `section.name=value` assignments to a params file: all of them, or none."""
    read_params(path)  # names a missing or malformed file
    yaml = YAML()
    yaml.width = 1000
    yaml.representer.add_representer(type(None), SafeRepresenter.represent_none)  # as `null`
    values = yaml.load(path)
    for assignment in assignments:
        overlay(values, _parse_assignment(assignment))
    parse_params(values)
    if assignments:
        with atomic(path) as partial:
            yaml.dump(values, partial)


def fields_of(node: dict[str, Any], schema: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The fields of an object in a JSON schema, with their references followed."""
    return {
        name: schema.get("$defs", {}).get(field.get("$ref", "").rpartition("/")[2], {}) | field
        for name, field in node.get("properties", {}).items()
    }


def inline(value: object) -> str:
    """A value as YAML on one line."""
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style, yaml.width = True, 100_000
    yaml.dump([value], text)
    return text.getvalue().strip()[1:-1]


def _lines(
    values: Mapping[str, Any], node: dict[str, Any], schema: dict[str, Any], indent: str
) -> Iterator[str]:
    for name, field in fields_of(node, schema).items():
        nested = "properties" in field
        line = f"{indent}{name}:" + ("" if nested else f" {inline(values[name])}")
        meaning = " ".join(field.get("description", "").split())
        yield f"{line:{COMMENT_COLUMN - 2}}  # {meaning}" if meaning else line
        if nested:
            yield from _lines(values[name], field, schema, indent + "  ")


def _parse_assignment(assignment: str) -> dict[str, Any]:
    place, equals, text = assignment.partition("=")
    if not equals or "." not in place:
        raise InputError(f"--set {assignment}: write SECTION.NAME=VALUE, as in fuse.count=5000.")
    try:
        value = YAML().load(text)  # round-trip, so that a list stays on its line
    except YAMLError as error:
        raise InputError(f"--set {assignment}: the value is not YAML: {error}") from error
    for name in reversed(place.strip().split(".")):
        value = {name: value}
    changes: dict[str, Any] = value
    return changes
