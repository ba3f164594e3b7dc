"""Reading one section of params.yaml into its model, with errors that name the allowed values."""

from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError
from ruamel.yaml import YAML, YAMLError

from flamesmith.core.errors import InputError

PARAMS_FILE = Path("params.yaml")
_BOUNDS = {"minimum": ">=", "exclusiveMinimum": ">", "maximum": "<=", "exclusiveMaximum": "<"}


class Section(BaseModel):
    """Base of every params model. Give each field a default, a description and its bounds."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


SectionT = TypeVar("SectionT", bound=Section)


def read_params(path: Path = PARAMS_FILE) -> dict[str, Any]:
    """Parse a params file as DVC does, which is as YAML 1.2."""
    try:
        values = YAML(typ="safe").load(path)
    except (OSError, YAMLError) as error:
        raise InputError(f"Cannot read {path}: {error}") from error
    if not isinstance(values, dict):
        raise InputError(f"{path} must hold one section for each stage.")
    return values


def load_section(model: type[SectionT], name: str, path: Path = PARAMS_FILE) -> SectionT:
    """The section `name` of a params file."""
    return parse_section(model, name, read_params(path).get(name, {}))


def parse_section(model: type[SectionT], name: str, values: object) -> SectionT:
    """Validate `values`, naming every wrong param with what it allows."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        schema = model.model_json_schema()
        lines = []
        for problem in error.errors():
            place = problem["loc"]
            param = ".".join(map(str, (name, *place)))
            if problem["type"] == "extra_forbidden":
                known = ", ".join(_schema_at(schema, place[:-1]).get("properties", ()))
                lines.append(f"Unknown param {param}. Allowed: {known or 'none'}.")
            else:
                allowed = allowed_values(_schema_at(schema, place))
                said = f"Param {param} is {problem['input']!r}: {problem['msg']}."
                lines.append(f"{said} Allowed: {allowed}." if allowed else said)
        raise InputError("\n".join(lines)) from None


def allowed_values(field: dict[str, Any]) -> str:
    """What the JSON schema of one field allows, in words."""
    if "enum" in field:
        return ", ".join(map(str, field["enum"]))
    if "anyOf" in field:
        return " or ".join(filter(None, map(allowed_values, field["anyOf"])))
    bounds = " and ".join(f"{sign} {field[key]}" for key, sign in _BOUNDS.items() if key in field)
    kind = field.get("type", "")
    return "" if kind == "object" else f"{kind} {bounds}".strip()


def _schema_at(schema: dict[str, Any], place: tuple[int | str, ...]) -> dict[str, Any]:
    node = schema
    for step in place:
        child = node.get("properties", {}).get(step) or node.get("additionalProperties")
        if not isinstance(child, dict):
            break
        node = schema["$defs"][child["$ref"].rpartition("/")[2]] if "$ref" in child else child
    return node
