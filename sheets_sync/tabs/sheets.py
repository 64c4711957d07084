"""Which of a book's tabs are read as what."""

from collections.abc import Collection, Iterator, Sequence

from rules.problems import Problem, Source
from sheets_sync.books.book import Book
from sheets_sync.books.table import Table
from sheets_sync.errors import Unusable
from sheets_sync.tabs.headers import Headers, RawRow, raw_rows
from sheets_sync.tabs.schema import Tab
from sheets_sync.tabs.text import stem

_GLANCE = 15  # rows


class Sheets:
    def __init__(self, book: Book, titles: Collection[str]) -> None:
        """`titles` are people's tabs: all but the job's own."""
        self._book, self._titles = book, titles
        self._read: set[str] = set()
        self.unreadable: set[str] = set()
        """The schema's titles of the tabs whose header is at fault."""

    def has(self, tab: Tab) -> bool:
        return self._find(tab.title) is not None

    def title_of(self, tab: Tab) -> str:
        return self._find(tab.title) or tab.title

    def rows(self, tab: Tab) -> tuple[list[RawRow], list[Problem]]:
        """Those of the tab, then those that a form has delivered."""
        rows, problems = [], []
        names = [tab.title, *[f"{tab.title} form"] * tab.for_players]
        for title in filter(None, map(self._find, names)):
            self._read.add(title)
            more_rows, more_problems = raw_rows(self._book.table(title), tab)
            rows += more_rows
            problems += more_problems
        if any(problem.is_error for problem in problems):
            self.unreadable.add(tab.title)
        return rows, problems

    def overlooked(self, tabs: Sequence[Tab]) -> Iterator[Problem]:
        """Other tabs that look like one of these, where a game could be lost in silence."""
        for title in self._titles:
            if title in self._read:
                continue
            try:
                top = self._book.table(title, _GLANCE)
            except Unusable:
                continue  # a fault in someone's own tab is no business of the job's
            for tab in tabs:
                if row := _header_like(top, tab):
                    yield Source(title, row).warning(
                        "",
                        f"The tab {title} looks like {tab.title.lower()}, but it is not read.",
                        f"To make its rows count, move them to {tab.title}, or call the tab "
                        f'"{tab.title} form".',
                    )
                    break

    def _find(self, name: str) -> str | None:
        if name in self._titles:
            return name
        spellings = {stem(name), stem(name.replace("s form", " form"))}
        return next((title for title in self._titles if stem(title) in spellings), None)


def _header_like(top: Table, tab: Tab) -> int | None:
    """The row of a header much like this tab's, if there are rows under it."""
    headers = Headers(tab)
    header = headers.find(top)
    telling = sum(column.telling and column.field in header.places for column in tab.columns)
    is_alike = telling >= 3 or (telling and headers.is_complete(header))
    return header.row if is_alike and max(top.rows) > header.row else None
