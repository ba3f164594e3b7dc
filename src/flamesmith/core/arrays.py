"""Names for the arrays that pass between packages."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# OpenCV's stubs do not track element types, so these name an intent that mypy cannot check.
Pixels: TypeAlias = NDArray[Any]  # uint8: (H, W), RGB (H, W, 3) or premultiplied RGBA (H, W, 4)
Floats: TypeAlias = NDArray[Any]
Integers: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[Any]  # bool (H, W)
