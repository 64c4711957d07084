"""Which of a book's tabs are read as what: their headers, their rows, and in which order."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, cached_property, lru_cache
from itertools import islice

from rules.problems import Problem, Source
from rules.words import grouped, is_near_miss, listed
from sheets_sync.base import limits
from sheets_sync.base.errors import Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.table import Table, Value, column_letters
from sheets_sync.reading.rows import Header, Line, RawRow, before_aside, is_marked_as_own
from sheets_sync.schema.dates import SURE, is_time_stamp, possible_moments, seconds_of
from sheets_sync.schema.declarations import TabSchema, never
from sheets_sync.schema.text import fold, letters_of, nearest, quoted, stem, words_of

OWN_TAB = "If the tab is your own, end its name with (own)."
_GLANCE = 100  # rows
_HEADER_WITHIN = 30  # filled rows
_PADDING = re.compile(
    "an?|the|your|my|you|it|is|was|were|did|do|what|which|who|please|enter|choose|optional|if|any"
    "|rolled|wanted|want|chosen|planned|preferred"
)
_TIME_STAMP = re.compile("timestamp|(completion|submission)(time|date)|submitted(at|on)?")
_DATE_AND_TIME = re.compile(r"\d{4}.*\d:\d\d")
_WITH_SECONDS = re.compile(r"\d:\d\d:\d\d")
_SAMPLE = 20  # rows


class InputTab:
    """One of a book's tabs, and what it is taken for."""

    def __init__(self, table: Table, tab: TabSchema) -> None:
        self.table, self.tab = table, tab
        self._exact = {fold(column.title): column.field for column in tab.columns}
        self._titles = {stem(column.title): column.field for column in tab.columns}
        self._synonyms = {stem(word): c.field for c in tab.columns for word in c.synonyms}
        used = [c for c in tab.columns if tab.for_players and c.kind and c.is_used is not never]
        self._rewordable = {stem(word): c.field for c in used for word in (*c.synonyms, c.title)}
        self._first_words = set(map(stem, (tab.columns[0].title, *tab.columns[0].synonyms)))

        # The best of the top rows; failing that any row, as sorting can move the header down.
        rows = (self._header_in(row, line) for row, line in (table.rows or {1: {}}).items())
        best = min(islice(rows, _HEADER_WITHIN), key=lambda h: (len(h.missing), -len(h.places)))
        self.header = next((row for row in rows if not row.missing), best) if best.missing else best
        self.rows: list[RawRow] = []
        """Once it is `read`. Rows that say too little to count are among them."""
        self.faults: list[Problem] = []
        """Those of the tab as a whole."""

    @property
    def is_unreadable(self) -> bool:
        return any(fault.is_error for fault in self.faults)

    def read(self) -> "InputTab":
        """Put each row under its header, from top to bottom."""
        first = header = self.header
        self.faults += self._faults_of(first) if self.table.rows else []
        if self.is_unreadable:
            return self
        for number, line in self._with_merges_filled().items():
            if number == first.row:
                continue
            if repeated := self._repeated(header, number):
                self.faults += (fault for fault in self._faults_of(repeated) if fault.is_error)
                header = repeated
            else:
                self.rows.append(RawRow(header, number, line, is_above_header=number < first.row))
        return self

    @cached_property
    def stamp_column(self) -> int:
        """The number of the time stamps' column, or 0. A club's own column of dates is not one."""
        spare = self.rows[0].header.spare if self.rows and self.tab.for_players else {}
        titled = (place for place in spare if _TIME_STAMP.fullmatch(letters_of(spare[place])))
        sample = ((place, raw.line.get(place)) for place in spare for raw in self.rows[:_SAMPLE])
        stamps = ((place, value) for place, value in sample if is_time_stamp(value))
        is_form = stem(self.table.title).endswith("form")
        return next(titled, 0) or next((at for at, v in stamps if is_form or _has_seconds(v)), 0)

    def in_order_sent(self, zone: str) -> list[tuple[RawRow, int | None]]:
        """The rows, oldest first, each with when it was sent. One with no stamp keeps its place."""
        raws, place = self.rows, self.stamp_column
        typed = {at: raw.line[place] for at, raw in enumerate(raws) if place in raw.line}
        stamps = {
            at: moments
            for at, value in typed.items()
            if (moments := possible_moments(value)) or _DATE_AND_TIME.search(str(value)[:80])
        }
        # There is a reading for each form that fits them all, since 05/01 may be in January or May.
        forms = [set(moments) for moments in stamps.values() if SURE not in moments]
        readings = [
            {at: seconds_of(each.get(SURE) or each[form], zone) for at, each in stamps.items()}
            for form in sorted(set.intersection(*forms) if forms else {SURE})
        ]
        orders = {tuple(sorted(sent, key=sent.__getitem__)) for sent in readings}
        moves = dict(zip(stamps, min(orders), strict=True)) if len(orders) == 1 else {}
        if not moves and len(stamps) > 1 and tuple(stamps) not in orders:
            message = "The order of these time stamps is unclear, so a lower row counts as later."
            remedy = "Sort the tab oldest first."
            self.faults.append(raws[0].header.at(place).warning("", message, remedy))
        times = {at: readings[0][at] for at in stamps if readings and is_time_stamp(typed[at])}
        order = (moves.get(at, at) for at in range(len(raws)))
        return [(raws[at], times.get(at)) for at in order]

    def _header_in(self, row: int, line: Line) -> Header:
        """The closest wording wins, and the others are then among people's own columns."""
        titles = {place: str(v) for place, v in line.items() if isinstance(v, str | int | float)}
        bare = Header(self.table, self.tab, row, titles, {})
        places: dict[str, list[int]] = {}
        for known, spell in (
            (self._exact, fold),
            (self._titles, stem),
            (self._titles, _without_aside),
            (self._synonyms, _without_aside),
        ):
            places = _places(bare, known, spell) | places
        padded = _places(replace(bare, places=places), self._rewordable, _without_padding)
        reworded = {field: found[:1] for field, found in padded.items() if field not in places}
        optional = frozenset(field for field in reworded if not self.tab.column(field).required)
        return replace(bare, places=reworded | places, reworded=optional)

    def _repeated(self, current: Header, row: int) -> Header | None:
        """The header of a new block, which may even have its columns in another order."""
        line = self.table.rows[row]
        words = _words(line)
        if words.isdisjoint(self._first_words):
            return None
        header = self._header_in(row, line)
        # A player called General, on the side Alliance, is not a header.
        sure_words = {*self._titles, *_words(self.table.rows[current.row]), "name"}
        is_worded_alike = len(header.places) > 2 or len(words & sure_words) >= len(header.places)
        is_in_place = len(header.places) > 1 or header.places.items() <= current.places.items()
        if header.missing or not (is_worded_alike and is_in_place):
            return None
        # A header that is typed again is often cut short.
        untitled = {f: places for f, places in current.places.items() if places[0] not in line}
        reworded = header.reworded | current.reworded.intersection(untitled)
        titles, places = current.titles | header.titles, untitled | header.places
        return replace(header, titles=titles, places=places, reworded=reworded)

    def _faults_of(self, header: Header) -> Iterator[Problem]:
        """Columns that are missing, misspelt or there twice."""
        name = self.table.title
        if not header.places:
            titles = listed(column.title for column in header.missing)
            remedy = (
                "Put those titles above its rows. If the tab is your own, give it another name."
            )
            yield header.at(1).error("", f"{name} has no header row that names {titles}.", remedy)
            return
        spare = {title: header.at(place) for place, title in header.spare.items()}
        for column in (column for column in self.tab.columns if column.kind):
            places, meant = header.places.get(column.field, []), f"Did you mean {column.title}?"
            if len(places) > 1 and not self.tab.for_players:
                letters = listed(map(column_letters, places))
                message = f"Columns {letters} could each be {column.title}."
                remedy = "Keep one, and give the rest other titles."
                yield header.at(places[1]).error("", message, remedy)
            elif column in header.missing and (slip := nearest(column.title, spare)):
                yield spare[slip].error("", f"The column {quoted(slip)} is not read.", meant)
            elif column in header.missing:
                message = f"{name} has no {column.title} column."
                yield header.at(min(header.taken)).error("", message, "Add one with that title.")
            elif column.cosmetic and not places:
                for slip in (title for title in spare if is_near_miss(fold(title), column.title)):
                    yield spare[slip].warning("", f"The column {quoted(slip)} is not read.", meant)

    def _with_merges_filled(self) -> dict[int, Line]:
        """The rows, where one Turn merged down beside several games is the Turn of each."""
        rows, numbers = dict(self.table.rows), list(self.table.rows)
        filled_to = {places[0]: self.header.row for places in self.header.places.values()}
        for top, left, bottom, right in sorted(self.table.merges):
            value = self.table.rows.get(top, {}).get(left)
            if value is not None and left == right and top > filled_to.get(left, top):
                filled_to[left] = bottom
                for row in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                    rows[row] = dict(sorted(({left: value} | rows[row]).items()))
        return rows


