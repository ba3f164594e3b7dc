"""flamesmith as a library. docs/library.md has examples."""

from flamesmith.api.bank import Bank, load_bank
from flamesmith.api.datasets import FreshScenes, ReleaseScenes
from flamesmith.api.fusing import fuse
from flamesmith.api.samples import Sample, Target
from flamesmith.api.transform import AddFire
from flamesmith.core.errors import InputError
from flamesmith.fusion.params import Effects, FuseParams, Sizes

__all__ = [
    "AddFire",
    "Bank",
    "Effects",
    "FreshScenes",
    "FuseParams",
    "InputError",
    "ReleaseScenes",
    "Sample",
    "Sizes",
    "Target",
    "fuse",
    "load_bank",
]
