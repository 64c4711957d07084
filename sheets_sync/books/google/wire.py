"""How Google writes things: a sheet's link, whose host is never used, and its tabs and ranges.

The API counts from 0, and leaves a range's end out.
"""

import json
import re
from collections.abc import Iterable
from typing import Any

from sheets_sync.base.errors import Unusable
from sheets_sync.books.grid import Span

HOW_TO_COPY = "Open the sheet in your browser and copy the whole link from the address bar."

_KEY = r"([A-Za-z0-9_-]{25,})"
_IN_LINK = re.compile(rf"(?:/(?:spreadsheets|file)(?:/u/\d+)?/d/|[?&](?:id|key)=){_KEY}")
Json = dict[str, Any]


def key_in(name: str) -> str:
    """The key in a sheet's link, or the key itself."""
    if found := re.fullmatch(_KEY, name) or _IN_LINK.search(name):
        return found[1]
    if "/forms/" in name or "forms.gle/" in name:
        what = "a link to a Google Form, not to the sheet that it delivers to"
    elif "/d/e/" in name:
        what = "a link to a published copy, not to the sheet itself"
    else:
        what = "not the link of a Google Sheet"
    raise Unusable(f"{name} is {what}. {HOW_TO_COPY}")


def link_to(key: str) -> str:
    """A sheet's plainest link."""
    return f"https://docs.google.com/spreadsheets/d/{key}"


def encode(message: Json) -> bytes:
    """A message as compact JSON."""
    text = json.dumps(message, separators=(",", ":"), ensure_ascii=False)
    return text.encode(errors="replace")


def quoted(title: str) -> str:
    """A title as a range. Without quotes, a tab called D3 would be taken for a cell."""
    return "'" + title.replace("'", "''") + "'"


def _span_of(area: Json) -> Span:
    """The span of a range from Google, which leaves out every field that is 0."""
    return Span(
        area.get("startRowIndex", 0) + 1,
        area.get("startColumnIndex", 0) + 1,
        area.get("endRowIndex", 0),
        area.get("endColumnIndex", 0),
    )


class TabInfo:
    """What Google says about one tab, apart from its cells."""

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


def titled(tabs: Iterable[TabInfo], title: str) -> TabInfo | None:
    """The tab with this title. To Google, case makes no difference."""
    return next((tab for tab in tabs if tab.title.lower() == title.lower()), None)
