"""An S3 server on loopback, and real processes killed midway."""

import os
import signal
import subprocess
import sys
import time

import pytest
from support.commands import dvc, flamesmith, git
from support.processes import wait_until
from support.releases import files_of
from support.stand_in import build, set_backgrounds, set_remote

from flamesmith.publishing.versions import Version, list_versions

pytestmark = pytest.mark.slow


@pytest.fixture
def s3(monkeypatch):
    """The address of a server with a bucket `fire`, and an environment that reaches no other."""
    boto3 = pytest.importorskip("boto3")
    pytest.importorskip("dvc_s3")
    server = pytest.importorskip("moto.server").ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    address = "http://{}:{}".format(*server.get_host_and_port())
    for name, value in {
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "not-for-git",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ENDPOINT_URL": address,
        "NO_PROXY": "127.0.0.1",
    }.items():
        monkeypatch.setenv(name, value)
    boto3.client("s3", endpoint_url=address).create_bucket(Bucket="fire")
    yield address
    server.stop()


def test_publish_and_pull_through_s3(project, s3, tmp_path):
    set_remote(project, "s3://missing/sets", endpointurl=s3)
    assert "Cannot push" in flamesmith("publish", cwd=project, code=2).stderr
    assert not list_versions(str(project))

    set_remote(project, "s3://fire/sets", endpointurl=s3)
    dvc("remote", "modify", "--local", "storage", "secret_access_key", "not-for-git", cwd=project)
    dvc("remote", "modify", "--local", "storage", "access_key_id", "testing", cwd=project)
    flamesmith("publish", cwd=project)
    flamesmith("pull", project.as_uri(), tmp_path / "pulled")
    dvc("get", f"file://{project}", "data/release", "--rev", "dataset@v1.0.0", cwd=tmp_path)

    release = files_of(project / "data/release")
    assert files_of(tmp_path / "pulled") == files_of(tmp_path / "release") == release
    assert "not-for-git" not in git("log", "--patch", "--all", cwd=project).stdout


def stop_when(ready, how, *arguments, cwd):
    """Start a command, and signal its whole process group as soon as `ready()`."""
    command = [sys.executable, "-m", "flamesmith", *map(str, arguments)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=cwd, start_new_session=True, **quiet) as process:
        while not ready():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.002)
        os.killpg(process.pid, how)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode != 0


@pytest.mark.skipif(os.name != "posix", reason="signals a process group")
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_killed_in_the_push_the_commit_and_the_pull(project, remote, tmp_path, how):
    how = getattr(signal, how)
    set_backgrounds(project, 600)
    build(project)
    stop_when(lambda: any(remote.glob("files/md5/*/*")), how, "publish", cwd=project)
    assert not list_versions(str(project))

    hook = project / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\ntouch .git/committing\nsleep 0.6\n")
    hook.chmod(0o755)
    stop_when((project / ".git/committing").exists, how, "publish", cwd=project)
    assert not list_versions(str(project))
    wait_until(lambda: not (project / ".git/index.lock").exists())
    flamesmith("publish", cwd=project)
    assert list_versions(str(project)) == [Version(1, 0, 0)]

    out = tmp_path / "out"
    arguments = "pull", project.as_uri(), out
    stop_when(lambda: any(out.glob(".*/*.tar")), how, *arguments, cwd=tmp_path)
    flamesmith(*arguments)
    assert files_of(out) == files_of(project / "data/release")
