"""C8, C16: what players earn, and the stocks that they keep."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from rules.conquest.earnings import stocks_given
from rules.conquest.gifts import Paid, Payment, Promised
from rules.conquest.inputs import (
    ARMY_POINTS,
    BANNERS,
    CLAIMS,
    NOT_STOCKS,
    SCORE,
    SCORE_TALLY,
    TILES,
    Amount,
    Earning,
    tally_field,
)
from rules.conquest.state import Gift
from rules.events import Event
from rules.inputs import Roster
from rules.rows import PlayerId, Quantity
from rules.words import counted, listed, ordinal
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.blocks import Block, Labelled, Line, labelled
from sheets_sync.rulesets.conquest.conditions import if_in_words
from sheets_sync.rulesets.conquest.mechanism import Briefing, Mechanism, TurnRules
from sheets_sync.rulesets.contract import Chapters
from sheets_sync.rulesets.facts import Wording, personal, wording_of
from sheets_sync.rulesets.news import Fixture
from sheets_sync.rulesets.views import Choice, Option, name_in_standings
from sheets_sync.rulesets.wording import TIMES, doer, in_log, who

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


def _chapters(rules: TurnRules) -> Chapters:
    return {"What you earn": _earnings(rules)}


def _earnings(rules: TurnRules) -> Iterator[str]:
    elsewhere = (ARMY_POINTS,) if rules.has_banners else (ARMY_POINTS, BANNERS)
    rows = [row for row in rules.earnings if row.gives not in elsewhere]
    yield from earning_sentences(rows, rules.inputs.roster)
    if any(_occasion(row).startswith("Income") for row in rows):
        yield "Income comes with each turn, whether or not you play."
    if any(row.margin is not None for row in rows):
        yield "The margin is the difference between Score and Opponent score on Results."
    if any(each.test in _OF_LAND_OR_STOCKS for row in rules.earnings for each in row.conditions):
        yield "Where these rules ask about your land or stocks, they go by how the last turn ended."
    if stocks := stocks_given(rules.inputs):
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
    words = amount_in_words(amount, gives)
    if gives in (ARMY_POINTS, BANNERS) and amount.number > 0:
        words = words.replace(" ", " more ", 1)
    comes_at_once = row.gives_a_stock or (row.occasion == "game" and gives == CLAIMS)
    return words if comes_at_once or row.occasion in ("turn", "tile") else f"{words} next turn"


class _Briefing(Briefing):
    def report(self) -> dict[str, Any]:
        state, roster, stocks = self.state, self.roster, stocks_given(self.inputs)
        return {
            "stocks": {
                roster.name(player): {stock: state.stock(player, stock) for stock in stocks}
                for player in roster.in_order(state.seated)
            },
        }

    def of_player(self, player: PlayerId) -> Iterator[Labelled]:
        yield from labelled("In hand", [listed(self._in_hand(player))])
        yield from labelled("Games earn", self._what_games_earn)

    def choices(self, player: PlayerId, enemies: Sequence[PlayerId]) -> Iterator[Choice]:
        titles = dict.fromkeys(
            r.paid_for for r in self.turn.earnings.rows if r.tally_on == "Orders"
        )
        if titles:
            yield Choice("Report", [Option(title, {}, (tally_field(title),)) for title in titles])

    def beyond_the_result(self, fixture: Fixture) -> Iterator[str]:
        for row in self.turn.earnings.rows:
            if row.margin is not None or (row.tally_on and row.paid_for == SCORE_TALLY):
                yield from ("score", "opponent_score")
            elif row.tally_on == "Results":
                yield from (tally_field(row.paid_for, is_opponents=each) for each in (False, True))
            yield from (c.test for c in row.conditions if c.test in ("massacre", "conceded"))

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

    def _in_hand(self, player: PlayerId) -> Iterator[Quantity | str]:
        for stock in self._stocks:
            yield Quantity(self.state.stock(player, stock), stock)
        if (claims := self.turn.earnings.total(player, CLAIMS)) > 0:
            yield f"{counted(claims, 'claim')} for this turn"

    @cached_property
    def _stocks(self) -> list[str]:
        """Those that are shown as in hand. Score that was earned is part of the side's score."""
        return [stock for stock in stocks_given(self.inputs) if stock != SCORE]

    @cached_property
    def _what_games_earn(self) -> list[str]:
        rows = [row for row in self.turn.earnings.rows if row.occasion == "game"]
        return list(earning_sentences(rows, self.roster))


def quantities(amounts: Mapping[str, int]) -> str:
    """Some stocks in words: "3 score and 120 gold"."""
    return listed(Quantity(amount, stock) for stock, amount in amounts.items())


@wording_of.register
def _paid(fact: Paid, event: Event) -> Wording:
    gains = _payments(payment for payment in fact.payments if payment.amount >= 0)
    losses = _payments(payment for payment in fact.payments if payment.amount < 0)
    deeds = [f"earned {listed(gains)}"] if gains else []
    if losses:
        deeds.append(f"lost {listed(losses)}")
    words = ", and ".join(deeds)
    totals = in_log(f", making {quantities(fact.outcome.totals)}")
    if fact.outcome.reason == "capture":
        return personal(f"{doer(*event.players)} {words}{TIMES}{totals}.")
    return personal(f"{who(*event.players)} {words}{totals}.")


def amount_in_words(amount: Amount, gives: str) -> str:
    """So much of something: "1 claim", "5% army points" or "2D6 gold"."""
    is_one = abs(amount.number) == 1 and not (amount.dice or amount.is_percent)
    return f"{amount} {gives.removesuffix('s') if is_one and gives in NOT_STOCKS else gives}"


def occasions_told(row: Earning, times: int) -> str:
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


def _payments(payments: Iterable[Payment]) -> list[str]:
    """Those for one reason together: "1 score and 10 gold for the win"."""
    by_reason = defaultdict(list)
    for row, times, amount, rolls in payments:
        size = replace(row.amount, number=abs(row.amount.number))
        dice = f" ({size}, rolled {listed(rolls, most=_MOST_ROLLS_SHOWN)})" if rolls else ""
        by_reason[occasions_told(row, times) + dice].append(Quantity(abs(amount), row.gives))
    return [f"{listed(amounts)} for {reason}" for reason, amounts in by_reason.items()]


def gave_or_cost(to_whom: str, gifts: Sequence[Gift]) -> str:
    """The end of a sentence: "gave Ann 10 gold, and cost Ann 5% army points for turn 3"."""
    gains = [gift_told(gift) for gift in gifts if gift.amount.number >= 0]
    losses = [gift_told(gift) for gift in gifts if gift.amount.number < 0]
    deeds = (("gave", gains), ("cost", losses))
    return ", and ".join(f"{verb} {to_whom} {listed(each)}" for verb, each in deeds if each)


def gift_told(gift: Gift) -> str:
    what = amount_in_words(replace(gift.amount, number=abs(gift.amount.number)), gift.gives)
    if gift.is_for_one_game:
        return what if gift.gives == CLAIMS else f"{what} for this game"
    if gift.gives == TILES:
        return f"{what} at the end of turn {gift.turn}"
    return f"{what} for turn {gift.turn}" if gift.gives in NOT_STOCKS else what


@wording_of.register
def _promised(fact: Promised, event: Event) -> Wording:
    reason = occasions_told(fact.row, fact.times)
    deed = gave_or_cost(who(*event.players), [fact.gift])
    return personal(f"{reason[0].upper()}{reason[1:]} {deed}.")


MECHANISM = Mechanism(chapters=_chapters, briefing=_Briefing)
