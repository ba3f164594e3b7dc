"""The dataset card, in Markdown."""

import re
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from flamesmith.release.manifest import Description, Manifest, Source

_FLAMES_SHOWN = {
    "generated": "Their flames are generated: no flame is cut out of the footage.",
    "real": "Their flames are real ones, cut out of the flame sources.",
    "mix": "Some of their flames are real ones, cut out of the flame sources.",
}


def render_card(description: Description, notes: Sequence[str] = ()) -> str:
    """The card of a release or of an export. `notes` are plain text about the export."""
    environment = Environment(
        loader=PackageLoader("flamesmith.release", "."),
        finalize=_as_text,
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template("card.md.j2").render(
        d=description,
        notes=notes,
        shown=what_is_shown(description),
        terms_of=terms_of,
        is_release=isinstance(description, Manifest) and not notes,
    )


def what_is_shown(description: Description) -> str:
    """Whose pictures a reader of the scenes will see."""
    return f"The scenes show the background photos. {_FLAMES_SHOWN[description.flames]}"


def terms_of(source: Source) -> str:
    """A source's terms, for people to read."""
    return source.terms or "none stated"


def _as_text(value: object) -> str:
    """Every value is one line of literal text, whatever Markdown or HTML it holds."""
    return re.sub(r"[\\`*_\[\]<>|#&~$]", r"\\\g<0>", " ".join(str(value).split()))
