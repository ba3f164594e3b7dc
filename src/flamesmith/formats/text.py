"""Parsing label files within limits on their size and nesting."""

import csv
import io
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree
from pydantic_core import from_json
from ruamel.yaml import YAML, YAMLError

from flamesmith.formats.rejects import BadFile

MAX_LABEL_BYTES = 256 << 20  # JSON, XML and CSV, which may label a whole set
MAX_LIST_BYTES = 32 << 20  # .txt
MAX_YAML_BYTES = 1 << 18
MAX_NESTING = 200  # pydantic-core's limit for JSON
_TOO_DEEP = f"the label file is nested more than {MAX_NESTING} deep"
_MALFORMED = "the label file is malformed"


def read_bytes(path: Path, limit: int = MAX_LABEL_BYTES) -> bytes:
    """The content of a label file that is within `limit`."""
    try:
        with path.open("rb", buffering=0) as file:
            if os.fstat(file.fileno()).st_size > limit:
                raise BadFile(f"the label file is larger than {limit / (1 << 20):g} MiB")
            return file.read()
    except OSError as error:
        raise BadFile("the label file cannot be opened", error.strerror or "") from error


def read_text(path: Path, limit: int = MAX_LIST_BYTES) -> str:
    """The text of a UTF-8 file."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadFile("the label file is not UTF-8 text; save it as UTF-8") from None


def read_lines(path: Path) -> list[str]:
    """The lines of a list, without blank ones and comments."""
    lines = map(str.strip, read_text(path).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def parse_json(text: str) -> Any:
    """The value of JSON text."""
    try:
        return from_json(text)
    except ValueError as error:
        raise BadFile(_TOO_DEEP if "recursion" in str(error) else _MALFORMED, str(error)) from None


def read_json(path: Path) -> Any:
    """The value of a JSON file."""
    return parse_json(read_text(path, MAX_LABEL_BYTES))


def read_xml(path: Path) -> Element:
    """The root of an XML file. Entities are refused."""
    root, depth = None, 0
    try:
        events = ElementTree.iterparse(io.BytesIO(read_bytes(path).lstrip()), ("start", "end"))
        for event, root in events:  # noqa: B007 - the last element to end is the root
            depth += 1 if event == "start" else -1
            if depth > MAX_NESTING:
                raise BadFile(_TOO_DEEP)
    except DefusedXmlException:
        raise BadFile("the label file defines XML entities") from None
    except (ParseError, ValueError, LookupError) as error:
        raise BadFile(_MALFORMED, str(error)) from None
    assert root is not None
    return root


def read_yaml(path: Path) -> Any:
    """The value of a YAML file."""
    loader = YAML(typ="safe", pure=True)
    loader.max_depth = MAX_NESTING
    try:
        return loader.load(read_text(path, MAX_YAML_BYTES).expandtabs())
    except RecursionError:
        raise BadFile(_TOO_DEEP) from None
    except (YAMLError, ValueError, TypeError) as error:
        cause = " ".join(str(error).split())
        raise BadFile(_TOO_DEEP if "depth" in cause else _MALFORMED, cause) from None


def read_table(path: Path, column: str) -> list[dict[str, str]] | None:
    """The rows under the header that has `column`, by lower-case name; None if there is none."""
    text = read_text(path, MAX_LABEL_BYTES)
    name = column.replace("_", "[ _]")
    header = re.search(rf"(?im)^[^\r\n]{{0,300}}\b{name}\b[^\r\n]*", text[:65536])
    if not header:
        return None
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LABEL_BYTES))  # one cell, one outline
    delimiter = max(",;\t|", key=header[0].count)
    body = io.StringIO(text[header.start() :], newline="")
    try:
        rows = csv.reader(body, delimiter=delimiter, skipinitialspace=True)
        names = [cell.strip("# ").lower().replace(" ", "_") for cell in next(rows)]
        cells = ([cell.strip() for cell in row] for row in rows)
        return [dict(zip(names, row, strict=False)) for row in cells if any(row)]
    except csv.Error as error:
        raise BadFile(_MALFORMED, str(error)) from None


def number(value: Any) -> float:
    """A finite number, which a label may hold as text, with a decimal point or comma."""
    result = float(value.replace(",", ".") if isinstance(value, str) else value)
    if not math.isfinite(result):
        raise ValueError(f"{value} is not a finite number")
    return result


@contextmanager
def well_formed(place: str = "") -> Iterator[None]:
    """Turn a missing field or a value of the wrong kind into a reject."""
    try:
        yield
    except (LookupError, ValueError, TypeError, AttributeError, OverflowError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
        raise BadFile("the label is malformed", f"{place}: {cause}" if place else cause) from error
