"""A tab's header, and its rows with each cell put under its column but not yet understood."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rules.problems import Problem, Source
from rules.words import is_near_miss, listed
from sheets_sync.base.addresses import is_address
from sheets_sync.books.table import Table, Value, column_letters
from sheets_sync.schema.declarations import Column, TabSchema, never
from sheets_sync.schema.text import fold, is_dash, is_nothing, nearest, quoted, stem, words_of

_HEADER_WITHIN = 30  # filled rows
_ASIDE = re.compile(r"[(\[\n]")
_PADDING = re.compile(
    "an?|the|your|my|you|it|is|was|were|did|do|what|which|who|please|enter|choose|optional|if|any"
    "|rolled|wanted|want|chosen|planned|preferred"
)


class Header(NamedTuple):
    """A row of titles."""

    row: int
    places: dict[str, list[int]]
    """The columns that answer to each field. A form may repeat one."""
    titles: dict[int, str]
    """Of every column that has one."""
    reworded: frozenset[str] = frozenset()
    """Optional fields under a title such as "Dice rolled", which older releases did not read."""

    @property
    def taken(self) -> set[int]:
        """The columns that answer to some field."""
        return {place for places in self.places.values() for place in places}


class Headers:
    """Recognises the titles of one tab's columns."""

    def __init__(self, tab: TabSchema) -> None:
        self._exact = {fold(column.title): column.field for column in tab.columns}
        self._titles = {stem(column.title): column.field for column in tab.columns}
        self._synonyms = {stem(word): c.field for c in tab.columns for word in c.synonyms}
        self._required = [column for column in tab.columns if column.required]
        self._rewordable = {
            stem(word): column.field
            for column in tab.columns
            if tab.for_players and column.kind and column.is_used is not never
            for word in (*column.synonyms, column.title)
        }
        first = tab.columns[0]
        self._first_words = {stem(word) for word in (first.title, *first.synonyms)}

    def find(self, table: Table) -> Header:
        """The best of the top rows; failing that any row, as sorting can move the header down."""
        rows = (self._in_row(row, cells) for row, cells in table.rows.items())
        best = max(islice(rows, _HEADER_WITHIN), key=self._merit, default=Header(1, {}, {}))
        if self.is_complete(best):
            return best
        return next(filter(self.is_complete, rows), best)

    def is_complete(self, header: Header) -> bool:
        return not any(_is_missing(column, header) for column in self._required)

    def repeated(self, table: Table, row: int, current: Header) -> Header | None:
        """The header of a new block, which may even have its columns in another order."""
        cells = table.rows[row]
        words = _words(cells)
        if words.isdisjoint(self._first_words):
            return None
        header = self._in_row(row, cells)
        # A player called General, on the side Alliance, is not a header.
        sure_words = {*self._titles, *_words(table.rows[current.row]), "name"}
        is_worded_alike = len(header.places) > 2 or len(words & sure_words) >= len(header.places)
        is_in_place = len(header.places) > 1 or header.places.items() <= current.places.items()
        if not (self.is_complete(header) and is_worded_alike and is_in_place):
            return None
        # A header that is typed again is often cut short.
        untitled = {f: places for f, places in current.places.items() if places[0] not in cells}
        reworded = header.reworded | current.reworded.intersection(untitled)
        return Header(row, untitled | header.places, current.titles | header.titles, reworded)

    def _in_row(self, row: int, cells: dict[int, Value]) -> Header:
        """The closest wording wins, and the others are then among people's own columns."""
        titles = {place: str(v) for place, v in cells.items() if isinstance(v, str | int | float)}
        texts = {place: title for place, title in titles.items() if not is_marked_as_own(title)}
        places: dict[str, list[int]] = {}
        for known, spell in (
            (self._exact, fold),
            (self._titles, stem),
            (self._titles, _without_aside),
            (self._synonyms, _without_aside),
        ):
            places = _places(texts, known, spell) | places
        taken = {place for found in places.values() for place in found}
        spare = {place: text for place, text in texts.items() if place not in taken}
        padded = _places(spare, self._rewordable, _without_padding)
        reworded = {field: found[:1] for field, found in padded.items() if field not in places}
        optional = reworded.keys() - {column.field for column in self._required}
        return Header(row, reworded | places, titles, frozenset(optional))

    def _merit(self, header: Header) -> tuple[int, int]:
        missing = sum(_is_missing(column, header) for column in self._required)
        return -missing, len(header.places)


