"""`campaign demo`: a made-up club types its results, and the real job does the rest."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from datetime import date, timedelta
from email import message_from_bytes, policy
from pathlib import Path
from random import Random
from time import time

from rules.words import counted
from sheets_sync.base.errors import NeedsMending
from sheets_sync.base.files import safe_name, write_atomically
from sheets_sync.books import open_book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.delivery.channels import NO_SENDER, Channels
from sheets_sync.demo.pretend_club import PretendMailbox, made_up_results, type_in
from sheets_sync.job.run import Options, Run
from sheets_sync.news.rendering import Rendering
from sheets_sync.reading.sources import Sources
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.starter.contents import TypedRow, contents_of, example_players, styles_of
from sheets_sync.starter.create import create_book

_GAMES_EACH = 2  # enough for some to win a race, and not for all
_TURNS = 5
_WEEKS_AGO = 7
_WEEK = 7 * 24 * 60 * 60
_SHOWS_A_REPLY = "joura"
_STYLES = {"conquest": "realms"}  # the other two campaigns show hexes already


def play(ruleset: AnyRuleSet, folder: Path) -> Iterator[str]:
    """Play one campaign, yielding a line about each turn. It lies in the past, so that it ends."""
    path = folder / f"{ruleset.key}.xlsx"
    style = styles_of(ruleset.key)[_STYLES.get(ruleset.key, "standard")]
    first_deadline = date.today() - timedelta(weeks=_WEEKS_AGO - 1)
    settings: TypedRow = {"Turns": _TURNS, "First deadline": f"{first_deadline} 20:00"}
    contents = contents_of(ruleset, style, settings=settings, players=example_players(style))
    create_book(open_book(str(path)), contents)
    mail = folder / "mail" / ruleset.key
    random, mailbox = Random(), PretendMailbox()
    options = Options(
        now=0,
        channels=Channels(mail),
        sources=Sources(reply_to=NO_SENDER.address),
        mailbox=lambda: nullcontext(mailbox),
    )

    def run_job(now: float) -> Campaign:
        result = _run(str(path), replace(options, now=int(now)))
        if not result.closings:
            reason = result.stopped.reason if result.stopped else ""
            raise NeedsMending(f"{path} was changed while the demo was playing it. {reason}")
        return result.campaign

    campaign = run_job(time() - _WEEKS_AGO * _WEEK)
    yield f"\n{ruleset.title}: {len(campaign.active_players)} players are set up in {path}."
    while campaign.deadline:
        results = made_up_results(campaign, _GAMES_EACH, random)
        orders = style.example_orders.get(campaign.state.turn, ())
        yield f"  {campaign.stage.capitalize()}: {counted(len(results), 'game')}."
        if results and campaign.state.turn == 1 and ruleset.key == _SHOWS_A_REPLY:
            midweek = int(campaign.deadline.timestamp()) - _WEEK // 2
            yield from _reply(results.pop(0), campaign, mailbox, replace(options, now=midweek))
        type_in(path, {"Results": results, "Orders": orders})
        campaign = run_job(campaign.deadline.timestamp() + 60)
    write_atomically(path.with_suffix(".png"), Rendering(campaign).map_in_full())
    # The last mail carries the chronicle, so it need not be drawn again.
    for keepsake in (*mail.glob("*/*.html"), *mail.glob("*/*.gif")):
        write_atomically(path.with_suffix(keepsake.suffix), keepsake.read_bytes())
    yield f"  {' '.join(campaign.views.result())}"


def _run(place: str, options: Options) -> Run:
    book = open_book(place)
    with BookFolder(book).locked():
        run = Run(Campaign.read(book, options.sources), options)
        run.do_what_is_due()
    return run


def _reply(
    game: TypedRow, campaign: Campaign, mailbox: PretendMailbox, options: Options
) -> Iterator[str]:
    """Have one game reported by mail, and tell of the reply and of its answer."""
    assert campaign.codes and options.channels
    name, lines = game["Player"], [f"{title}: {game[title]}" for title in ("Opponent", "Winner")]
    subject = campaign.codes.subject(str(name), f"Re: {campaign.name}: turn 1 is open")
    mailbox.deliver(subject, "\n".join(lines), options.now)
    yield f"    {name} reports one by answering the turn's letter:"
    yield from (f"      > {line}" for line in lines)
    _run(campaign.book.place, options)
    file = next(options.channels.folder.glob(f"answers-*/*-{safe_name(str(name))}.eml"))
    letter = message_from_bytes(file.read_bytes(), policy=policy.default)
    text = next(part for part in letter.walk() if part.get_content_type() == "text/plain")
    yield f"    The next run answers, in {file}"
    yield from (f"      > {line}" for line in text.get_content().splitlines() if line.strip("- "))
