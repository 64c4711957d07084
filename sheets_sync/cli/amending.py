"""The `reopen` and `correct` commands."""

import sys

import click

from rules.words import turn_name
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import terminal
from sheets_sync.cli.running import options_for
from sheets_sync.cli.terminal import Call
from sheets_sync.job.amend import Corrector, amending, reopening
from sheets_sync.job.run import Run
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
    with amending(call.book, options_for(call, now)) as run:
        before, entry = run.campaign, reopening(run.campaign, now)
        run.add(entry)
        what = f"the close of turn {entry.turn}" if entry.turn else "set-up"
        if before.state.is_running:
            what += f", and all that was announced for turn {entry.turn + 1}"
        if not before.history.closings:
            what = "every pick of the draft"
        call.say(f"This takes back {what}.", *(f"  {row}" for row in entry.changed_rows))
        _apply(call, run, "Reopen it?", _after_reopening(run.campaign), yes=yes)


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
@terminal.number_option("--from", "first", required=True, help="The first turn to close again.")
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
    with amending(call.book, options_for(call, now)) as run:
        entry = Corrector(run.campaign, run.secret).correction(first, now, skip_errors=skip_errors)
        if entry is None:
            since = turn_name(first)
            call.say(f"No row has changed from {since} on, so there is nothing to correct.")
            return
        run.add(entry)
        call.say(*announcement(entry, run.campaign.job_settings)[1:], "")
        for label, campaign in (("Before", run.before), ("After", run.campaign)):
            blocks = standings_blocks(campaign)
            call.show([b._replace(heading=f"{label}: {b.heading}") for b in blocks])
        done = "The correction is made and logged. Carry on as usual: `campaign run BOOK`."
        _apply(call, run, "Apply this correction?", done, yes=yes)


def _apply(call: Call, run: Run, question: str, done: str, *, yes: bool) -> None:
    if not (yes or (terminal.is_interactive() and terminal.ask(question))):
        call.say("Nothing has been changed. To apply it, run the same command with --yes.")
        return
    run.save_and_send()
    call.tell_of(run.delivery)
    call.say(run.campaign.with_orders(done))
    sys.exit(run.exit_status)