def is_marked_as_own(title: str) -> bool:
    """Whether a column's or tab's title says that it is the club's own, which ends all comment."""
    return fold(title).endswith("(own)") or fold(title).startswith("club")


def header_faults(table: Table, tab: TabSchema, header: Header) -> Iterator[Problem]:
    """Columns that are missing, misspelt or there twice."""

    def at(place: int) -> Source:
        return Source(table.title, header.row, {"": column_letters(place)})

    if not header.places:
        titles = listed(column.title for column in tab.columns if column.required)
        yield at(1).error(
            "",
            f"{table.title} has no header row that names {titles}.",
            "Put those titles above its rows. If the tab is your own, give it another name.",
        )
        return
    taken = header.taken
    spare = {title: place for place, title in header.titles.items() if place not in taken}
    for column in tab.columns:
        if column.kind is None:
            continue
        places = header.places.get(column.field, [])
        if len(places) > 1 and not tab.for_players:
            message = f"Columns {listed(map(column_letters, places))} could each be {column.title}."
            yield at(places[1]).error("", message, "Keep one, and give the rest other titles.")
        elif _is_missing(column, header):
            if misspelt := nearest(column.title, spare):
                yield at(spare[misspelt]).error("", *_misspelling(misspelt, column))
            else:
                message = f"{table.title} has no {column.title} column."
                yield at(min(taken)).error("", message, "Add one with that title.")
        elif column.cosmetic and not places:
            for title in (title for title in spare if is_near_miss(fold(title), column.title)):
                yield at(spare[title]).warning("", *_misspelling(title, column))


def _misspelling(title: str, column: Column) -> tuple[str, str]:
    return f"The column {quoted(title)} is not read.", f"Did you mean {column.title}?"


def _is_missing(column: Column, header: Header) -> bool:
    """Whether the header lacks a column that it must have."""
    has_stand_ins = bool(column.unless) and header.places.keys() >= set(column.unless)
    return column.required and column.field not in header.places and not has_stand_ins


def _places(
    titles: dict[int, str], fields: dict[str, str], spell: Callable[[str], str]
) -> dict[str, list[int]]:
    """The columns whose titles, spelt in this way, stand for each field."""
    found: dict[str, list[int]] = {}
    for place, title in titles.items():
        if field := fields.get(spell(title)):
            found.setdefault(field, []).append(place)
    return found


def _words(cells: dict[int, Value]) -> set[str]:
    return {_without_aside(value) for value in cells.values() if isinstance(value, str)}


@lru_cache(maxsize=1 << 14)
def _without_aside(text: str) -> str:
    """The stem of a title, such that "Winner (or draw)" is Winner."""
    return stem(_before_aside(text))


def _without_padding(text: str) -> str:
    """The stem of a title, such that "What is your route?" is Route."""
    words = words_of(_before_aside(text))
    return stem(" ".join(word for word in words if not _PADDING.fullmatch(word)))


def _before_aside(text: str) -> str:
    return _ASIDE.split(text.strip(), maxsplit=1)[0]


class RawRow(NamedTuple):
    """One row that is not a header."""

    source: Source
    cells: dict[str, Value]
    """By field. It is empty if only people's own columns are filled."""
    is_above_header: bool
    header: Header
    line: dict[int, Value]
    """Every filled cell, by column number."""
    struck: tuple[str, ...] = ()
    """The fields whose cells are crossed out."""
    may_be_struck: str = ""
    """R6: a field whose cell a conditional format can cross out, unknown to the file."""
    rivals: tuple[tuple[str, int], ...] = ()
    """R2: each field whose column is repeated and filled in otherwise, with that column."""

    @property
    def unread(self) -> dict[int, Value]:
        """The filled cells in columns that are neither read nor marked as the club's own."""
        if len(self.line) == len(self.cells):
            return {}
        taken = self.header.taken
        others = (place for place in self.line if place not in taken)
        unmarked = (place for place in others if not is_marked_as_own(self.title(place)))
        return {place: self.line[place] for place in unmarked if not is_dash(self.line[place])}

    @property
    def aside(self) -> dict[int, Value]:
        """The unread cells under no title, or beyond a gap in the titles."""
        first, last = min(self.header.taken), max(self.header.taken)

        def is_attached(place: int) -> bool:
            between = (place, *range(place, first), *range(last + 1, place))
            return all(at in self.header.titles for at in between)

        return {place: value for place, value in self.unread.items() if not is_attached(place)}

    def title(self, place: int) -> str:
        return self.header.titles.get(place, "")

    def at(self, place: int) -> Source:
        """The source of a problem in any one cell of the row."""
        return self.source._replace(columns={"": column_letters(place)})


