"""The `reopen` and `correct` commands."""

import sys
from pathlib import Path

import click

from rules.words import turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.job.amend import Amendment, amend, correction, reopening
from sheets_sync.job.run import Options, Run
from sheets_sync.news.log import announcement
from sheets_sync.news.pages import standings_blocks

_yes_option = click.option("--yes", is_flag=True, help="Apply it without asking.")


@click.command
@terminal.book_argument
@_yes_option
@terminal.now_option
@terminal.mail_options
def reopen(book_name: str, yes: bool, now: int, no_mail: bool, out: Path | None) -> None:
    """Take back the turn that closed last, or set-up. Its dice stay the same, and everyone is told.

    \b
    Example:
      campaign reopen joura.xlsx
    """
    with terminal.opened(book_name, to_run=True) as (book, printer):
        sources = terminal.sources_for(book)

        def approve(entry: Amendment, before: Campaign, _: Campaign) -> bool:
            what = f"the close of turn {entry.turn}" if entry.turn else "set-up"
            if before.state.is_running:
                what += f", and all that was announced for turn {entry.turn + 1}"
            if not before.history.closings:
                what = "every pick of the draft"
            printer.say(f"This takes back {what}.", *(f"  {row}" for row in entry.changed_rows))
            return _is_approved(printer, "Reopen it?", yes=yes)

        channels = None if no_mail else terminal.channels_for(book, out)
        options = Options(now=now, channels=channels, sources=sources)
        result = amend(book, lambda campaign, _: reopening(campaign, now), approve, options)
        _finish(printer, result, _after_reopening(result.campaign))


def _after_reopening(campaign: Campaign) -> str:
    turn = campaign.state.turn
    if not campaign.history.is_reopened:
        return (
            "The draft is taken back. Clear any Draft picks that should not be made again, and "
            "then begin it afresh: `campaign run BOOK`."
        )
    return (
        f"{turn_name(turn).capitalize()} is open again. Mend its rows, then close it: "
        f"`campaign run BOOK --through {turn}`."
    )


@click.command
@terminal.book_argument
@click.option(
    "--from",
    "first",
    type=click.IntRange(0),
    required=True,
    metavar="N",
    help="The first turn to close again.",
)
@_yes_option
@terminal.skip_errors_option
@terminal.orders_option
@terminal.now_option
@terminal.mail_options
def correct(
    book_name: str,
    first: int,
    yes: bool,
    skip_errors: bool,
    orders_name: str | None,
    now: int,
    no_mail: bool,
    out: Path | None,
) -> None:
    """Close turns N onward again from today's rows, showing the before and after first.

    Each turn keeps its dice, settings and roster, and the pairings or weather that were issued.
    Everyone is told which rows changed.

    \b
    Example:
      campaign correct joura.xlsx --from 2
    """
    with terminal.opened(book_name, orders_name, to_run=True) as (book, printer):
        sources = terminal.sources_for(book, orders_name)

        def propose(campaign: Campaign, secret: bytes) -> Amendment | None:
            entry = correction(campaign, secret, first, now, skip_errors=skip_errors)
            if entry is None:
                printer.say(
                    f"No row has changed from {turn_name(first)} on, so there is nothing to "
                    "correct."
                )
            return entry

        def approve(entry: Amendment, before: Campaign, after: Campaign) -> bool:
            printer.say(*announcement(entry, after.job_settings)[1:], "")
            for label, campaign in (("Before", before), ("After", after)):
                blocks = standings_blocks(campaign)
                printer.show([b._replace(heading=f"{label}: {b.heading}") for b in blocks])
            return _is_approved(printer, "Apply this correction?", yes=yes)

        channels = None if no_mail else terminal.channels_for(book, out)
        options = Options(now=now, channels=channels, sources=sources)
        done = "The correction is made and logged. Carry on as usual: `campaign run BOOK`."
        _finish(printer, amend(book, propose, approve, options), done)


def _is_approved(printer: terminal.Printer, question: str, *, yes: bool) -> bool:
    if yes or (terminal.is_interactive() and terminal.ask(question)):
        return True
    printer.say("Nothing has been changed. To apply it, run the same command with --yes.")
    return False


def _finish(printer: terminal.Printer, result: Run, done: str) -> None:
    if result.added:
        printer.tell_of(result.delivery)
        printer.say(result.campaign.with_orders(done))
    sys.exit(result.exit_status)
