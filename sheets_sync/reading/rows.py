"""From a row's cells to the row that the rules take, and back to words."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.inputs import Roster
from rules.problems import Problem, Source
from rules.rows import EVERY_TURN, Player, PlayerId, Row
from sheets_sync.base.addresses import without_addresses
from sheets_sync.books.table import Broken, Value, column_letters
from sheets_sync.reading.raw_rows import RawRow
from sheets_sync.schema.declarations import Column, Context, Kind, TabSchema, show
from sheets_sync.schema.text import Unreadable, could_be_name, fold, is_nothing, is_zero

_TOTAL = re.compile(
    r"((grand|sub|running|(week|turn|round) ?\d+)[- ]?)?"
    r"(totals?|totale|totaal|sum|average|gesamt|summe|insgesamt|somme|suma|итого|合計"
    r"|razem|totalt|i alt|celkem|yhteensä|összesen|toplam)"
    r"( (of|for|games|players|played|points|xp|spent|score|so far|week|turn|round))*"
    r"[ :=]*\d*( games| players)?"
)
"""What a blank cell is read as."""


class ChosenWord(NamedTuple):
    """R5: a word of the club's own choosing, and the cell that has it."""

    kind: str
    word: str
    source: Source
    field: str


class ParsedCells(NamedTuple):
    """What could be made of one row's cells."""

    values: dict[str, Any]
    """The fields that could be read."""
    problems: list[Problem]
    mentioned: set[PlayerId]
    chosen: list[ChosenWord]

    @property
    def is_sound(self) -> bool:
        return not any(problem.is_error for problem in self.problems)


def says_something(raw: RawRow, column: Column, tab: TabSchema, context: Context) -> bool:
    """Whether the cell is filled, and not with a word for nothing. Somebody may be called Nil."""
    value = raw.cells.get(column.field)
    if value is None or column.kind is None:
        return False
    if not is_nothing(value):
        return True
    if column.kind.reads_nothing or (tab.row is Player and column.field == "name"):
        return could_be_name(value)
    return column.kind.names_players and context.players.find(str(value)) is not None


def is_leftover(raw: RawRow, tab: TabSchema, context: Context) -> bool:
    """Whether the row holds only what filling down leaves: noughts, or formulas with no result."""
    telling = [column for column in tab.columns if column.telling] or tab.columns
    if "player" not in raw.cells:  # a reworded column may be a club's own
        telling = [column for column in telling if column.field not in raw.header.reworded]
    failed = False
    for column in telling:
        if isinstance(raw.cells.get(column.field), Broken):
            failed = True
        elif says_something(raw, column, tab, context):
            return False
    return not failed or _awaits_typing(raw, tab, context)


def is_total(raw: RawRow, context: Context) -> bool:
    """Whether the row only adds up those above it."""
    label = next((value for value in raw.line.values() if isinstance(value, str)), "")
    if not _TOTAL.fullmatch(fold(label)) or context.players.find(label):
        return False
    others = (value for field, value in raw.cells.items() if value != label and field != "notes")
    return not any(
        isinstance(value, str) and value.strip()[:1].isalpha() and not is_nothing(value)
        for value in others
    )


def crossed_out(raw: RawRow, tab: TabSchema, context: Context) -> Problem | None:
    """R6: the error of a row that has a line through something that is read."""
    columns = [tab.column(field) for field in raw.struck if field != "notes"]
    struck = [column for column in columns if _is_read(raw, column, tab, context)]
    if not struck:
        return None
    column = struck[0]
    if len(struck) > 1:
        message = "This row is crossed out, which could mean that it is cancelled or only done."
        remedy = "To cancel it, delete the row. To keep it, take the line off."
    else:
        message = f"This {column.title} is crossed out, wholly or in part."
        remedy = "Delete what should not count, and take the line off the rest."
    return raw.source.error(column.field, message, remedy)


def may_be_crossed_out(raw: RawRow) -> Problem:
    """R6: the error of a row that a conditional format covers. It is at the column's title."""
    return raw.source._replace(row=raw.header.row).error(
        raw.may_be_struck,
        "A conditional format can cross out cells in this column, and the file does not say "
        "which (R6).",
        "Under Conditional Formatting, delete that rule, or have it use a colour.",
    )


def _is_read(raw: RawRow, column: Column, tab: TabSchema, context: Context) -> bool:
    if says_something(raw, column, tab, context):
        return True
    return bool(column.kind and column.kind.reads_zero and is_zero(raw.cells.get(column.field, "")))


