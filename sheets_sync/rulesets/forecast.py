"""What a rule set gives `simulate`: made-up results, what to count, and what the counts mean."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple, TypeVar

from rules.inputs import Inputs
from rules.rows import PlayerId, Report, TurnRow
from sheets_sync.drawing.blocks import Block

_Z = 1.96  # the true chance is within the range 19 times in 20
T = TypeVar("T")
Pair = tuple[PlayerId, PlayerId]

PretendResults = Callable[[Any, Inputs[Any], int, Random], Sequence[TurnRow]]
"""Gives games, and any orders that report figures.

It is given the state, its turn's inputs, and the games that each wants if nobody is paired.
"""

Observation = Hashable
"""Something that was true of one campaign, such as ("best general", "Ann")."""


class Chance(NamedTuple):
    """So many times out of so many."""

    times: int
    out_of: int

    @property
    def share(self) -> float:
        return self.times / self.out_of if self.out_of else 0

    @property
    def low(self) -> float:
        return self._bound(-1) if self.times else 0.0

    @property
    def high(self) -> float:
        return self._bound(+1) if self.times < self.out_of else 1.0

    def _bound(self, sign: int) -> float:
        """Wilson's interval. The usual "± two standard errors" claims certainty at 0% and 100%."""
        spread = _Z * math.sqrt(self.times * (1 - self.share) + _Z**2 / 4)
        return (self.times + _Z**2 / 2 + sign * spread) / (self.out_of + _Z**2)

    @property
    def percent(self) -> str:
        """The share in words. Only never is 0%, and only always is 100%."""
        whole = round(100 * self.share)
        if whole in (0, 100) and 0 < self.times < self.out_of:
            return "over 99%" if whole else "under 1%"
        return f"{whole}%"

    def __str__(self) -> str:
        if not self.out_of:
            return "never arose"
        return f"{self.percent} ({math.floor(100 * self.low)}–{math.ceil(100 * self.high)}%)"

    def as_json(self) -> dict[str, float] | None:
        if not self.out_of:
            return None
        shares = {"chance": self.share, "low": self.low, "high": self.high}
        return {key: round(share, 5) for key, share in shares.items()} | self._asdict()


Figures = Mapping[str, tuple[str, Chance]]
"""By its key in the JSON, each figure with its label."""


@dataclass(frozen=True)
class Sample:
    """The facts of all the campaigns that were played."""

    facts: Counter[Observation]
    runs: int
    games_each: int

    def chance(self, fact: Observation, given: Observation | None = None) -> Chance:
        return Chance(self.facts[fact], self.runs if given is None else self.facts[given])

    def certain(self, fact: tuple[object, ...], among: Iterable[T]) -> T | None:
        """The value with which the fact ends in every run, if there is one."""
        return next((each for each in among if self.facts[*fact, each] == self.runs), None)


class Forecast(NamedTuple):
    """What a sample comes to, for people and for programs."""

    assumptions: list[str]
    tables: list[Block]
    report: dict[str, Any]
    """The rule set's keys of the JSON."""
    advice: list[str]
    """Empty if no figure is bad."""

    def add_figures(self, figures: Figures, *notes: str) -> None:
        rows = [(label, str(chance)) for label, chance in figures.values()]
        self.tables.append(Block("How it goes", notes, rows=rows))
        self.report.update({key: chance.as_json() for key, (_, chance) in figures.items()})


class Forecaster(NamedTuple):
    """A rule set's way to make up results, to count what comes of them, and to forecast."""

    pretend_results: PretendResults
    observe: Callable[[Sequence[Any], Inputs[Any]], Iterable[Observation]]
    """Is given today's state, followed by the state after each pretend closing."""
    conclude: Callable[[Sample, Any, Inputs[Any]], Forecast]
    """Is given today's state."""


def coin_tosses(
    kind: type[Report], turn: int, pairs: Iterable[Pair], random: Random
) -> list[Report]:
    """A row for each pair, which either is as likely to win."""
    return [
        kind(turn=turn, player=one, opponent=other, winner=random.choice((one, other)))
        for one, other in pairs
    ]
