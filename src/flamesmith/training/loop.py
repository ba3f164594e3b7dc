"""The training loop: it resumes, keeps the best weights, and stops when training goes wrong."""

import csv
import shutil
from collections.abc import Sequence
from pathlib import Path

import torch

from flamesmith.core.errors import InputError
from flamesmith.core.files import BUNDLED, PACKAGE, atomic, work_folder
from flamesmith.core.progress import track
from flamesmith.nets.weights import read_weights, save_weights
from flamesmith.training import processes
from flamesmith.training.trainer import Collapse, Trainer, seeded

CODE = [PACKAGE / name for name in ("diffusion", "metrics", "nets", "training")]
COMPILE_FROM_STEPS = 5000  # compiling takes a minute or so, which shorter runs do not win back


class TrainingFailed(InputError):
    """Training diverged or collapsed. No weights were published."""


def train(trainer: Trainer, data: Sequence[Path], weights: Path, curve: Path) -> None:
    """Train on what came from `data`, going on from any checkpoint of the same inputs."""
    inputs = [*data, *CODE]
    if trainer.loop.start_from == "bundled":
        inputs.append(BUNDLED / f"{trainer.kind}.safetensors")
        trainer.start_from(inputs[-1])
    if trainer.device.type == "cuda" and trainer.loop.steps >= COMPILE_FROM_STEPS:
        trainer.network.compile()
    with processes.joined(trainer.device):
        with processes.first_process_first():
            work = work_folder(f"train_{weights.stem}", inputs, trainer.loop.model_dump_json())
        run = Run(trainer, work)
        run.finish()
    if not processes.rank():
        with atomic(weights) as partial:
            shutil.copyfile(run.best, partial)
        with atomic(curve) as partial, partial.open("w", encoding="utf-8", newline="") as file:
            rows = [[step, *(f"{value:.5g}" for value in rest)] for step, *rest in run.rows]
            header = ["step", *trainer.losses, "validation"]
            csv.writer(file, lineterminator="\n").writerows([header, *rows])


class Run:
    """One training's progress, which lives in its work folder."""

    def __init__(self, trainer: Trainer, work: Path) -> None:
        self.trainer = trainer
        self.checkpoint, self.best = work / "checkpoint.safetensors", work / "best.safetensors"
        self.step, self.best_score = 0, float("inf")
        self.rows: list[list[float]] = []
        if self.checkpoint.exists():
            self._resume()
        if not self.step and trainer.loop.start_from == "bundled":
            self._validate(0)  # so that training on cannot make them worse

    def _resume(self) -> None:
        try:
            read_weights(self.best, self.trainer.kind)
            tensors, saved = read_weights(self.checkpoint, "checkpoint")
        except InputError as damage:
            print(f"{damage}\nTraining starts again from its first step.")
            return
        self.trainer.restore(tensors)
        self.step, self.best_score, self.rows = saved["step"], saved["best"], saved["rows"]

    def finish(self) -> None:
        """Take the steps that are left."""
        trainer, steps = self.trainer, self.trainer.loop.steps
        left = range(self.step + 1, steps + 1)
        shown = track(left, f"Training the {trainer.kind}", steps, self.step)
        losses = []
        for step in left if processes.rank() else shown:
            losses.append(trainer.step(step))
            if step % trainer.loop.validate_every and step < steps:
                continue
            means = torch.stack(losses).mean(0)
            processes.average([means])
            losses.clear()
            state = trainer.state()
            for name, value in [*zip(trainer.losses, means, strict=True), *state.items()]:
                if not value.isfinite().all():
                    raise self._failure(step, f"{name} became NaN or infinite")
            self.rows.append([step, *means.tolist(), self._validate(step)])
            self.step = step
            if not processes.rank():
                saved = {"step": step, "best": self.best_score, "rows": self.rows}
                save_weights(self.checkpoint, "checkpoint", state, saved, half=False)

    def _validate(self, step: int) -> float:
        trainer = self.trainer
        try:
            with torch.no_grad(), seeded(trainer.loop.seed):
                score = trainer.validate(step)
        except (Collapse, FloatingPointError) as cause:
            raise self._failure(step, str(cause)) from None
        if score < self.best_score:
            self.best_score = score
            if not processes.rank():
                config = trainer.config | {"step": step, "training": trainer.loop.model_dump()}
                save_weights(self.best, trainer.kind, trainer.weights(), config)
        return score

    def _failure(self, step: int, cause: str) -> TrainingFailed:
        kind = self.trainer.kind
        kept = "There was no good checkpoint yet."
        if self.step:
            kept = (
                f"The last good checkpoint, of step {self.step}, is {self.checkpoint}, "
                f"and the best weights are {self.best}."
            )
        return TrainingFailed(
            f"Training the {kind} stopped at step {step}: {cause}. {kept} "
            f"Lower the learning rates in train_{kind}, or change its seed."
        )
