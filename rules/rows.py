"""The rows that every campaign takes, already understood."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self, dataclass_transform

from rules.problems import Source
from rules.words import figure

Tile = str
"""A hexagon such as "C4", or the name of a territory."""

PlayerId = str
"""The name under which a player was first seated. It outlasts renames, so dice do too."""

# A name never starts with a space, so these can stand wherever a player can.
DRAW = " draw"
OUTSIDER = " Outsider"

PASS = "pass"
"""Stands among Targets where a tile could."""

EVERY_TURN = -1
"""The Turn of a standing order."""

SPACEPORT = "Spaceport"


def is_outsider(opponent: PlayerId) -> bool:
    return opponent.startswith(OUTSIDER)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(field,))
@dataclass(frozen=True, kw_only=True)
class Row:
    """A row of a tab, with where it was read. A subclass is a frozen dataclass too."""

    stored_as: ClassVar[str]
    """Its tab's name in the Record, which outlasts the class's."""

    source: Source = field(default=Source("", 1), compare=False)

    def __init_subclass__(cls, stored_as: str = "") -> None:
        dataclass(cls, frozen=True, kw_only=True)
        if stored_as:
            cls.stored_as = stored_as

    def own_cells(self) -> Mapping[str, str | int]:
        """What its cells say that is in no field of their column's own, by title. C20 has some."""
        return {}


class Player(Row, stored_as="Players"):
    """A row of Players."""

    id: PlayerId = ""
    name: str
    aliases: tuple[str, ...] = ()
    email: str = ""
    discord: str = ""
    short_name: str = ""
    army: str = ""
    colour: str = ""
    last_turn: int | None = None
    side: str = ""
    """The name under which their side was first seated. Show it with `Roster.side_name`."""
    side_name: str = ""
    """What the side is called today, if that differs."""
    start: int | None = None

    def plays_in(self, turn: int) -> bool:
        return self.last_turn is None or turn <= self.last_turn


class BoardTile(Row, stored_as="Board"):
    """A row of Board."""

    tile: Tile
    name: str = ""
    features: tuple[str, ...] = ()
    owner: PlayerId | None = None
    borders: tuple[Tile, ...] = ()
    x: float | None = None
    y: float | None = None
    text: str = ""


class DatedSetting(Row, stored_as="Settings"):
    """G5: a row of Settings that has a From turn."""

    setting: str
    """The field of the rule set's settings."""
    value: Any
    from_turn: int


@dataclass(frozen=True)
class Quantity:
    """So much of a stock, or so many claims: 100 gold."""

    amount: int
    of: str

    def __str__(self) -> str:
        unit = self.of
        if abs(self.amount) == 1 and unit in ("claims", "army points", "banners"):
            unit = unit.removesuffix("s")
        return f"{figure(self.amount)} {unit}"


class TurnRow(Row):
    """A row that belongs to one turn."""

    turn: int
    sent: int | None = field(default=None, compare=False)
    """R3: its time stamp, in seconds since 1970."""

    @property
    def closing(self) -> int:
        """The turn whose closing carries this row out."""
        return self.turn


@dataclass(frozen=True)
class Lateness:
    """G9: how a game counts that came after its turn had closed."""

    counted_in: int
    number: int
    """Its reports share this, and that turn's other late games do not."""
    stake: Tile | None = None
    """As its own turn would have had it."""
    stake_was_paired: bool = False


