"""The `setup` command, and the order of its questions: workbook, accounts, start and schedule."""

import os
import re
import sys
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import partial
from pathlib import Path

import click

from rules.words import counted
from sheets_sync import rulesets
from sheets_sync.base import limits, variables
from sheets_sync.base.addresses import is_address
from sheets_sync.base.errors import NeedsMending, Stop, Unusable
from sheets_sync.books import open_book
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.cli import picture, running, terminal
from sheets_sync.cli.computer import accounts, schedule, schedulers
from sheets_sync.cli.computer.private import secret_of
from sheets_sync.cli.computer.questions import (
    as_path,
    ask_until_good,
    confirm,
    explain,
    heading,
    say,
)
from sheets_sync.cli.terminal import Call
from sheets_sync.job.audience import note_outline
from sheets_sync.news.own_picture import OwnPicture, read_picture
from sheets_sync.schema import dates
from sheets_sync.schema.common_settings import JobSettings
from sheets_sync.schema.text import Unreadable, fold, tidy
from sheets_sync.starter.contents import Contents, PlayStyle, contents_of, styles_of
from sheets_sync.starter.create import create_book

_LONGEST_NAME = 60
_PLAYER = re.compile(r"(?P<name>[^@]*?)(?:\s+[<(]?|[<(]|^)(?P<address>[^\s<(]*@[^\s>)]*)[>)]?")

PlayerRow = dict[str, str]
"""A row of Players, by column title."""


@click.command
@click.argument("book_name", metavar="[BOOK]", required=False)
def setup(book_name: str | None) -> None:
    """Ask a few questions, then make a workbook and set up its mail, Discord and schedule.

    Each answer is tried at once. Any question can be skipped, and you can run it again. It never
    overwrites a workbook or a secret. Name a BOOK to go on with one that you have.

    \b
    Example:
      campaign setup
      campaign setup joura.xlsx
    """
    if terminal.is_interactive():
        with suppress(ImportError):  # Windows edits lines without it
            import readline  # noqa: F401 - importing it makes the arrow keys work in answers
    # No variables are loaded here: each step loads those that the steps before it have saved.
    with Call().exit_on_stop():
        try:
            _go_through(book_name)
        except KeyboardInterrupt:
            say("", "Stopped. What was made or saved stays. To go on: `campaign setup`.")
            sys.exit(terminal.INTERRUPTED)


def _go_through(book_name: str | None) -> None:
    """Ask everything. Each answer takes effect at once, so stopping half way loses nothing."""
    say(
        "A few questions get a campaign going. Press Enter to skip any of them.",
        "You can stop with Ctrl-C, and run this again at any time.",
    )
    book = _choose_workbook(book_name)
    accounts.set_up_mail()
    if book is None:
        say("", "Discord and the schedule need a workbook. When you want one: `campaign setup`.")
        return
    accounts.set_up_discord(book)
    call = Call(book.name)
    try:
        with variables.loaded(BookFolder(book).path):
            campaign = Campaign.read(book)
            note_outline(campaign)
            _ask_for_picture(campaign, call)
            _offer_schedule(campaign, call)
    except Stop as stop:
        call.say(str(stop), "When you are ready, come back to this: `campaign setup BOOK`.")


def _ask_for_picture(campaign: Campaign, call: Call) -> None:
    """Raises a `Stop` if territories are to be placed on it, since starting would fix them."""
    own = OwnPicture(campaign, as_typed=True)
    if own.file.exists():
        return
    heading(
        "The map",
        "Does the club have a picture of its map, painted, drawn or bought? The campaign can be "
        "shown on that. With none, a map is drawn for you.",
    )
    jpeg = ask_until_good("The picture's file", lambda answer: read_picture(Path(as_path(answer))))
    if jpeg is None:
        return
    own.keep(jpeg)
    picture.lay_out(campaign, own, call)
    if not own.is_under_hexes and not campaign.history.closings:
        raise NeedsMending("Place the territories before the campaign starts, as that fixes them.")


def _offer_schedule(campaign: Campaign, call: Call) -> None:
    heading(
        "Running by itself",
        "This computer can look at the workbook every hour, to send reminders and to close each "
        "turn at its deadline.",
    )
    if campaign.record.entries:
        secret_of(campaign)  # stops if this computer lacks the secret
    else:
        _offer_to_start(campaign, call)
    if schedulers.for_this_system()(call.book).is_installed():
        call.say("It is scheduled already. To see how that is going: `campaign doctor BOOK`.")
        return
    plan = schedule.plan_for(call)
    if confirm("Run it every hour on this computer?"):
        schedule.install_plan(plan, call)
    else:
        call.say("Then close each turn yourself, after its deadline: `campaign run BOOK`.")


