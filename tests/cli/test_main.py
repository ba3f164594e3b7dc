"""The command itself."""

import sys

from support.commands import flamesmith, run

from flamesmith.cli.main import COMMANDS


def test_help_lists_every_command_and_loads_nothing_heavy():
    done = run(sys.executable, "-X", "importtime", "-m", "flamesmith", "--help")
    assert all(f" {c.__name__} " in done.stdout for group in COMMANDS.values() for c in group)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert not loaded & {"numpy", "torch", "pydantic", "dvc", "prefect"}


def test_an_unknown_option_exits_with_2():
    assert "--colour" in flamesmith("init", "p", "--colour", code=2).stderr


def test_a_hub_timeout_that_would_overflow_a_socket_is_capped():
    code = "import flamesmith, huggingface_hub.constants as c; print(c.HF_HUB_ETAG_TIMEOUT)"
    done = run(sys.executable, "-c", code, env={"HF_HUB_ETAG_TIMEOUT": str(10**9)})
    assert 10 < int(done.stdout) < 2**31 / 1000
