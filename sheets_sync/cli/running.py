"""The `run` command."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

import click

from sheets_sync.cli import terminal
from sheets_sync.cli.computer.run_log import scheduled_run
from sheets_sync.cli.terminal import Call
from sheets_sync.job.run import Options, run_or_repeat


@click.command
@terminal.book_argument
@click.option(
    "--through",
    type=click.IntRange(0),
    metavar="N",
    help="Close every turn up to N now, due or not. 0 is set-up alone.",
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
def run(
    through: int | None,
    skip_errors: bool,
    now: int,
    new_secret: bool,
    accept_record: bool,
    real: bool,
    timestamp: bool,
    **shared: Any,
) -> None:
    """Set the campaign up, close the open turn if it is due, redraw the tabs and send mail.

    It is safe to run at any time, as often as you like.

    \b
    Example:
      campaign run joura.xlsx
      campaign run joura.xlsx --through 2
    """
    call = Call(**shared)
    noted = scheduled_run(shared["book_name"], now, as_json=call.as_json)
    with noted if timestamp else nullcontext(), call.opened(to_run=True, as_real=real):

        def confirm(turn: int, missing: Sequence[str]) -> bool:
            call.say(*missing, is_error=True)
            if turn == 0:
                return terminal.ask("Open turn 1 all the same?")
            return terminal.ask(f"Close turn {turn} without them?")

        options = Options(
            now=now,
            through=through,
            skip_errors=skip_errors,
            accept_record=accept_record,
            new_secret=new_secret,
            channels=call.channels,
            sources=call.sources,
            mailbox=call.mailbox,
            confirm=confirm if terminal.is_interactive() else None,
            has_terminal=terminal.is_interactive(),
        )
        with terminal.json_if_distrusted(call.as_json):
            summary, delivery = run_or_repeat(call.book, options)
        if call.as_json:
            terminal.print_json(summary.report)
        call.say(*summary.happened)
        call.list_problems(summary.problems_in_full)
        call.tell_of(delivery)
        call.say(*summary.saving, *summary.what_next)
        sys.exit(summary.exit_status)
