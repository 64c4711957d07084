"""Everything that one closing goes by, dice apart."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from rules.board import Board, hex_board, territory_board
from rules.events import Event, State
from rules.occasions import Published
from rules.problems import Source
from rules.rows import (
    EVERY_TURN,
    BoardTile,
    DatedSetting,
    Order,
    Player,
    PlayerId,
    Row,
    Tile,
    TurnRow,
)
from rules.words import grouped, listed

ASKS_FROM_REVISION = 2


@dataclass(frozen=True, kw_only=True)
class CommonSettings:
    """The settings that every rule set has."""

    turns: int = 5
    table_dice: bool = True
    different_words: tuple[str, ...] = ()

    @property
    def is_on_hexes(self) -> bool:
        return True


class Roster:
    """The players, in the order of the Players tab."""

    def __init__(self, players: Iterable[Player]) -> None:
        self._players = {player.id: player for player in players}
        self._places = {player: place for place, player in enumerate(self._players)}
        self.side_of = {player.id: player.side for player in self}
        self._side_names = {player.side: player.side_name or player.side for player in self}
        self._last_turns = {p.id: math.inf if p.last_turn is None else p.last_turn for p in self}
        self.sides = list(self._side_names)

    def __iter__(self) -> Iterator[Player]:
        return iter(self._players.values())

    def __contains__(self, player: object) -> bool:
        return player in self._players

    def __getitem__(self, player: PlayerId) -> Player:
        return self._players[player]

    def name(self, player: PlayerId) -> str:
        """The name to show for a player, a draw or an outsider."""
        known = self._players.get(player)
        return known.name if known else player.strip()

    def side_name(self, side: str) -> str:
        return self._side_names.get(side, side)

    @property
    def has_teams(self) -> bool:
        """Whether any player has an ally."""
        return len(self.sides) < len(self.side_of)

    def team_of(self, player: PlayerId) -> str:
        """Their side. Where there are no sides, each plays alone."""
        return self.side_of.get(player) or player

    def teams(self, players: Iterable[PlayerId]) -> list[list[PlayerId]]:
        """A game's players, side by side."""
        return list(grouped(players, self.team_of).values())

    def teams_for(self, player: PlayerId, players: Iterable[PlayerId]) -> list[list[PlayerId]]:
        """The `teams` as one of the players sees them: they come first, and so does their team."""
        return self.teams(dict.fromkeys([player, *players]))

    def versus(self, players: Iterable[PlayerId]) -> str:
        """A game's players in words: "Ann and Bob v Eve"."""
        return " v ".join(listed(map(self.name, team)) for team in self.teams(players))

    def enemies(self, player: PlayerId, among: Sequence[PlayerId]) -> list[PlayerId]:
        return [other for other in among if self.team_of(other) != self.team_of(player)]

    def in_order(self, players: Iterable[PlayerId]) -> list[PlayerId]:
        return sorted(players, key=self._places.__getitem__)

    def names(self, players: Iterable[PlayerId]) -> list[str]:
        return [self.name(player) for player in self.in_order(players)]

    def listed(self, players: Iterable[PlayerId], most: int | None = None) -> str:
        return listed(self.names(players), most=most)

    def active(self, state: State, turn: int) -> list[PlayerId]:
        """G4: those who have joined and have not left."""
        return [p for p, last in self._last_turns.items() if turn <= last and p in state.seated]

    def expected(self, state: State) -> list[PlayerId]:
        """G8: the active players of the open turn who are not benched."""
        return [player for player in self.active(state, state.turn) if player not in state.benched]

    def joining(self, state: State, turn: int) -> list[Player]:
        """G4: those who are seated when this turn opens."""
        return [p for p in self if p.id not in state.seated and p.plays_in(turn)]


SettingsT = TypeVar("SettingsT", bound=CommonSettings, covariant=True)
T = TypeVar("T")
RowT = TypeVar("RowT", bound=Row)
OrderT = TypeVar("OrderT", bound=Order)


