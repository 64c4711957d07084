"""What happens in a campaign, and the state that it adds up to.

An outcome is final, and applying it only assigns. So mending a rule never rewrites history.
"""

from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar, dataclass_transform

from rules.dice import Roll
from rules.rows import DRAW, PlayerId, Tile

Phase = Literal["setup", "open", "playoff", "finished"]
Audience = Literal["verdict", "headline", "everyone", "players", "log"]
"""Who is told of an event: everyone, and how prominently; its own players; or the Log alone."""


@dataclass_transform(frozen_default=True, eq_default=False)
class Fact:
    """What happened and why, as data. Every subclass has a wording, which the Record keeps.

    A subclass is a dataclass. Only the type check holds it to `frozen`, which costs no start-up.
    """

    def __init_subclass__(cls, *, frozen: bool = True) -> None:
        super().__init_subclass__()
        dataclass(cls, eq=False, repr=False)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Outcome:
    """A change to the state. A subclass is a frozen dataclass, and the Record keeps every one."""

    stored_as: ClassVar[str]
    """Its name in the Record, which outlasts the class's."""
    is_announced: ClassVar[bool] = True
    """Whether a correction keeps it, if it is part of how the next turn opened."""

    def __init_subclass__(cls, stored_as: str = "") -> None:
        dataclass(cls, frozen=True)
        if stored_as:
            cls.stored_as = stored_as
            _STORED.append(cls)

    def apply(self, state: Any) -> None:
        raise NotImplementedError

    def faces(self) -> tuple[int, ...] | None:
        """The dice that it shows, if any, for `verify` to hold against the rolls."""
        return None


_STORED: list[type[Outcome]] = []


def outcomes_in(*modules: str) -> tuple[type[Outcome], ...]:
    """Those that these modules or packages define. Ask once they have all been imported."""
    return tuple(kind for kind in _STORED if kind.__module__.startswith(modules))


class Event(NamedTuple):
    """One thing that happened: a line of the Log, a change to the state, or both."""

    turn: int
    wording: str
    """What is said of it, once that has been made from `fact`. Empty for book-keeping."""
    rule: str = ""
    players: tuple[PlayerId, ...] = ()
    outcome: Outcome | None = None
    rolls: tuple[Roll, ...] = ()
    by_job: bool = False
    """The job chose for someone who had not."""
    audience: Audience | None = None
    """None for book-keeping, and for the plain sentences that formats 1 and 2 have as wording."""
    cause: "GameResult | None" = None
    """The game that it came of."""
    fact: Fact | None = None


@dataclass
class State:
    """Where a campaign stands. Its collections hold immutable values, so a copy can be shallow."""

    phase: Phase = "setup"
    turn: int = 0
    seated: set[PlayerId] = field(default_factory=set)
    games: list["GameResult"] = field(default_factory=list)
    winners: tuple[str, ...] = ()
    benched: set[PlayerId] = field(default_factory=set)
    expected_since: dict[PlayerId, int] = field(default_factory=dict)
    """G8: the turn in which each player joined, or last came off the bench."""

    @property
    def is_running(self) -> bool:
        return self.phase in ("open", "playoff")

    @property
    def has_games_for_all(self) -> bool:
        """Whether every player can count on a game in the open turn."""
        return True

    @property
    def paired_games(self) -> list[tuple[PlayerId, ...]]:
        """The players of each game that has been issued for the open turn, the challenger first."""
        return []

    @property
    def last_closed(self) -> int:
        """The latest turn to have closed, or −1 before set-up."""
        return self.turn if self.phase == "finished" else self.turn - 1

    def apply(self, events: Iterable[Event]) -> Self:
        for event in events:
            if event.outcome:
                event.outcome.apply(self)
        return self

    def copy(self) -> Self:
        fields = vars(self).copy()
        for name, value in fields.items():
            if isinstance(value, (dict, list, set)):
                fields[name] = value.copy()
        return type(self)(**fields)

    def fits(self, players: Container[PlayerId], tiles: Collection[Tile]) -> bool:
        """Whether it names only these players and tiles. That of a forged Record may not."""
        return all(player in players for player in self.seated | self.benched)


class Joined(Outcome, stored_as="Joined"):
    """G4: a player is seated."""

    player: PlayerId

    def apply(self, state: State) -> None:
        state.seated.add(self.player)
        state.expected_since[self.player] = max(1, state.turn)


class GameResult(Outcome):
    """A game that counted."""

    turn: int
    unplayed: bool = field(default=False, kw_only=True)
    """G6: nobody reported it, and the settings gave its result."""
    notes: str = field(default="", kw_only=True, compare=False)

    @property
    def players(self) -> tuple[PlayerId, ...]:
        raise NotImplementedError

    @property
    def victors(self) -> tuple[PlayerId, ...]:
        """Those who won it. Empty for a draw."""
        raise NotImplementedError

    def apply(self, state: State) -> None:
        state.games.append(self)

    def result_for(self, player: PlayerId) -> Literal["won", "drawn", "lost"]:
        if not self.victors:
            return "drawn"
        return "won" if player in self.victors else "lost"


class Played(GameResult, stored_as="Played"):
    """A game between two."""

    player: PlayerId
    opponent: PlayerId
    winner: PlayerId
    late_from: int | None = None
    """G9: the turn in which it was played, if that is not the one that counted it."""

    @property
    def players(self) -> tuple[PlayerId, PlayerId]:
        return self.player, self.opponent

    @property
    def victors(self) -> tuple[PlayerId, ...]:
        return () if self.winner == DRAW else (self.winner,)


class Reached(Outcome, stored_as="Reached"):
    """G3: a turn opens, or the campaign ends."""

    phase: Phase
    turn: int
    winners: tuple[str, ...] = ()

    def apply(self, state: State) -> None:
        state.phase, state.turn, state.winners = self.phase, self.turn, self.winners


StateT = TypeVar("StateT", bound=State)
