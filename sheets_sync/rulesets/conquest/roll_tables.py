"""C19: the tab Roll tables, a table's rolls on the Dice tab, and what players are told."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

from rules.conquest import roll_tables as rule
from rules.conquest.games import Game
from rules.conquest.inputs import CAPITAL, NOT_STOCKS, SCORE
from rules.conquest.state import Built
from rules.conquest.tables import Earning, RollTableRow, Terrain
from rules.events import Event
from rules.problems import Problem
from rules.rows import PlayerId, Row
from rules.words import grouped, is_near_miss, listed
from sheets_sync.books.table import Value
from sheets_sync.drawing.blocks import Block, Labelled
from sheets_sync.rulesets.conquest import gifts
from sheets_sync.rulesets.conquest.earnings import GIVES
from sheets_sync.rulesets.conquest.mechanism import CLUBS_TEXT, Mechanism, Schema, as_sentences
from sheets_sync.rulesets.facts import Wording, log_only, news, personal, wording_of
from sheets_sync.rulesets.territory.views import Match
from sheets_sync.rulesets.wording import TIMES, doer, in_full, in_log, place, who
from sheets_sync.schema import kinds, numbers, people
from sheets_sync.schema.declarations import Column, Context, Kind, TabSchema
from sheets_sync.schema.text import (
    Unreadable,
    as_text,
    fold,
    is_zero,
    or_if_meant,
    quoted,
    stem,
    suggestion,
)

HIGHEST_ROLL = 1000
CHAPTER = "Roll table: "
"""Begins the heading of each table's chapter of the Rules tab."""
_RANGE = re.compile(r"'?(\d{1,4})(?: ?(?:-|to) ?(\d{1,4}))?")
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


def _table(value: Value, context: Context) -> str:
    typed: str = kinds.NAME.read(value, context)
    name = context.spellings.setdefault("roll table", {}).setdefault(stem(typed), typed)
    context.chosen.append(("roll table", name))
    return name


def _table_above(context: Context) -> str:
    if "table" not in context.row_above:
        raise Unreadable("This row has no Table, and follows none.", "Type the table's name.")
    return str(context.row_above["table"])


def _roll(value: Value, _: Context) -> tuple[int, int]:
    text = fold(as_text(value)).removesuffix(".0")
    ends: list[int] = []
    if date := _DATE.fullmatch(text):
        year, month, day = map(int, date.groups())
        # A spreadsheet takes 11-36 for November 1936.
        ends = [month, year % 100 if year < 2000 and day == 1 else day]
    elif span := _RANGE.fullmatch(text):
        ends = [int(end) for end in span.groups() if end]
    if not ends or not 1 <= min(ends) <= max(ends) <= HIGHEST_ROLL:
        raise Unreadable(
            f"{quoted(value)} is not a number or a range from 1 to {HIGHEST_ROLL:,}.",
            "Type one such as 5, or 2 to 4.",
        )
    return min(ends), max(ends)


def _gives(value: Value, context: Context) -> str:
    context.row["gives"] = ""  # so that a fault here is not taken for a blank by Amount
    typed, features = as_text(value), context.spellings["feature"]
    if feature := features.get(stem(typed)):
        context.row["is_a_feature"] = True
        return feature
    if table := gifts.table_named(value, context):
        message = f"A roll table cannot give a roll on {table} (C19)."
        raise Unreadable(message, f"Give {table} on a row of Earnings, or copy its rows here.")
    is_known = stem(typed) in (*context.spellings.get("stock", ()), *gifts.BUILT_IN_GIFTS)
    slips = [feature for feature in features.values() if is_near_miss(typed, feature)]
    if slips and not (is_known or context.is_meant(typed)):
        remedy = f"Did you mean {slips[0]}? {or_if_meant(typed)}"
        raise Unreadable(f"{quoted(value)} would be a new stock, like gold (R5).", remedy)
    return gifts.read_gift(value, context)


def _amount(value: Value, context: Context) -> object:
    if context.row.get("is_a_feature"):
        if fold(as_text(value)) in ("0", "1"):
            return None
        message = f"A tile has {context.row['gives']} or not, so it takes no Amount."
        raise Unreadable(message, "Clear this cell.")
    if "gives" in context.row:
        return gifts.AMOUNT.read(value, context)
    if is_zero(value):
        return None
    raise Unreadable("This Amount is not of anything.", "Fill in Gives, or clear this cell.")


