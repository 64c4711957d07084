"""`check`, `status` and `verify`, which change nothing."""

import sys
from collections.abc import Iterator

from rules.words import counted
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
from sheets_sync.cli.terminal import Call
from sheets_sync.drawing.blocks import Block
from sheets_sync.job import replies
from sheets_sync.job.closing import foreseen_step
from sheets_sync.news.pages import standings_blocks, tally, turn_notes
from sheets_sync.record.verify import Audit


@terminal.command()
@terminal.orders_option
@terminal.no_replies_option
@terminal.now_option
def check(call: Call, now: int) -> None:
    """List problems and missing results, and say whether the turn would close.

    It writes nothing and rolls no dice.

    \b
    Example:
      campaign check joura.xlsx
    """
    campaign = Campaign.read(call.book, call.sources)
    campaign.require_sound()
    fetched = replies.fetch(campaign, call.mailbox, now)
    campaign = fetched.campaign
    call.say(*fetched.lines)
    call.list_problems(campaign.problems_in_full)
    call.say(f"{tally(campaign.problems_in_full) or 'No problems'}.", *still_missing(campaign))
    due = fetched.hold or verdict(campaign, now)
    call.say(*map(campaign.with_orders, _outlook(campaign, due, now)))
    if campaign.lack_of_secret:
        call.say(f"A run here would stop, though. {campaign.lack_of_secret}")
    if reason := call.sources.lack(campaign.history):
        call.say(f"The secret orders have not been checked. {reason}")
    sys.exit(1 if due.errors else 0)


def _outlook(campaign: Campaign, due: Verdict, now: int) -> Iterator[str]:
    """What a run would do now."""
    step = foreseen_step(campaign, now)
    if step and campaign.state.turn == 0 and not due.errors:
        yield f"{step} Next: `campaign run BOOK`."
        return
    if step:
        yield step
    if due.action == "postpone":
        yield "A run now would not close the turn, and would note this:"
    if due.action == "close" and campaign.state.turn == 0:
        yield from landless_by_hand(campaign)
    yield f"{due.reason} Next: `campaign run BOOK`." if due.action == "close" else due.reason


@terminal.command()
@terminal.json_option
def status(call: Call) -> None:
    """Show the standings and the open turn. It needs no secret.

    \b
    Example:
      campaign status joura.xlsx
      campaign status joura.xlsx --json
    """
    campaign = Campaign.read(call.book)
    with terminal.json_if_distrusted(call.as_json):
        campaign.require_sound(only_to_show=True)
    if call.as_json:
        terminal.print_json(campaign.report(campaign.problems))
    problems = campaign.review.problems  # stops the command if even the Rules are unknown
    if call.as_json:
        return
    title = f"{campaign.name}: {campaign.stage}"
    if campaign.history.closings:
        notes = turn_notes(campaign) if campaign.state.is_running else []
        call.show([Block(title, notes), *standings_blocks(campaign)])
    else:
        call.say(f"{title}.", *waiting_notes(campaign))
    call.say(*still_missing(campaign))
    if problems:
        call.say(f"{tally(problems)}. To see them: `campaign check BOOK`.")
    elif campaign.state.phase == "finished":
        call.say("For a picture of the final map: `campaign export BOOK map.png`.")
    else:
        call.say(campaign.with_orders("Next, when everything is entered: `campaign run BOOK`."))


@terminal.command()
def verify(call: Call) -> None:
    """Check every die against its key, and every key against the hash shown before it.

    It needs no secret, so any player can run it on the copy that came by mail.

    \b
    Example:
      campaign verify joura.xlsx
    """
    campaign = Campaign.read(call.book)
    record = campaign.record
    if not (record.entries or record.damage):
        call.say(f"{campaign.ruleset.title} is not set up yet, so no dice have been rolled.")
        return
    result = Audit(record, campaign.history)
    if record.damage:
        result.faults.insert(0, record.damage_in_words)
    call.say(*(f"Note: {text}" for text in result.overrides))
    call.say(f"The Record's digest: {record.digest}")
    if result.faults:
        advice = "This workbook does not verify. Ask the organiser for a sound copy."
        raise NeedsMending("\n".join([*result.faults, advice]))
    call.say(
        f"All is well: {counted(result.dice, 'die', 'dice')} checked, and "
        f"{counted(result.keys, 'key')} against the hash shown beforehand."
    )
    if result.table_dice:
        call.say(f"Taken on trust: {counted(result.table_dice, 'table die', 'table dice')}.")
    if campaign.history.interims and not campaign.history.closings:
        call.say("The dice for the draft order can be checked once set-up is done.")
    call.say("Next, compare that digest with another player's, or the organiser's.")
