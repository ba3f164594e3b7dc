"""Publishing: push, then commit, then tag, so that a tag never names missing data."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from flamesmith.core.errors import InputError
from flamesmith.publishing.freshness import require_fresh
from flamesmith.publishing.gate_names import Gate
from flamesmith.publishing.gates import check_gates
from flamesmith.publishing.git import commit_project, git, tag_head
from flamesmith.publishing.project import open_project
from flamesmith.publishing.published import read_manifest
from flamesmith.publishing.storage import RemoteError, push_release, remote_url
from flamesmith.publishing.versions import TAG_PREFIX, Version, list_versions
from flamesmith.release.card import terms_of, what_is_shown
from flamesmith.release.folder import RELEASE, Release, open_release
from flamesmith.release.manifest import CARD, MANIFEST, Manifest

_ALL_TAGS = f"refs/tags/{TAG_PREFIX}*:refs/tags/{TAG_PREFIX}*"


@dataclass(frozen=True)
class Publication:
    """The version that holds the project's release, whether `new` or published before."""

    version: Version
    new: bool
    manifest: Manifest
    lines: list[str]

    @property
    def tag(self) -> str:
        return self.version.tag


def publish(
    project: Path,
    version: str | None = None,
    *,
    allow: Collection[Gate] = (),
    git_remote: str | None = None,
) -> Publication:
    """Publish the project's release. Every step can be taken again after an interruption."""
    project = project.resolve()
    chosen = Version.parse(version) if version is not None else None
    with open_project(project) as repo:
        destination = remote_url(repo)
        if git_remote:
            _exchange(project, "fetch", "--no-tags", "--", git_remote, _ALL_TAGS)
        versions = list_versions(str(project))
        if chosen in versions:
            raise InputError(f"The tag {chosen.tag} exists already, and a version never changes.")
        held = require_fresh(repo)
        release = _whole_release(project)
        manifest = release.manifest
        last = _last_manifest(project, versions, allow)
        new = chosen is not None or manifest != last
        if new:
            allowed = check_gates(release, last, allow)
            chosen = chosen or _next_version(versions, manifest, last)
            summary = f"{manifest.counts.scenes:,} scenes with {manifest.counts.boxes:,} boxes"
            remarks = [f"Weights held as they were: {', '.join(sorted(held))}."] if held else []
            remarks += ["Allowed past a gate:", *allowed] if allowed else []
            push_release(repo)
            commit_project(project, f"Publish dataset {chosen}")
            tag_head(project, chosen.tag, "\n".join([summary, "", *remarks]))
            lines = [f"Published {chosen.tag} to {destination}: {summary}.", *remarks]
            lines += _disclosure(manifest)
        else:
            chosen = versions[-1]
            push_release(repo)  # mends a remote that has lost some of it
            lines = [f"Nothing new: the release is the one published as {chosen.tag}."]
        if git_remote:
            _exchange(project, "push", "--atomic", "--", git_remote, "HEAD", _ALL_TAGS)
        elif new and git(project, "remote"):
            lines.append("The tag is only here so far: `git push --follow-tags` shares it.")
    return Publication(chosen, new, manifest, lines)


def _whole_release(project: Path) -> Release:
    release = open_release(project / RELEASE)
    listed = {*release.shards, release.folder / MANIFEST, release.folder / CARD}
    if odd := [p for p in listed ^ set(release.folder.iterdir()) if p.name != ".DS_Store"]:
        raise InputError(
            f"The release and its manifest disagree about {min(odd).name}. "
            f"Delete {RELEASE} and run `flamesmith run`."
        )
    return release


def _last_manifest(
    project: Path, versions: list[Version], allow: Collection[Gate]
) -> Manifest | None:
    try:
        return read_manifest(str(project), versions[-1]) if versions else None
    except RemoteError as error:
        if {Gate.SOURCES, Gate.VALIDATION} <= set(allow):
            return None
        raise RemoteError(
            f"{error}\nThe gates compare with that version. To publish without it, "
            f"add `--allow {Gate.SOURCES} --allow {Gate.VALIDATION}`."
        ) from error


def _next_version(versions: list[Version], new: Manifest, last: Manifest | None) -> Version:
    """The next minor version; the next major one if class ids mean something else now."""
    if not versions:
        return Version(1, 0, 0)
    major, minor, _ = versions[-1]
    if last and last.classes != new.classes:
        return Version(major + 1, 0, 0)
    return Version(major, minor + 1, 0)


def _disclosure(manifest: Manifest) -> list[str]:
    lines = ["It is made from the starter data."] if manifest.starter else []
    lines.append(f"{what_is_shown(manifest)} The sources' terms:")
    used = [source for source in manifest.sources if source.role != "test"]
    return lines + [f"  {s.role}/{s.name}: {terms_of(s)}" for s in used]


def _exchange(project: Path, *arguments: str) -> None:
    try:
        git(project, *arguments)
    except InputError as error:
        raise RemoteError(f"{error}\nPublish again, with no --version, to finish.") from error
