"""Finding a tab's header, and telling which column is which."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rules.problems import Problem, Source
from rules.words import is_near_miss, listed
from sheets_sync.books.table import Table, Value, column_letters
from sheets_sync.schema.declarations import Column, TabSchema, never
from sheets_sync.schema.text import fold, nearest, quoted, stem, words_of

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
