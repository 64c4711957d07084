"""The `run` command."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import click

from sheets_sync.cli import terminal
from sheets_sync.cli.computer.run_log import scheduled_run
from sheets_sync.job.routine import run_or_repeat
from sheets_sync.job.run import Options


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
    book_name: str,
    through: int | None,
    skip_errors: bool,
    orders_name: str | None,
    no_replies: bool,
    now: int,
    no_mail: bool,
    out: Path | None,
    new_secret: bool,
    accept_record: bool,
    real: bool,
    timestamp: bool,
    as_json: bool,
) -> None:
    """Set the campaign up, close the open turn if it is due, redraw the tabs and send mail.

    It is safe to run at any time, as often as you like.

    \b
    Example:
      campaign run joura.xlsx
      campaign run joura.xlsx --through 2
    """
    noted = scheduled_run(book_name, now, as_json=as_json) if timestamp else nullcontext()
    frame = terminal.opened(book_name, orders_name, as_json=as_json, to_run=True, as_real=real)
    with noted, frame as (book, printer):
        sources = terminal.sources_for(book, orders_name)

        def confirm(turn: int, missing: Sequence[str]) -> bool:
            printer.say(*missing, is_error=True)
            if turn == 0:
                return terminal.ask("Open turn 1 all the same?")
            return terminal.ask(f"Close turn {turn} without them?")

        options = Options(
            now=now,
            through=through,
            skip_errors=skip_errors,
            accept_record=accept_record,
            new_secret=new_secret,
            channels=None if no_mail else terminal.channels_for(book, out),
            sources=sources,
            mailbox=None if no_replies else terminal.mailbox_for(sources),
            confirm=confirm if terminal.is_interactive() else None,
            has_terminal=terminal.is_interactive(),
        )
        with terminal.json_if_distrusted(as_json):
            summary, delivery = run_or_repeat(book, options)
        if as_json:
            terminal.print_json(summary.report)
        printer.say(*summary.happened)
        printer.list_problems(summary.problems_in_full)
        printer.tell_of(delivery)
        printer.say(*summary.saving, *summary.what_next)
        sys.exit(summary.exit_status)
