"""`campaign demo`: a made-up club types its results, and the real job does the rest."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import date, timedelta
from email import message_from_bytes, policy
from pathlib import Path
from random import Random
from time import time

import openpyxl

from rules.rows import GameRow
from rules.words import counted
from sheets_sync.base.errors import NeedsMending
from sheets_sync.base.files import safe_name, write_atomically
from sheets_sync.books import open_book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.delivery.channels import NO_SENDER, Channels
from sheets_sync.delivery.mail.mailbox import Envelope, Mailbox, Seen
from sheets_sync.job.run import Options, Run
from sheets_sync.news.rendering import Rendering
from sheets_sync.reading.sources import Sources
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.declarations import field_name
from sheets_sync.starter.contents import (
    TypedRow,
    TypedValue,
    contents_of,
    example_players,
    styles_of,
)
from sheets_sync.starter.create import create_book

_GAMES_EACH = 2  # enough for some to win a race, and not for all
_TURNS = 5
_WEEKS_AGO = 7
_WEEK = 7 * 24 * 60 * 60
_SHOWS_A_REPLY = "joura"
_STYLES = {"conquest": "realms"}  # the other two campaigns show hexes already
_DRAWS = 0.1
_NOTE_SIZE = (300, 120)


class _PretendMailbox(Mailbox):
    """The made-up organiser's, which is on no server."""

    def __init__(self) -> None:
        self.seen = {}
        self._texts: dict[Envelope, str] = {}

    def deliver(self, subject: str, text: str, at: int) -> None:
        number = len(self._texts)
        self._texts[Envelope("INBOX", number, str(number), subject, at, True)] = text

    def search(self, word: str, since: int, seen: Seen) -> list[Envelope]:
        return list(self._texts)

    def texts(self, envelopes: Sequence[Envelope], word: str) -> dict[Envelope, str]:
        return {envelope: self._texts[envelope] for envelope in envelopes}


def play(ruleset: AnyRuleSet, folder: Path) -> Iterator[str]:
    """Play one campaign, yielding a line about each turn. It lies in the past, so that it ends."""
    path = folder / f"{ruleset.key}.xlsx"
    style = styles_of(ruleset.key)[_STYLES.get(ruleset.key, "standard")]
    first_deadline = date.today() - timedelta(weeks=_WEEKS_AGO - 1)
    settings: TypedRow = {"Turns": _TURNS, "First deadline": f"{first_deadline} 20:00"}
    contents = contents_of(ruleset, style, settings=settings, players=example_players(style))
    create_book(open_book(str(path)), contents)
    mail = folder / "mail" / ruleset.key
    random, mailbox = Random(), _PretendMailbox()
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
    game: TypedRow, campaign: Campaign, mailbox: _PretendMailbox, options: Options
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


def made_up_results(campaign: Campaign, games_each: int, random: Random) -> list[TypedRow]:
    """The rows of Results for the open turn. A play-off has no draws, so that it ends."""
    pretend_results, state = campaign.ruleset.forecaster().pretend_results, campaign.state
    taken = {row.identity for row in campaign.inputs.of(GameRow) if row.is_played}
    rows = []
    for game in pretend_results(state, campaign.inputs, games_each, random):
        if isinstance(game, GameRow):
            while game.identity in taken:  # or G1 would take a rematch for a second report
                game = replace(game, game=game.game + 1)
            taken.add(game.identity)
            rows.append(_as_typed(game, campaign))
    for row in rows:
        if state.phase == "open" and "Score" not in row and random.random() < _DRAWS:
            row["Winner"] = "draw"
    return [*rows]


def _as_typed(game: GameRow, campaign: Campaign) -> dict[str, TypedValue]:
    fields, name = vars(game), campaign.inputs.roster.name
    row: dict[str, TypedValue] = {"Turn": game.turn}
    for title in ("Player", "Opponent", "Winner"):
        who = fields[title.lower()]
        row[title] = name(who) if isinstance(who, str) else ", ".join(map(name, who))
    for title in ("Score", "Opponent score", "Stake"):
        if (value := fields.get(field_name(title))) is not None:
            row[title] = value
    row.update(game.own_cells())
    return row | {"Game": game.game} if game.game > 1 else row


def type_in(path: Path, rows_by_tab: Mapping[str, Sequence[TypedRow]]) -> None:
    """Stands in for people's spreadsheet program. The job itself never saves this way."""
    workbook = openpyxl.load_workbook(path)
    for title, rows in rows_by_tab.items():
        header = [str(cell.value) for cell in workbook[title][1]]
        for row in rows:
            workbook[title].append([row.get(column) for column in header])
    for sheet in workbook.worksheets:
        for cell in sheet[1]:
            if cell.comment:  # openpyxl forgets how big they were
                cell.comment.width, cell.comment.height = _NOTE_SIZE
    workbook.save(path)
