"""An Au'daan campaign: its settings and rows, its state, and the outcomes that change it."""

from collections.abc import Collection, Container
from dataclasses import dataclass, field
from typing import Literal

from rules.closing import Closing
from rules.events import Fact, Outcome, State
from rules.hexagons import Corner, corners_of
from rules.inputs import CommonSettings, Inputs
from rules.rows import Order, PlayerId, Row, TableRoll, Tile


@dataclass(frozen=True, kw_only=True)
class Settings(CommonSettings):
    """Au'daan's settings."""

    xp_per_game: int = 1
    xp_per_win: int = 1
    apocalyptic_tiles_per_turn: int = 2
    apocalypse_lasts: Literal["campaign", "turn"] = "campaign"
    movement_per_game: int = 1
    movement_per_win: int = 1
    outside_games: int = 1
    loser_may_take_a_spaceport_corner: bool = True
    without_a_route: Literal["advance", "stay"] = "advance"
    edge_cost: int = 2
    apocalypse_cost: int = 3
    apocalypse_touches: Literal["corner", "edge"] = "corner"
    line_cost: int = 3
    free_edges: int = 1


AudaanInputs = Inputs[Settings]


class AudaanOrder(Order):
    """A row of Au'daan's Orders."""

    route: tuple[Corner, ...] | Literal["stay", "advance", "sprint"] = ()
    push_back: tuple[PlayerId, ...] = ()
    retreat_to: Corner | None = None
    spend_xp: int = 0
    spend_on: str = ""


class AudaanRoll(TableRoll):
    """A row of Au'daan's Dice."""

    FOR_NOBODY = ("apocalypse",)


class Effect(Row, stored_as="Effects"):
    """A row of Effects."""

    roll: int
    name: str
    text: str = ""


Path = tuple[Corner, ...]


@dataclass
class AudaanState(State):
    """Where everyone stands, what they have earned, and the weather."""

    ways: dict[PlayerId, Path] = field(default_factory=dict)
    """A8: the corners that led to where each player stands, less those undone."""
    trails: dict[PlayerId, tuple[Path, ...]] = field(default_factory=dict)
    """A10: each player's line, in unbroken runs."""
    xp: dict[PlayerId, int] = field(default_factory=dict)
    purchases: list["Purchase"] = field(default_factory=list)
    moves: list["Move"] = field(default_factory=list)
    resting: set[PlayerId] = field(default_factory=set)
    apocalyptic: frozenset[Tile] = frozenset()
    effects: dict[Tile, "Weather"] = field(default_factory=dict)
    progress: list["Progress"] = field(default_factory=list)
    """One for each closing, set-up first."""

    def position(self, player: PlayerId) -> Corner:
        return self.ways[player][-1]

    @property
    def starts(self) -> dict[PlayerId, Corner]:
        return {player: trails[0][0] for player, trails in self.trails.items()}

    def fits(self, players: Container[PlayerId], tiles: Collection[Tile]) -> bool:
        corners = corners_of(tuple(tiles)).neighbours
        runs = [*self.ways.values(), *(run for trail in self.trails.values() for run in trail)]
        named = {*self.winners, *(move.player for move in self.moves)}
        return (
            super().fits(players, tiles)
            and named <= self.seated == self.ways.keys() == self.trails.keys() == self.xp.keys()
            and all(run and corners.keys() >= set(run) for run in runs)
            and set(tiles) >= {*self.apocalyptic, *self.effects}
            and len(self.progress) == self.last_closed + 1
        )

    def walk(self, player: PlayerId, path: Path) -> None:
        *earlier, latest = self.trails.get(player, ((),))
        self.trails[player] = (*earlier, latest + path)
        self.ways[player] = self.ways.get(player, ()) + path


AudaanClosing = Closing[AudaanState, Settings]


class Placed(Outcome, stored_as="Placed"):
    """A start, or the organiser's `move to`. No push-back goes behind it."""

    player: PlayerId
    corner: Corner

    def apply(self, state: AudaanState) -> None:
        state.seated.add(self.player)
        state.xp.setdefault(self.player, 0)
        state.ways[self.player] = (self.corner,)
        state.trails[self.player] = (*state.trails.get(self.player, ()), (self.corner,))


class Experience(Outcome, stored_as="Experience"):
    """A player's XP in hand changes."""

    player: PlayerId
    in_hand: int

    def apply(self, state: AudaanState) -> None:
        state.xp[self.player] = self.in_hand


class Purchase(Outcome, Fact, stored_as="Purchase"):
    """A3: a player spends XP."""

    player: PlayerId
    cost: int
    item: str
    in_hand: int

    def apply(self, state: AudaanState) -> None:
        state.purchases.append(self)
        state.xp[self.player] = self.in_hand


class Retreat(Outcome, stored_as="Retreat"):
    """A7: a contest's loser walks away."""

    player: PlayerId
    path: Path

    def apply(self, state: AudaanState) -> None:
        state.walk(self.player, self.path)


class PushedBack(Outcome, stored_as="PushedBack"):
    """A8: a player's way is cut short."""

    player: PlayerId
    way: Path

    def apply(self, state: AudaanState) -> None:
        state.ways[self.player] = self.way
        state.trails[self.player] = (*state.trails.get(self.player, ()), self.way[-1:])


class Move(Outcome, stored_as="Move"):
    """A player's move in one turn, which may be no move at all."""

    turn: int
    player: PlayerId
    points: int
    path: Path
    costs: tuple[int, ...]

    def apply(self, state: AudaanState) -> None:
        state.moves.append(self)
        state.walk(self.player, self.path)


class Progress(Outcome, stored_as="Progress"):
    """The count that ends a closing."""

    edges_left: dict[PlayerId, int]
    resting: tuple[PlayerId, ...]

    def apply(self, state: AudaanState) -> None:
        state.progress.append(self)
        state.resting = set(self.resting)


class Apocalypse(Outcome, stored_as="Apocalypse"):
    """A4: all the Apocalyptic tiles. It begins a Roll, and so clears the last one's effects."""

    tiles: tuple[Tile, ...]

    def apply(self, state: AudaanState) -> None:
        state.apocalyptic, state.effects = frozenset(self.tiles), {}


class Weather(Outcome, Fact, stored_as="Weather"):
    """A5: the tiles that rolled one effect."""

    face: int
    name: str
    text: str
    tiles: tuple[Tile, ...]

    def apply(self, state: AudaanState) -> None:
        state.effects.update(dict.fromkeys(self.tiles, self))

    def faces(self) -> tuple[int, ...]:
        return (self.face,) * len(self.tiles)
