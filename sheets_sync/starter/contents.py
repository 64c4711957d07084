"""What a new workbook holds. Each ready-made style is a file in its rule set's folder `styles`."""

import tomllib
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct, convert, structs

from rules.hexagons import STANDARD_RADIUS, centre, hexagon, hexagon_centre
from rules.rows import TableRoll, Tile
from sheets_sync import rulesets
from sheets_sync.base.addresses import MADE_UP
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.common_tabs import CONTACT_FIELDS, DISPATCHES
from sheets_sync.schema.declarations import Column, Setting, TabSchema
from sheets_sync.schema.text import fold

TypedValue = str | int | float
TypedRow = Mapping[str, TypedValue]
"""A row as someone would type it, by column title."""

_RINGS_IN_PATTERN = 4
_STEPS_IN_PATTERN = 3
_ALWAYS_SHOWN = {
    "Players": ["Email", "Discord", "Short name", "Army", "Aliases", "Colour", "Last turn"],
    "Results": ["Game", "Notes"],
    "Adjustments": ["Player", "Reason"],
}
_ARMIES = ("Knights", "Dwarves", "Elves", "Undead", "Orcs", "Lizardfolk")
_PLAYERS = ("Ann", "Bob", "Chloé", "Dmitri", "Eve", "Fay")


