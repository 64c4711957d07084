"""What happens in a campaign, and the state that it adds up to.

An outcome is final, and applying it only assigns. So mending a rule never rewrites history.
The Record stores the names of outcome classes and of their fields.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Self, TypeVar

from rules.dice import Roll
from rules.problems import Problem
from rules.rows import DRAW, PlayerId

Phase = Literal["setup", "open", "playoff", "finished"]


class Outcome(ABC):
    @abstractmethod
    def apply(self, state: Any) -> None: ...

    def faces(self) -> tuple[int, ...] | None:
        """The dice that it shows, if any, for `verify` to hold against the rolls."""
        return None


class Event(NamedTuple):
    turn: int
    text: str
    """The Log's sentence. Empty for book-keeping."""
    rule: str = ""
    players: tuple[PlayerId, ...] = ()
    outcome: Outcome | None = None
    rolls: tuple[Roll, ...] = ()
    by_job: bool = False
    """The job chose for someone who had not."""


@dataclass
class State:
    """Collections hold only immutable values, so that `copy` can be shallow."""

    phase: Phase = "setup"
    turn: int = 0
    seated: set[PlayerId] = field(default_factory=set)
    games: list["Played"] = field(default_factory=list)
    winners: tuple[str, ...] = ()

    @property
    def is_running(self) -> bool:
        return self.phase in ("open", "playoff")

    @property
    def last_closed(self) -> int:
        """−1 before set-up."""
        return self.turn if self.phase == "finished" else self.turn - 1

    def apply(self, events: Iterable[Event]) -> Self:
        for event in events:
            if event.outcome:
                event.outcome.apply(self)
        return self

    def copy(self) -> Self:
        return type(self)(**{name: copy(value) for name, value in vars(self).items()})


@dataclass(frozen=True)
class Joined(Outcome):
    player: PlayerId

    def apply(self, state: State) -> None:
        state.seated.add(self.player)


@dataclass(frozen=True)
class Played(Outcome):
    turn: int
    player: PlayerId
    opponent: PlayerId
    winner: PlayerId

    def apply(self, state: State) -> None:
        state.games.append(self)

    def result_for(self, player: PlayerId) -> Literal["won", "drawn", "lost"]:
        return "drawn" if self.winner == DRAW else "won" if self.winner == player else "lost"


@dataclass(frozen=True)
class Reached(Outcome):
    """G3: a turn opens, or the campaign ends."""

    phase: Phase
    turn: int
    winners: tuple[str, ...] = ()

    def apply(self, state: State) -> None:
        state.phase, state.turn, state.winners = self.phase, self.turn, self.winners


StateT = TypeVar("StateT", bound=State)


class Journal(Generic[StateT]):
    """Collects a closing's events and problems, keeping its own copy of the state up to date."""

    def __init__(self, state: StateT) -> None:
        self.state = state.copy()
        self.events: list[Event] = []
        self.problems: list[Problem] = []

    def tell(
        self,
        text: str,
        rule: str,
        players: Iterable[PlayerId] = (),
        outcome: Outcome | None = None,
        rolls: Iterable[Roll] = (),
        *,
        by_job: bool = False,
    ) -> None:
        if outcome:
            outcome.apply(self.state)
        event = Event(self.state.turn, text, rule, tuple(players), outcome, tuple(rolls), by_job)
        self.events.append(event)

    def note(self, outcome: Outcome) -> None:
        """Book-keeping that needs no sentence."""
        self.tell("", "", (), outcome)

    def repeat(self, events: Iterable[Event], *kinds: type[Outcome]) -> bool:
        """Keep those of the events that are of these kinds. Returns whether there were any."""
        kept = [event for event in events if isinstance(event.outcome, kinds)]
        self.events += kept
        self.state.apply(kept)
        return bool(kept)
