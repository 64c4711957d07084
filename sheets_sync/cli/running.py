"""The `run` and `watch` commands."""

import math
import sys
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

import click

from sheets_sync.base.errors import Stop, Unusable
from sheets_sync.cli import terminal
from sheets_sync.cli.computer.run_log import scheduled_run
from sheets_sync.cli.terminal import Call
from sheets_sync.job.run import Options, run_or_repeat

# Google allows 60 reads a minute, and a look at a sheet takes three. This leaves room for a write.
_LEAST_SECONDS_PER_SHEET = 5
_SECONDS_TO_MEND = 10 * 60  # R9: on club night, most errors are rows that are still being typed


def options_for(call: Call, now: int) -> Options:
    """What any command that writes the campaign goes by."""
    at_terminal = terminal.is_interactive()
    return Options(now=now, channels=call.channels, sources=call.sources, has_terminal=at_terminal)


@click.command
@terminal.book_argument
@terminal.number_option(
    "--through", help="Close every turn up to N now, due or not. 0 is set-up alone."
)
@terminal.skip_errors_option
@terminal.orders_option
@terminal.no_replies_option
@terminal.now_option
@terminal.mail_options
@click.option("--new-secret", is_flag=True, help="Go on without the campaign's secret. Logged.")
@click.option(
    "--accept-record", is_flag=True, help="Go on with a Record that fails its check. Logged."
)
@click.option("--real", is_flag=True, help="Make this copy the real one, which sends the mail.")
@click.option("--timestamp", is_flag=True, help="Begin with the time, for a log file.")
@terminal.json_option
def run(now: int, timestamp: bool, **given: Any) -> None:
    """Set the campaign up, close the open turn if it is due, redraw the tabs and send mail.

    It is safe to run at any time, as often as you like.

    \b
    Example:
      campaign run joura.xlsx
      campaign run joura.xlsx --through 2
    """
    call = Call.taken_from(given)

    def confirm(turn: int, missing: Sequence[str]) -> bool:
        call.say(*missing, is_error=True)
        if turn == 0:
            return terminal.ask("Open turn 1 all the same?")
        return terminal.ask(f"Close turn {turn} without them?")

    noted = scheduled_run(call, now) if timestamp else nullcontext()
    with noted, call.opened(to_run=True):
        asking = confirm if terminal.is_interactive() else None
        options = replace(options_for(call, now), mailbox=call.mailbox, confirm=asking, **given)
        with terminal.json_if_distrusted(call.as_json):
            summary, delivery = run_or_repeat(call.book, options)
        if call.as_json:
            terminal.print_json(summary.report)
        call.say(*summary.happened)
        call.list_problems(summary.problems_in_full)
        call.tell_of(delivery)
        call.say(*summary.saving, *summary.what_next)
        sys.exit(summary.exit_status)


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

    options = replace(options_for(call, now), mailbox=call.mailbox, confirm=confirm)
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
        options = replace(self._options, now=now, patience=_SECONDS_TO_MEND)
        try:
            summary, delivery = run_or_repeat(self._call.book, options)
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