class PlayStyle(Struct, kw_only=True, forbid_unknown_fields=True):
    """A ready-made campaign: what its workbook starts with, and what its Start here tab says."""

    rules: str
    key: str
    summary: str
    """One line, for the list of styles."""
    introduction: str
    for_players: Sequence[str] = ()
    for_organiser: Sequence[str] = ()

    settings: TypedRow = {}
    """By title. Where `columns` is given, only these and the common settings are shown."""
    later_settings: Sequence[tuple[str, TypedValue, int]] = ()
    """Each with its value and its From turn."""
    rows: Mapping[str, Sequence[TypedRow]] = {}
    """By the title of their tab. Rows of Board make a map of named places, which has one size."""
    columns: Mapping[str, Sequence[str]] | None = None
    """By tab, those to show besides any that are needed or filled in. None for all."""
    tallies: Mapping[str, Sequence[str]] = {}
    """By tab, the titles of the columns that only this style's rules read."""

    radius: int = STANDARD_RADIUS
    least_radius: int | None = None
    """For a small club, if the usual board would not suit it."""
    if_too_large: str = ""
    """What `new` then says of a larger board."""
    tiles_per_player: int = 1
    """The least room that a player needs."""
    board_advice: str = ""
    """What `new` says of a board of so many {tiles}, if not how many players it has room for."""
    pattern: Mapping[str, Sequence[tuple[int, int]]] = {}
    """Where each feature lies: by ring, and by steps along it from its nearest corner.

    That is alike in all six directions, so no corner is better. A large board repeats it.
    """
    has_plain_rim: bool = False
    """Whether the outermost ring, where capitals go, is left bare."""

    sides: Sequence[str] = ()
    """Names for the sides, if every player must be on one."""
    example_players: Sequence[TypedRow] = tuple(
        {"Player": name, "Army": army} for name, army in zip(_PLAYERS, _ARMIES, strict=True)
    )
    example_orders: Mapping[int, Sequence[TypedRow]] = {}
    """What those players type on Orders in each turn of the demo."""

    def radius_for(self, players: int) -> int:
        """The radius that suits so many players, or the usual one if there are none yet."""
        least = (self.least_radius if players else None) or self.radius
        needed = players * self.tiles_per_player
        return next(radius for radius in count(least) if len(hexagon(radius)) >= needed)

    def advice_at(self, radius: int) -> str:
        if its_own := rulesets.load(self.rules).board_advice:
            return its_own(radius)
        tiles = len(self.rows.get("Board") or hexagon(radius))
        if self.board_advice:
            return self.board_advice.format(tiles=tiles)
        most, remedy = tiles // self.tiles_per_player, "A larger --radius gives more."
        room = f"is room for up to {most} players" if most > 1 else "is too few to play on"
        if self.least_radius:
            fewest = len(hexagon(radius - 1)) // self.tiles_per_player + 1
            room = f"suits {max(2, fewest)} to {max(2, most)} players"
            remedy = self.if_too_large if radius > self.least_radius else remedy
        return f"The board has {tiles} tiles, which {room}. {remedy}"

    def features_on(self, tile: Tile, radius: int) -> list[str]:
        """Those that the pattern puts on a tile of a board of this radius."""
        (row, x), (middle_row, middle_x) = centre(tile), centre(hexagon_centre(radius))
        down, across = row - middle_row, x - middle_x
        steps, _, ring = sorted((abs(down), abs(across - down) // 2, abs(across + down) // 2))
        if self.has_plain_rim and ring == radius:
            return []
        spot = ((ring - 1) % _RINGS_IN_PATTERN + 1 if ring else 0), steps % _STEPS_IN_PATTERN
        return [feature for feature, spots in self.pattern.items() if spot in spots]


def styles_of(rules: str) -> dict[str, PlayStyle]:
    """A rule set's styles by key, as their files are numbered: 1-empires.toml is the first."""
    styles = {}
    for file in Path(rulesets.__path__[0], rules, "styles").glob("*.toml"):
        number, _, key = file.stem.partition("-")
        typed = tomllib.loads(file.read_text("utf-8")) | {"rules": rules, "key": key}
        styles[int(number), key] = convert(typed, PlayStyle, str_keys=True)
    return {key: styles[number, key] for number, key in sorted(styles)}


class Contents(NamedTuple):
    """A style with all its rows filled in, and which tabs, columns and settings it shows."""

    ruleset: AnyRuleSet
    style: PlayStyle
    has_contacts: bool = True
    """Whether Players has Email and Discord, which it does not where the whole club can look."""

    @property
    def all_tabs(self) -> list[TabSchema]:
        return [*self.ruleset.tabs_by_row.values(), DISPATCHES]

    @property
    def tabs(self) -> list[TabSchema]:
        return list(filter(self._shows_tab, self.all_tabs))

    def _shows_tab(self, tab: TabSchema) -> bool:
        if issubclass(tab.row, TableRoll):
            return self.style.settings["Table dice"] != "no"
        return self.style.columns is None or tab.title in self.style.columns or tab is DISPATCHES

    def shows_column(self, tab: TabSchema, column: Column) -> bool:
        style = self.style
        if column.field in CONTACT_FIELDS and not self.has_contacts:
            return False
        if column.field == "dice" and tab.for_players and style.settings["Table dice"] == "no":
            return False
        if style.columns is None:  # those that only stand in for another are not worth their room
            return not any(column.field in other.unless for other in tab.columns)
        is_filled = any(row.get(column.title, "") != "" for row in style.rows.get(tab.title, ()))
        return column.required or is_filled or column.title in style.columns.get(tab.title, ())

    def shows_setting(self, setting: Setting) -> bool:
        """A style shows those that it sets, and those of the calendar and the mail."""
        titles = {*self.style.settings, *(title for title, _, _ in self.style.later_settings)}
        if self.style.columns is None or setting.title in titles:
            return True
        return setting not in self.ruleset.settings


def contents_of(
    ruleset: AnyRuleSet,
    style: PlayStyle,
    *,
    radius: int | None = None,
    settings: TypedRow | None = None,
    players: Sequence[TypedRow] = (),
) -> Contents:
    """A style's contents. With no radius, the board is large enough for the players."""
    radius = radius or style.radius_for(len(players))
    board = {
        tile: (*standard, *style.features_on(tile, radius))
        for tile, standard in ruleset.board_of_radius(radius).items()
    }
    rows = {tab.title: tab.examples for tab in ruleset.rule_tabs}
    filled_in = structs.replace(
        style,
        for_organiser=(*style.for_organiser, style.advice_at(radius)),
        # D2: with table dice, anyone could type 6 6.
        settings={"Table dice": "no", **style.settings, **(settings or {})},
        rows={**rows, "Players": players, "Board": board_rows(board), **style.rows},
    )
    if style.columns is not None:
        filled_in.columns = {
            title: [*_ALWAYS_SHOWN.get(title, ()), *style.columns.get(title, ())]
            for title in (*_ALWAYS_SHOWN, *style.rows, *style.columns)
        }
    for tab, titles in style.tallies.items():
        columns = [column for title in titles for column in ruleset.tally_columns(title, tab)]
        ruleset = ruleset.with_columns({tab: columns})
    return Contents(ruleset, filled_in)


def board_rows(features: Mapping[Tile, Sequence[str]]) -> list[TypedRow]:
    return [{"Tile": tile, "Features": ", ".join(names)} for tile, names in features.items()]


def example_players(style: PlayStyle) -> list[TypedRow]:
    """The style's made-up club, with addresses to which no mail is sent."""
    return [{**row, "Email": _address(str(row["Player"]))} for row in style.example_players]


def _address(name: str) -> str:
    return f"{fold(name).replace('é', 'e')}@{MADE_UP}"