class GameRow(TurnRow, stored_as="Results"):
    """A row of Results."""

    game: int = 1
    notes: str = field(default="", compare=False)
    """For the news alone, so changing them changes no game."""
    rolls_as: int | None = field(default=None, compare=False)
    """In formats 1 and 2, the Game number that a correction's dice went by, if not `game`."""
    is_numbered: bool = field(default=False, compare=False)
    """R3: whether its Game is filled in."""
    is_a_copy: bool = field(default=False, compare=False)
    """R3: whether it repeats an earlier row cell for cell, and has no time stamp."""
    late: Lateness | None = field(default=None, compare=False)

    @property
    def closing(self) -> int:
        return self.late.counted_in if self.late else self.turn

    @property
    def lists(self) -> tuple[tuple[PlayerId, ...], tuple[PlayerId, ...]]:
        """The names under Player, and those under Opponent."""
        raise NotImplementedError

    @property
    def winners(self) -> tuple[PlayerId, ...]:
        """Those whom it names under Winner, or DRAW alone."""
        raise NotImplementedError

    @property
    def players(self) -> tuple[PlayerId, ...]:
        ones, others = self.lists
        return ones + others

    @property
    def scores(self) -> tuple[float | None, float | None]:
        """Those of its two `lists`."""
        raise NotImplementedError

    @property
    def played_for(self) -> Tile | None:
        """Its stake, where games have one."""
        return None

    def for_stake(self, stake: Tile) -> Self:
        """The row with a stake that it has left unsaid."""
        return self

    @property
    def tells_a_result(self) -> bool:
        """Whether it gives a result or half of one, and so is more than a fixture."""
        return self.is_played or any(self.scores)

    @property
    def is_played(self) -> bool:
        """G2: whether it gives a result."""
        return bool(self.winners) or None not in self.scores

    @property
    def is_made_up(self) -> bool:
        """Whether it is on no tab, as in `simulate`."""
        return not self.source.tab

    @property
    def identity(self) -> Hashable:
        """G1: what the rows that report one game have in common."""
        return self.late or (frozenset(self.players), self.game), self.played_for

    def column_of(self, player: PlayerId) -> str:
        """The field that names one of its players."""
        return "player" if player in self.lists[0] else "opponent"

    @property
    def dice_number(self) -> int:
        return self.rolls_as or self.game


class Report(GameRow):
    """A row of Results for a game between two."""

    player: PlayerId
    opponent: PlayerId
    winner: PlayerId | None = None
    """If it is not typed, the one with the higher score. So the scores tell no row from another."""
    score: float | None = field(default=None, compare=False)
    opponent_score: float | None = field(default=None, compare=False)

    @property
    def lists(self) -> tuple[tuple[PlayerId], tuple[PlayerId]]:
        return (self.player,), (self.opponent,)

    @property
    def winners(self) -> tuple[PlayerId, ...]:
        return (self.winner,) if self.winner else ()

    @property
    def scores(self) -> tuple[float | None, float | None]:
        return self.score, self.opponent_score

    @property
    def identity(self) -> Hashable:
        """G1: what the rows of one game have in common. Those against outsiders never merge."""
        return id(self) if is_outsider(self.opponent) else super().identity


class Order(TurnRow, stored_as="Orders"):
    """A row of Orders."""

    FOR_NEXT_TURN: ClassVar[frozenset[str]] = frozenset()
    """The fields that are carried out as the next turn opens."""

    player: PlayerId


class TableRoll(TurnRow, stored_as="Dice"):
    """A row of the Dice tab. A rule set's subclass says which of its rolls are out of the usual."""

    AT_SETUP: ClassVar[tuple[str, ...]] = ()
    AT_CLOSING: ClassVar[tuple[str, ...]] = ()
    FOR_NOBODY: ClassVar[tuple[str, ...]] = ()

    roll: str
    subject: str = ""
    """The player or tile that it is for."""
    dice: tuple[int | Tile, ...]
    opens: bool | None = None
    """C19: for a roll on a club's own table, whether it is made as its turn opens."""
    also_closes: bool = False
    """Whether that table is rolled on as the turn closes too, with any faces that are left."""

    @property
    def closing(self) -> int:
        """The turn whose closing makes the roll. Most open their turn, so it is the one before."""
        if self.opens is not None:
            return self.turn - 1 if self.opens else self.turn
        return self.turn if self.roll in (*self.AT_SETUP, *self.AT_CLOSING) else self.turn - 1


class Adjustment(TurnRow, stored_as="Adjustments"):
    """A row of Adjustments."""

    player: PlayerId | None = None
    change: str
    value: int | Tile | Quantity | tuple[int | str, Tile]
    """A pair is a banner's number or a feature, with its tile."""
    reason: str = ""
    group: tuple[str, ...] = ()
    """C22: in place of `player`, several players or sides, or everyone."""

    def own_cells(self) -> dict[str, str]:
        return {"Player": ", ".join(map(str.strip, self.group))} if self.group else {}

    @property
    def number(self) -> int:
        """The Value of a Change that takes a number."""
        assert isinstance(self.value, int)
        return self.value

    @property
    def because(self) -> str:
        return f": {self.reason.rstrip('.')}" if self.reason else ""
