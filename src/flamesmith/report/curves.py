"""Training curves, laid out for an SVG whose plot spans 0 to 100 both ways."""

import csv
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

MAX_POINTS = 200


@dataclass(frozen=True)
class Chart:
    """Lines over the steps of one training."""

    title: str
    steps: tuple[int, int]
    values: tuple[float, float]
    lines: dict[str, str]  # the `points` of an SVG polyline, by name


def charts_of(path: Path, network: str) -> list[Chart]:
    """A chart of the losses in a curve's file, and one of its validation score."""
    series: dict[str, list[tuple[int, float]]] = {}
    with path.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            step = int(row.pop("step"))
            for name, value in row.items():
                if value and math.isfinite(float(value)):
                    series.setdefault(name.replace("_", " "), []).append((step, float(value)))
    validation = {"validation": series.pop("validation")} if "validation" in series else {}
    parts = {f"{network}: losses": series, f"{network}: validation (lower is better)": validation}
    return [_chart(title, part) for title, part in parts.items() if part]


def _chart(title: str, series: dict[str, list[tuple[int, float]]]) -> Chart:
    thinned = {
        name: np.array([run.mean(0) for run in np.array_split(rows, min(len(rows), MAX_POINTS))])
        for name, rows in series.items()
    }
    every = np.vstack(list(thinned.values()))
    steps = [step for rows in series.values() for step, _ in rows]
    low, high = np.array([(min(steps), every[:, 1].min()), (max(steps), every[:, 1].max())])
    lines = {}
    for name, points in thinned.items():
        placed = np.divide(points - low, high - low, np.full_like(points, 0.5), where=high > low)
        # The first point comes twice, so that a line of one point shows as a dot.
        pairs = [placed[0], *placed]
        lines[name] = " ".join(f"{100 * x:.1f},{100 - 100 * y:.1f}" for x, y in pairs)
    return Chart(title, (min(steps), max(steps)), (float(low[1]), float(high[1])), lines)
