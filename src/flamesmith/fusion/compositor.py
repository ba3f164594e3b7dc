"""The one compositor behind the `fuse` stage, `synth` and the library."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from flamesmith.core.arrays import Pixels
from flamesmith.core.errors import InputError
from flamesmith.core.flames import Flame
from flamesmith.core.resizing import resized
from flamesmith.core.scenes import Scene, SceneObject
from flamesmith.fusion import decoys
from flamesmith.fusion.camera import as_infrared, monochrome_tones, shoot
from flamesmith.fusion.colour import firelight
from flamesmith.fusion.fires import Fire, FireBuilder, fire_sides, pasted_fire
from flamesmith.fusion.labels import burn
from flamesmith.fusion.lighting import Lighting, hazy, night
from flamesmith.fusion.noise import log_uniform
from flamesmith.fusion.params import FuseParams
from flamesmith.fusion.placement import Ground, Spot, free_area
from flamesmith.inference.regressions import Exposure, scene_brightness

THUMBNAIL_WH = (48, 36)
ATTEMPTS = 3
DAYLIGHT = np.ones(3, np.float32)


class Compositor:
    """Fuses flames into pictures. All chance comes from the generator given to `fuse`."""

    def __init__(
        self,
        flames: Sequence[Flame],
        params: FuseParams,
        exposure: Exposure,
        fire_class: int = 0,
        smoke_class: int | None = None,
    ) -> None:
        if not flames:
            raise InputError("There are no flames to fuse.")
        self.flames, self.params, self.exposure = flames, params, exposure
        self.fire_class, self.smoke_class = fire_class, smoke_class

    def fuse(
        self,
        image: Pixels,
        rng: Generator,
        *,
        objects: Sequence[SceneObject] = (),
        mask: Pixels | None = None,
        camera: str = "",
        fire: bool | None = None,
    ) -> Scene:
        """A scene of the size of the RGB `image`, which is left as it is.

        Its objects are `objects`, which no flame covers, and then the new ones. Flame shows only
        where the uint8 `mask` is 255. `fire` overrules the params' share of fire-free scenes,
        though a picture with no room for a fire gets none.
        """
        burning = rng.random() >= self.params.fire_free if fire is None else fire
        size = image.shape[1], image.shape[0]
        boxes = [thing.xyxy for thing in objects]
        free, clear = free_area(size, mask, boxes), free_area(size, None, boxes)
        for _ in range(ATTEMPTS):
            scene = self._attempt(image, free, clear, camera, burning, rng)
            if not burning or scene.made["fires"]:
                break
        return Scene(scene.image, [*objects, *scene.objects], scene.made)

    def _attempt(
        self,
        image: Pixels,
        free: Pixels | None,
        clear: Pixels | None,
        camera: str,
        burning: bool,
        rng: Generator,
    ) -> Scene:
        params, image = self.params, image.copy()
        thumbnail = resized(image, THUMBNAIL_WH)
        tones = monochrome_tones(thumbnail)
        ground = Ground(thumbnail, free, (image.shape[1], image.shape[0]))
        sizes = params.cameras.get(camera, params.sizes)
        sides = fire_sides(sizes, params.max_fires, max(image.shape), rng) if burning else []
        made: dict[str, Any] = {"recipe": params.recipe, "fires": [], "effects": [], "smoke": []}
        if params.recipe == "default":
            smallest = sizes.smallest * max(image.shape)
            image, fires = self._stage(image, thumbnail, ground, clear, sides, smallest, made, rng)
        else:
            flames = [self.flames[i] for i in rng.integers(len(self.flames), size=len(sides))]
            fires = [
                fire
                for flame, side in zip(flames, sides, strict=True)
                if (fire := pasted_fire(flame, side, params.recipe == "paper", image, ground, rng))
            ]
        if tones is not None:
            made["effects"].append("monochrome")
            image = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
        objects = []
        for fire in fires:
            flame = fire.flame if tones is None else as_infrared(fire.flame)
            if pieces := burn(image, flame, self.fire_class):
                objects += pieces
                made["fires"].append(flame.made)
        if self.smoke_class is not None:
            objects += [SceneObject(self.smoke_class, box) for box in made["smoke"]]
        if params.recipe == "default" and rng.random() < params.effects.haze:
            made["effects"].append("haze")
            image = hazy(image, rng)
        if params.recipe != "paper" and rng.random() < params.effects.camera:
            made["effects"].append("camera")
            image = shoot(image, tones is not None, rng)
        return Scene(image if tones is None else cv2.LUT(image, tones), objects, made)

    def _stage(
        self,
        image: Pixels,
        thumbnail: Pixels,
        ground: Ground,
        clear: Pixels | None,
        sides: list[float],
        smallest: float,
        made: dict[str, Any],
        rng: Generator,
    ) -> tuple[Pixels, list[Fire]]:
        """Build the fires, and give the background everything but their flames."""
        effects = self.params.effects

        def uses(effect: str, scale: float = 1) -> bool:
            if used := rng.random() < getattr(effects, effect) * scale:
                made["effects"].append(effect)
            return used

        candles = bool(sides) and uses("candles")
        # Labelled objects must stay visible, and a night photo needs no second night.
        darkest = 0.04 if clear is None else 0.4
        brightness = scene_brightness(thumbnail)
        dark = brightness > 0.15 and uses("night", 1.7 if candles else 1)
        ambient = night(darkest, rng) if dark else DAYLIGHT
        brightness *= float(ambient.mean())
        glow = log_uniform(rng, 0.4, 2.6) * max(0.2, 1 - 1.5 * brightness) * uses("glow")
        # Footage of flame is exposed for its scene, and photographers expose for the flame.
        overexposed = self.exposure.draw(brightness, rng) * rng.random()
        overexposed += (1 - overexposed) * min(0.6, max(0, glow - 0.4) * rng.uniform(0.2, 0.7))
        opacity = 1 - rng.random() * min(0.8, max(0.15, glow, 1 - 3 * brightness))
        builder = FireBuilder(
            self.flames, effects, image, ground, smallest, overexposed, opacity, candles
        )
        fires = [fire for side in sides if (fire := builder.build(side, rng))]
        if uses("decoys"):
            if clear is None and rng.random() < 0.5:
                image = decoys.warmed(image, thumbnail, rng)
            for _ in range(rng.integers(1, 3)):
                decoys.paint(image, clear, rng)

        lighting = Lighting(ground.size_wh, ambient)
        flames = [fire.flame for fire in fires]
        for flame in flames if glow else []:
            lighting.shine(flame, glow, rng)
        if flames and not candles and clear is None and uses("scorch"):
            for flame in flames:
                lighting.scorch(flame, rng)
        if not candles and uses("smoke", 1 if sides else 0.3):
            wind = rng.normal(0, 0.5)
            for spot in [flame.spot for flame in flames[:2]] or [_any_spot(ground.size_wh, rng)]:
                if box := lighting.add_plume(spot, wind, clear, rng):
                    made["smoke"].append(box)
        image = lighting.apply(image, firelight(rng), rng)
        for sprite in (fire.shadow for fire in fires if fire.shadow):
            shown = sprite.spot.within(image)[0]
            image[shown] = sprite.over(image[shown])
        return image, fires


def _any_spot(size_wh: tuple[int, int], rng: Generator) -> Spot:
    side = max(4, round(max(size_wh) * rng.uniform(0.05, 0.4)))
    x, y = (rng.random(2) * size_wh).astype(int).tolist()
    return Spot(x - side // 2, y - side // 2, side, side)
