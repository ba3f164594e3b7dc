"""FCOS's assignment of points to boxes, with IoU-quality targets."""

import torch
from torch import Tensor
from torch.nn import functional as F

from flamesmith.detector.network import STRIDES, grid_points

CENTRE_RADIUS = 1.5  # in strides


def assign(truth_xyxy: Tensor, size: int) -> tuple[Tensor, Tensor]:
    """For boxes (B, N, 4), padded with zeros: which points (B, P) have one, and it (B, P, 4)."""
    points, strides = grid_points(size, truth_xyxy.device)
    sides = (truth_xyxy[..., 2:] - truth_xyxy[..., :2])[:, None]
    centres = (truth_xyxy[..., 2:] + truth_xyxy[..., :2])[:, None] / 2
    stride = strides[None, :, None]
    # A box thinner than a cell still gets the nearest point.
    reach = (sides / 2).clamp(stride[..., None] / 2, stride[..., None] * CENTRE_RADIUS)
    near = ((points[None, :, None] - centres).abs() <= reach).all(-1)
    area = sides.prod(-1)
    cells = area.sqrt() / stride
    fits = ((cells > 2) | (stride == STRIDES[0])) & ((cells <= 7) | (stride == STRIDES[-1]))
    smallest, which = area.where(near & fits & (area > 0), torch.inf).min(-1)
    return smallest.isfinite(), truth_xyxy.gather(1, which[..., None].expand(-1, -1, 4))


def detection_loss(logits: Tensor, boxes: Tensor, truth_xyxy: Tensor, size: int) -> Tensor:
    """Quality focal loss (Li et al. 2020) on the scores, and GIoU loss on the boxes."""
    positive, wanted = assign(truth_xyxy, size)
    iou, giou = paired_overlaps(boxes, wanted)
    quality = iou.detach() * positive
    entropy = F.binary_cross_entropy_with_logits(logits, quality, reduction="none")
    focal = (entropy * (logits.sigmoid() - quality).square()).sum()
    return (2 * focal + ((1 - giou) * positive).sum()) / positive.sum().clamp(min=1)


def paired_overlaps(a: Tensor, b: Tensor) -> tuple[Tensor, Tensor]:
    """IoU and GIoU of boxes (..., 4). torchvision's wait for the CPU, so cannot be replayed."""

    def area(start: Tensor, end: Tensor) -> Tensor:
        width, height = (end - start).clamp(min=0).unbind(-1)
        return width * height

    (a1, a2), (b1, b2) = a.chunk(2, -1), b.chunk(2, -1)
    shared = area(a1.maximum(b1), a2.minimum(b2))
    union = area(a1, a2) + area(b1, b2) - shared + 1e-7
    hull = area(a1.minimum(b1), a2.maximum(b2)) + 1e-7
    return shared / union, shared / union - (hull - union) / hull
