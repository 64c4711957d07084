"""`check`, `status` and `verify`, which change nothing."""

import sys
from collections.abc import Iterator

import click

from rules.words import counted
from sheets_sync.base import secrets
from sheets_sync.base.errors import NeedsMending
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.campaign.due import (
    Verdict,
    landless_by_hand,
    still_missing,
    verdict,
    waiting_notes,
)
from sheets_sync.cli import terminal
from sheets_sync.drawing.blocks import Block
from sheets_sync.job import replies, trust
from sheets_sync.job.closing import foreseen_step
from sheets_sync.job.trust import require_whole
from sheets_sync.news.pages import standings_blocks, turn_notes
from sheets_sync.news.problems import tally
from sheets_sync.record.verify import audit


@click.command
@terminal.book_argument
@terminal.orders_option
@terminal.no_replies_option
@terminal.now_option
def check(book_name: str, orders_name: str | None, no_replies: bool, now: int) -> None:
    """List problems and missing results, and say whether the turn would close.

    It writes nothing and rolls no dice.

    \b
    Example:
      campaign check joura.xlsx
    """
    with terminal.opened(book_name, orders_name) as (book, printer):
        sources = terminal.sources_for(book, orders_name)
        campaign = Campaign.read(book, sources)
        secret = secrets.find(campaign.record.knows_secret)
        trust.require_sound(campaign, secret)
        mailbox = None if no_replies else terminal.mailbox_for(sources)
        fetched = replies.fetch(campaign, mailbox, now)
        campaign = fetched.campaign
        printer.say(*fetched.lines)
        printer.list_problems(campaign.problems_in_full)
        printer.say(
            f"{tally(campaign.problems_in_full) or 'No problems'}.", *still_missing(campaign)
        )
        due = fetched.hold or verdict(campaign, now)
        printer.say(*map(campaign.with_orders, _outlook(campaign, due, now)))
        if wrong_secret := trust.missing_secret(campaign, secret):
            printer.say(f"A run here would stop, though. {wrong_secret}")
        if reason := sources.lack(campaign.history):
            printer.say(f"The secret orders have not been checked. {reason}")
        sys.exit(1 if due.errors else 0)


def _outlook(campaign: Campaign, due: Verdict, now: int) -> Iterator[str]:
    """What a run would do now."""
    step = foreseen_step(campaign, now)
    if step and campaign.state.turn == 0 and not due.errors:
        yield f"{step} Next: `campaign run BOOK`."
        return
    yield from [step] if step else []
    if due.action == "postpone":
        yield "A run now would not close the turn, and would note this:"
    if due.action == "close" and campaign.state.turn == 0:
        yield from landless_by_hand(campaign)
    yield f"{due.reason} Next: `campaign run BOOK`." if due.action == "close" else due.reason


@click.command
@terminal.book_argument
@terminal.json_option
def status(book_name: str, as_json: bool) -> None:
    """Show the standings and the open turn. It needs no secret.

    \b
    Example:
      campaign status joura.xlsx
      campaign status joura.xlsx --json
    """
    with terminal.opened(book_name, as_json=as_json) as (book, printer):
        campaign = Campaign.read(book)
        with terminal.json_if_distrusted(as_json):
            require_whole(campaign)
        if as_json:
            terminal.print_json(campaign.report(campaign.problems))
        problems = campaign.review.problems  # stops the command if even the Rules are unknown
        if as_json:
            return
        title = f"{campaign.name}: {campaign.stage}"
        if campaign.history.closings:
            notes = turn_notes(campaign) if campaign.state.is_running else []
            printer.show([Block(title, notes), *standings_blocks(campaign)])
        else:
            printer.say(f"{title}.", *waiting_notes(campaign))
        printer.say(*still_missing(campaign))
        if problems:
            printer.say(f"{tally(problems)}. To see them: `campaign check BOOK`.")
        elif campaign.state.phase == "finished":
            printer.say("For a picture of the final map: `campaign export BOOK map.png`.")
        else:
            printer.say(
                campaign.with_orders("Next, when everything is entered: `campaign run BOOK`.")
            )


@click.command
@terminal.book_argument
def verify(book_name: str) -> None:
    """Check every die against its key, and every key against the hash shown before it.

    It needs no secret, so any player can run it on the copy that came by mail.

    \b
    Example:
      campaign verify joura.xlsx
    """
    with terminal.opened(book_name) as (book, printer):
        campaign = Campaign.read(book)
        record = campaign.record
        if not (record.entries or record.damage):
            printer.say(f"{campaign.ruleset.title} is not set up yet, so no dice have been rolled.")
            return
        result = audit(record, campaign.history)
        if record.damage:
            result.faults.insert(0, record.damage_in_words)
        printer.say(*(f"Note: {text}" for text in result.overrides))
        printer.say(f"The Record's digest: {record.digest}")
        if result.faults:
            advice = "This workbook does not verify. Ask the organiser for a sound copy."
            raise NeedsMending("\n".join([*result.faults, advice]))
        printer.say(
            f"All is well: {counted(result.dice, 'die', 'dice')} checked, and "
            f"{counted(result.keys, 'key')} against the hash shown beforehand."
        )
        if result.table_dice:
            printer.say(f"Taken on trust: {counted(result.table_dice, 'table die', 'table dice')}.")
        if campaign.history.interims and not campaign.history.closings:
            printer.say("The dice for the draft order can be checked once set-up is done.")
        printer.say("Next, compare that digest with another player's, or the organiser's.")
