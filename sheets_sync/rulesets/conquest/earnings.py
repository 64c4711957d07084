"""C8, C16: the tab Earnings, what players earn by it, and the stocks that they keep."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from rules.conquest.gifts import Paid, Payment, Promised
from rules.conquest.inputs import (
    ARMY_POINTS,
    BANNERS,
    CLAIMS,
    GAME_RESULTS,
    NOT_STOCKS,
    SCORE,
    SCORE_TALLY,
    TILES,
    WIN_BY,
    tally_field,
)
from rules.conquest.tables import Amount, Earning, stocks_given
from rules.events import Event
from rules.inputs import Roster
from rules.rows import PlayerId, Quantity
from rules.words import counted, listed, ordinal
from sheets_sync.books.grid import Colour
from sheets_sync.books.table import Value
from sheets_sync.drawing.blocks import Block, Labelled, Line, labelled
from sheets_sync.rulesets.conquest import gifts, tallies
from sheets_sync.rulesets.conquest.conditions import IN_FORCE, if_column, if_in_words
from sheets_sync.rulesets.conquest.mechanism import Mechanism, Turn
from sheets_sync.rulesets.facts import Wording, personal, wording_of
from sheets_sync.rulesets.news import Fixture
from sheets_sync.rulesets.territory.tabs import WAS
from sheets_sync.rulesets.views import Choice, Option, name_in_standings
from sheets_sync.rulesets.wording import TIMES, doer, in_log, who
from sheets_sync.schema import kinds, numbers
from sheets_sync.schema.declarations import Column, Context, Kind, TabSchema
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, stem, suggestion

OCCASION = kinds.choice(
    *GAME_RESULTS,
    "game",
    "capture",
    "turn",
    "tile",
    "pairing",
    "everyone",
    everybody="everyone",
    tie="draw",
    **dict.fromkeys(("victory", "won"), "win"),
    **dict.fromkeys(("defeat", "lose", "lost"), "loss"),
    **dict.fromkeys(("territory", "hex"), "tile"),
)
_EACH = re.compile(r"^(each|every|per|an?) ")
_WIN_BY = re.compile(r"(?:wins?|won|victory) by ?(?:at least |>= ?|≥ ?)?(.+?)(?: or more)?")
_OCCASIONS = {
    "win": "Win a game",
    "draw": "Draw a game",
    "loss": "Lose a game",
    "game": "Play a game",
    "capture": "Take a tile",
    "pairing": "For each paired game",
    "everyone": "As each turn opens, for the whole club",
}
_OF_LAND_OR_STOCKS = ("holds", "tiles", "stock", "underdog", "against tiles", "connected")
_MOST_ROLLS_SHOWN = 12


def _paid_for(value: Value, context: Context) -> str:
    text = as_text(value)
    bare = _EACH.sub("", fold(text))
    if margin := _WIN_BY.fullmatch(bare):
        return f"{WIN_BY}{numbers.whole(margin[1], 1, gifts.MOST_STOCK)}"
    features = context.spellings["feature"]
    if feature := features.get(stem(text)) or features.get(stem(bare)):
        return feature
    with suppress(Unreadable):
        return str(OCCASION.read(bare, context))
    if tally := tallies.find(text, context) or tallies.find(bare, context):
        return tally
    advice = (
        f"Type {', '.join(OCCASION.choices)}, win by a number, a feature from Terrain, or the "
        "title of a column that you have added to Results or Orders."
    )
    titles = (title for title, _ in tallies.possible_titles(context))
    remedy = suggestion(text, (*OCCASION.choices, *features.values(), *titles), advice)
    raise Unreadable(f"Nothing is earned for {quoted(value)}.", remedy)


def _row_is_for(context: Context) -> str | None:
    """The occasion of the row that is being read, if its For could be read."""
    if "paid_for" not in context.row:
        return None
    tally_on = context.row.get("tally_on", "")
    return Earning(paid_for=context.row["paid_for"], gives="", tally_on=tally_on).occasion


def _gives(value: Value, context: Context) -> str:
    if table := gifts.table_named(value, context):
        context.row["is_a_table"] = True
        return table
    gives = gifts.read_gift(value, context)
    if (paid_for := _row_is_for(context)) in ("everyone", "pairing"):
        tables = context.spellings.get("roll table", {}).values()
        advice = "Add a table on Roll tables, and type its name here."
        message = f"A row for {paid_for} must give a roll table, and {gives} is not one (C16)."
        raise Unreadable(message, suggestion(gives, tables, advice))
    return gives


def _count(lowest: int) -> Kind:
    """Per or Most."""
    number = kinds.whole_or_blank(0, gifts.MOST_STOCK)

    def read(value: Value, context: Context) -> int | None:
        if number.read(value, context) is None:
            return None
        if context.row.get("paid_for") == "everyone":
            message = "A row for everyone is rolled once a turn, so it has no Per or Most (C16)."
            raise Unreadable(message, "Clear this cell.")
        return numbers.whole(value, lowest, gifts.MOST_STOCK)

    return Kind(f"{lowest} to {gifts.MOST_STOCK:,}", read, reads_zero=True)


_FORS = f"{', '.join(OCCASION.choices)}, win by N, a feature or a tally"
GIVES = Kind(
    f"{', '.join(NOT_STOCKS)}, score, a stock of your own, or a roll table",
    _gives,
    tuple(dict.fromkeys((CLAIMS, SCORE, *NOT_STOCKS))),
    introduces="stock",
    introduces_in=lambda row: bool(row.gives_a_stock),
)
_COLUMNS = (
    Column(
        "For",
        Kind(_FORS, _paid_for, OCCASION.choices),
        "Paid for each win, draw, loss or game; win by 10; capture; turn; tile held, or one with a "
        "feature; or 1 in a column of yours on Results or Orders. pairing and everyone roll on a "
        "table as a turn opens.",
        required=True,
        telling=True,
        width=130,
        stored_as="paid_for",
    ),
    Column(
        "Gives",
        GIVES,
        "claims take tiles. army points and banners count for one turn. tiles are given up. A "
        "roll table is rolled on. score, or any word such as gold, is a stock, and is kept.",
        required=True,
        telling=True,
    ),
    Column(
        "Amount",
        gifts.AMOUNT,
        "A whole number. For army points, 5% will do too; for a stock, dice such as 2D6x10.",
        required=True,
        if_blank=gifts.no_amount,
        telling=True,
        width=90,
    ),
    if_column("attacker, not Orks", _row_is_for),
    Column("Per", _count(1), "Paid once for so many in a turn. Blank: 1.", width=55),
    Column(
        "Most",
        _count(0),
        "How often a player can be paid this in a turn. Blank: no limit.",
        width=55,
    ),
    *IN_FORCE,
    WAS,
)
_ABOUT = "What results and land give. Every row that applies is paid."
EARNINGS = TabSchema("Earnings", Earning, _ABOUT, _COLUMNS, keyed_by=())


class Earned(Mechanism):
    def chapters(self) -> dict[str, Iterable[str]]:
        return {"What you earn": _earnings(self.turn)}

    def report(self) -> dict[str, Any]:
        stocks, stock_of = stocks_given(self.inputs), self.state.stock
        seated = self.roster.in_order(self.state.seated)
        held = {
            self.roster.name(p): {stock: stock_of(p, stock) for stock in stocks} for p in seated
        }
        return {"stocks": held}

    def of_player(self, player: PlayerId) -> Iterator[Labelled]:
        in_hand = [str(Quantity(self.state.stock(player, stock), stock)) for stock in self._stocks]
        if (claims := self.turn.earnings.total(player, CLAIMS)) > 0:
            in_hand.append(f"{counted(claims, 'claim')} for this turn")
        yield from labelled("In hand", [listed(in_hand)])
        yield from labelled("Games earn", self._what_games_earn)

    def beyond_the_result(self, fixture: Fixture) -> Iterator[str]:
        for row in self.turn.earning_rows:
            if row.margin is not None or (row.tally_on and row.paid_for == SCORE_TALLY):
                yield from ("score", "opponent_score")
            elif row.tally_on == "Results":
                yield from (tally_field(row.paid_for, is_opponents=each) for each in (False, True))
            yield from (c.test for c in row.conditions if c.test in ("massacre", "conceded"))

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        if titles := tallies.titles_on("Orders", self.turn):
            yield Choice("Report", [Option(title, {}, (tally_field(title),)) for title in titles])

    def standings(self, colours: Mapping[PlayerId, Colour]) -> Iterator[Block]:
        state, stocks = self.state, self._stocks
        if not stocks:
            return
        in_hand = {
            player: [state.stock(player, stock) for stock in stocks]
            for player in self.roster.in_order(state.seated)
        }
        players = sorted(in_hand, key=in_hand.__getitem__, reverse=True)
        rows: list[Line] = [
            (name_in_standings(self.roster[player], state), *in_hand[player]) for player in players
        ]
        header = ("Player", *(stock.capitalize() for stock in stocks))
        yield Block("In hand", (), header, rows, [colours[player] for player in players])

    @property
    def _stocks(self) -> list[str]:
        """Those that are shown as in hand. Score that was earned is part of the side's score."""
        return [stock for stock in stocks_given(self.inputs) if stock != SCORE]

    @cached_property
    def _what_games_earn(self) -> list[str]:
        rows = [row for row in self.turn.earning_rows if row.occasion == "game"]
        return list(earning_sentences(rows, self.roster))


