"""A second family of detector for `proof.py`: YOLO11 nano, from scratch. Needs Ultralytics."""

import tempfile
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from ultralytics import YOLO
from ultralytics.models.yolo.detect import DetectionTrainer

PICTURES, EPOCHS, BATCH = 4000, 3, 16  # from each of two sets: 1,500 steps


class Unsaved(DetectionTrainer):
    """Keeps the last weights in memory, and neither validates nor writes them."""

    def validate(self):
        return {}, 0.0

    def save_model(self):
        pass

    def final_eval(self):
        pass


def write_sets(sets, folder):
    """As many pictures of each set, with repeats where it is short."""
    for name in "images", "labels":
        (folder / name).mkdir()
    drawn = (example for examples in sets for example in islice(cycle(examples), PICTURES))
    for number, example in enumerate(drawn):
        cv2.imwrite(str(folder / f"images/{number}.bmp"), example.image[..., ::-1])
        start, end = np.hsplit(example.xyxy.clip(0, 1), 2)
        rows = np.c_[np.zeros(len(start)), (start + end) / 2, end - start]
        np.savetxt(folder / f"labels/{number}.txt", rows, "%g")
    (folder / "data.yaml").write_text("{train: images, val: images, names: [fire]}\n")


def train_yolo(sets, seed, device):
    """Train with Ultralytics' own augmentation, and return a function that does as `detect`."""
    side = len(sets[0][0].image)
    with tempfile.TemporaryDirectory() as folder:
        write_sets(sets, Path(folder))
        settings = {"model": "yolo11n.yaml", "data": f"{folder}/data.yaml", "project": folder}
        settings |= {"epochs": EPOCHS, "warmup_epochs": 0.5, "close_mosaic": 1, "seed": seed}
        settings |= {"batch": BATCH, "nbs": BATCH, "imgsz": side, "device": device, "workers": 2}
        settings |= dict.fromkeys(["amp", "plots", "val", "deterministic"], False)
        trainer = Unsaved(overrides=settings)
        trainer.train()
    yolo = YOLO("yolo11n.yaml")
    yolo.model = trainer.ema.ema

    def detect(images):
        options = {"imgsz": side, "conf": 0.001, "iou": 0.45, "max_det": 30, "device": device}
        batches = (images[start : start + BATCH] for start in range(0, len(images), BATCH))
        return [
            np.c_[found.boxes.xyxyn.cpu(), found.boxes.conf.cpu()]
            for batch in batches
            for found in yolo.predict([i[..., ::-1] for i in batch], verbose=False, **options)
        ]

    return detect
