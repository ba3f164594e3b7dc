"""A scene in the form that torchvision's transforms and detectors take."""

from typing import TypedDict

import torch
from torch import Tensor
from torchvision import tv_tensors

from flamesmith.core.scenes import Scene


class Target(TypedDict):
    """One row for each labelled object."""

    boxes: tv_tensors.BoundingBoxes  # (N, 4) float32, XYXY in pixels
    labels: Tensor  # (N,) int64
    masks: tv_tensors.Mask  # (N, H, W) uint8; empty for smoke and for a background's own objects


Sample = tuple[tv_tensors.Image, Target]  # the image is (3, H, W) uint8 RGB


def as_sample(scene: Scene, first_label: int) -> Sample:
    """`first_label` is the label of class 0."""
    height, width = scene.image.shape[:2]
    xyxy = torch.tensor([thing.xyxy for thing in scene.objects], dtype=torch.float32).view(-1, 4)
    labels = [thing.class_id + first_label for thing in scene.objects]
    return tv_tensors.Image(torch.from_numpy(scene.image).permute(2, 0, 1)), Target(
        boxes=tv_tensors.BoundingBoxes(xyxy, format="XYXY", canvas_size=(height, width)),
        labels=torch.tensor(labels, dtype=torch.int64),
        masks=tv_tensors.Mask(torch.from_numpy(scene.masks())),
    )
