"""The questions about a new campaign: its rules, name, players and deadline."""

import re
import textwrap
from datetime import date, datetime, time, timedelta
from functools import partial

from rules.words import counted
from sheets_sync import rulesets
from sheets_sync.base import limits
from sheets_sync.base.addresses import is_address
from sheets_sync.base.errors import Unusable
from sheets_sync.cli.computer.setup.questions import ask_until_good, heading, say, width
from sheets_sync.rulesets.styles_contract import PlayStyle, styles_of
from sheets_sync.schema import dates
from sheets_sync.schema.common_settings import JobSettings
from sheets_sync.schema.text import Unreadable, fold, tidy
from sheets_sync.starter.contents import Contents, contents_of

_LONGEST_NAME = 60
_PLAYER = re.compile(r"(?P<name>[^@]*?)(?:\s+[<(]?|[<(]|^)(?P<address>[^\s<(]*@[^\s>)]*)[>)]?")

PlayerRow = dict[str, str]
"""A row of Players, by column title."""


def ask_for_design() -> Contents | None:
    """What a new workbook is to hold, or None if the organiser wants none."""
    menu = _menu()
    heading("The rules", "Which campaign will you play? If you have a workbook already, skip this.")
    for number, (title, (_, style)) in enumerate(menu.items(), 1):
        line = f"{number:>3}  {title:<10} {style.summary}"
        say(textwrap.fill(line, width(), subsequent_indent=" " * 16))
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


def _menu() -> dict[str, tuple[str, PlayStyle]]:
    """Each way to play by its title, with its rule set's key."""
    menu = {}
    for rules, title in rulesets.TITLES.items():
        styles = styles_of(rules)
        for key, style in styles.items():
            menu[title if len(styles) == 1 else key.capitalize()] = rules, style
    return menu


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
    sides = [""]
    if style.sides:
        usual = ", ".join(style.sides)
        typed = ask_until_good("The sides", partial(_sides, style), default=usual)
        sides = typed or list(style.sides)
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
