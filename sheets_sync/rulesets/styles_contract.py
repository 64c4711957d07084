"""What a rule set gives `new`: one or more ready-made ways to play it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from itertools import count

from rules.hexagons import STANDARD_RADIUS, hexagon
from sheets_sync.schema.declarations import Column

TypedValue = str | int | float
TypedRow = Mapping[str, TypedValue]
"""A row as someone would type it, by column title."""


@dataclass(frozen=True, kw_only=True)
class PlayStyle:
    """A ready-made campaign: what its workbook starts with, and what its Start here tab says."""

    key: str
    summary: str
    """One line, for the list of styles."""
    introduction: str
    for_players: tuple[str, ...]
    for_organiser: tuple[str, ...] = ()

    settings: TypedRow = field(default_factory=dict)
    """By title. Where `columns` is given, only these and the common settings are shown."""
    later_settings: Sequence[tuple[str, TypedValue, int]] = ()
    """Each with its value and its From turn."""
    tables: Mapping[str, Sequence[TypedRow]] = field(default_factory=dict)
    """The rows of the rule set's own tabs, by title."""
    columns: Mapping[str, tuple[str, ...]] | None = None
    """The tabs to show, each with the columns to add to those that it must have. None for all."""
    own_columns: Mapping[str, Sequence[Column]] = field(default_factory=dict)
    """By tab, those that only this style's rules read."""

    board: Callable[[int], Sequence[TypedRow]]
    """The rows of Board, for a radius."""
    board_advice: Callable[[int], str] | None = None
    """What `new` says about that board, if not how many players it has room for."""
    radius: int | None = STANDARD_RADIUS
    """The usual one. None for a map of named places, which has only one size."""
    least_radius: int | None = None
    """For a small club, if the usual board would not suit it."""
    tiles_per_player: int = 1
    """The least room that a player needs."""

    sides: tuple[str, ...] = ()
    """Names for the sides, if every player must be on one."""
    example_players: Sequence[TypedRow]
    example_orders: Mapping[int, Sequence[TypedRow]] = field(default_factory=dict)
    """What those players type on Orders in each turn of the demo."""

    def radius_for(self, players: int) -> int:
        """The radius that suits so many players, or the usual one if there are none yet."""
        least = (self.least_radius if players else None) or self.radius or 1
        needed = players * self.tiles_per_player
        return next(radius for radius in count(least) if len(hexagon(radius)) >= needed)

    def advice_at(self, radius: int) -> str:
        if self.board_advice:
            return self.board_advice(radius)
        tiles = len(hexagon(radius))
        players = tiles // self.tiles_per_player
        room = f"is room for up to {players} players" if players > 1 else "is too few to play on"
        return f"The board has {tiles} tiles, which {room}. A larger --radius gives more."


def styles_of(rules: str) -> dict[str, PlayStyle]:
    """The STYLES of a rule set's `styles` module by key, the most usual first."""
    return {style.key: style for style in import_module(f"{__package__}.{rules}.styles").STYLES}


def board_rows(features: Mapping[str, Sequence[str]]) -> list[TypedRow]:
    return [{"Tile": tile, "Features": ", ".join(names)} for tile, names in features.items()]


def table(header: Sequence[str], *lines: Sequence[TypedValue]) -> list[TypedRow]:
    """Rows from lines of values. A line may stop short of the last columns."""
    return [dict(zip(header, line, strict=False)) for line in lines]
