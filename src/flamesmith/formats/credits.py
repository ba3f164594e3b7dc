"""Finding what a source says of its makers and its terms."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from flamesmith.formats import bilkent
from flamesmith.formats.labelled import Credit
from flamesmith.formats.listing import Listing, stem_of
from flamesmith.formats.rejects import BadFile
from flamesmith.formats.text import read_json, read_lines, read_text

CREDIT_FILE = "credit.json"  # {"text": ..., "terms": ..., "url": ...}
_LICENCE_FILE = re.compile(r"(licen[cs]e|copying)([.-].*)?", re.IGNORECASE)
_FIELDS = ("text", "terms", "url")


def find_credit(listing: Listing, stated: Iterable[Credit], images: Iterable[str]) -> Credit:
    """All the credits of a source in one. `stated` are those that its label files carry."""
    found = list(_from_files(listing)) or list(stated)
    if any(bilkent.FRAME_NAME.fullmatch(stem_of(image)) for image in images):
        found.append(bilkent.CREDIT)
    fields = ([getattr(credit, field) for credit in found] for field in _FIELDS)
    text, terms, urls = (list(dict.fromkeys(filter(None, values))) for values in fields)
    return Credit("; ".join(text), "; ".join(terms), urls[0] if urls else "")


def stated_in(data: Any) -> Iterator[Credit]:
    """The credit in a Roboflow data.yaml or a COCO file."""
    if not isinstance(data, dict):
        return
    if isinstance(roboflow := data.get("roboflow"), dict):
        project, terms, url = (_line(roboflow.get(key)) for key in ("project", "license", "url"))
        yield Credit(f"{project}, from Roboflow", terms, _public(url))
    if isinstance(info := data.get("info"), dict):
        makers = filter(None, (_line(info.get(key)) for key in ("description", "contributor")))
        yield Credit(", ".join(makers), "", _public(_line(info.get("url"))))
    if isinstance(licences := data.get("licenses"), list):
        yield from (Credit(terms=_line(one.get("name"))) for one in licences if type(one) is dict)


def _from_files(listing: Listing) -> Iterator[Credit]:
    for name in listing:
        file = name.rpartition("/")[2]
        with suppress(BadFile):
            if file == CREDIT_FILE and isinstance(data := read_json(listing.path(name)), dict):
                yield Credit(*(_line(data.get(field)) for field in _FIELDS))
            elif file == "README.dataset.txt":
                yield _from_roboflow_readme(read_text(listing.path(name)))
            elif _LICENCE_FILE.fullmatch(file) and (lines := read_lines(listing.path(name))):
                holders = [line for line in lines[:4] if line.lower().startswith("copyright")]
                yield Credit(_line(" ".join(holders)), _line(lines[0]))


def _from_roboflow_readme(text: str) -> Credit:
    patterns = (r"^# (.+)", r"^(Provided by .+)", r"^License: (.+)", r"^(https?://\S+)")
    matches = (
        re.search(pattern, "\n".join(text.splitlines()), re.MULTILINE) for pattern in patterns
    )
    title, maker, terms, url = (_line(match[1]) if match else "" for match in matches)
    return Credit(". ".join(filter(None, (title, maker))), terms, _public(url))


def _line(value: object) -> str:
    return " ".join(value.split())[:500] if isinstance(value, str) else ""


def _public(url: str) -> str:
    """A web address without the login or the key that a private export's may carry."""
    match = re.match(r"(https?://)(?:[^/]*@)?([^?#\s]+)", url)
    return match[1] + match[2] if match else ""
