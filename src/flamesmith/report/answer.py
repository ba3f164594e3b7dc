"""The answer at the top of the report: should I train on this?"""

from dataclasses import dataclass
from typing import Literal

from flamesmith.release.manifest import Description, Proof

FIGURES = {
    "ap50": "AP50",
    "ap50_small": "AP50, small flames",
    "ap50_medium": "AP50, medium flames",
    "ap50_large": "AP50, large flames",
    "false_alarms": "False alarms at 80% recall, % (lower is better)",
}


@dataclass(frozen=True)
class Answer:
    """A few words, and what to do about them."""

    tone: Literal["yes", "no", "unsure"]
    headline: str
    advice: str


def answer(release: Description) -> Answer:
    """Yes only when the reported photos and the validation photos agree."""
    proof = release.proof
    if release.starter:
        return Answer(
            "no",
            "No: it is made from starter data",
            "The source named “starter” is a stand-in that shows that the pipeline runs. Replace "
            "it in data/raw with your own footage and photos, and run again.",
        )
    if proof.status == "skipped":
        return Answer(
            "unsure",
            "Not measured yet",
            "Put labelled real photos of fire, and some without, in data/raw/test and run again. "
            "Until then, judge by the pictures below.",
        )
    if proof.status != "helps":
        return Answer(
            "no",
            "Not on this evidence",
            "The scenes gained no more than the spread between seeds. Backgrounds and flame sizes "
            "closer to those of the test photos, or more test photos, may change that.",
        )
    if not proof.recommended_share:
        return Answer(
            "unsure",
            "Perhaps: the test photos disagree",
            "The scenes help on the reported photos, but not on those set apart for validation. "
            "Add test photos and run again.",
        )
    return Answer(
        "yes",
        "Yes",
        f"Let these scenes be {proof.recommended_share:.0%} of training, and real pictures the "
        "rest. “flamesmith export --real” mixes them so.",
    )


def proof_rows(proof: Proof) -> list[tuple[str, dict[str, float], dict[str, float]]]:
    """Each figure that both detectors have: its name, then without the scenes, then with them."""
    if not (proof.real_only and proof.with_scenes):
        return []
    alone, mixed = proof.real_only.model_dump(), proof.with_scenes.model_dump()
    return [
        (name, alone[k], mixed[k]) for k, name in FIGURES.items() if alone.get(k) and mixed.get(k)
    ]
