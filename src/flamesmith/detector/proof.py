"""The proof: the same detector, trained with and without the scenes, scored on real photos."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flamesmith.core.files import write_json
from flamesmith.detector.examples import Example
from flamesmith.detector.fitting import detect, train_detector
from flamesmith.detector.params import ProveParams
from flamesmith.detector.scoring import score
from flamesmith.nets.devices import pick_device

Figures = dict[str, float]
Summary = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Proof:
    """The sets of one proof. `validation` may be empty, and then the first share stands."""

    real: Sequence[Example]
    scenes: Sequence[Example]
    validation: Sequence[Example]
    reported: Sequence[Example]
    params: ProveParams
    work: Path  # keeps each finished detector's figures

    def run(self) -> dict[str, Any]:
        """Pick the share with the first seed, and compare it with no scenes over all seeds."""
        shares = self.params.shares if self.validation else self.params.shares[:1]
        tried = {share: self._figures(share, 0)["validation"].get("ap50", 0) for share in shares}
        share = max(tried, key=tried.__getitem__)
        alone, mixed = (self._summary(s, "reported") for s in (0, share))
        result = {"real_only": alone, "with_scenes": mixed, "share": share}
        recommended = share
        if self.validation:
            without, chosen = (self._summary(s, "validation")["ap50"] for s in (0, share))
            result["validation"] = chosen
            result["share_search"] = {f"{s:.0%}": round(ap, 2) for s, ap in tried.items()}
            recommended = share if chosen["mean"] > without["mean"] else 0
        return verdict(alone, mixed) | {"recommended_share": recommended} | result

    def _summary(self, share: float, part: str) -> Summary:
        return summarise([self._figures(share, seed)[part] for seed in range(self.params.seeds)])

    def _figures(self, share: float, seed: int) -> dict[str, Figures]:
        path = self.work / f"share-{share}-seed-{seed}.json"
        if not path.exists():
            mix = [(self.real, 1 - share), (self.scenes, share)]
            model = train_detector(mix, self.params.detector, seed, pick_device())
            figures = {
                name: score([e.xyxy for e in part], detect(model, [e.image for e in part]))
                for name, part in (("validation", self.validation), ("reported", self.reported))
            }
            write_json(path, figures)
        return json.loads(path.read_bytes())


def summarise(seeds: Sequence[Figures]) -> Summary:
    """The mean of each figure over the seeds, and its spread: their standard deviation."""
    columns = {name: [figures[name] for figures in seeds] for name in seeds[0]}
    return {
        name: {"mean": round(statistics.mean(v), 2), "spread": round(statistics.stdev(v), 2)}
        for name, v in columns.items()
    }


def verdict(alone: Summary, mixed: Summary) -> dict[str, str]:
    """The status, and the same in a sentence. A gain within the seeds' spread is no gain."""
    before, after = alone["ap50"], mixed["ap50"]
    helps = after["mean"] - before["mean"] > max(before["spread"], after["spread"])
    sentence = (
        f"The scenes {'help' if helps else 'do not help'}: AP50 on real photos is "
        f"{_worded(after)} with them and {_worded(before)} without."
    )
    if "false_alarms" in alone:
        sentence += (
            f" False alarms are {_worded(mixed['false_alarms'])}% with them and "
            f"{_worded(alone['false_alarms'])}% without."
        )
    return {"status": "helps" if helps else "does not help", "verdict": sentence}


def _worded(figure: dict[str, float]) -> str:
    return f"{figure['mean']:.1f} ± {figure['spread']:.1f}"
