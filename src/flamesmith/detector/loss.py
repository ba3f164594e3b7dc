"""FCOS's assignment of points to boxes, with IoU-quality targets."""

import torch
from torch import Tensor
from torch.nn import functional as F
from torchvision.ops import generalized_box_iou_loss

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
    found, wanted = boxes[positive], wanted[positive]
    quality = torch.zeros_like(logits)
    quality[positive] = _paired_iou(found.detach(), wanted)
    entropy = F.binary_cross_entropy_with_logits(logits, quality, reduction="none")
    focal = (entropy * (logits.sigmoid() - quality).square()).sum()
    return (2 * focal + generalized_box_iou_loss(found, wanted).sum()) / max(len(found), 1)


def _paired_iou(a: Tensor, b: Tensor) -> Tensor:
    shared = (a[:, 2:].minimum(b[:, 2:]) - a[:, :2].maximum(b[:, :2])).clamp(min=0).prod(1)
    return shared / ((a[:, 2:] - a[:, :2]).prod(1) + (b[:, 2:] - b[:, :2]).prod(1) - shared)
