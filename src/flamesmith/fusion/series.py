"""An endless, numbered series of scenes: each depends on the seed and its number alone."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.flames import Flame
from flamesmith.core.resizing import resized
from flamesmith.core.scenes import Scene, SceneObject, StoredScene
from flamesmith.fusion.backgrounds import Background, Backgrounds
from flamesmith.fusion.compositor import Compositor
from flamesmith.fusion.params import FuseParams
from flamesmith.inference.regressions import Exposure

CACHE_BYTES = 256 << 20  # of decoded backgrounds
MAX_ASPECT = 3  # a panorama is cropped to this


class Series:
    """Scenes on screened backgrounds."""

    def __init__(
        self, flames: list[Flame], backgrounds: Backgrounds, params: FuseParams, exposure: Exposure
    ) -> None:
        cameras = {background.camera for background in backgrounds.items}
        if not cameras:
            raise InputError("There are no backgrounds to fuse flames into.")
        if unknown := sorted(params.cameras.keys() - cameras):
            known = ", ".join(sorted(filter(None, cameras))) or "none, as there are no subfolders"
            raise InputError(f"fuse.cameras names {', '.join(unknown)}. The cameras are: {known}.")
        self.backgrounds, self.params = backgrounds, params
        classes = backgrounds.fire_class, backgrounds.smoke_class
        self.compositor = Compositor(flames, params, exposure, *classes)
        self._decoded: dict[Path, Pixels] = {}
        self._room = CACHE_BYTES

    def scene(self, number: int, epoch: int = 0) -> Scene:
        """Scene `number`. Another epoch is another series on the same backgrounds."""
        rng = np.random.default_rng([self.params.seed, epoch, number])
        background = self.backgrounds.items[rng.integers(len(self.backgrounds.items))]
        image, mask, objects = self._frame(background, rng)
        scene = self.compositor.fuse(
            image, rng, objects=objects, mask=mask, camera=background.camera
        )
        return replace(scene, made=background.record() | scene.made)

    def stored(self, number: int) -> StoredScene:
        """Scene `number`, compressed."""
        return StoredScene.encode(number, self.scene(number), self.params.quality)

    def _frame(
        self, background: Background, rng: Generator
    ) -> tuple[Pixels, Pixels | None, list[SceneObject]]:
        """A random view of a background, with its mask and objects in that view."""
        image = self._read(background.image, cv2.IMREAD_COLOR_RGB)
        whole = image.shape[1::-1]
        view = [min(side, MAX_ASPECT * min(whole)) for side in whole]
        # A crop could leave a labelled object too cut to label and too visible to ignore.
        if background.objects:
            view = list(whole)
        elif self.params.recipe == "default" and background.mask is None:
            zoom = 1 - 0.7 * rng.random() ** 2
            view = [max(1, int(side * zoom * rng.uniform(0.85, 1))) for side in view]
        width, height = view
        left, top = rng.integers(whole[0] - width + 1), rng.integers(whole[1] - height + 1)
        scale = self.params.size / max(width, height)
        size = max(8, round(width * scale)), max(8, round(height * scale))
        mirror = rng.random() < 0.5

        def viewed(pixels: Pixels) -> Pixels:
            pixels = pixels[top : top + height, left : left + width]
            return resized(cv2.flip(pixels, 1) if mirror else pixels, size)

        mask = None
        if background.mask:
            mask = cv2.resize(self._read(background.mask, cv2.IMREAD_GRAYSCALE), image.shape[1::-1])
            mask = viewed(cv2.threshold(mask, 127, 255, cv2.THRESH_BINARY)[1])
        objects = []
        for thing in background.objects:
            x1, y1, x2, y2 = (np.array(thing.xyxy) * np.tile(np.divide(size, whole), 2)).tolist()
            x1, x2 = (size[0] - x2, size[0] - x1) if mirror else (x1, x2)
            xyxy = round(x1, 2), round(y1, 2), round(x2, 2), round(y2, 2)
            objects.append(SceneObject(thing.class_id, xyxy))
        return viewed(image), mask, objects

    def _read(self, path: Path, flags: int) -> Pixels:
        if path in self._decoded:
            return self._decoded[path]
        pixels = cv2.imdecode(np.fromfile(path, np.uint8), flags)
        if pixels is None:
            raise InputError(f"The screened background {path} is damaged. Screen them again.")
        if pixels.nbytes <= self._room:
            self._decoded[path] = pixels
            self._room -= pixels.nbytes
        return pixels
