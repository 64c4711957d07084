"""What a new workbook holds, before it is laid out as tabs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rules.rows import TableRoll
from sheets_sync.base.addresses import MADE_UP
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.rulesets.styles_contract import PlayStyle, TypedRow, TypedValue
from sheets_sync.schema.common_tabs import CONTACT_FIELDS, DISPATCHES
from sheets_sync.schema.declarations import Column, Setting, TabSchema
from sheets_sync.schema.text import fold


@dataclass(frozen=True, kw_only=True)
class Contents:
    """The settings and rows of a new workbook, and which tabs, columns and settings it shows."""

    ruleset: AnyRuleSet
    introduction: str
    for_players: Sequence[str] = ()
    for_organiser: Sequence[str] = ()
    settings: TypedRow
    """By title."""
    later_settings: Sequence[tuple[str, TypedValue, int]]
    rows: Mapping[str, Sequence[TypedRow]]
    """By the title of their tab."""
    columns: Mapping[str, Sequence[str]] | None
    """As in `PlayStyle`."""
    has_table_dice: bool
    has_contacts: bool = True
    """Whether Players has Email and Discord, which it does not where the whole club can look."""

    @property
    def all_tabs(self) -> list[TabSchema]:
        return [*self.ruleset.tabs_by_row.values(), DISPATCHES]

    def shows_tab(self, tab: TabSchema) -> bool:
        if issubclass(tab.row, TableRoll):
            return self.has_table_dice
        return self.columns is None or tab.title in self.columns or tab is DISPATCHES

    def shows_column(self, tab: TabSchema, column: Column) -> bool:
        if column.field in CONTACT_FIELDS and not self.has_contacts:
            return False
        if column.field == "dice" and tab.for_players and not self.has_table_dice:
            return False
        if self.columns is None:  # those that only stand in for another are not worth their room
            return not any(column.field in other.unless for other in tab.columns)
        if column.required:
            return True
        is_filled = any(row.get(column.title, "") != "" for row in self.rows.get(tab.title, ()))
        return is_filled or column.title in self.columns.get(tab.title, ())

    def shows_setting(self, setting: Setting) -> bool:
        """A style shows those that it sets, and those of the calendar and the mail."""
        titles = {*self.settings, *(title for title, _, _ in self.later_settings)}
        if self.columns is None or setting.title in titles:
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
    # D2: with table dice, anyone could type 6 6.
    settings = {"Table dice": "no", **style.settings, **(settings or {})}
    return Contents(
        ruleset=ruleset.with_columns(style.own_columns),
        introduction=style.introduction,
        for_players=style.for_players,
        for_organiser=(*style.for_organiser, style.advice_at(radius)),
        settings=settings,
        later_settings=style.later_settings,
        rows={
            **{tab.title: tab.examples for tab in ruleset.rule_tabs},
            **style.tables,
            ruleset.players.title: players,
            ruleset.board.title: style.board(radius),
        },
        columns=style.columns,
        has_table_dice=settings["Table dice"] != "no",
    )


def example_players(style: PlayStyle) -> list[TypedRow]:
    """The style's made-up club, with addresses to which no mail is sent."""
    return [{**row, "Email": _address(str(row["Player"]))} for row in style.example_players]


def _address(name: str) -> str:
    return f"{fold(name).replace('é', 'e')}@{MADE_UP}"