def _earnings(turn: Turn) -> Iterator[str]:
    elsewhere = (ARMY_POINTS,) if turn.has_banners else (ARMY_POINTS, BANNERS)
    rows = [row for row in turn.earning_rows if row.gives not in elsewhere]
    yield from earning_sentences(rows, turn.roster)
    if any(_occasion(row).startswith("Income") for row in rows):
        yield "Income comes with each turn, whether or not you play."
    if any(row.margin is not None for row in rows):
        yield "The margin is the difference between Score and Opponent score on Results."
    if any(each.test in _OF_LAND_OR_STOCKS for row in turn.earning_rows for each in row.conditions):
        yield "Where these rules ask about your land or stocks, they go by how the last turn ended."
    if stocks := stocks_given(turn.inputs):
        yield f"You keep {listed(stocks)} from turn to turn."


def earning_sentences(rows: Sequence[Earning], roster: Roster) -> Iterator[str]:
    """What these rows give, such as "Win a game: 3 claims and 10 gold."."""
    gains = defaultdict(list)
    for row in _added_up(rows):
        if row.amount.number:
            gains[_occasion(row) + _terms(row, roster)].append(_gain(row))
    return (f"{occasion}: {listed(each)}." for occasion, each in gains.items())


def _added_up(rows: Iterable[Earning]) -> Iterator[Earning]:
    """The rows, with those as one that differ only in how much, or in how many dice."""
    alike: defaultdict[Earning, list[Amount]] = defaultdict(list)
    for row in rows:
        unit = replace(row.amount, dice=1) if row.amount.dice else replace(row.amount, number=1)
        alike[replace(row, amount=unit, from_turn=None, until_turn=None)].append(row.amount)
    for row, amounts in alike.items():
        total = replace(row.amount, number=sum(each.number for each in amounts))
        if row.amount.dice:
            total = replace(row.amount, dice=sum(each.dice for each in amounts))
        yield replace(row, amount=total)


