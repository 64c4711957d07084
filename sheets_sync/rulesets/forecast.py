"""What a rule set gives `simulate`: made-up results, what to count, and what the counts mean."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple, TypeVar

from rules.inputs import Inputs
from rules.rows import GameRow, PlayerId, Report, TurnRow
from sheets_sync import rulesets
from sheets_sync.drawing.blocks import Block
from sheets_sync.rulesets.chance import Chance

Pair = tuple[PlayerId, PlayerId]
GameRowT = TypeVar("GameRowT", bound=GameRow)

PretendResults = Callable[[Any, Inputs[Any], int, Random], Sequence[TurnRow]]
"""Gives games, and any orders that report figures.

It is given the state, its turn's inputs, and the games that each wants if nobody is paired.
"""

Observation = Hashable
"""Something that was true of one campaign, such as ("best general", "Ann")."""


@dataclass(frozen=True)
class Sample:
    """The facts of all the campaigns that were played."""

    facts: Counter[Observation]
    runs: int
    games_each: int

    def chance(self, fact: Observation, given: Observation | None = None) -> Chance:
        return Chance(self.facts[fact], self.runs if given is None else self.facts[given])


class Forecast(NamedTuple):
    """What a sample comes to, for people and for programs."""

    assumptions: list[str]
    tables: list[Block]
    report: dict[str, Any]
    """The rule set's keys of the JSON."""
    advice: list[str]
    """Empty if no figure is bad."""


class Forecaster(NamedTuple):
    """A rule set's way to count facts, and to make a forecast of them."""

    observe: Callable[[Sequence[Any], Inputs[Any]], Iterable[Observation]]
    """Is given today's state, followed by the state after each pretend closing."""
    conclude: Callable[[Sample, Any, Inputs[Any]], Forecast]
    """Is given today's state."""


def forecaster_of(rules: str) -> Forecaster:
    forecaster: Forecaster = rulesets.part(rules, "forecast").FORECASTER
    return forecaster


def pretend_results_of(rules: str) -> PretendResults:
    pretend_results: PretendResults = rulesets.part(rules, "pretend").pretend_results
    return pretend_results


def coin_tosses(
    kind: type[Report], turn: int, pairs: Iterable[Pair], random: Random
) -> list[Report]:
    """A row for each pair, which either is as likely to win."""
    return [
        kind(turn=turn, player=one, opponent=other, winner=random.choice((one, other)))
        for one, other in pairs
    ]


def numbered(rows: Iterable[GameRowT], played: Iterable[GameRow]) -> list[GameRowT]:
    """The rows with rematches numbered, or G1 would take them for one game reported twice."""
    taken: set[Hashable] = {row.identity for row in played if row.is_played}
    distinct = []
    for first in rows:
        row = first
        while row.identity in taken:
            row = replace(row, game=row.game + 1)
        taken.add(row.identity)
        distinct.append(row)
    return distinct
