"""From a row's cells to the row that the rules take, and back to words."""

from dataclasses import fields
from typing import Any, NamedTuple

from rules.inputs import Roster
from rules.problems import Problem
from rules.rows import EVERY_TURN, PlayerId, Row
from sheets_sync.books.table import Value
from sheets_sync.tabs.headers import RawRow
from sheets_sync.tabs.schema import Column, Context, Tab, show
from sheets_sync.tabs.text import Unreadable, is_nothing


class Parsed(NamedTuple):
    values: dict[str, Any]
    """The fields that could be read."""
    problems: list[Problem]
    mentioned: set[PlayerId]

    @property
    def is_sound(self) -> bool:
        return not any(problem.is_error for problem in self.problems)


def filled(raw: RawRow, column: Column, context: Context) -> Value | None:
    """The cell, unless it is a way of writing nothing. Somebody may be called Nil, though."""
    value = raw.cells.get(column.field)
    if value is None or column.kind is None:
        return None
    if column.kind.reads_nothing or not is_nothing(value):
        return value
    could_be_name = isinstance(value, str) and value.strip().isalpha()
    is_name = could_be_name and (column.field == "name" or context.players.find(str(value)))
    return value if is_name else None


def is_leftover(raw: RawRow, tab: Tab, context: Context) -> bool:
    telling = [column for column in tab.columns if column.telling] or tab.columns
    return all(filled(raw, column, context) is None for column in telling)


def parse(raw: RawRow, tab: Tab, context: Context) -> Parsed:
    parsed = Parsed({}, [], set())
    context.row, context.mentioned = parsed.values, parsed.mentioned
    for column in tab.columns:
        value = filled(raw, column, context)
        try:
            if column.kind and value is not None:
                if (understood := column.kind.read(value, context)) is not None:
                    parsed.values[column.field] = understood
            elif column.required and not column.may_be_blank:
                raise Unreadable(
                    f"This row has no {column.title}.", "Fill it in, or clear the row."
                )
        except Unreadable as fault:
            report = raw.source.warning if column.cosmetic else raw.source.error
            parsed.problems.append(report(column.field, fault.message, fault.remedy))
    return parsed


def essence(row: Row) -> tuple[object, ...]:
    """Equal for rows that say the same, wherever they stand. A no says as much as a blank."""
    return type(row), *(getattr(row, f.name) or None for f in fields(row) if f.compare)


def describe(row: Row, tab: Tab, roster: Roster) -> str:
    """The row's filled cells: "Turn 1, Player Ann, Opponent Eve, Winner Ann"."""
    cells = []
    for column in tab.columns:
        value = getattr(row, column.field, None)
        if column.field == "turn":
            cells.append(f"Turn {'all' if value == EVERY_TURN else value}")
        elif value and column.kind and (column.field, value) != ("game", 1):
            cells.append(f"{column.title} {cell_text(value, column, roster)}")
    return "; ".join(cells)


def cell_text(value: object, column: Column, roster: Roster) -> str:
    if column.kind and column.kind.choices in ("players", "winners", "opponents"):
        return ", ".join(map(roster.name, value if isinstance(value, tuple) else [str(value)]))
    return show(value)
