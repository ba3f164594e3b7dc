"""Progress with the time left: a bar on a terminal, and a line now and then in a log."""

import threading
import time
from collections.abc import Iterable, Iterator
from datetime import timedelta
from typing import TypeVar

from rich.console import Console
from rich.markup import escape
from rich.progress import MofNCompleteColumn, Progress

T = TypeVar("T")
LOG_EVERY_S = 15


def track(items: Iterable[T], description: str, total: int, done: int = 0) -> Iterator[T]:
    """Yield `items`, which are the last `total - done` of `total`, and show progress on stderr.

    Work in a side thread shows none, as two bars would write over each other.
    """
    if threading.current_thread() is not threading.main_thread():
        yield from items
        return
    console = Console(stderr=True)
    if console.is_terminal:
        with Progress(
            *Progress.get_default_columns(), MofNCompleteColumn(), console=console
        ) as bar:
            yield from bar.track(items, total, done, description=escape(description))
        return
    start = logged = time.monotonic()
    for count, item in enumerate(items, 1):
        yield item
        if (now := time.monotonic()) - logged > LOG_EVERY_S:
            left = timedelta(seconds=round((now - start) / count * (total - done - count)))
            console.out(f"{description}: {done + count}/{total}, {left} left", highlight=False)
            logged = now