def _offer_to_start(campaign: Campaign, call: Call) -> None:
    """Do the campaign's set-up, which a schedule never does. Raises a `Stop` if it is not done."""
    remedy = f"The campaign can start once that is mended in {campaign.book.name}."
    call.stop_at_errors(campaign.problems, remedy)
    if campaign.has_a_live_draft:
        raise NeedsMending("This campaign starts with a live draft: `campaign watch BOOK`.")
    if len(styles_of(campaign.ruleset.key)) > 1:
        explain(
            "A style is only a beginning. For your club's own events, missions, money or map, see "
            '"Your own rules" in the manual (docs/own-rules.md): it has a recipe for each wish.'
        )
    explain(
        "First the campaign must start. That fixes the board and the sides, places the players "
        "and tells them. Say no if you want to look through the workbook first."
    )
    if not confirm("Start it now?"):
        raise NeedsMending(f"Open {campaign.book.name} and read its tab Start here.")
    with suppress(SystemExit):  # it has said how it went
        running.run.main([campaign.book.place, "--through", "0"], standalone_mode=False)
    say("")


def _choose_workbook(book_name: str | None) -> Book | None:
    """The workbook that was named, or else one that is asked about. None if that is skipped."""
    named = _Workbook(book_name) if book_name else None
    if named and named.has_a_campaign:
        return named.kept()
    if design := _ask_for_design():
        return named.made(design) if named else _ask_where(design)
    question = "If you have a workbook, give its file or link"
    return None if named else ask_until_good(question, lambda name: _Workbook(as_path(name)).kept())


def _ask_where(design: Contents) -> Book | None:
    heading(
        "The workbook",
        "Most clubs need only an .xlsx file, as players can report by mail. In a Google Sheet they "
        "can also type and look for themselves, but it first needs a key from Google. You can move "
        "a file to Google later.",
    )
    use = partial(_new_at, design)
    if confirm("Keep it in a Google Sheet?") and (account := accounts.google_account()):
        say(f"Make a sheet at https://sheets.new and share it, as an Editor, with {account}")
        if chosen := ask_until_good("The sheet's link", use):
            return chosen
    name = str(design.style.settings.get("Campaign name", design.ruleset.key))
    words = re.findall(r"\w+", name.lower().replace("'", ""))
    return ask_until_good("The file's name", use, default=f"{'-'.join(words) or 'campaign'}.xlsx")


def _new_at(design: Contents, answer: str) -> Book:
    name = as_path(answer)
    if not open_book(name).link and not name.lower().endswith((".xlsx", ".xlsm")):
        name += ".xlsx"
    chosen = _Workbook(name)
    if not chosen.has_a_campaign:
        return chosen.made(design)
    if confirm(f"{chosen.book.name} has a campaign already. Go on with that one, as it is?"):
        return chosen.kept()
    raise Unusable("It is never overwritten, so the new campaign needs another.")


class _Workbook:
    """A workbook by its name, there already or not. A Google key is asked for if it needs one."""

    def __init__(self, name: str) -> None:
        self.book = book = open_book(name)
        if book.link and not accounts.google_account():
            raise Unusable("A Google Sheet cannot be opened without a key file.")
        is_there = book.link or os.path.exists(book.place)  # noqa: PTH110 - Path raises on bad names
        with variables.loaded(BookFolder(book).path):
            self.has_a_campaign = bool(is_there) and Campaign.read(book).is_a_campaign

    def kept(self) -> Book:
        if not self.has_a_campaign:
            raise Unusable(f"There is no campaign in {self.book.place}")
        say(f"Going on with {self.book.place}, which stays as it is.")
        Call(self.book.name).find_folder(to_run=True)
        return self.book

    def made(self, design: Contents) -> Book:
        with variables.loaded(BookFolder(self.book).path):
            create_book(self.book, design)
        say(f"Made {self.book.place}")
        return self.book