def _awaits_typing(raw: RawRow, tab: TabSchema, context: Context) -> bool:
    """A formula may fail just because the cells beside it are not filled in yet."""
    needed = [column for column in tab.columns if column.must_be_filled and column.field != "turn"]
    present = [raw.cells[c.field] for c in needed if says_something(raw, c, tab, context)]
    return len(present) < len(needed) and all(isinstance(value, Broken) for value in present)


def parse(raw: RawRow, tab: TabSchema, context: Context) -> ParsedCells:
    """Read each cell, in the order of the schema, so that one can depend on those before it."""
    parsed = ParsedCells({}, [], set(), [])
    context.row_above = context.row
    context.row, context.mentioned = parsed.values, parsed.mentioned
    for column in tab.columns:
        field = column.field
        if field not in raw.cells and not (column.required or column.if_blank):
            continue
        context.chosen = []
        try:
            if (understood := read_cell(raw, column, tab, context)) is not None:
                parsed.values[field] = understood
            parsed.chosen.extend(ChosenWord(*each, raw.source, field) for each in context.chosen)
        except Unreadable as fault:
            report = raw.source.warning if column.cosmetic else raw.source.error
            remedy = fault.remedy
            if field in raw.header.reworded:
                remedy += f" If the column is not {column.title}, end its title with (own)."
            parsed.problems.append(report(field, fault.message, remedy))
    for field, place in raw.rivals:
        column = tab.column(field)
        if column.kind and not column.cosmetic:
            letters = f"{raw.source.columns[field]} and {column_letters(place)}"
            message = f"Columns {letters} are both {column.title}, and here they differ (R2)."
            remedy = "Clear one, or give the second column another title."
            parsed.problems.append(raw.at(place).error("", message, remedy))
    return parsed


def read_cell(raw: RawRow, column: Column, tab: TabSchema, context: Context) -> Any:
    """What the cell means, or None for a blank. Raises `Unreadable`."""
    value = raw.cells.get(column.field)
    is_filled = value is not None and (not is_nothing(value) or _is_read(raw, column, tab, context))
    if is_filled and column.kind:
        return read_value(raw.cells[column.field], column.kind, context)
    if column.must_be_filled:
        raise Unreadable(f"This row has no {column.title}.", "Fill it in, or clear the row.")
    return column.if_blank(context) if column.if_blank else None


def read_value(value: Value, kind: Kind, context: Context) -> Any:
    """What a value means. Addresses are taken out first, so that none can be stored or shown."""
    if isinstance(value, str) and not (kind.reads_addresses or kind.names_players):
        value = without_addresses(context.players.without_contacts(value))
    return kind.read(value, context)


def changes_to_read_once(tab: TabSchema, before: Row, now: Row) -> Iterator[Problem]:
    """Problems for the cells that were taken in and have changed. Clearing one is no change."""
    for column in tab.columns:
        once = column.read_once
        if once and getattr(now, column.field) not in (None, "", getattr(before, column.field)):
            name = getattr(now, tab.columns[0].field)
            yield now.source.warning(column.field, once.message.format(name=name), once.remedy)


def essence(row: Row) -> tuple[object, ...]:
    """What a row says, wherever it stands. A no says as much as a blank."""
    compared = (field.name for field in row.__dataclass_fields__.values() if field.compare)
    values = (getattr(row, name) for name in compared)
    return type(row), *[None if value is False else value for value in values]


def describe(row: Row, tab: TabSchema, roster: Roster) -> str:
    """The row's filled cells: "Turn 1, Player Ann, Opponent Eve, Winner Ann"."""
    cells = []
    for column in tab.columns:
        value = getattr(row, column.field, None)
        if column.field == "turn":
            cells.append(f"Turn {'all' if value == EVERY_TURN else value}")
        elif value and column.field != "notes" and value != getattr(type(row), column.field, None):
            cells.append(f"{column.title} {cell_text(value, column, roster)}")
    cells += (f"{title} {figure}" for title, figure in row.own_cells().items())
    return "; ".join(cells)


def cell_text(value: object, column: Column, roster: Roster) -> str:
    if column.kind and column.kind.choices in ("players", "winners", "opponents"):
        return ", ".join(map(roster.name, value if isinstance(value, tuple) else [str(value)]))
    return show(value)
