"""`check`, `status` and `verify`, which change nothing."""

import sys

import click

from sheets_sync.cli import terminal


@click.command(short_help="List problems and missing results. Changes nothing.")
@terminal.book_argument
@terminal.now_option
def check(book_name: str, now: int) -> None:
    """List problems and missing results, and say whether the turn would close.

    It writes nothing and rolls no dice.

    \b
    Example:
      campaign check joura.xlsx
    """
    with terminal.opened(book_name) as (book, voice):
        from sheets_sync import home
        from sheets_sync.campaign import Campaign
        from sheets_sync.job import trust
        from sheets_sync.job.due import still_missing, verdict
        from sheets_sync.views.problems import tally

        campaign, shelf, secret = Campaign.read(book), home.Shelf(book), home.secret()
        if fault := trust.record_fault(campaign, shelf, secret):
            raise trust.distrust(campaign, shelf, fault)
        voice.list_problems(campaign.problems)
        voice.say(f"{tally(campaign.problems) or 'No problems'}.", *still_missing(campaign))
        due = verdict(campaign, now)
        if due.action == "postpone":
            voice.say("A run now would not close the turn, and would note this:")
        voice.say(
            f"{due.reason} Next: `campaign run BOOK`." if due.action == "close" else due.reason
        )
        if wrong_secret := trust.secret_fault(campaign, secret):
            voice.say(f"A run here would stop, though. {wrong_secret}")
        sys.exit(1 if due.errors else 0)


@click.command(short_help="Show the standings.")
@terminal.book_argument
@terminal.json_option
def status(book_name: str, as_json: bool) -> None:
    """Show the standings and the open turn. It needs no secret.

    \b
    Example:
      campaign status joura.xlsx
      campaign status joura.xlsx --json
    """
    with terminal.opened(book_name, as_json=as_json) as (book, voice):
        from sheets_sync.campaign import Campaign
        from sheets_sync.job.due import still_missing
        from sheets_sync.job.report import report
        from sheets_sync.job.trust import require_whole
        from sheets_sync.views.blocks import Block
        from sheets_sync.views.pages import standings_blocks, turn_notes
        from sheets_sync.views.problems import tally

        campaign = Campaign.read(book)
        with terminal.json_if_distrusted(as_json):
            require_whole(campaign)
        if as_json:
            terminal.print_json(report(campaign, campaign.problems))
        problems = campaign.review.problems  # stops the command if even the Rules are unknown
        if as_json:
            return
        title = f"{campaign.name}: {campaign.stage}"
        if campaign.history.closings:
            notes = turn_notes(campaign) if campaign.state.is_running else []
            voice.show([Block(title, notes), *standings_blocks(campaign)])
        else:
            voice.say(f"{title}.")
        voice.say(*still_missing(campaign))
        if problems:
            voice.say(f"{tally(problems)}. To see them: `campaign check BOOK`.")
        elif campaign.state.phase == "finished":
            voice.say("For a picture of the final map: `campaign export BOOK map.png`.")
        else:
            voice.say("Next, when everything is entered: `campaign run BOOK`.")


@click.command(short_help="Check every die that the job has rolled.")
@terminal.book_argument
def verify(book_name: str) -> None:
    """Check every die against its key, and every key against the hash shown before it.

    It needs no secret, so any player can run it on the copy that came by mail.

    \b
    Example:
      campaign verify joura.xlsx
    """
    with terminal.opened(book_name) as (book, voice):
        from rules.words import counted
        from sheets_sync.campaign import Campaign
        from sheets_sync.errors import NeedsMending
        from sheets_sync.record.verify import audit

        campaign = Campaign.read(book)
        record = campaign.record
        if not (record.entries or record.damage):
            voice.say(f"{campaign.ruleset.title} is not set up yet, so no dice have been rolled.")
            return
        result = audit(record)
        if record.damage:
            result.faults.insert(0, record.damage_in_words)
        voice.say(*(f"Note: {text}" for text in result.overrides))
        voice.say(f"The Record's digest: {record.digest}")
        if result.faults:
            advice = "This workbook does not verify. Ask the organiser for a sound copy."
            raise NeedsMending("\n".join([*result.faults, advice]))
        voice.say(
            f"All is well: {counted(result.dice, 'die', 'dice')} checked against their keys, and "
            f"{counted(result.keys, 'key')} against their hashes."
        )
        if result.table_dice:
            voice.say(f"Taken on trust: {counted(result.table_dice, 'table die', 'table dice')}.")
        voice.say("Next, compare that digest with the one in the mail.")
