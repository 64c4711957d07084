"""Everything that one closing goes by, dice apart."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from rules.board import Tile, place
from rules.events import Event, State
from rules.problems import Source
from rules.rows import EVERY_TURN, BoardTile, Order, Player, PlayerId, Row
from rules.words import listed


@dataclass(frozen=True, kw_only=True)
class CommonSettings:
    turns: int = 5
    table_dice: bool = True


class Roster:
    """The players, in the order of the Players tab."""

    def __init__(self, players: Iterable[Player]) -> None:
        self._players = {player.id: player for player in players}
        self._places = {player: place for place, player in enumerate(self._players)}

    def __iter__(self) -> Iterator[Player]:
        return iter(self._players.values())

    def __contains__(self, player: object) -> bool:
        return player in self._players

    def __getitem__(self, player: PlayerId) -> Player:
        return self._players[player]

    def name(self, player: PlayerId) -> str:
        """Also names a draw or an outsider."""
        known = self._players.get(player)
        return known.name if known else player.strip()

    def in_order(self, players: Iterable[PlayerId]) -> list[PlayerId]:
        return sorted(players, key=self._places.__getitem__)

    def names(self, players: Iterable[PlayerId]) -> list[str]:
        return [self.name(player) for player in self.in_order(players)]

    def listed(self, players: Iterable[PlayerId], most: int | None = None) -> str:
        return listed(self.names(players), most=most)

    def active(self, state: State, turn: int) -> list[PlayerId]:
        """G4: those who have joined and have not left."""
        return [p.id for p in self if p.id in state.seated and p.plays_in(turn)]

    def joining(self, state: State, turn: int) -> list[Player]:
        """G4: those who are seated when this turn opens."""
        return [p for p in self if p.id not in state.seated and p.plays_in(turn)]


SettingsT = TypeVar("SettingsT", bound=CommonSettings, covariant=True)
RowT = TypeVar("RowT", bound=Row)
OrderT = TypeVar("OrderT", bound=Order)


@dataclass(frozen=True)
class Inputs(Generic[SettingsT]):
    settings: SettingsT
    rows: Sequence[Row]
    """Of the set-up tabs, and those that this closing carries out, in row order."""
    issued: Sequence[Event] = ()
    """In a correction: how the next turn was opened the first time. That stands."""

    def of(self, kind: type[RowT]) -> list[RowT]:
        return [row for row in self.rows if isinstance(row, kind)]

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.of(Player))

    @cached_property
    def tiles(self) -> dict[Tile, BoardTile]:
        """In reading order."""
        return {row.tile: row for row in sorted(self.of(BoardTile), key=lambda r: place(r.tile))}

    def first_source(self, kind: type[Row]) -> Source:
        """Where to report a problem with a tab as a whole."""
        return self.of(kind)[0].source

    def orders(self, kind: type[OrderT], field: str) -> dict[PlayerId, OrderT]:
        """Each player's row that decides this field: numbered over standing, later over earlier."""
        filled = [order for order in self.of(kind) if getattr(order, field)]
        return {o.player: o for o in sorted(filled, key=lambda order: order.turn != EVERY_TURN)}
