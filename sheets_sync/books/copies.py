"""New .xlsx files made from a book's values: a Google Sheet's export, and the players' copy.

Nothing but values is carried over. So whatever else a file may hide an address in (comments, links,
formulas, pivot caches, its properties, texts that no cell uses) is never in a copy to begin with.
"""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from itertools import count

from sheets_sync.books.grid import PLAIN, Cell, ErrorCode, Page, Style
from sheets_sync.books.table import DAY_ZERO, Broken, Percent, Table, Value
from sheets_sync.books.xlsx.splice import workbook_of

_TITLE_LENGTH = 31
_NOT_IN_A_TITLE = re.compile(r"[\[\]:*?/\\\x00-\x1f\ufffe\uffff]|^'|'$")
_LETTER_PIXELS, _NARROWEST, _WIDEST = 8, 64, 360
_DATE_LETTERS = len("2027-01-10 20:00:00")
_EXCELS_ERRORS = ("#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#N/A")
_DAY = timedelta(days=1)


def copy_of(tables: Sequence[Table], pages: Sequence[Page]) -> bytes:
    """An .xlsx of these tables, with the pages in place of those that have their titles."""
    fresh = {page.title.lower(): page for page in pages}
    copied = [table.title for table in tables if table.title.lower() not in fresh]
    legal = _legal_titles(copied, taken=set(fresh))
    ordered = [fresh.get(tab.title.lower()) or _page_of(tab, legal[tab.title]) for tab in tables]
    by_title = {page.title.lower(): page for page in (*ordered, *pages)}
    return workbook_of(list(by_title.values()) or [Page("Sheet1")])


def _page_of(table: Table, title: str) -> Page:
    page = Page(title, merges=table.merges, hidden=table.hidden, gridlines=True)
    page.addresses = table.addresses
    header = next((row for row, values in table.rows.items() if len(values) > 1), None)
    for row, values in table.rows.items():
        for column, value in values.items():
            content, style = _cell_of(value)
            # Text that is alone in its row, such as a heading, spills over and needs no room.
            if len(values) > 1 or not isinstance(value, str):
                letters = _DATE_LETTERS if isinstance(value, datetime) else len(str(content))
                width = (letters + 2) * _LETTER_PIXELS
                page.widths[column] = min(max(width, page.widths.get(column, _NARROWEST)), _WIDEST)
                if width > _WIDEST:
                    style = style._replace(wrap=True)
            if row == header and isinstance(value, str):
                style = style._replace(bold=True)
            if (row, column) in table.struck:
                style = style._replace(struck=True)
            page.put(row, column, content, style)
    return page


def _cell_of(value: Value) -> Cell:
    match value:
        case str() | int() | float():
            return Cell(value, PLAIN)
        case Percent(points):
            return Cell(points / 100, Style(shown_as="percent"))
        case Broken(error):
            # Excel calls a file corrupt over an error that it does not know, such as #ERROR!.
            return Cell(ErrorCode(error if error in _EXCELS_ERRORS else "#N/A"))
        case time():
            days = (datetime.combine(DAY_ZERO, value) - DAY_ZERO) / _DAY
            return Cell(days, Style(shown_as="time"))
        case datetime():
            style = Style(shown_as="date" if value.time() == time() else "date and time")
            return Cell((value - DAY_ZERO) / _DAY, style)


def _legal_titles(titles: list[str], taken: set[str]) -> dict[str, str]:
    """A different title that Excel accepts for each. Those that it already accepts choose first."""
    taken, legal = taken | {"history"}, {}  # Excel keeps this one for itself
    for title in sorted(titles, key=lambda title: _fitted(title) != title):
        candidates = (_fitted(title, number) for number in count(1))
        legal[title] = next(each for each in candidates if each.lower() not in taken)
        taken.add(legal[title].lower())
    return legal


def _fitted(title: str, number: int = 1) -> str:
    suffix = f" ({number})" if number > 1 else ""
    # Excel counts UTF-16 units, so an emoji is two.
    units = title.encode("utf-16-le", "replace")[: 2 * (_TITLE_LENGTH - len(suffix))]
    return _NOT_IN_A_TITLE.sub("_", units.decode("utf-16-le", "ignore")) + suffix