@dataclass(frozen=True)
class Inputs(Generic[SettingsT]):
    """The settings and rows that one closing goes by."""

    settings: SettingsT
    rows: Sequence[Row]
    """Of the set-up tabs, and those that this closing carries out, in row order."""
    issued: Sequence[Event] = ()
    """In a correction: how the next turn was opened the first time. That stands."""
    revision: int | None = None
    """In a correction: the revision of the rules that first closed the turn."""
    published: Published | None = None
    """If the turn has closed before: what its dice were rolled for then."""
    setting_sources: Mapping[str, Source] = field(default_factory=dict)
    undated_settings: SettingsT | None = None
    """Those from before any From turn, once `at` has applied some."""
    late: Sequence[Any] = ()
    """G9: the rows of late games. They are not among `rows`, as they report no pairing."""
    _derived: dict[object, Any] = field(default_factory=dict, init=False, compare=False)

    @property
    def asks(self) -> bool:
        """Whether a doubt is an error (R3 to R5, D2). A turn that closed before that is spared."""
        return self.revision is None or self.revision >= ASKS_FROM_REVISION

    def setting_source(self, field: str) -> Source:
        """Where to report a problem with a setting."""
        return self.setting_sources.get(field, Source("Settings", 1))

    def at(self, turn: int) -> Self:
        """G5: these inputs with the settings that are in force in this turn."""
        dated = sorted(self.of(DatedSetting), key=lambda row: row.from_turn)
        if not dated:
            return self
        undated = self.undated_settings or self.settings
        in_force = {row.setting: row.value for row in dated if row.from_turn <= turn}
        in_force.pop("quorum_percent", None)  # the job's, which the rules do not see
        settings = replace(undated, **in_force)
        if settings == self.settings:
            return self
        return self._changed(settings=settings, undated_settings=undated)

    def with_rows(self, rows: Sequence[TurnRow]) -> Self:
        """These inputs with more rows for the turn. Nothing else is worked out again."""
        more = self._changed(rows=[*self.rows, *rows])
        added = {kind: [*self.of(kind), *own] for kind, own in _by_kind(rows).items()}
        vars(more).update(_derived=self._derived, _rows_by_kind=self._rows_by_kind | added)
        return more

    def derived(self, make: Callable[[Self], T]) -> T:
        """What `make` works out from the settings and set-up tabs alone, made only once."""
        if make not in self._derived:
            self._derived[make] = make(self)
        made: T = self._derived[make]
        return made

    def of(self, kind: type[RowT]) -> Sequence[RowT]:
        return self._rows_by_kind.get(kind, [])

    @cached_property
    def _rows_by_kind(self) -> dict[type[Row], list[Any]]:
        return _by_kind(self.rows)

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.of(Player))

    @cached_property
    def board(self) -> Board:
        rows = self.of(BoardTile)
        borders = tuple((row.tile, other) for row in rows for other in row.borders)
        make = hex_board if self.settings.is_on_hexes else territory_board
        return make(tuple(row.tile for row in rows), borders)

    @cached_property
    def tiles(self) -> dict[Tile, BoardTile]:
        """The rows of Board, in board order."""
        rows = {row.tile: row for row in self.of(BoardTile)}
        return {tile: rows[tile] for tile in self.board.tiles}

    def _changed(self, **changes: Any) -> Self:
        """A copy with the same set-up rows, which need not be worked through again."""
        changed = replace(self, **changes)
        kept = ("_rows_by_kind", "roster", "board", "tiles")
        vars(changed).update({name: getattr(self, name) for name in kept})
        return changed

    def orders(self, kind: type[OrderT], field: str) -> dict[PlayerId, OrderT]:
        """Each player's row that decides this field: numbered over standing, later over earlier."""
        filled = [order for order in self.of(kind) if getattr(order, field)]
        return {o.player: o for o in sorted(filled, key=lambda order: order.turn != EVERY_TURN)}


def _by_kind(rows: Iterable[Row]) -> dict[type[Row], list[Any]]:
    """Each row under its class, and under every class that that extends."""
    found: dict[type[Row], list[Row]] = {}
    for row in rows:
        for kind in type(row).__mro__:
            found.setdefault(kind, []).append(row)
    return found