def _occasion(row: Earning) -> str:
    if row.tally_on:
        return f"For every {row.per} that you report under {row.paid_for} on {row.tally_on}"
    if row.margin is not None:
        return f"Win by {row.margin} or more, on top of that"
    if row.paid_for in _OCCASIONS:
        return _OCCASIONS[row.paid_for]
    if row.paid_for == "turn" and (row.is_a_table or row.gives == TILES):
        return "As each turn opens"
    tiles = f"each {row.paid_for}"
    if row.per > 1:
        tiles = f"every {row.per} {f'{row.paid_for} ' if row.is_for_a_feature else ''}tiles"
    # Army points and banners are worked out afresh, so "income" would suggest that they grow.
    if row.gives in (ARMY_POINTS, BANNERS, TILES):
        return "For everyone" if row.paid_for == "turn" else f"For {tiles} that you hold"
    return "Income" if row.paid_for == "turn" else f"Income, for {tiles} that you hold"


def _terms(row: Earning, roster: Roster) -> str:
    """A row's If, Per and Most, to follow its occasion."""
    tile = "the stake" if row.occasion in ("game", "pairing") else "the tile"
    terms = if_in_words(row.conditions, roster, tile)
    if row.per > 1 and not (row.tally_on or row.occasion == "tile"):
        terms += f", every {ordinal(row.per)} time in a turn"
    if row.most is not None:
        often = {1: "once", 2: "twice"}.get(row.most, f"{row.most} times")
        terms += f", at most {often} a turn"
    return terms


