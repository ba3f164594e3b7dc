"""Worker processes, local and on a Dask cluster."""

import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from support.jobs import die, prepare_reader, refuse
from support.processes import assert_gone, dask_cluster, wait_until

from flamesmith.core.errors import InputError
from flamesmith.core.parallel import run_jobs, run_shards, worker_count


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "bank").mkdir()
    (tmp_path / "bank/word").write_text("flame")
    (tmp_path / "mark.txt").write_text("!")
    return [tmp_path / "bank", tmp_path / "mark.txt"]


@pytest.mark.parametrize("workers", [1, 2])
def test_results_come_in_order_and_each_worker_prepares_once(inputs, workers):
    results = list(run_shards(prepare_reader, inputs, range(20), workers))
    assert [r.text for r in results] == [f"flame!{n}" for n in range(20)]
    assert len({r.preparation for r in results}) == len({r.pid for r in results}) <= workers
    assert (os.getpid() in {r.pid for r in results}) == (workers == 1)


def test_bad_input_in_a_worker_keeps_its_message():
    with pytest.raises(InputError, match="job 0 is wrong"):
        list(run_jobs(refuse, [0, 1], workers=2))


def test_a_dead_worker_is_a_message():
    with pytest.raises(ChildProcessError, match="FLAMESMITH_WORKERS"):
        list(run_jobs(die, [0, 1], workers=2))


@pytest.mark.parametrize("value", ["0", "-1", "two", "1.5"])
def test_a_bad_worker_count_is_named(monkeypatch, value):
    monkeypatch.setenv("FLAMESMITH_WORKERS", value)
    with pytest.raises(InputError, match="FLAMESMITH_WORKERS"):
        worker_count()


def test_workers_end_when_their_owner_is_killed():
    code = (
        "import time; from flamesmith.core.parallel import run_jobs\n"
        "for _ in run_jobs(time.sleep, [0, 600, 600], 2): print(flush=True)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as owner:
        owner.stdout.readline()
        workers = psutil.Process(owner.pid).children()
        owner.kill()
    assert len(workers) >= 2
    assert_gone(workers)


@pytest.mark.slow  # Dask is an extra
def test_an_absent_scheduler_is_named(inputs, monkeypatch):
    import dask.distributed

    with socket.socket() as silent, dask.config.set({"distributed.comm.timeouts.connect": "0.2s"}):
        silent.bind(("127.0.0.1", 0))
        monkeypatch.setenv("FLAMESMITH_DASK", f"tcp://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(InputError, match="No Dask scheduler"):
            list(run_shards(prepare_reader, inputs, [0]))


@pytest.mark.slow
def test_a_cluster_works_on_copies_and_survives_a_killed_worker(inputs, tmp_path, monkeypatch):
    with dask_cluster(tmp_path / "cluster") as cluster:
        monkeypatch.setenv("FLAMESMITH_DASK", cluster.address)
        results = []
        for result in run_shards(prepare_reader, inputs, range(60)):
            results.append(result)
            if len(results) == 1:
                inputs[0].rename(tmp_path / "out of reach")
            if len(results) == 20:
                os.kill(result.pid, signal.SIGTERM if os.name == "nt" else signal.SIGKILL)
        assert [r.text for r in results] == [f"flame!{n}" for n in range(60)]
        assert {r.pid for r in results} == {worker.pid for worker in cluster.workers}
        assert all(r.folder.is_relative_to(tmp_path / "cluster") for r in results)
        wait_until(lambda: not results[-1].folder.exists())

        with pytest.raises(InputError, match="job 0 is wrong"):
            list(run_shards(lambda: refuse, [], [0]))
