"""The manifest: what a release holds, and what it was made from."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from flamesmith.core.errors import InputError
from flamesmith.core.files import sha256_file
from flamesmith.release.params import PackageParams

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
CARD = "README.md"
STARTER = "starter"
DEFAULT_SHARE = 0.5

Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Record(BaseModel):
    """Unknown keys are ignored, so that a format can gain keys without a new version."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Counts(Record):
    scenes: int = Field(ge=0)
    fire_free: int = 0
    boxes: int = 0
    backgrounds: int = 0


class Shard(Record):
    name: str = Field(pattern=r"^scenes-[0-9]{6,}\.tar$")
    sha256: Sha256
    size: int
    scenes: int


class Source(Record):
    role: Literal["flames", "backgrounds", "test"]
    name: str
    pictures: int  # those that could be used
    credit: str = ""
    terms: str = ""


class Score(Record):
    """A figure over several seeds."""

    mean: float
    spread: float = 0


class Scores(Record):
    """One detector's scores on real photos."""

    model_config = ConfigDict(extra="allow")

    ap50: Score | None = None
    false_alarms: Score | None = None


class Proof(Record):
    """What the `prove` stage found. Keys beyond these are kept."""

    model_config = ConfigDict(extra="allow")

    status: str = "skipped"
    verdict: str = ""
    recommended_share: float = Field(DEFAULT_SHARE, ge=0, le=1)
    real_only: Scores | None = None
    with_scenes: Scores | None = None
    validation: Score | None = None


class Description(Record):
    """All that a card says of a set of scenes, whether or not they lie in shards."""

    title: str = PackageParams().title
    licence: str = ""
    code_version: str = Field(default_factory=lambda: version("flamesmith"))
    classes: list[str] = ["fire"]
    fire_class: int = 0
    coco_ids: list[int] = []  # of `classes`, if they came from a COCO file
    counts: Counts
    flames: Literal["generated", "real", "mix"] = "generated"
    recipe: str = "default"
    sources: list[Source] = []
    weights: dict[str, Sha256] = {}
    copy_rate: dict[str, float] = {}
    proof: Proof = Proof()
    params: dict[str, Any] = {}

    @model_validator(mode="after")
    def _fire_is_a_class(self) -> Self:
        if not 0 <= self.fire_class < len(self.classes):
            raise ValueError("fire_class is not an index into classes")
        if self.coco_ids and len(self.coco_ids) != len(self.classes):
            raise ValueError("coco_ids does not match classes")
        return self

    @property
    def starter(self) -> bool:
        """Whether any of it comes from the starter data."""
        return any(source.name == STARTER for source in self.sources)


class Manifest(Description):
    """A release's `manifest.json`."""

    shards: list[Shard]

    @model_validator(mode="after")
    def _shards_hold_the_scenes(self) -> Self:
        if sum(shard.scenes for shard in self.shards) != self.counts.scenes:
            raise ValueError("its shards do not add up to its count of scenes")
        return self

    def as_json(self) -> dict[str, Any]:
        """The content of the file."""
        head = {"format_version": FORMAT_VERSION, "starter": self.starter}
        return head | self.model_dump(mode="json", exclude_none=True)


def parse_manifest(content: bytes, where: str) -> Manifest:
    """Validate a manifest. `where` names it in messages."""
    try:
        values = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The manifest of {where} is damaged: {error}") from error
    found = values.get("format_version") if isinstance(values, dict) else None
    if not isinstance(found, int) or found < 1:
        raise InputError(
            f"{where} is not a flamesmith release: its manifest has no format version."
        )
    if found > FORMAT_VERSION:
        raise InputError(
            f"{where} has release format {found}, which is newer than this flamesmith reads "
            f"(up to {FORMAT_VERSION}). Upgrade flamesmith."
        )
    try:
        return Manifest.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        problem = " ".join((".".join(map(str, first["loc"])), first["msg"])).strip()
        raise InputError(f"The manifest of {where} is damaged: {problem}") from None


def weight_checksums(folder: Path) -> dict[str, str]:
    """The SHA-256 of each network in a model folder that has a part in making flames."""
    paths = (folder / f"{name}.safetensors" for name in ("gan", "ddpm", "upscaler"))
    return {path.stem: sha256_file(path) for path in paths if path.is_file()}
