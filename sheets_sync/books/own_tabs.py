"""The job's own tabs: how they are marked, and how they are told from people's."""

import re
from collections.abc import Sequence
from itertools import chain, count

from sheets_sync.base.errors import Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.grid import Page

THIS_TURN, MAP, STANDINGS, RULES, LOG, PROBLEMS = VIEWS = (
    "This turn",
    "Map",
    "Standings",
    "Rules",
    "Log",
    "Problems",
)
REPLIES = "Replies"
"""One more view, which only a campaign that is played by mail has."""
RECORD = "Record"
FIRST_FREE_ROW = 3

MARK = "Written by campaign."
WAITING = "Not set up yet."
_MARK_WITHIN = 5  # rows, in case someone has inserted a few


class OwnTabs:
    """The tabs of one book that the job wrote. A tab without the mark is someone else's."""

    def __init__(self, book: Book, titles: Sequence[str]) -> None:
        self._book = book
        self._all_titles = titles
        self._marks: dict[str, str] = {}
        self.clashes: dict[str, str] = {}
        """Spare tabs that Google left when two runs wrote at once, and what each is a twin of."""
        self.titles = {name: self._title_for(name) for name in (*VIEWS, REPLIES, RECORD)}
        """What each is called, or will be, in this book."""
        self.others = [title for title in titles if title not in self._marks]
        """People's tabs."""

    def exists(self, name: str) -> bool:
        """Whether the job has written this tab yet."""
        return self.titles[name] in self._marks

    @property
    def show_a_campaign(self) -> bool:
        """Whether any of them was written after set-up."""
        return any(WAITING not in text for text in self._marks.values())

    def lines(self, name: str) -> list[object]:
        """Every value below the mark, on one of the job's tabs or on one of the `clashes`."""
        title = name if name in self.clashes else self.titles[name]
        rows = self._book.table(title).rows.values()
        values: list[object] = [value for cells in rows for value in cells.values()]
        return values[values.index(self._marks[title]) + 1 :]

    def already_shows(self, page: Page) -> bool:
        """Whether the page's tab holds its values and no others."""
        wanted = {at: cell.value for at, cell in page.cells.items() if cell.value not in (None, "")}
        # The mark ends in a checksum, so it often tells of a change without the tab being read.
        if page.title not in self._marks or self._marks[page.title] not in wanted.values():
            return False
        try:
            rows = self._book.table(page.title).rows
        except Unusable:  # it is too long or damaged, and redrawing mends that
            return False
        there = {(row, at): value for row, cells in rows.items() for at, value in cells.items()}
        return there == wanted

    def _title_for(self, name: str) -> str:
        """The title of the marked tab for this name, or else a free one. Notes any clashes."""
        usual = re.compile(rf"{name}( \(campaign( \d+)?\))?", re.IGNORECASE)
        renamed = re.compile(rf"{usual.pattern}(_conflict\d+)+", re.IGNORECASE)
        twins = list(filter(self._find_mark, filter(renamed.fullmatch, self._all_titles)))
        marked = filter(self._find_mark, filter(usual.fullmatch, self._all_titles))
        # A twin that is the only one left is the real thing.
        found = next(chain(marked, twins), None)
        self.clashes |= {title: name for title in twins if title != found}
        taken = {title.casefold() for title in self._all_titles}
        numbered = (f"{name} (campaign {number})" for number in count(2))
        spellings = chain([name, f"{name} (campaign)"], numbered)
        return found or next(title for title in spellings if title.casefold() not in taken)

    def _find_mark(self, title: str) -> bool:
        """Look for the mark on a tab, and remember it if it is there."""
        for cells in self._book.table(title, _MARK_WITHIN).rows.values():
            for value in cells.values():
                if isinstance(value, str) and value.startswith(MARK):
                    self._marks[title] = value
                    return True
        return False
