"""The starter data: flames drawn from the bundled weights, and photos that scikit-image ships."""

from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from flamesmith.core.arrays import Mask, Pixels
from flamesmith.core.files import BUNDLED, write_json
from flamesmith.core.flames import Flame
from flamesmith.core.scenes import encode_mask
from flamesmith.formats.credits import CREDIT_FILE

SEED = 1_000_003  # not `sample`'s, which would draw these flames again and drop them as copies
CLIPS, FRAMES, FRAME_WH = 16, 16, (320, 240)
VIEWS, VIEW_WH = 6, (640, 480)
# Each photo, and the colour to give a grey one. None shows flame. The licences are as
# scikit-image's documentation of `skimage.data` states them.
PHOTOS = {
    "rocket.jpg": (1.0, 1.0, 1.0),  # SpaceX, public domain
    "coffee.png": (1.0, 1.0, 1.0),  # Rachel Michetti, CC0
    "brick.png": (1.05, 0.8, 0.7),  # CC0Textures, CC0
    "grass.png": (0.6, 0.9, 0.45),  # linolafett, CC0
    "gravel.png": (0.9, 0.85, 0.75),  # CC0Textures, CC0
}
NIGHT_SKY = "hubble_deep_field.jpg"  # NASA, public domain
TERMS = "The photos are CC0 or in the public domain."


def draw_flames(folder: Path) -> None:
    """Write clips of generated flames, each on a backdrop of its own, with COCO labels."""
    from flamesmith.training.bank import make_bank

    rng = np.random.default_rng(SEED)
    flames = iter(make_bank(BUNDLED, CLIPS * FRAMES, SEED))
    sky = _photo(NIGHT_SKY)
    images: list[dict[str, Any]] = []
    annotations = []
    for clip in range(CLIPS):
        backdrop = _view(sky, FRAME_WH, rng.uniform(0.3, 0.5), rng) * 0.5 + rng.uniform(0, 70, 3)
        for frame, flame in zip(range(FRAMES), flames, strict=False):
            image, mask = _stand(flame, backdrop, rng)
            name, number = f"clip{clip:02}_frame_{frame:03}.jpg", len(images) + 1
            _save(folder / name, image)
            images.append(
                {"id": number, "file_name": name, "width": FRAME_WH[0], "height": FRAME_WH[1]}
            )
            box = cv2.boundingRect(mask.astype(np.uint8))
            outline = {"bbox": box, "segmentation": encode_mask(mask)}
            annotations.append({"id": number, "image_id": number, "category_id": 1, **outline})
    classes = [{"id": 1, "name": "fire"}]
    labels = {"images": images, "annotations": annotations, "categories": classes}
    write_json(folder / "labels.json", labels)
    _credit(
        folder, "flames drawn from flamesmith's bundled weights, not real footage, on a NASA photo"
    )


def draw_backgrounds(folder: Path) -> None:
    """Write several views of each photo."""
    rng = np.random.default_rng(SEED)
    for name, colour in PHOTOS.items():
        photo = np.clip(_photo(name) * colour, 0, 255).astype(np.uint8)
        for view in range(VIEWS):
            image = _view(photo, VIEW_WH, rng.uniform(0.6, 1) if view else 1, rng)
            _save(folder / f"{Path(name).stem}-{'abcdefgh'[view]}.jpg", image)
    _credit(
        folder,
        "scikit-image's sample photos, by SpaceX, Rachel Michetti, CC0Textures and linolafett",
    )


STARTERS: dict[str, Callable[[Path], None]] = {
    "flames": draw_flames,
    "backgrounds": draw_backgrounds,
}


def _photo(name: str) -> Pixels:
    """Read from the package's files, because `skimage.data` may go online."""
    path = metadata.distribution("scikit-image").locate_file(f"skimage/data/{name}")
    with Image.open(str(path)) as image:
        return np.asarray(image.convert("RGB"))


def _view(
    photo: Pixels, size_wh: tuple[int, int], share: float, rng: np.random.Generator
) -> Pixels:
    """A window that spans `share` of the largest that fits, mirrored half of the time."""
    scale = share * min(photo.shape[1] / size_wh[0], photo.shape[0] / size_wh[1])
    width, height = int(size_wh[0] * scale), int(size_wh[1] * scale)
    left, top = rng.integers([photo.shape[1] - width + 1, photo.shape[0] - height + 1])
    window = photo[top : top + height, left : left + width][:, :: rng.choice([1, -1])]
    return cv2.resize(window, size_wh, interpolation=cv2.INTER_CUBIC)


def _stand(flame: Flame, backdrop: Pixels, rng: np.random.Generator) -> tuple[Pixels, Mask]:
    """A frame with the flame laid over the backdrop, and the flame's mask."""
    longer = rng.uniform(96, 192)
    width, height = round(longer * min(1, flame.aspect)), round(longer / max(1, flame.aspect))
    left, top = rng.integers(8, [FRAME_WH[0] - width - 8, FRAME_WH[1] - height - 8])
    layer = np.zeros((*backdrop.shape[:2], 4))
    pixels = cv2.resize(flame.pixels, (width, height), interpolation=cv2.INTER_AREA)
    layer[top : top + height, left : left + width] = pixels
    alpha = layer[..., 3] / 255
    image = np.clip(layer[..., :3] + backdrop * (1 - alpha[..., None]), 0, 255)
    return image.astype(np.uint8), alpha > 0.25 * alpha.max()


def _save(path: Path, image: Pixels) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(path, quality=95, subsampling=0)


def _credit(folder: Path, text: str) -> None:
    write_json(folder / CREDIT_FILE, {"text": f"Starter data: {text}.", "terms": TERMS, "url": ""})
