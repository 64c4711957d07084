"""One tab as a table.

openpyxl's read-only mode gives no merges, and cannot tell a blank from a formula that was never
worked out, so the rows are read here. The size that a tab declares is ignored: it is often stale.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from sheets_sync.base import limits
from sheets_sync.books.grid import Span
from sheets_sync.books.table import Table
from sheets_sync.books.xlsx.archive import Archive, Damaged, RefusedWorkbook
from sheets_sync.books.xlsx.cells import CellReader
from sheets_sync.books.xlsx.contents import TabEntry, WorkbookIndex, is_true, whole
from sheets_sync.books.xlsx.notation import column_number, span_of
from sheets_sync.books.xlsx.parsing import LINKS, LongPart

_SHORTEST_FILLED_ROW = len("<row><c><v>1</v></c></row>")
_LAST_COLUMN = 16_384
_MAILTO = re.compile("mailto:([^?]+)", re.IGNORECASE)


def open_rows(archive: Archive, part: str) -> LongPart:
    """A tab's part, ready to give its rows."""
    return LongPart(archive, part, container="sheetData", item="row")


def read_table(tab: TabEntry, cells: CellReader, last_row: int | None) -> Table:
    """Read a tab. A look at its top has no merges or links, which are kept after the last row."""
    table, archive = Table(tab.title, hidden=tab.hidden), cells.contents.archive
    if tab.part is None:
        return table
    if last_row is None and archive.size(tab.part) > _SHORTEST_FILLED_ROW * limits.FILLED_ROWS:
        _check_size(open_rows(archive, tab.part), tab)

    sheet = open_rows(archive, tab.part)
    column_styles = _column_styles(sheet.preface())
    try:
        for number, row in _numbered_rows(sheet):
            if last_row is not None and number > last_row:
                break
            _read_row(table, number, row, cells, column_styles)
            _check_count(len(table.rows), tab)
    except ValueError:
        raise Damaged(f'a cell on the tab "{tab.title}" makes no sense') from None
    table.rows = dict(sorted(table.rows.items()))
    if last_row is None:
        rest = sheet.remainder()
        merges = rest.iterfind("{*}mergeCells/{*}mergeCell")
        table.merges = [span for merge in merges if (span := span_of(merge.get("ref", "")))]
        table.addresses = _addresses(table, rest, cells.contents, tab.part)
        table.may_be_struck = list(_conditionally_struck(rest, cells))
    return table


def _conditionally_struck(rest: Element, cells: CellReader) -> Iterator[Span]:
    """One that refers to another tab is kept in an extension, with its range as an element."""
    for formatting in rest.iterfind(".//{*}conditionalFormatting"):
        if any(map(cells.can_strike, formatting.iterfind("{*}cfRule"))):
            ranges = formatting.get("sqref") or formatting.findtext("{*}sqref", "")
            yield from filter(None, map(span_of, ranges.split()))


def _numbered_rows(sheet: LongPart) -> Iterator[tuple[int, Element]]:
    number = 0
    for batch in sheet.batches():
        if _is_only_formatting(batch, sheet.prefix):
            # Rows without a number count on from the last one, so that one is still needed.
            last = batch[batch.rfind(f"<{sheet.prefix}row") :]
            if " r=" in last.partition(">")[0]:
                batch = last
        for row in sheet.items(batch):
            number = int(row.get("r", "").removesuffix(".0") or number + 1)
            yield number, row


def _read_row(
    table: Table, number: int, row: Element, reader: CellReader, column_styles: dict[int, int]
) -> None:
    """Add a row to the table. A cell without a style of its own has its row's, or its column's."""
    cells, column = {}, 0
    for cell in row:
        name = cell.get("r")
        column = column_number(name.rstrip("0123456789")) if name else column + 1
        if len(cell):  # or it has only a style
            cells[column] = cell
    values = {at: value for at in sorted(cells) if (value := reader.value(cells[at])) != ""}
    if number in table.rows:  # some programs write one row in several pieces
        table.rows[number] = dict(sorted((table.rows[number] | values).items()))
    elif values:
        table.rows[number] = values
    if reader.knows_of_strikes:
        row_style = row.get("s") if is_true(row.get("customFormat")) else None
        for column in values:
            own_style = cells[column].get("s") or row_style
            style = whole(own_style) if own_style else column_styles.get(column, 0)
            if reader.is_struck(cells[column], style):
                table.struck.add((number, column))


def _column_styles(preface: Element) -> dict[int, int]:
    styles = {}
    for columns in preface.iterfind("{*}cols/{*}col[@style]"):
        first, last = whole(columns.get("min")), min(whole(columns.get("max")), _LAST_COLUMN)
        styles.update(dict.fromkeys(range(first, last + 1), whole(columns.get("style"))))
    return styles


def _addresses(
    table: Table, rest: Element, contents: WorkbookIndex, part: str
) -> dict[tuple[int, int], str]:
    """The addresses behind the mailto links of filled cells."""
    hyperlinks = rest.findall("{*}hyperlinks/{*}hyperlink")
    links = contents.links_from(part) if hyperlinks else {}
    addresses = {}
    for hyperlink in hyperlinks:
        link = links.get(hyperlink.get(f"{{{LINKS}}}id", ""))
        mailto = link and _MAILTO.match(link.target)
        span = span_of(hyperlink.get("ref", ""))
        if mailto and span and span.left in table.rows.get(span.top, {}):
            addresses[span.top, span.left] = unquote(mailto[1])
    return addresses


def _is_only_formatting(batch: str, prefix: str) -> bool:
    return not any(f"<{prefix}{tag}" in batch for tag in ("v", "is", "f"))


def _check_size(sheet: LongPart, tab: TabEntry) -> None:
    """Refuse too large a tab in a fraction of the time that parsing it would take."""
    prefix = re.escape(sheet.prefix)
    has_value = re.compile(rf"</{prefix}[vt]>(?<=[^>]</{prefix}.>)").search
    formula = f"<{sheet.prefix}f"
    count = cell_count = 0
    for batch in sheet.batches():
        if not _is_only_formatting(batch, sheet.prefix):
            rows = batch.split(f"</{sheet.prefix}row>")
            # A formula without a value is blank only if its type is "str".
            count += sum(
                1 for row in rows if (formula in row and "str" not in row) or has_value(row)
            )
            _check_count(count, tab)
            cell_count += batch.count(f"</{sheet.prefix}c>") - batch.count(f'"></{sheet.prefix}c>')
            if cell_count > limits.FILLED_CELLS:
                raise RefusedWorkbook(
                    f"has more than the limit of {limits.FILLED_CELLS:,} filled cells on the tab "
                    f'"{tab.title}". Move the columns that are not needed to another tab.'
                )


def _check_count(filled_rows: int, tab: TabEntry) -> None:
    if filled_rows > limits.FILLED_ROWS:
        raise RefusedWorkbook(
            f"has more than the limit of {limits.FILLED_ROWS:,} filled rows on the tab "
            f'"{tab.title}". Delete the rows that are not needed; they may be far down.'
        )
