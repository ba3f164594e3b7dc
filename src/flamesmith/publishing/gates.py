"""The checks that stop a bad version."""

from collections.abc import Collection, Iterator
from itertools import islice

from flamesmith.core.errors import InputError
from flamesmith.publishing.gate_names import Gate
from flamesmith.release.audit import label_faults
from flamesmith.release.comparison import describe_score
from flamesmith.release.folder import Release
from flamesmith.release.manifest import STARTER, Manifest

MAX_COPY_RATE = 0.02


class GateError(InputError):
    """A release that did not pass. Trying again gives the same answer."""

    def __init__(self, reasons: list[str]) -> None:
        super().__init__(reasons)
        self.reasons = reasons

    def __str__(self) -> str:
        advice = "If that is intended, run `flamesmith publish --allow GATE`."
        return "\n".join(["Nothing was published. These gates stopped it:", *self.reasons, advice])


def check_gates(release: Release, last: Manifest | None, allow: Collection[Gate] = ()) -> list[str]:
    """Raise GateError with every reason, or return those of the gates in `allow`."""
    new = release.manifest
    found = {
        Gate.COPY_RATE: _copies(new),
        Gate.LABELS: _labels(release),
        Gate.SOURCES: _sources(new, last),
        Gate.VALIDATION: _validation(new, last),
    }
    reasons = [(gate, f"  {gate}: {reason}") for gate in found for reason in found[gate]]
    if stopping := [reason for gate, reason in reasons if gate not in allow]:
        raise GateError(stopping)
    return [reason for _, reason in reasons]


def _copies(new: Manifest) -> Iterator[str]:
    for name, rate in new.copy_rate.items():
        if rate > MAX_COPY_RATE:
            yield (
                f"the copy rate of {name} is {rate:.1%}, over the limit of {MAX_COPY_RATE:.0%}: it "
                "repeats training flames. Add footage, or train it for fewer steps."
            )


def _labels(release: Release) -> Iterator[str]:
    faults = label_faults(release)
    if shown := list(islice(faults, 3)):
        more = sum(1 for _ in faults)
        yield f"broken labels: {'; '.join(shown)}" + (f"; and {more:,} more." if more else ".")


def _sources(new: Manifest, last: Manifest | None) -> Iterator[str]:
    now = {(source.role, source.name): source.pictures for source in new.sources}
    for source in last.sources if last else ():
        if source.name == STARTER:  # it is there to be replaced
            continue
        name, pictures = f"{source.role}/{source.name}", now.get((source.role, source.name))
        if pictures is None:
            yield f"the source {name} has vanished since the last version."
        elif pictures < source.pictures:
            yield f"the source {name} has shrunk from {source.pictures:,} to {pictures:,} pictures."


def _validation(new: Manifest, last: Manifest | None) -> Iterator[str]:
    before, now = last.proof.validation if last else None, new.proof.validation
    if before and now and before.mean - now.mean > max(before.spread, now.spread):
        yield (
            f"the validation score fell from {describe_score(before)} to {describe_score(now)}, "
            "which is more than the seeds' spread."
        )
