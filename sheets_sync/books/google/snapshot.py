"""Reading the whole sheet in three requests, into the values that an .xlsx would give."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import islice, pairwise
from typing import Any

from sheets_sync.base.errors import TryLater
from sheets_sync.books.google.connection import BadRequest, Connection
from sheets_sync.books.google.wire import Json, TabInfo, quoted
from sheets_sync.books.own_tabs import MARK
from sheets_sync.books.table import (
    DAY_ZERO,
    Broken,
    Table,
    Value,
    as_moment,
    as_number,
    as_percent,
    column_letters,
)

# How far past the filled cells formats are read, in case people insert some between two requests.
_SPARE_ROWS, _SPARE_COLUMNS = 100, 3
_DETAIL_FIELDS = (
    "properties.title,data.rowData.values(effectiveValue,effectiveFormat.numberFormat,"
    "effectiveFormat.textFormat.strikethrough,textFormatRuns,chipRuns)"
)

_LAST_DAY = (datetime.max - DAY_ZERO).days
_ERRORS = {
    "ERROR": "#ERROR!",
    "NULL_VALUE": "#NULL!",
    "DIVIDE_BY_ZERO": "#DIV/0!",
    "VALUE": "#VALUE!",
    "REF": "#REF!",
    "NAME": "#NAME?",
    "NUM": "#NUM!",
    "N_A": "#N/A",
}
_ERROR_TEXT = re.compile(rf"({'|'.join(map(re.escape, _ERRORS.values()))})( \(.*\))?", re.DOTALL)
_LITERALS = re.compile(r'"[^"]*"|\\.')
_ELAPSED = re.compile(r"\[[hms]+\]")


def read_tables(connection: Connection, tabs: list[TabInfo]) -> dict[str, Table]:
    """Read every tab that has cells, by title."""
    tabs = [tab for tab in tabs if tab.is_grid]
    try:
        grids = connection.values([quoted(tab.title) for tab in tabs]) if tabs else []
        tables = {
            tab.title: Table(tab.title, _filled(grid, _bare_value), tab.merges, hidden=tab.hidden)
            for tab, grid in zip(tabs, grids, strict=True)
        }
        ranges = [_around(tab, tables[tab.title]) for tab in tabs if _is_unclear(tables[tab.title])]
        detailed = connection.get(_DETAIL_FIELDS, ranges) if ranges else []
    except BadRequest as refused:
        if "Unable to parse range" not in refused.reason:
            raise
        raise TryLater(
            f"{connection.link}: a tab was renamed or deleted while campaign was reading. "
            "Run the same command again."
        ) from None
    for sheet in detailed:
        if table := tables.get(sheet["properties"]["title"]):
            _add_details(table, sheet)
    return tables


def _is_unclear(table: Table) -> bool:
    """Whether a tab's formats are needed. The job's own tabs, the largest, hold plain values."""
    top = (value for cells in islice(table.rows.values(), 2) for value in cells.values())
    if not any(isinstance(value, str) and value.startswith(MARK) for value in top):
        return bool(table.rows)
    return any(isinstance(value, Broken) for row in table.rows.values() for value in row.values())


def _around(tab: TabInfo, table: Table) -> str:
    """The range around a tab's filled cells. Google would send a format for each empty one too."""
    bottom = max(table.rows)
    right = max(max(cells) for cells in table.rows.values())
    last_row = max(bottom, min(bottom + _SPARE_ROWS, tab.row_count))
    last_column = max(right, min(right + _SPARE_COLUMNS, tab.column_count))
    return f"{quoted(tab.title)}!A1:{column_letters(last_column)}{last_row}"


def _add_details(table: Table, sheet: Json) -> None:
    """Take values again with their formats, as a row inserted meanwhile would misalign the two."""
    rows = (row for block in sheet.get("data", []) for row in block.get("rowData", []))
    grid = [row.get("values", []) for row in rows]
    filled = _filled(grid, detailed_value)
    table.rows = filled or table.rows
    for row, cells in filled.items():
        for column in cells:
            cell = grid[row - 1][column - 1]
            if is_struck(cell):
                table.struck.add((row, column))
            if address := _chip_address(cell):
                table.addresses[row, column] = address


def _filled(
    grid: Iterable[list[Any]], value_of: Callable[[Any], Value | None]
) -> dict[int, dict[int, Value]]:
    rows = {}
    for row, cells in enumerate(grid, 1):
        numbered = enumerate(map(value_of, cells), 1)
        if filled := {column: value for column, value in numbered if value is not None}:
            rows[row] = filled
    return rows


def _bare_value(raw: Any) -> Value | None:
    """A cell's value from the list of values, where a date is a number and an error is text."""
    if isinstance(raw, str):
        error = _ERROR_TEXT.fullmatch(raw)
        return Broken(error[1]) if error else raw or None
    return as_number(raw) if isinstance(raw, float) else raw


def detailed_value(cell: Json) -> Value | None:
    """A cell's value from its `_DETAIL_FIELDS`."""
    match cell.get("effectiveValue"):
        case {"stringValue": str(text)}:
            return text or None
        case {"boolValue": bool(truth)}:
            return truth
        case {"numberValue": number}:
            return _as_shown(number, cell.get("effectiveFormat", {}).get("numberFormat", {}))
        case {"errorValue": error}:
            return Broken(_ERRORS.get(error.get("type")))
    return None


def is_struck(cell: Json) -> bool:
    """Whether any of a cell is struck through. A run of text that does not say is like its cell."""
    whole = bool(cell.get("effectiveFormat", {}).get("textFormat", {}).get("strikethrough"))
    runs = cell.get("textFormatRuns")
    text = cell.get("effectiveValue", {}).get("stringValue")
    if not runs or not text:
        return whole
    struck_from = {0: whole}
    for run in runs:
        struck_from[run.get("startIndex", 0)] = run.get("format", {}).get("strikethrough", whole)
    units = text.encode("utf-16-le", "replace")  # Google counts these, two bytes each
    return any(
        struck_from[start] and units[2 * start : 2 * end].decode("utf-16-le", "replace").strip()
        for start, end in pairwise([*struck_from, len(units) // 2])
    )


def _chip_address(cell: Json) -> str | None:
    """The addresses of the people whose smart chips are in a cell, with commas between."""
    people = (run.get("chip", {}).get("personProperties", {}) for run in cell.get("chipRuns", []))
    return ", ".join(person["email"] for person in people if person.get("email")) or None


def _as_shown(number: float, number_format: Json) -> Value:
    kind = number_format.get("type")
    pattern = _LITERALS.sub("", number_format.get("pattern", ""))
    if kind == "PERCENT" or "%" in pattern:
        return as_percent(number)
    if kind not in ("DATE", "TIME", "DATE_TIME") or not 0 <= number < _LAST_DAY:
        return as_number(number)
    return as_moment(number, DAY_ZERO, is_duration=bool(_ELAPSED.search(pattern)))