_AMOUNT = gifts.AMOUNT._replace(read=_amount)
_COLUMNS = (
    Column(
        "Table",
        Kind("text", _table, as_text=True, introduces="roll table"),
        "The table's name. Blank: that of the row above.",
        required=True,
        if_blank=_table_above,
    ),
    Column(
        "Roll",
        Kind("a number or a range", _roll, as_text=True),
        "Such as 5, or 2 to 4. The dice follow from the lowest and highest: 2 to 12 is 2D6, "
        "11 to 66 a D66. All blank: the rows are numbered from 1.",
        width=70,
    ),
    Column(
        "Name",
        kinds.NAME._replace(reads_nothing=True),
        "What the result is called.",
        ("Result",),
        width=160,
    ),
    Column("Text", CLUBS_TEXT, "What players are told.", width=420),
    Column(
        "Gives",
        GIVES._replace(takes=f"{', '.join(NOT_STOCKS)}, a stock or a feature", read=_gives),
        "As on Earnings, but never a table. On a table for capture, tile or a feature, it may be a "
        "feature, which the tile gains.",
    ),
    Column("Amount", _AMOUNT, "As on Earnings.", if_blank=gifts.no_amount, width=90),
)
_ABOUT = "Your own events, missions and finds. A row of Earnings that gives a table rolls on it."
_TAB = TabSchema("Roll tables", RollTableRow, _ABOUT, _COLUMNS, keyed_by=(), is_whole=True)


def table_faults(rows: Sequence[Row], other_rolls: Collection[str]) -> Iterator[Problem]:
    """What is wrong with each table as a whole, among these rows of the set-up tabs."""
    earnings = [row for row in rows if isinstance(row, Earning)]
    stocks = {stem(row.gives) for row in earnings if row.gives_a_stock}
    features = [CAPITAL, *(row.feature for row in rows if isinstance(row, Terrain))]
    taken = {
        **{stem(word): "Roll of the Dice tab" for word in other_rolls},
        **{stem(word): "feature" for word in features},
        **{stem(word): "built-in Gives" for word in (*NOT_STOCKS, SCORE)},
    }
    for table in rule.tables_of(row for row in rows if isinstance(row, RollTableRow)).values():
        if meaning := taken.get(stem(table.name)):
            message = f"{table.name} is a {meaning}, so it cannot name a table too (C19)."
            yield table.rows[0].source.error("table", message, "Give the table another name.")
        yield from table.faults()
        yield from rule.gifts_out_of_place(table, earnings)
        for row in table.rows:
            if row.is_a_feature and stem(row.gives) in stocks:
                message = f"{row.gives} could be the feature, or the stock on Earnings (C19)."
                yield row.source.error("gives", message, "Give the stock another name.")


def with_table_rolls(dice: TabSchema) -> TabSchema:
    """The Dice tab, which takes a table's name under Roll too."""
    turn, roll, subject, rolled = dice.columns
    assert roll.kind and subject.kind and rolled.kind
    usual_roll, usual_subject, usual_faces = roll.kind, subject.kind, rolled.kind

    def read_roll(value: Value, context: Context) -> str:
        names = {stem(row.table): row.table for row in context.rows(RollTableRow)}
        if name := names.get(stem(as_text(value))):
            givers = _givers(name, context)
            context.row["opens"] = opens = any(row.is_rolled_at_opening for row in givers)
            context.row["also_closes"] = opens and any(row.is_rolled_at_closing for row in givers)
            return name
        try:
            return str(usual_roll.read(value, context))
        except Unreadable as fault:
            remedy = suggestion(as_text(value), names.values(), fault.remedy)
            raise Unreadable(fault.message, remedy) from None

    def read_subject(value: Value, context: Context) -> object:
        if "opens" in context.row and fold(as_text(value)) == "everyone":
            _for_nobody(context)
            return None
        return (people.PLAYER if "opens" in context.row else usual_subject).read(value, context)

    def read_faces(value: Value, context: Context) -> object:
        return (_faces if "opens" in context.row else usual_faces.read)(value, context)

    columns = (
        turn,
        roll._replace(kind=usual_roll._replace(read=read_roll)),
        subject._replace(kind=usual_subject._replace(read=read_subject), if_blank=_for_nobody),
        rolled._replace(kind=usual_faces._replace(read=read_faces)),
    )
    return dice._replace(columns=columns)


def _givers(table: str, context: Context) -> list[Earning]:
    """The rows of Earnings that roll on the table in the turn of the row that is being read."""
    rows = (row for row in context.rows(Earning) if row.is_a_table)
    return [r for r in rows if r.gives == table and r.is_in_force(context.row.get("turn", 0))]


def _for_nobody(context: Context) -> None:
    if "opens" in context.row:
        table = context.row["roll"]
        occasions = [row.occasion for row in _givers(table, context)]
        if occasions and "everyone" not in occasions:
            remedy = "Under For, type the player who rolled, or a pairing's challenger."
            raise Unreadable(f"{table} is not rolled for everyone (C19).", remedy)