def _has_seconds(value: Value | None) -> bool:
    """Nobody types the seconds."""
    if isinstance(value, datetime):
        return bool(value.second)
    return _WITH_SECONDS.search(str(value)) is not None


def _places(
    header: Header, fields: dict[str, str], spell: Callable[[str], str]
) -> dict[str, list[int]]:
    """The spare columns whose titles, spelt in this way, stand for each field."""
    found = grouped(header.spare, lambda place: fields.get(spell(header.titles[place])))
    return {field: places for field, places in found.items() if field}


def _words(line: Line) -> set[str]:
    return {_without_aside(value) for value in line.values() if isinstance(value, str)}


@lru_cache(maxsize=1 << 14)
def _without_aside(title: str) -> str:
    return stem(before_aside(title))


def _without_padding(title: str) -> str:
    """The stem of a title, such that "What is your route?" is Route."""
    words = words_of(before_aside(title))
    return stem(" ".join(word for word in words if not _PADDING.fullmatch(word)))


class InputTabs:
    """The tabs that people fill in, found under any loose spelling of their names."""

    def __init__(self, book: Book, titles: Collection[str], *, mark: str = "") -> None:
        """`titles` leave out the tabs that campaign writes. `mark` goes before each in sources."""
        self.book, self._titles, self._mark = book, titles, mark
        self._table = cache(self._marked_table)
        self.read: dict[str, InputTab] = {}
        """By title, the tabs that have been read so far. No other bears on the campaign."""

    def find(self, name: str) -> str | None:
        """The title of the tab that goes by this name."""
        if name in self._titles:
            return name
        spellings = {stem(name), stem(name.replace("s form", " form"))}
        alike = [title for title in self._titles if stem(title) in spellings]
        return min(alike, key=lambda title: fold(title) != fold(name), default=None)

    def title_of(self, tab: TabSchema) -> str:
        return self.find(tab.title) or tab.title

    def of(self, tab: TabSchema) -> list[InputTab]:
        """The tab itself, then the one to which a form delivers."""
        names = [tab.title, f"{tab.title} form"] if tab.for_players else [tab.title]
        found = (InputTab(self._table(title), tab) for title in filter(None, map(self.find, names)))
        return [each for each in found if not tab.known_by or tab.known_by in each.header.places]

    def read_as(self, tab: TabSchema) -> list[InputTab]:
        """Those `of` this schema, with their rows."""
        found = self.of(tab)
        self.read |= {each.table.title: each.read() for each in found}
        return found

    @property
    def unreadable(self) -> set[str]:
        """The schema's titles of the tabs that are too long, or whose header is at fault."""
        return {each.tab.title for each in self.read.values() if each.is_unreadable}

    def rows(
        self, tab: TabSchema, most: int = limits.RULE_ROWS, keep: Callable[[RawRow], bool] = bool
    ) -> tuple[list[RawRow], list[Problem]]:
        """A set-up tab's rows that have something in a known column, and its faults."""
        for found in self.read_as(tab):
            rows = list(islice(filter(keep, (raw for raw in found.rows if raw.cells)), most + 1))
            if len(rows) > most:
                message = f"{tab.title} has more than the limit of {most:,} rows."
                found.faults.append(rows[most].source.error("", message, "Delete some of them."))
            return rows if len(rows) <= most else [], list(found.faults)
        return [], []

    def spare_titles(self, tab: TabSchema) -> list[str]:
        """The titles of the columns, on the tab or its form's, that `tab` does not have."""
        return [title for found in self.of(tab) for title in found.header.spare.values()]

    def misnamed(self, tab: TabSchema) -> Iterator[Problem]:
        """R1: if the tab is absent, an error for each that is named as Borad or Board (2) is."""
        if self.find(tab.title):
            return
        for title in self._unread_titles():
            is_a_copy = not tab.for_players and fold(tab.title) in fold(title)
            fits = is_a_copy and not InputTab(self._table(title, _GLANCE), tab).header.missing
            if fits or is_near_miss(fold(title), tab.title):
                message = f"The tab {title} is not read, and there is no tab {tab.title} (R1)."
                yield Source(title, 1).error("", message, f"Call it {tab.title}. {OWN_TAB}")

    def unread_tables(self, *, if_any: Callable[[Value], object]) -> Iterator[Table]:
        """Those tabs, if any cell near their top passes a test. Others may be long to read."""
        for title in self._unread_titles():
            with suppress(Unusable):  # a fault in someone's own tab is their own business
                top = self._table(title, _GLANCE).rows.values()
                if any(if_any(value) for cells in top for value in cells.values()):
                    yield self._table(title)

    def _unread_titles(self) -> list[str]:
        """Those of the tabs that have not been read, and are not marked as the club's own."""
        unread = (title for title in self._titles if self._mark + title not in self.read)
        return [title for title in unread if not is_marked_as_own(title)]

    def _marked_table(self, title: str, last_row: int | None = None) -> Table:
        return replace(self.book.table(title, last_row), title=self._mark + title)
