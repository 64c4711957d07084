"""The `watch` command, for club night."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import click

from sheets_sync.base.errors import Stop, Unusable
from sheets_sync.cli import terminal
from sheets_sync.cli.terminal import Call
from sheets_sync.job.run import Options, run_or_repeat

# Google allows 60 reads a minute, and a look at a sheet takes three. This leaves room for a write.
_LEAST_SECONDS_PER_SHEET = 5
_SECONDS_TO_MEND = 10 * 60  # R9: on club night, most errors are rows that are still being typed


def _a_number(context: click.Context, option: click.Parameter, seconds: float) -> float:
    if math.isnan(seconds):  # which is outside no range
        raise click.BadParameter("nan is not a number of seconds.")
    return seconds


@terminal.command(to_run=True)
@click.option(
    "--every",
    type=click.FloatRange(0, 24 * 60 * 60, min_open=True),
    callback=_a_number,
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long to wait between runs.",
)
@terminal.orders_option
@terminal.no_replies_option
@terminal.now_option
@terminal.mail_options
def watch(call: Call, every: float, now: int) -> None:
    """Do what `run` does every half minute, and print only what has changed, until Ctrl-C.

    It outlasts a locked file or a dropped connection. Where `run` would ask you, it waits.

    \b
    Example:
      campaign watch joura.xlsx
    """
    sheets = sum(bool(each and each.link) for each in (call.book, call.sources.orders))
    if every < sheets * _LEAST_SECONDS_PER_SHEET:
        every = sheets * _LEAST_SECONDS_PER_SHEET
        call.say(f"Google limits how often it is asked, so --every is raised to {every}.")

    def confirm(turn: int, _: Sequence[str]) -> bool:
        return turn > 0 and not terminal.is_interactive()

    options = Options(
        now=now,
        channels=call.channels,
        sources=call.sources,
        mailbox=call.mailbox,
        confirm=confirm,
        has_terminal=terminal.is_interactive(),
        patience=_SECONDS_TO_MEND,
    )
    call.say(f"Looking every {every:g} seconds. To stop, press Ctrl-C.")
    watcher = _Watcher(call, options)
    clock_offset = now - int(time.time())  # so that --now sets the clock
    with suppress(KeyboardInterrupt):
        while True:
            watcher.look(int(time.time()) + clock_offset)
            time.sleep(every)
    call.say("Stopped watching.")


class _Watcher:
    """Runs the job, and prints what it has not just printed."""

    def __init__(self, call: Call, options: Options) -> None:
        self._call, self._options = call, options
        self._standing: list[str] | None = None
        """How things stood after the latest run that got through."""
        self._had_problems = False
        self._trouble = ""

    def look(self, now: int) -> None:
        """Run once."""
        try:
            summary, delivery = run_or_repeat(self._call.book, replace(self._options, now=now))
        except Stop as stop:
            self._put_up_with(stop, now)
            return
        # Others may see the screen, so a fault in secret orders gets only its notice.
        problems = [f"{p.level}: {p.line}" for p in summary.problems]
        standing = [*problems, *delivery.failures, *summary.what_next]
        lines = ["It works again."] if self._trouble else []
        lines += summary.happened
        lines += delivery.summary() if delivery.sent or delivery.dropped else []
        lines += ["No problems are left."] if self._had_problems and not problems else []
        lines += [line for line in standing if line not in (self._standing or ())]
        self._print(lines, now)
        self._standing, self._had_problems, self._trouble = standing, bool(problems), ""

    def _put_up_with(self, stop: Stop, now: int) -> None:
        """Say what stopped a run, once. Only a wrong call at the very start ends the watch."""
        if isinstance(stop, Unusable) and self._standing is None and not self._trouble:
            raise stop
        if str(stop) != self._trouble:
            self._print([str(stop), "Still watching, so there is no need to start again."], now)
        self._trouble = str(stop)

    def _print(self, lines: Sequence[str], now: int) -> None:
        if lines:
            self._call.say(f"--- {datetime.fromtimestamp(now):%H:%M:%S}", *lines)