def raw_rows(table: Table, tab: TabSchema, problems: list[Problem]) -> Iterator[RawRow]:
    """The rows from top to bottom. The faults of headers are added to `problems` on the way."""
    if not table.rows:
        return
    headers = Headers(tab)
    first = header = headers.find(table)
    faults = list(header_faults(table, tab, header))
    problems += faults
    if any(fault.is_error for fault in faults):
        return
    letters = _letters(header)
    for number, line in _with_merges_filled(table, first).items():
        if number == first.row:
            continue
        if repeated := headers.repeated(table, number, header):
            problems += [fault for fault in header_faults(table, tab, repeated) if fault.is_error]
            header, letters = repeated, _letters(repeated)
            continue
        spots = {field: places[0] for field, places in header.places.items()}
        raw = RawRow(Source(table.title, number, letters), {}, number < first.row, header, line)
        if len(spots) < len(header.taken):
            raw = _with_repeats_settled(raw, spots)
        for field, place in spots.items():
            if place in line and not is_dash(line[place]):
                raw.cells[field] = line[place]
        has_formatting = table.struck or table.may_be_struck or table.addresses
        yield _with_formatting(raw, table, spots) if has_formatting else raw


def _with_repeats_settled(raw: RawRow, spots: dict[str, int]) -> RawRow:
    """R2: a column that a form repeats is read from whichever is filled. `spots` are told which."""
    rivals = []
    for field, places in raw.header.places.items():
        present = [place for place in places if place in raw.line]
        filled = [place for place in present if not is_nothing(raw.line[place])]
        spots[field] = (filled or present or places)[0]
        said = {fold(str(raw.line[place])): place for place in reversed(filled)}
        rivals += [(field, place) for place in said.values() if place != spots[field]]
    letters = raw.source.columns
    source = raw.source._replace(columns={field: column_letters(spots[field]) for field in letters})
    return raw._replace(source=source, rivals=tuple(rivals))


def _with_formatting(raw: RawRow, table: Table, spots: dict[str, int]) -> RawRow:
    """The row with what its values do not show: crossing out, and the address behind a name."""
    row, cells = raw.source.row, raw.cells
    if "email" in cells and not is_address(str(cells["email"]).strip()):
        cells = cells | {"email": table.addresses.get((row, spots["email"]), cells["email"])}
    filled = [field for field in raw.source.columns if field in cells]
    spans = [span for span in table.may_be_struck if span.top <= row <= span.bottom]
    covered = (f for f in filled if any(span.left <= spots[f] <= span.right for span in spans))
    return raw._replace(
        cells=cells,
        struck=tuple(field for field in filled if (row, spots[field]) in table.struck),
        may_be_struck=next((field for field in covered if field != "notes"), ""),
    )


def _letters(header: Header) -> dict[str, str]:
    in_order = sorted(header.places.items(), key=lambda item: item[1])
    return {field: column_letters(places[0]) for field, places in in_order}


def _with_merges_filled(table: Table, header: Header) -> dict[int, dict[int, Value]]:
    """The rows, where one Turn merged down beside several games is the Turn of each."""
    rows, numbers = dict(table.rows), list(table.rows)
    filled_to = {places[0]: header.row for places in header.places.values()}
    for span in sorted(table.merges, key=lambda span: span.top):
        value = table.rows.get(span.top, {}).get(span.left)
        is_new = span.left in filled_to and span.top > filled_to[span.left]
        if value is not None and is_new and span.left == span.right:
            filled_to[span.left] = span.bottom
            for row in numbers[bisect_left(numbers, span.top) : bisect_right(numbers, span.bottom)]:
                rows[row] = dict(sorted(({span.left: value} | rows[row]).items()))
    return rows
