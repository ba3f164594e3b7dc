"""A bank of flames, from the bundled weights or from a project."""

from dataclasses import dataclass, field
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.core.files import BUNDLED
from flamesmith.core.flames import Flame, load_flames
from flamesmith.fusion.params import FuseParams
from flamesmith.inference.regressions import Exposure
from flamesmith.release.manifest import weight_checksums
from flamesmith.training.bank import make_bank

FLAMES = 256


@dataclass(frozen=True)
class Bank:
    """Flames to fuse, how overexposed real ones are, and the SHA-256s of the weights used."""

    flames: list[Flame] = field(repr=False)
    exposure: Exposure = field(repr=False)
    weights: dict[str, str]

    def __len__(self) -> int:
        return len(self.flames)


def load_bank(model: Path | str | None = None, *, count: int = FLAMES, seed: int = 0) -> Bank:
    """Draw `count` flames from the bundled weights, or from those of `model`.

    `model` is a project, or a folder with the three weights files. A project that has built its
    bank gives that bank whole, since it follows the project's mix and holds no copies.
    """
    folder = BUNDLED if model is None else Path(model)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name a project, or its data/models.")
    models = folder / "data/models" if (folder / "data/models").is_dir() else folder
    data = models.resolve().parent if models.resolve().name == "models" else models
    if (data / "bank/flames.json").is_file():
        flames = load_flames(data / "bank")
    else:
        has_crops = (data / "crops/train").is_dir()
        training = load_flames(data / "crops/train") if has_crops else []
        flames = make_bank(models, count, seed, training)
    fitted = data / "crops/exposure.json"
    exposure = Exposure.load(fitted if fitted.is_file() else BUNDLED / fitted.name)
    return Bank(flames, exposure, weight_checksums(models))


def settings(params: FuseParams | None) -> FuseParams:
    """The params to fuse a bank with, which holds generated flames alone."""
    if params and params.flames != "generated":
        raise InputError("Real flames are fused by a project's pipeline, with fuse.flames.")
    return params or FuseParams()
