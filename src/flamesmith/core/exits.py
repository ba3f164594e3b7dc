"""How commands and stages end when the fault is not a bug: with a message and an exit code."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from flamesmith.core.errors import InputError

BAD_INPUT = 2
TRY_AGAIN = 75  # EX_TEMPFAIL of sysexits.h
INTERRUPTED = 130


@contextmanager
def errors_as_messages(system_fault: int = BAD_INPUT) -> Iterator[None]:
    """Exit without a traceback on bad input, Ctrl-C, or a fault of the disk or the network."""
    try:
        yield
    except InputError as error:
        _exit(f"Error: {error}", BAD_INPUT)
    except OSError as error:
        _exit(f"Error: {error}", system_fault)
    except KeyboardInterrupt:
        _exit("Interrupted. The same command carries on from here.", INTERRUPTED)


def _exit(message: str, code: int) -> NoReturn:
    print(message, file=sys.stderr)
    raise SystemExit(code)
