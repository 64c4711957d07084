"""The `reopen` and `correct` commands."""

import sys

import click

from rules.words import turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.cli.terminal import Call
from sheets_sync.job.amend import Amendment, amend, correction, reopening
from sheets_sync.job.run import Options, Run
from sheets_sync.news.log import announcement
from sheets_sync.news.pages import standings_blocks

_yes_option = click.option("--yes", is_flag=True, help="Apply it without asking.")


@terminal.command(to_run=True)
@_yes_option
@terminal.now_option
@terminal.mail_options
def reopen(call: Call, yes: bool, now: int) -> None:
    """Take back the turn that closed last, or set-up. Its dice stay the same, and everyone is told.

    \b
    Example:
      campaign reopen joura.xlsx
    """

    def approve(entry: Amendment, before: Campaign, _: Campaign) -> bool:
        what = f"the close of turn {entry.turn}" if entry.turn else "set-up"
        if before.state.is_running:
            what += f", and all that was announced for turn {entry.turn + 1}"
        if not before.history.closings:
            what = "every pick of the draft"
        call.say(f"This takes back {what}.", *(f"  {row}" for row in entry.changed_rows))
        return _is_approved(call, "Reopen it?", yes=yes)

    options = Options(now=now, channels=call.channels, sources=call.sources)
    result = amend(call.book, lambda campaign, _: reopening(campaign, now), approve, options)
    _finish(call, result, _after_reopening(result.campaign))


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


@terminal.command(to_run=True)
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
def correct(call: Call, first: int, yes: bool, skip_errors: bool, now: int) -> None:
    """Close turns N onward again from today's rows, showing the before and after first.

    Each turn keeps its dice, settings and roster, and the pairings or weather that were issued.
    Everyone is told which rows changed.

    \b
    Example:
      campaign correct joura.xlsx --from 2
    """

    def propose(campaign: Campaign, secret: bytes) -> Amendment | None:
        entry = correction(campaign, secret, first, now, skip_errors=skip_errors)
        if entry is None:
            call.say(
                f"No row has changed from {turn_name(first)} on, so there is nothing to correct."
            )
        return entry

    def approve(entry: Amendment, before: Campaign, after: Campaign) -> bool:
        call.say(*announcement(entry, after.job_settings)[1:], "")
        for label, campaign in (("Before", before), ("After", after)):
            blocks = standings_blocks(campaign)
            call.show([b._replace(heading=f"{label}: {b.heading}") for b in blocks])
        return _is_approved(call, "Apply this correction?", yes=yes)

    options = Options(now=now, channels=call.channels, sources=call.sources)
    done = "The correction is made and logged. Carry on as usual: `campaign run BOOK`."
    _finish(call, amend(call.book, propose, approve, options), done)


def _is_approved(call: Call, question: str, *, yes: bool) -> bool:
    if yes or (terminal.is_interactive() and terminal.ask(question)):
        return True
    call.say("Nothing has been changed. To apply it, run the same command with --yes.")
    return False


def _finish(call: Call, result: Run, done: str) -> None:
    if result.added:
        call.tell_of(result.delivery)
        call.say(result.campaign.with_orders(done))
    sys.exit(result.exit_status)
