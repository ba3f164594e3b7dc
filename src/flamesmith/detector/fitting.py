"""Training the detector on a mix of sets, and running it."""

from collections.abc import Sequence

import numpy as np
import torch
from torchvision.ops import nms

from flamesmith.core.arrays import Floats, Pixels
from flamesmith.core.progress import track
from flamesmith.detector.examples import Example, augment
from flamesmith.detector.loss import detection_loss
from flamesmith.detector.network import Detector
from flamesmith.detector.params import DetectorParams

Mix = Sequence[tuple[Sequence[Example], float]]  # each set, with its share of a batch


def train_detector(mix: Mix, params: DetectorParams, seed: int, device: torch.device) -> Detector:
    """Train for `params.steps` steps, whatever the size of the sets."""
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    model = Detector(params.backbone, params.pretrained)
    model.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(model.parameters(), params.rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.1 * params.steps), 1 - step / params.steps)
    )
    shares = np.cumsum([share for _, share in mix])
    for _ in track(range(params.steps), f"Training a detector, seed {seed}", params.steps):
        slots = (np.arange(params.batch) + rng.random()) / params.batch * shares[-1]
        sets = [mix[i][0] for i in np.searchsorted(shares, slots, "right")]
        images, boxes = zip(*(augment(s[rng.integers(len(s))], rng) for s in sets), strict=True)
        truth = np.zeros((params.batch, max(1, *map(len, boxes)), 4), np.float32)
        for row, xyxy in zip(truth, boxes, strict=True):
            row[: len(xyxy)] = xyxy
        logits, found = model(torch.from_numpy(np.stack(images)).to(device))
        loss = detection_loss(logits, found, torch.from_numpy(truth).to(device), params.size)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    return model.eval()


@torch.inference_mode()
def detect(model: Detector, images: Sequence[Pixels]) -> list[Floats]:
    """For each square image, rows of x1, y1, x2, y2 in fractions of a side, and a score."""
    device = next(model.parameters()).device
    results = []
    for start in range(0, len(images), 16):
        batch = torch.from_numpy(np.stack(images[start : start + 16])).to(device)
        for logits, boxes in zip(*model(batch), strict=True):
            scores, best = logits.sigmoid().topk(min(100, len(logits)))
            xyxy = (boxes[best] / batch.shape[1]).clamp(0, 1)
            kept = nms(xyxy, scores, 0.45)[:30]
            results.append(torch.cat([xyxy[kept], scores[kept, None]], 1).cpu().numpy())
    return results
