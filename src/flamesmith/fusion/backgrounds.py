"""Screened backgrounds, as fusion reads them."""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from flamesmith.core.errors import InputError
from flamesmith.core.scenes import SceneObject


@dataclass(frozen=True)
class Background:
    """An upright, fire-free JPEG. Its objects are in its own pixels."""

    name: str  # as the user knows it, relative to the backgrounds folder
    image: Path
    camera: str = ""  # its subfolder
    group: str = ""  # shared by near-duplicates
    mask: Path | None = None  # grey PNG of any size: fire may stand where it is light
    objects: list[SceneObject] = field(default_factory=list)
    signature: bytes = b""  # by which its copies are known

    def record(self) -> dict[str, str]:
        """What a scene records of its background."""
        where = {"background": self.name, "camera": self.camera, "group": self.group}
        return where | {"signature": b64encode(self.signature).decode()}

    def row(self, folder: Path) -> dict[str, Any]:
        """This background as an entry of the `index.json` in `folder`."""
        return {
            "name": self.name,
            "image": self.image.relative_to(folder).as_posix(),
            "camera": self.camera,
            "group": self.group,
            "mask": self.mask and self.mask.relative_to(folder).as_posix(),
            "objects": [{"class_id": o.class_id, "xyxy": o.xyxy} for o in self.objects],
            "signature": self.record()["signature"],
        }


@dataclass(frozen=True)
class Backgrounds:
    """Backgrounds with their class list, which always includes fire."""

    items: list[Background]
    classes: list[str] = field(default_factory=lambda: ["fire"])
    fire_class: int = 0
    smoke_class: int | None = None
    coco_ids: list[int] = field(default_factory=list)  # of the classes, if a COCO file gave them


def load_backgrounds(folder: Path) -> Backgrounds:
    """Open a screened folder."""
    try:
        index = json.loads((folder / "index.json").read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the screened backgrounds in {folder}: {error}") from error
    items = [
        Background(
            row["name"],
            folder / row["image"],
            row["camera"],
            row["group"],
            folder / row["mask"] if row["mask"] else None,
            [SceneObject(o["class_id"], tuple(o["xyxy"])) for o in row["objects"]],
            b64decode(row.get("signature", "")),
        )
        for row in index["backgrounds"]
    ]
    classes = (index[key] for key in ("classes", "fire_class", "smoke_class", "class_ids"))
    return Backgrounds(items, *classes)
