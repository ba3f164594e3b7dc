"""What could not be read and why, and when that is too much to go on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from flamesmith.core.errors import InputError


@dataclass(frozen=True, slots=True)
class Reject:
    """A file that was left out, or one shape in it."""

    name: str
    reason: str  # the same words for every reject of its kind, so that they can be counted
    detail: str = ""
    whole: bool = True  # False where only a shape was dropped

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}" + (f" ({self.detail})" if self.detail else "")


class BadFile(InputError):
    """A fault in one file, which makes it a reject."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason, self.detail = reason, detail[:300]

    def __str__(self) -> str:
        return self.reason + (f" ({self.detail})" if self.detail else "")

    def reject(self, name: str, whole: bool = True) -> Reject:
        """The fault as an entry in a list of rejects."""
        return Reject(name, self.reason, self.detail, whole)


def require_mostly_read(source: str, pictures: int, rejected: Sequence[Reject]) -> None:
    """Stop at a source that is empty or mostly rejects, naming the commonest cause."""
    lost = [reject for reject in rejected if reject.whole]
    if len(lost) > pictures:
        reason, count = Counter(reject.reason for reject in lost).most_common(1)[0]
        example = next(reject for reject in lost if reject.reason == reason)
        raise InputError(
            f"Most of {source} cannot be used: {len(lost)} rejected, {pictures} read. "
            f"{count} rejected like this one:\n  {example}\n"
            "Mend or remove them; `flamesmith inspect` lists them all."
        )
    if not pictures:
        raise InputError(f"{source} holds no images or videos.")
