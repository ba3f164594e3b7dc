"""`flamesmith versions` and `flamesmith compare`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from flamesmith.core.errors import InputError

if TYPE_CHECKING:
    from flamesmith.publishing.versions import Version
    from flamesmith.release.manifest import Manifest

UrlArgument = Annotated[
    str, typer.Argument(metavar="[GIT_URL]", help="The project's git URL or folder.")
]
RemoteOption = Annotated[
    str | None, typer.Option(help="Where the DVC remote is now, if it has moved.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
_ROW = "{version:10}{scenes:11,}{boxes:11,}{backgrounds:13,}  {proof}"
_UNREADABLE = "{version:10}{error}"


def versions(
    url: UrlArgument = ".",
    last: Annotated[int, typer.Option(min=1, help="How many to show.")] = 20,
    remote: RemoteOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the published versions."""
    from flamesmith.publishing.git import local_repository
    from flamesmith.publishing.versions import list_versions

    with local_repository(url) as folder:
        found = list_versions(folder)
        rows = [_row(version, folder, remote) for version in found[-last:]]
    if as_json:
        print(json.dumps(rows, indent=1))
    elif not rows:
        print("No version has been published.")
    else:
        print(f"{'version':10}{'scenes':>11}{'boxes':>11}{'backgrounds':>13}  proof")
        for row in rows:
            print((_UNREADABLE if "error" in row else _ROW).format(**row))
        if len(found) > last:
            print(f"--last {len(found)} shows the earlier ones too.")


def compare(
    old: Annotated[str, typer.Argument(help="A version, or a release's folder.")],
    new: Annotated[str, typer.Argument(help="Another, such as data/release.")],
    url: UrlArgument = ".",
    remote: RemoteOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show how two versions differ in counts, params, sources and proof."""
    from flamesmith.release.comparison import describe_differences, differences

    found = differences(_manifest(old, url, remote), _manifest(new, url, remote))
    print(json.dumps(found, indent=1) if as_json else describe_differences(found))


def _manifest(name: str, url: str, remote: str | None) -> "Manifest":
    from flamesmith.release.folder import open_release

    if Path(name).is_dir() or "/" in name:
        return open_release(name).manifest
    from flamesmith.publishing.published import read_manifest
    from flamesmith.publishing.versions import find_version

    return read_manifest(url, find_version(url, name), remote)


def _row(version: "Version", url: str, remote: str | None) -> dict[str, object]:
    try:
        manifest = _manifest(version.tag, url, remote)
    except InputError as error:
        return {"version": str(version), "error": str(error)}
    return {"version": str(version), **manifest.counts.model_dump(), "proof": manifest.proof.status}
