"""The `flamesmith` command: its subcommands, and how bad input ends it."""

from collections.abc import Callable
from typing import Annotated

import typer

from flamesmith.cli.export import export
from flamesmith.cli.fetch import fetch
from flamesmith.cli.init import init, upgrade
from flamesmith.cli.inspect import inspect
from flamesmith.cli.publish import clean, publish
from flamesmith.cli.pull import pull
from flamesmith.cli.run import run
from flamesmith.cli.schedule import schedule, server, worker
from flamesmith.cli.synth import synth
from flamesmith.cli.versions import compare, versions
from flamesmith.core.exits import errors_as_messages

COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Make a dataset": [synth, init, run, export, upgrade],
    "Look at data": [inspect, fetch],
    "Share versions": [publish, pull, versions, compare, clean],
    "Refresh on a schedule": [schedule, server, worker],
}

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
for panel, commands in COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)


@app.callback(invoke_without_command=True)
def options(
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """Labelled, versioned fire datasets from a little footage and photos of your own places."""
    if version:
        from importlib import metadata

        print(metadata.version("flamesmith"))
        raise typer.Exit


def main() -> None:
    """Run the command that the arguments name."""
    with errors_as_messages():
        app(prog_name="flamesmith")
