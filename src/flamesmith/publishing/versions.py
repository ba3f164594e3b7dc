"""Version numbers, and the git tags that hold them."""

import re
from pathlib import Path
from typing import NamedTuple

from flamesmith.core.errors import InputError
from flamesmith.publishing.git import git, without_credentials

TAG_PREFIX = "dataset@v"
_NUMBERS = r"\.".join([r"(0|[1-9][0-9]{0,8})"] * 3)


class Version(NamedTuple):
    """X.Y.Z, ordered by number."""

    major: int
    minor: int
    patch: int

    @classmethod
    def parse(cls, text: str) -> "Version":
        """Read 1.2.3, v1.2.3 or a tag."""
        if not (match := re.fullmatch(f"(?:{TAG_PREFIX}|v)?{_NUMBERS}", text)):
            raise InputError(f"{text!r} is not a version. Write three numbers, such as 1.0.0.")
        return cls(*map(int, match.groups()))

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"

    @property
    def tag(self) -> str:
        return f"{TAG_PREFIX}{self}"


def list_versions(url: str) -> list[Version]:
    """The versions in a git repository, given its URL or path, oldest first."""
    refs = git(Path(), "ls-remote", "--tags", "--refs", "--", url, f"{TAG_PREFIX}*")
    found = re.findall(f"\trefs/tags/{TAG_PREFIX}{_NUMBERS}$", refs, re.MULTILINE)
    return sorted(Version(*map(int, numbers)) for numbers in found)


def find_version(url: str, wanted: str | None) -> Version:
    """The version `wanted` if the repository has it; the highest by default."""
    version = Version.parse(wanted) if wanted else None
    versions, shown = list_versions(url), without_credentials(url)
    if not versions:
        raise InputError(
            f"{shown} has no published version. `flamesmith publish` makes one, and "
            "`git push --follow-tags` sends it to a git server."
        )
    if version and version not in versions:
        known = ", ".join(map(str, versions[-20:]))
        raise InputError(f"{shown} has no version {version}. Its latest are {known}.")
    return version or versions[-1]
