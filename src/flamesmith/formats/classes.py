"""Telling from their names which classes are flame and which are smoke."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from flamesmith.core.errors import InputError

FIRE = "fire"  # the class of labels that have none: masks, cut-outs, bare VIA outlines
UNNAMED = "unnamed"  # a shape with no class, among shapes that have several

_FLAME = (
    r"(?:wild|forest |open )?(?:fire|flame)s?|blaze|fuego|incendio|feu|flammen?|feuer|fogo|fuoco"
    r"|огонь|пламя|пожар|火|火焰|明火|火灾|炎|불|화재|화염"
)
_SMOKE = r"smok[ey]|\b(?:plumes?|fumes?|duman|humo|fumée|rauch|fumaça|fumo|дым)\b|烟|煙|연기"
_NEGATED = r"\b(?:no|non|not|without) ?(?:fire|flame|smoke)|(?:fire|flame|smoke) ?(?:free|less)"
_EQUIPMENT = (
    r"(?:fire|smoke) ?(?:hydrant|ext|truck|engine|fight|m[ae]n|alarm|detector|exit|escape|door"
    r"|hose|station|blanket|sign|arm|fly|wood|work|place|like)"
)


def plain(name: str) -> str:
    """A name without its letter case and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold()))


def is_flame(name: str) -> bool:
    """Whether a name means flame and nothing else."""
    return bool(re.fullmatch(_FLAME, plain(name)))


def is_smoke(name: str) -> bool:
    """Whether a name speaks of smoke."""
    return _mentions(_SMOKE, name)


@lru_cache(maxsize=4096)
def says_no_fire(name: str) -> bool:
    """Whether a folder's or a tag's name says that there is no fire."""
    return bool(re.fullmatch(r"(no|non|not) ?fire( images)?|fire ?free", plain(name)))


@lru_cache(maxsize=4096)
def may_show_fire(name: str) -> bool:
    """Whether a picture with this class cannot be trusted to be fire-free."""
    return name == UNNAMED or name.isdecimal() or is_smoke(name) or _hints_at_flame(name)


def named_classes(classes: Sequence[str], wanted: str | None) -> tuple[str, ...]:
    """The classes that `wanted` names: one name, or several with commas between."""
    names = {plain(name) or name for name in (wanted, *wanted.split(","))} if wanted else set()
    return tuple(name for name in classes if (plain(name) or name) in names)


def flame_classes(classes: Sequence[str], wanted: str | None = None) -> tuple[str, ...]:
    """The classes that `wanted` names or, where it names none of them, those called fire."""
    if named := named_classes(classes, wanted):
        return named
    doubtful = [name for name in classes if _hints_at_flame(name) and not is_flame(name)]
    if doubtful and not (wanted and any(map(is_flame, wanted.split(",")))):
        raise InputError(
            f"Cannot tell whether {doubtful[0]!r} is flame. {ask_for_class(classes)} "
            "If none of them is, name `fire`."
        )
    return tuple(filter(is_flame, classes))


def require_named_class(classes: Sequence[str], wanted: str | None) -> None:
    """Stop at a flame class that is not among `classes`, which may be those of several sources."""
    if wanted and classes and not named_classes(classes, wanted):
        shown = list(dict.fromkeys(classes))
        raise InputError(f"There is no class {wanted!r}. {ask_for_class(shown)}")


def ask_for_class(classes: Sequence[str]) -> str:
    """The end of a message that shows a class list and says how to choose from it."""
    return (
        f"The classes are: {', '.join(map(repr, classes))}. Name the flame class, or several with "
        "commas, with --flame-class (in a project, the param ingest.flame_class)."
    )


def _hints_at_flame(name: str) -> bool:
    return is_flame(name) or _mentions(r"fire|flame|\bburning\b", name)


def _mentions(pattern: str, name: str) -> bool:
    return bool(re.search(pattern, re.sub(f"{_NEGATED}|{_EQUIPMENT}", "", plain(name))))
