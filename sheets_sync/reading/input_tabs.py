"""Which of a book's tabs are read as what."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from rules.problems import Problem, Source
from rules.words import is_near_miss
from sheets_sync.base import limits
from sheets_sync.base.errors import Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.table import Table, Value
from sheets_sync.reading.headers import Headers, is_marked_as_own
from sheets_sync.reading.rows import RawRow, raw_rows
from sheets_sync.schema.declarations import TabSchema
from sheets_sync.schema.text import fold, stem

OWN_TAB = "If the tab is your own, end its name with (own)."
_GLANCE = 100  # rows


class TabRead(NamedTuple):
    """One of a book's tabs that is read, and what it is read as."""

    tab: TabSchema
    rows: list[RawRow]
    """Their `cells` are all that is read. Rows that say too little to count are among them."""


class InputTabs:
    """The tabs that people fill in, found under any loose spelling of their names."""

    def __init__(self, book: Book, titles: Collection[str], *, mark: str = "") -> None:
        """Look among these tabs of a book.

        `titles` leave out those that campaign writes. `mark` goes before each in sources.
        """
        self.book, self._titles, self._mark = book, titles, mark
        self.read: dict[str, TabRead] = {}
        """By title, the tabs that have been read so far."""
        self.unreadable: set[str] = set()
        """The schema's titles of the tabs that are too long, or whose header is at fault."""

    def has(self, tab: TabSchema) -> bool:
        return self.find(tab.title) is not None

    def title_of(self, tab: TabSchema) -> str:
        return self.find(tab.title) or tab.title

    def tables(self, tab: TabSchema, last_row: int | None = None) -> Iterator[Table]:
        """The tab itself, then the one to which a form delivers."""
        names = [tab.title, f"{tab.title} form"] if tab.for_players else [tab.title]
        for title in filter(None, map(self.find, names)):
            table = self._marked(self.book.table(title, last_row))
            if not tab.known_by or tab.known_by in Headers(tab).find(table).places:
                yield table

    def spare_titles(self, tab: TabSchema) -> list[str]:
        """The titles of the columns, on the tab or its form's, that `tab` does not have."""
        headers = Headers(tab)
        found = list(map(headers.find, self.tables(tab, _GLANCE)))
        if any(header.missing for header in found):
            found = list(map(headers.find, self.tables(tab)))
        return [title for header in found for title in header.spare.values()]

    def rows_by_tab(self, tab: TabSchema, problems: list[Problem]) -> Iterator[list[RawRow]]:
        """The rows of each of `tables`. The faults of their headers are added to `problems`."""
        for table in self.tables(tab):
            faults: list[Problem] = []
            self.read[table.title] = TabRead(tab, list(raw_rows(table, tab, faults)))
            problems += faults
            if any(fault.is_error for fault in faults):
                self.unreadable.add(tab.title)
            yield self.read[table.title].rows

    def rows(
        self,
        tab: TabSchema,
        *,
        most: int = limits.FILLED_ROWS,
        keep: Callable[[RawRow], bool] | None = None,
    ) -> tuple[list[RawRow], list[Problem]]:
        """The rows that have something in a known column. None, if there are over the `most`."""
        problems: list[Problem] = []
        filled = (raw for raws in self.rows_by_tab(tab, problems) for raw in raws if raw.cells)
        rows = list(islice(filter(keep, filled), most + 1))
        if len(rows) <= most:
            return rows, problems
        self.unreadable.add(tab.title)
        message = f"{tab.title} has more than the limit of {most:,} rows."
        return [], [*problems, rows[most].source.error("", message, "Delete some of them.")]

    def misnamed(self, tab: TabSchema) -> Iterator[Problem]:
        """R1: if the tab is absent, an error for each that is named as Borad or Board (2) is."""
        if self.has(tab):
            return
        for title in self._unread_titles():
            is_a_copy = not tab.for_players and fold(tab.title) in fold(title)
            fits = is_a_copy and not Headers(tab).find(self.book.table(title, _GLANCE)).missing
            if fits or is_near_miss(fold(title), tab.title):
                message = f"The tab {title} is not read, and there is no tab {tab.title} (R1)."
                yield Source(title, 1).error("", message, f"Call it {tab.title}. {OWN_TAB}")

    def _unread_titles(self) -> list[str]:
        """Those of the tabs that have not been read, and are not marked as the club's own."""
        unread = (title for title in self._titles if self._mark + title not in self.read)
        return [title for title in unread if not is_marked_as_own(title)]

    def unread_tables(self, *, if_any: Callable[[Value], object]) -> Iterator[Table]:
        """Those tabs, if any cell near their top passes a test. Others may be long to read."""
        for title in self._unread_titles():
            with suppress(Unusable):  # a fault in someone's own tab is their own business
                top = self.book.table(title, _GLANCE).rows.values()
                if any(if_any(value) for cells in top for value in cells.values()):
                    yield self._marked(self.book.table(title))

    def _marked(self, table: Table) -> Table:
        return replace(table, title=self._mark + table.title)

    def find(self, name: str) -> str | None:
        """The title of the tab that goes by this name."""
        if name in self._titles:
            return name
        spellings = {stem(name), stem(name.replace("s form", " form"))}
        alike = [title for title in self._titles if stem(title) in spellings]
        return min(alike, key=lambda title: fold(title) != fold(name), default=None)
