"""Run one stage in the current project: `python -m flamesmith.stages NAME`."""

import sys
from importlib import import_module

import psutil

from flamesmith.core.errors import InputError
from flamesmith.core.exits import TRY_AGAIN, errors_as_messages
from flamesmith.core.lifetime import exit_with
from flamesmith.core.params import read_params
from flamesmith.stages.catalogue import SECTIONS, parse_params


def dvc_processes() -> list[psutil.Process]:
    """The DVC that started this stage, and any shell between the two. None if DVC did not."""
    chain = [psutil.Process()]
    try:
        while "DVC_STAGE" in chain[-1].environ() and (parent := chain[-1].parent()):
            chain.append(parent)
    except psutil.Error:
        pass  # one that cannot be read ends the chain
    return chain[1:]


def main() -> None:
    """Check every section of the params, so that no work precedes a typo, then run the stage."""
    exit_with(dvc_processes())  # DVC leaves its stage running when it is killed
    with errors_as_messages(system_fault=TRY_AGAIN):
        if len(sys.argv) != 2 or (name := sys.argv[1]) not in SECTIONS:
            raise InputError(f"Name one stage: {', '.join(SECTIONS)}.")
        params = parse_params(read_params())[name]
        import_module(f"flamesmith.stages.{name}").main(params)


if __name__ == "__main__":
    main()
