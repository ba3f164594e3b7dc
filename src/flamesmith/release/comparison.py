"""What differs between two releases."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from flamesmith.release.manifest import Manifest, Score

Differences = dict[str, dict[str, tuple[Any, Any]]]


def differences(old: Manifest, new: Manifest) -> Differences:
    """For each part of a manifest, each entry that differs, as (old, new). None means absent."""
    before, after = _parts(old), _parts(new)
    found: Differences = {}
    for part in before:
        a, b = dict(_flat(before[part])), dict(_flat(after[part]))
        found[part] = {k: (a.get(k), b.get(k)) for k in a | b if a.get(k) != b.get(k)}
    return found


def describe_differences(found: Differences) -> str:
    """`differences` as text."""
    lines = []
    for part, entries in found.items():
        lines.append(f"{part}:" if entries else f"{part}: the same")
        lines += [f"  {key}: {_shown(a)} -> {_shown(b)}" for key, (a, b) in entries.items()]
    return "\n".join(lines)


def describe_score(score: Score) -> str:
    """A mean with its spread."""
    return f"{score.mean:g} +/- {score.spread:g}"


def _parts(manifest: Manifest) -> dict[str, Mapping[str, Any]]:
    return {
        "counts": manifest.counts.model_dump(),
        "params": manifest.params,
        "sources": {
            f"{source.role}/{source.name}": source.model_dump(
                exclude={"role", "name"}, exclude_defaults=True
            )
            for source in manifest.sources
        },
        "proof": manifest.proof.model_dump(exclude_none=True),
        "generators": {"weights": manifest.weights, "copy_rate": manifest.copy_rate},
        "other": manifest.model_dump(include={"classes", "code_version", "title", "licence"}),
    }


def _flat(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _shown(value: Any) -> str:
    return "(none)" if value is None else json.dumps(value, ensure_ascii=False)
