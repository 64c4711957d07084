"""Reading the whole sheet in three requests, into the values that an .xlsx would give."""

import re
from collections.abc import Callable, Iterable
from itertools import islice, pairwise
from typing import Any

from sheets_sync.base.errors import TryLater
from sheets_sync.books.google.connection import BadRequest, Connection, Json
from sheets_sync.books.grid import Span
from sheets_sync.books.own_tabs import MARK
from sheets_sync.books.table import Broken, Meaning, Rows, Table, Value, as_shown, range_name

# How far past the filled cells formats are read, in case people insert some between two requests.
_SPARE_ROWS, _SPARE_COLUMNS = 100, 3
_TAB_FIELDS = "sheets(properties,merges,protectedRanges,basicFilter,tables.tableId)"
_DETAIL_FIELDS = (
    "sheets(properties.title,data.rowData.values(effectiveValue,effectiveFormat.numberFormat,"
    "effectiveFormat.textFormat.strikethrough,textFormatRuns,chipRuns))"
)
# So that the sheet's locale plays no part.
_UNFORMATTED = {"valueRenderOption": "UNFORMATTED_VALUE", "dateTimeRenderOption": "SERIAL_NUMBER"}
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


class TabInfo:
    """What Google says about one tab, apart from its cells. It leaves out every field that is 0."""

    def __init__(self, sheet: Json) -> None:
        properties = sheet["properties"]
        grid = properties.get("gridProperties", {})
        locks = sheet.get("protectedRanges", [])
        whole = [lock for lock in locks if "range" in lock and set(lock["range"]) <= {"sheetId"}]
        self.id: int = properties.get("sheetId", 0)
        self.title: str = properties["title"]
        self.is_grid: bool = properties.get("sheetType", "GRID") == "GRID"
        """False for a chart, or a view of a database."""
        self.hidden: bool = properties.get("hidden", False)
        self.row_count: int = grid.get("rowCount", 0)
        self.column_count: int = grid.get("columnCount", 0)
        self.merges = [_span_of(merge) for merge in sheet.get("merges", [])]
        self.filtered = "basicFilter" in sheet
        self.table_ids = [table["tableId"] for table in sheet.get("tables", [])]
        """Of what people have made with Convert to table."""
        self.protected = bool(whole)
        """As a whole, if only by a warning. A tab can have just one such protection."""
        self.editors = [user for lock in whole for user in lock.get("editors", {}).get("users", [])]
        """Of that protection."""
        self.is_locked = not all(
            lock.get("requestingUserCanEdit") or lock.get("warningOnly") for lock in locks
        )
        """Whether a protected range shuts this account out of any of it."""


Tabs = dict[str, TabInfo]
"""By title, in lower case: to Google, case makes no difference."""


def read_tabs(connection: Connection) -> Tabs:
    """Every tab, in order, as it is now."""
    tabs = map(TabInfo, connection.get(fields=_TAB_FIELDS).get("sheets", []))
    return {tab.title.lower(): tab for tab in tabs}


def read_tables(connection: Connection, all_tabs: Tabs) -> dict[str, Table]:
    """Read every tab that has cells, by title."""
    tabs = [tab for tab in all_tabs.values() if tab.is_grid]
    tables, unclear = {}, []
    try:
        ranges = [range_name(tab.title) for tab in tabs]
        bare = connection.get("/values:batchGet", ranges=ranges, **_UNFORMATTED) if tabs else {}
        for tab, grid in zip(tabs, bare.get("valueRanges", []), strict=True):
            rows = _filled(grid.get("values", []), _bare_value)
            tables[tab.title] = Table(tab.title, rows, tab.merges, hidden=tab.hidden)
            if _is_unclear(rows):
                unclear.append(_around(tab, rows))
        detailed = connection.get(fields=_DETAIL_FIELDS, ranges=unclear) if unclear else {}
    except BadRequest as refused:
        if "Unable to parse range" not in str(refused):
            raise
        raise TryLater(
            f"{connection.link}: a tab was renamed or deleted while campaign was reading. "
            "Run the same command again."
        ) from None
    for sheet in detailed.get("sheets", []):
        if table := tables.get(sheet["properties"]["title"]):
            _add_details(table, sheet)
    return tables


def _span_of(area: Json) -> Span:
    """The API counts from 0, and leaves a range's end out."""
    top, left = area.get("startRowIndex", 0) + 1, area.get("startColumnIndex", 0) + 1
    return Span(top, left, area.get("endRowIndex", 0), area.get("endColumnIndex", 0))


def _is_unclear(rows: Rows) -> bool:
    """Whether a tab's formats are needed. The job's own tabs, the largest, hold plain values."""
    top = (value for cells in islice(rows.values(), 2) for value in cells.values())
    if not any(isinstance(value, str) and value.startswith(MARK) for value in top):
        return bool(rows)
    return any(isinstance(value, Broken) for row in rows.values() for value in row.values())


def _around(tab: TabInfo, rows: Rows) -> str:
    """The range around a tab's filled cells. Google would send a format for each empty one too."""
    bottom, right = max(rows), max(map(max, rows.values()))
    last_row = max(bottom, min(bottom + _SPARE_ROWS, tab.row_count))
    last_column = max(right, min(right + _SPARE_COLUMNS, tab.column_count))
    return range_name(tab.title, Span(1, 1, last_row, last_column), fixed="")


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
            chips = (run.get("chip", {}) for run in cell.get("chipRuns", []))
            emails = (chip.get("personProperties", {}).get("email") for chip in chips)
            if addresses := ", ".join(filter(None, emails)):
                table.addresses[row, column] = addresses


def _filled(grid: Iterable[list[Any]], value_of: Callable[[Any], Value]) -> Rows:
    rows = {}
    for row, cells in enumerate(grid, 1):
        numbered = enumerate(map(value_of, cells), 1)
        if filled := {column: value for column, value in numbered if value not in ("", None)}:
            rows[row] = filled
    return rows


def _bare_value(raw: Value) -> Value:
    """A cell's value from the list of values, where a date is a number and an error is text."""
    if isinstance(raw, str) and (error := _ERROR_TEXT.fullmatch(raw)):
        return Broken(error[1])
    return as_shown(raw) if isinstance(raw, float) else raw


def detailed_value(cell: Json) -> Value:
    """A cell's value from its `_DETAIL_FIELDS`."""
    match cell.get("effectiveValue"):
        case {"stringValue": str(value)} | {"boolValue": bool(value)}:
            return value
        case {"numberValue": number}:
            return as_shown(number, _meaning(cell))
        case {"errorValue": error}:
            return Broken(_ERRORS.get(error.get("type")))
    return ""


def _meaning(cell: Json) -> Meaning:
    number_format = cell.get("effectiveFormat", {}).get("numberFormat", {})
    kind = number_format.get("type")
    pattern = _LITERALS.sub("", number_format.get("pattern", ""))
    if kind == "PERCENT" or "%" in pattern:
        return "percent"
    if kind in ("DATE", "TIME", "DATE_TIME"):
        return "duration" if _ELAPSED.search(pattern) else "date"
    return "plain"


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
