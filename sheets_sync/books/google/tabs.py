"""What Google says about each tab, apart from its cells, and adding tabs exactly once."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from sheets_sync.base.errors import TryLater
from sheets_sync.books.google.connection import BadRequest, Connection
from sheets_sync.books.google.wire import Json, span_of
from sheets_sync.books.grid import Span

_FIELDS = "properties,merges,protectedRanges,basicFilter,tables.tableId"


@dataclass(frozen=True)
class TabInfo:
    """One tab's title, size, merges and protection."""

    id: int
    title: str
    is_grid: bool
    """False for a chart, or a view of a database."""
    hidden: bool
    row_count: int
    column_count: int
    merges: list[Span]
    filtered: bool
    table_ids: list[str]
    """Of what people have made with Convert to table."""
    protected: bool
    """As a whole, if only by a warning. A tab can have just one such protection."""
    editors: list[str]
    """Of that protection."""
    is_locked: bool
    """Whether a protected range shuts this account out of any of it."""


def list_tabs(connection: Connection) -> list[TabInfo]:
    """Every tab, in order, as it is now."""
    return [_tab(sheet) for sheet in connection.get(_FIELDS)]


def titled(tabs: Iterable[TabInfo], title: str) -> TabInfo | None:
    """The tab with this title. To Google, case makes no difference."""
    return next((tab for tab in tabs if tab.title.lower() == title.lower()), None)


def fresh_ids(tabs: Iterable[TabInfo]) -> Iterator[int]:
    """Unused ids. They are random, so that finding one later proves whose write put it there."""
    taken = {tab.id for tab in tabs}
    while True:
        if (tab_id := secrets.randbelow(2**31)) not in taken:
            taken.add(tab_id)
            yield tab_id


def _tab(sheet: Json) -> TabInfo:
    properties = sheet["properties"]
    grid = properties.get("gridProperties", {})
    locks = sheet.get("protectedRanges", [])
    whole = [lock for lock in locks if "range" in lock and set(lock["range"]) <= {"sheetId"}]
    return TabInfo(
        id=properties.get("sheetId", 0),
        title=properties["title"],
        is_grid=properties.get("sheetType", "GRID") == "GRID",
        hidden=properties.get("hidden", False),
        row_count=grid.get("rowCount", 0),
        column_count=grid.get("columnCount", 0),
        merges=[span_of(merge) for merge in sheet.get("merges", [])],
        filtered="basicFilter" in sheet,
        table_ids=[table["tableId"] for table in sheet.get("tables", [])],
        protected=bool(whole),
        editors=[user for lock in whole for user in lock.get("editors", {}).get("users", [])],
        is_locked=not all(
            lock.get("requestingUserCanEdit") or lock.get("warningOnly") for lock in locks
        ),
    )


class NotApplied(Exception):
    """A batch that Google refused whole."""

    def __init__(self, refusal: BadRequest, tabs: list[TabInfo]) -> None:
        self.refusal = refusal
        self.tabs = tabs
        """As they are now."""


def land(connection: Connection, batch: Sequence[Json], new_id: int) -> dict[int, str]:
    """Apply a batch that adds the tab `new_id`. Returns the titles that its new tabs got, by id.

    Google can apply a batch and still answer with an error, so a batch may be sent twice. As the
    id is new and random, the repeat fails whole, and the id shows what happened.
    """
    try:
        replies = connection.update(batch)
    except (BadRequest, TryLater) as failure:
        tabs = list_tabs(connection)
        if any(tab.id == new_id for tab in tabs):
            return {tab.id: tab.title for tab in tabs}
        if isinstance(failure, BadRequest):
            raise NotApplied(failure, tabs) from None
        raise
    added = (reply["addSheet"]["properties"] for reply in replies if "addSheet" in reply)
    return {tab.get("sheetId", 0): tab["title"] for tab in added}