def _ask_for_design() -> Contents | None:
    """What a new workbook is to hold, or None if the organiser wants none."""
    menu = {
        title if len(styles_of(rules)) == 1 else key.capitalize(): (rules, style)
        for rules, title in rulesets.TITLES.items()
        for key, style in styles_of(rules).items()
    }
    heading("The rules", "Which campaign will you play? If you have a workbook already, skip this.")
    for number, (title, (_, style)) in enumerate(menu.items(), 1):
        explain(f"{number:>3}  {title:<10} {style.summary}", indent=16)
    chosen = ask_until_good("Type a number or a name", partial(_chosen, menu))
    if chosen is None:
        return None
    rules, style = chosen
    name = ask_until_good("What is the campaign called?", _name)
    players = _ask_for_players(style)
    days = style.settings.get("Days per turn", JobSettings().days_per_turn)
    heading(
        "The deadline",
        f"Turn 1 ends then, and each later turn {days} days on. (Days per turn, on the Settings "
        "tab, changes that.) With no deadline, you close each turn yourself.",
    )
    example = date.today() + timedelta(weeks=1)
    deadline = ask_until_good(f"The first deadline, such as {example} 20:00", _deadline)
    answers = {"Campaign name": name, "First deadline": deadline}
    settings = {title: answer for title, answer in answers.items() if answer}
    return contents_of(rulesets.load(rules), style, settings=settings, players=players)


def _chosen(menu: dict[str, tuple[str, PlayStyle]], answer: str) -> tuple[str, PlayStyle]:
    for number, (title, (rules, style)) in enumerate(menu.items(), 1):
        if fold(answer) in (str(number), fold(title)) or rulesets.key_for(answer) == rules:
            return rules, style
    raise Unusable(f"That is not on the list. Type a number from 1 to {len(menu)}.")


def _name(answer: str) -> str:
    name = tidy(answer)
    if len(name) > _LONGEST_NAME:
        raise Unusable(f'"{name[:20]}…" is too long. Keep a name to {_LONGEST_NAME} characters.')
    return name


def _ask_for_players(style: PlayStyle) -> list[PlayerRow]:
    heading(
        "The players",
        "Put commas between them, and after each the address that they play from: "
        "Ann ann@example.org, Bob. You can also type them in the workbook later.",
    )
    sides = list(style.sides) or [""]
    if usual := ", ".join(style.sides):
        sides = ask_until_good("The sides", partial(_sides, style), default=usual) or sides
    players: list[PlayerRow] = []
    for side in sides:
        question = f"Who plays for {side}?" if side else "Who plays?"
        players += ask_until_good(question, partial(read_players, side, players)) or []
    if players:
        addresses = sum("Email" in player for player in players)
        say(f"That is {counted(len(players), 'player')}, {addresses} with an address.")
    return players


def _sides(style: PlayStyle, answer: str) -> list[str]:
    sides = [_name(side) for side in _listed(answer)]
    different = len(set(map(fold, sides)))
    if len(style.sides) == 2 and not different == len(sides) == 2:
        raise Unusable("Name two sides, with a comma between them.")
    if not different == len(sides) >= 2:
        raise Unusable("Name each side once, with commas between them.")
    return sides


def read_players(side: str, earlier: list[PlayerRow], answer: str) -> list[PlayerRow]:
    """The players on one line. An address may also follow its player after a comma."""
    players: list[PlayerRow] = []
    for entry in _listed(answer):
        found = _PLAYER.fullmatch(entry)
        name, address = found.groups() if found else (entry, "")
        if "@" in name or (address and not is_address(address)):
            raise Unusable(f'"{entry}" is not a name and an address, as in Ann ann@example.org.')
        if name:
            players.append({"Player": _name(name), **({"Side": side} if side else {})})
        elif not players or "Email" in players[-1]:
            raise Unusable(f"Whose address is {address}? Put their name before it.")
        if address:
            players[-1]["Email"] = address
    names = [fold(player["Player"]) for player in (*earlier, *players)]
    for player in players:
        if names.count(fold(player["Player"])) > 1:
            raise Unusable(f"Two players are called {player['Player']}. Add an initial to one.")
    if len(names) > limits.PLAYERS:
        raise Unusable(f"A campaign can have up to {limits.PLAYERS} players.")
    return players


def _listed(answer: str) -> list[str]:
    return [entry.strip() for entry in re.split("[,;]", answer) if entry.strip()]


def _deadline(answer: str) -> str:
    """The deadline as it goes on Settings."""
    try:
        text = dates.moment(answer)
    except Unreadable as fault:
        raise Unusable(f"{fault.message} {fault.remedy}") from None
    moment = datetime.fromisoformat(text)
    if "T" not in text:
        moment = datetime.combine(moment, time.max)
    if moment.timestamp() < datetime.now().timestamp():
        raise Unusable("That has passed already.")
    say(f"Turn 1 will end on {moment:%A} {moment.day} {moment:%B %Y at %H:%M}.")
    return moment.isoformat(" ", "minutes") if "T" in text else text
