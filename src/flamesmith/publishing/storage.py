"""Putting a release on the DVC remote, and making sure that it is there."""

import re
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from dvc.repo import Repo

from flamesmith.core.errors import InputError
from flamesmith.publishing.git import without_credentials
from flamesmith.publishing.project import release_output
from flamesmith.release.folder import RELEASE

_SECRET = re.compile(
    r"(?<!ask_)pass(word|phrase)|secret|token$|connection_string|(account|customer)_key|key_id$"
)


class RemoteError(InputError):
    """The remote could not be reached, or lacks something. Trying again may help."""


@contextmanager
def reaching(what: str) -> Iterator[None]:
    """Report any failure of the block as RemoteError: each of DVC's back ends has its own kinds."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = f" ({error.__cause__})" if error.__cause__ else ""
        said = f"Cannot {what}: {type(error).__name__}: {error}{cause}"
        raise RemoteError(without_credentials(said)) from error


def remote_url(repo: Repo) -> str:
    """The default remote. Refuses a `.dvc/config` that would leak, or that others could not use."""
    name = repo.config["core"].get("remote")
    if name not in repo.config["remote"]:
        raise InputError(
            "This project has no DVC remote to publish to. Add one, as an absolute path or a URL: "
            "`dvc remote add --default storage URL`."
        )
    committed = repo.config.load_file(repo.config.files["repo"]).get("remote", {})
    for remote, options in committed.items():
        for key, value in options.items():
            in_url = key.endswith("url") and urlsplit(value).password
            if in_url or (_SECRET.search(key) and key != "sse_kms_key_id"):
                raise InputError(
                    f".dvc/config goes into git, and its `{key}` for the remote {remote} holds a "
                    "credential. Take it out, and set it with `dvc remote modify --local`."
                )
    url = committed.get(name, repo.config["remote"][name]).get("url", "")
    if "://" not in url and not Path(url).expanduser().is_absolute():
        raise InputError(
            f"The remote {name} is the relative path {url}, which no clone could follow. Make it "
            f"absolute: `dvc remote modify {name} url PATH`."
        )
    return without_credentials(url)


def push_release(repo: Repo) -> None:
    """Push the release and nothing else, then look for each of its files on the remote."""
    output = release_output(repo)
    with reaching("push the release"):
        with chdir(repo.root_dir):  # DVC first looks for a target in the working folder's stages
            repo.push([RELEASE.as_posix()])
        # DVC takes a folder's listing on the remote as proof that its files are there too.
        remote = repo.cloud.get_remote_odb()
        for oid in [
            *(hash_info.value for _, _, hash_info in output.get_obj()),
            output.hash_info.value,
        ]:
            cached, path = output.cache.oid_to_path(oid), remote.oid_to_path(oid)
            size = Path(cached).stat().st_size
            # An HTTP server need not state a size.
            if not remote.fs.exists(path) or remote.fs.size(path) not in (size, None):
                remote.fs.put_file(cached, path)
                if not remote.fs.exists(path):
                    raise RemoteError(f"The remote did not keep {oid}. Nothing was tagged.")