def _faces(value: Value, context: Context) -> tuple[int, ...]:
    """Faces of the table's own dice."""
    table = rule.tables_of(context.rows(RollTableRow))[context.row["roll"]]
    roll, sides = table.roll, table.roll.sides
    if sides <= 6 or isinstance(value, datetime):
        rolled = numbers.faces(value, in_pairs=roll.dice == 2 and not roll.is_d66)
    else:
        words = re.split(r"[\s,;+]+", as_text(value))
        rolled = tuple(int(word) if re.fullmatch(r"\d{1,4}", word) else 0 for word in words)
    if not all(1 <= face <= sides for face in rolled):
        raise Unreadable(
            f"{quoted(value)} cannot be rolled on {table.name}, whose dice are {roll} (C19).",
            f"Type each face, 1 to {sides}, with spaces between.",
        )
    return rolled


class RollTables(Mechanism):
    schema = Schema(tabs=[_TAB])

    def chapters(self) -> dict[str, Iterable[str]]:
        tables = rule.roll_tables(self.inputs).values()
        return {f"{CHAPTER}{table.name}": _listing(table) for table in tables}

    def report(self) -> dict[str, Any]:
        name = self.roster.name
        rolls = [
            {
                "turn": roll.turn,
                "table": roll.table,
                "players": [name(player) for player in roll.players],
                "tile": roll.tile,
                "dice": roll.dice,
                "name": roll.name or None,
            }
            for roll in self.state.of(rule.RolledOn)
        ]
        return {"table_rolls": rolls}

    def overview(self) -> Iterator[Block]:
        rows: list[Labelled] = []
        for rolled in self._at_opening[None]:
            players = self.roster.listed(rolled.players)
            label = f"{players}: {rolled.table}" if players else rolled.table
            rows.append((label, _result(rolled)))
        if rows:
            yield Block("As the turn opened", rows=rows)

    def of_game(self, player: PlayerId, match: Match[Game], win: Game | None) -> Iterator[Labelled]:
        if match.place is not None:
            yield from ((each.table, _result(each)) for each in self._at_opening[match.place])

    @cached_property
    def _at_opening(self) -> defaultdict[int | None, list[rule.RolledOn]]:
        """The open turn's rolls that have something to say, by the place of their pairing."""
        opening = (each for each in self.state.of(rule.RolledOn) if each.opens and _result(each))
        this_turns = (each for each in opening if each.turn == self.state.turn)
        return grouped(this_turns, lambda rolled: rolled.pairing)


def _listing(table: rule.RollTable) -> Iterator[str]:
    if table.roll.dice:
        yield f"{table.name} is rolled with {table.dice_in_words}."
    for row in table.rows:
        low, high = row.roll or (0, 0)
        gift = f"Gives {gifts.amount_in_words(row.amount, row.gives)}" if row.gives else ""
        if row.is_a_feature:
            gift = f"The tile gains {row.gives}"
        words = as_sentences(f"{row.name}\n{row.text}\n{gift}") or "Nothing happens."
        yield f"{table.name} {low if low == high else f'{low} to {high}'}: {words}"


def _result(rolled: rule.RolledOn) -> str:
    """What a roll came to, as a card or This turn shows it."""
    return as_sentences(f"{rolled.name}\n{rolled.text}")


@wording_of.register
def _table_rolled(fact: rule.TableRolled, event: Event) -> Wording:
    rolled = fact.outcome
    dice = f" (rolled {event.rolls[0]} on {fact.table.dice_in_words})" if event.rolls else ""
    to_whom = who(*rolled.players) if rolled.players else "everyone"
    result = f"{in_log(dice)}: {as_sentences(rolled.name or str(fact.total))}"
    if rolled.text:
        result += in_full(f" {as_sentences(rolled.text)}")
    if fact.gifts:
        result += f" That {gifts.gave_or_cost(to_whom, fact.gifts)}."
    if not rolled.players:
        return news(f"{rolled.table}{result}")
    tile = f" for {place(rolled.tile)}" if rolled.tile and fact.row.occasion != "game" else ""
    if rolled.pairing is None:
        return personal(f"{doer(*rolled.players)} rolled on {rolled.table}{tile}{TIMES}{result}")
    is_all_on_the_card = all(gift.is_for_one_game for gift in fact.gifts)
    told = log_only if is_all_on_the_card else personal
    return told(f"{rolled.table}, in the game of {to_whom}{tile}{result}")


@wording_of.register
def _told(fact: rule.Received | Built | rule.Resized, event: Event) -> Wording:
    match fact:
        case rule.Received():
            deed = gifts.gave_or_cost(who(*event.players), fact.gifts)
            rolls = in_log(f" (rolled {listed(event.rolls)})")
            return personal(f"The dice for {fact.result} {deed}{rolls}.")
        case Built():
            instead = f", in place of {listed(fact.replaces)}" if fact.replaces else ""
            return news(f"{place(fact.tile)} turned out to have {fact.feature}{instead}.")
        case rule.Resized():
            sizes = (f"{who(p)} {size}" for p, size in zip(event.players, fact.points, strict=True))
            return log_only(f"Points, with {fact.result}: {'; '.join(sizes)}.")