def _gain(row: Earning) -> str:
    amount, gives = row.amount, row.gives
    if row.is_a_table:
        return f"{'a roll' if amount.number == 1 else f'{amount} rolls'} on {gives}"
    if gives == TILES:
        return f"give up {counted(-int(amount.number), 'tile')}"
    words = gifts.amount_in_words(amount, gives)
    if gives in (ARMY_POINTS, BANNERS) and amount.number > 0:
        words = words.replace(" ", " more ", 1)
    comes_at_once = row.gives_a_stock or (row.occasion == "game" and gives == CLAIMS)
    return words if comes_at_once or row.occasion in ("turn", "tile") else f"{words} next turn"


@wording_of.register
def _told(fact: Paid | Promised, event: Event) -> Wording:
    if isinstance(fact, Promised):
        reason = _paid_for_what(fact.row, fact.times)
        deed = gifts.gave_or_cost(who(*event.players), [fact.gift])
        return personal(f"{reason[0].upper()}{reason[1:]} {deed}.")
    gains = _payments(payment for payment in fact.payments if payment.amount >= 0)
    losses = _payments(payment for payment in fact.payments if payment.amount < 0)
    deeds = (("earned", gains), ("lost", losses))
    words = ", and ".join(f"{verb} {listed(each)}" for verb, each in deeds if each)
    totals = in_log(f", making {gifts.quantities(fact.outcome.totals)}")
    if fact.outcome.reason == "capture":
        return personal(f"{doer(*event.players)} {words}{TIMES}{totals}.")
    return personal(f"{who(*event.players)} {words}{totals}.")


def _payments(payments: Iterable[Payment]) -> list[str]:
    """Those for one reason together: "1 score and 10 gold for the win"."""
    by_reason = defaultdict(list)
    for row, times, amount, rolls in payments:
        size = replace(row.amount, number=abs(row.amount.number))
        dice = f" ({size}, rolled {listed(rolls, most=_MOST_ROLLS_SHOWN)})" if rolls else ""
        by_reason[_paid_for_what(row, times) + dice].append(Quantity(abs(amount), row.gives))
    return [f"{listed(amounts)} for {reason}" for reason, amounts in by_reason.items()]


def _paid_for_what(row: Earning, times: int) -> str:
    """What a row was paid for so many times: "the win", "3 tiles with Mine" or "10 under Kills"."""
    counted_up = times * row.per
    if row.tally_on:
        return f"{counted_up} under {row.paid_for}"
    if row.occasion == "tile":
        feature = f" with {row.paid_for}" if row.is_for_a_feature else ""
        return counted(counted_up, "tile") + feature
    if row.per > 1:
        return f"every {ordinal(row.per)} {row.paid_for}"
    return f"winning by {row.margin} or more" if row.margin else f"the {row.paid_for}"
