"""A progress bar for slow work, when someone is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Timer

PATIENCE = 1.5  # seconds


@contextmanager
def progress(doing: str, steps: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a bar on a terminal once the work proves slow. Yields a call to count steps done."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True)
    task, timer = bar.add_task(doing, total=steps), Timer(PATIENCE, bar.start)
    timer.start()
    try:
        yield lambda done: bar.advance(task, done)
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
