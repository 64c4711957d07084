"""Where a Joura campaign stands, and the outcomes that change it."""

from collections import Counter
from dataclasses import dataclass, field

from rules.board import Tile
from rules.events import Outcome, State
from rules.rows import PlayerId


@dataclass
class JouraState(State):
    owners: dict[Tile, PlayerId | None] = field(default_factory=dict)
    order: list[PlayerId] = field(default_factory=list)
    pairings: list["Pairing"] = field(default_factory=list)
    games_short: dict[PlayerId, int] = field(default_factory=dict)
    """Over the whole campaign, the pairings that each player went without."""
    conquests: list["Conquest"] = field(default_factory=list)
    previous_owners: dict[Tile, PlayerId | None] = field(default_factory=dict)
    """Of the tiles that changed hands in the latest closing."""
    tallies: list["Tally"] = field(default_factory=list)
    """One for each closing, set-up first."""
    best_generals: tuple[PlayerId, ...] = ()

    def tile_counts(self) -> Counter[PlayerId]:
        return Counter(owner for owner in self.owners.values() if owner)


@dataclass(frozen=True)
class BoardLaid(Outcome):
    owners: dict[Tile, PlayerId | None]

    def apply(self, state: JouraState) -> None:
        state.owners = dict(self.owners)


@dataclass(frozen=True)
class TileGiven(Outcome):
    """By the draft or by the organiser."""

    tile: Tile
    owner: PlayerId | None

    def apply(self, state: JouraState) -> None:
        state.owners[self.tile] = self.owner


@dataclass(frozen=True)
class Conquest(Outcome):
    turn: int
    player: PlayerId
    tile: Tile
    dice: tuple[int, ...]
    modifier: int
    needs: int
    captured: bool
    counter: bool

    def apply(self, state: JouraState) -> None:
        state.conquests.append(self)
        if self.captured:
            state.owners[self.tile] = self.player

    def faces(self) -> tuple[int, ...]:
        return self.dice


@dataclass(frozen=True)
class Tally(Outcome):
    """The count that ends a closing. The closed turn's order and pairings lapse with it."""

    scores: dict[str, int]
    tiles: dict[PlayerId, int]
    previous_owners: dict[Tile, PlayerId | None]

    def apply(self, state: JouraState) -> None:
        state.tallies.append(self)
        state.previous_owners = self.previous_owners
        state.order, state.pairings = [], []


@dataclass(frozen=True)
class NextInOrder(Outcome):
    player: PlayerId

    def apply(self, state: JouraState) -> None:
        state.order.append(self.player)


@dataclass(frozen=True)
class Pairing(Outcome):
    challenger: PlayerId
    defender: PlayerId
    points: tuple[int, int]
    """The challenger's army size, then the defender's."""
    bonus_to: PlayerId | None
    bonus: str
    """As it applies to any size of game: "+10%"."""

    def apply(self, state: JouraState) -> None:
        state.pairings.append(self)

    @property
    def players(self) -> tuple[PlayerId, PlayerId]:
        return self.challenger, self.defender


@dataclass(frozen=True)
class WentShort(Outcome):
    player: PlayerId
    games_so_far: int
    """The pairings that they have gone without, this turn's included."""

    def apply(self, state: JouraState) -> None:
        state.games_short[self.player] = self.games_so_far


@dataclass(frozen=True)
class BestGenerals(Outcome):
    players: tuple[PlayerId, ...]

    def apply(self, state: JouraState) -> None:
        state.best_generals = self.players


OUTCOMES = (BoardLaid, TileGiven, Conquest, Tally, NextInOrder, Pairing, WentShort, BestGenerals)
