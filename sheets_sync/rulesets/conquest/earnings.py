"""C8: what players earn, and the stocks that they keep."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from rules.conquest.earnings import stocks_given
from rules.conquest.inputs import (
    ARMY_POINTS,
    BANNERS,
    CLAIMS,
    Amount,
    Earning,
)
from rules.conquest.tallies import leaders
from rules.rows import PlayerId, Quantity
from rules.words import counted, listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Labelled, Line, labelled
from sheets_sync.rulesets.conquest.mechanism import Briefing, Mechanism, OpenTurn, TurnRules
from sheets_sync.rulesets.contract import Chapters
from sheets_sync.rulesets.standings import name_in_standings

_OCCASIONS = {
    "win": "Win a game",
    "draw": "Draw a game",
    "loss": "Lose a game",
    "capture": "Take a tile",
}
_SINGULARS = {CLAIMS: "claim", BANNERS: "banner", ARMY_POINTS: "army point"}


def _chapters(rules: TurnRules) -> Chapters:
    return {"What you earn": _earnings(rules)}


def _earnings(rules: TurnRules) -> Iterator[str]:
    elsewhere = (ARMY_POINTS,) if rules.has_banners else (ARMY_POINTS, BANNERS)
    rows = [row for row in rules.earnings if row.gives not in elsewhere]
    yield from earning_sentences(rows)
    if any(_occasion(row).startswith("Income") for row in rows):
        yield "Income comes with each turn, whether or not you play."
    if any(row.margin is not None for row in rows):
        yield "The margin is the difference between Score and Opponent score on Results."
    if stocks := dict.fromkeys(row.gives for row in rows if row.gives_a_stock):
        yield f"You keep {listed(stocks)} from turn to turn."


def earning_sentences(rows: Sequence[Earning]) -> Iterator[str]:
    """What these rows give, such as "Win a game: 3 claims and 10 gold."."""
    gains = defaultdict(list)
    for row in _added_up(rows):
        if row.amount.number:
            gains[_occasion(row)].append(_gain(row))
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
    if row.margin is not None:
        return f"Win by {row.margin} or more, on top of that"
    if row.paid_for in _OCCASIONS:
        return _OCCASIONS[row.paid_for]
    # Army points and banners are worked out afresh, so "income" would suggest that they grow.
    if row.gives in (ARMY_POINTS, BANNERS):
        return (
            "For everyone" if row.paid_for == "turn" else f"For each {row.paid_for} that you hold"
        )
    each = "" if row.paid_for == "turn" else f", for each {row.paid_for} that you hold"
    return f"Income{each}"


def _gain(row: Earning) -> str:
    amount = row.amount
    is_one = abs(amount.number) == 1 and not (amount.dice or amount.is_percent)
    unit = _SINGULARS.get(row.gives, row.gives) if is_one else row.gives
    is_extra = row.gives in (ARMY_POINTS, BANNERS) and amount.number > 0
    return f"{amount} more {unit}" if is_extra else f"{amount} {unit}"


class _Briefing(Briefing):
    def of_player(self, player: PlayerId) -> Iterator[Labelled]:
        yield from labelled("In hand", [listed(self._in_hand(player))])
        yield from labelled("Games earn", self._what_games_earn)

    def standings(self, colours: Mapping[PlayerId, Colour]) -> Iterator[Block]:
        state, stocks = self.state, stocks_given(self.inputs)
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

    def _in_hand(self, player: PlayerId) -> Iterator[Quantity | str]:
        for stock in stocks_given(self.inputs):
            yield Quantity(self.state.stock(player, stock), stock)
        if (claims := self.turn.earnings.total(player, CLAIMS)) > 0:
            yield f"{counted(claims, 'claim')} for this turn"

    @cached_property
    def _what_games_earn(self) -> list[str]:
        rows = self.turn.earnings.rows
        return list(earning_sentences([row for row in rows if row.is_for_a_game]))


def _report(turn: OpenTurn) -> dict[str, Any]:
    state, roster, stocks = turn.state, turn.inputs.roster, stocks_given(turn.inputs)
    return {
        "stocks": {
            roster.name(player): {stock: state.stock(player, stock) for stock in stocks}
            for player in roster.in_order(state.seated)
        },
        "table_rolls": [
            {
                "turn": roll.turn,
                "table": roll.table,
                "players": [roster.name(player) for player in roll.players],
                "tile": roll.tile,
                "dice": roll.dice,
                "name": roll.name or None,
            }
            for roll in state.table_rolls
        ],
        "awards": {each.title: roster.names(each.players) for each in leaders(state, turn.inputs)},
    }


MECHANISM = Mechanism(chapters=_chapters, briefing=_Briefing, report=_report)
