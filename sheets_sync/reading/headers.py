"""A tab's row of titles: finding it, and which column answers to which field."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice

from rules.problems import Problem, Source
from rules.words import grouped, is_near_miss, listed
from sheets_sync.books.table import Table, Value, column_letters
from sheets_sync.schema.declarations import Column, TabSchema, never
from sheets_sync.schema.text import fold, is_nothing, nearest, quoted, stem, words_of

Line = dict[int, Value]
"""A row's filled cells, by column number."""

_HEADER_WITHIN = 30  # filled rows
_ASIDE = re.compile(r"[(\[\n]")
_PADDING = re.compile(
    "an?|the|your|my|you|it|is|was|were|did|do|what|which|who|please|enter|choose|optional|if|any"
    "|rolled|wanted|want|chosen|planned|preferred"
)


@dataclass(frozen=True)
class Header:
    """A row of titles."""

    tab: TabSchema
    row: int
    places: dict[str, list[int]]
    """The columns that answer to each field. A form may repeat one, and the first is read."""
    titles: dict[int, str]
    """Of every column that has one."""
    reworded: frozenset[str] = frozenset()
    """Optional fields under a title such as "Dice rolled", which older releases did not read."""

    @cached_property
    def taken(self) -> set[int]:
        """The columns that answer to some field."""
        return {place for places in self.places.values() for place in places}

    @cached_property
    def spare(self) -> dict[int, str]:
        """The titles of the columns that are neither read nor marked as the club's own."""
        unmarked = (place for place in self.titles if not is_marked_as_own(self.titles[place]))
        return {place: self.titles[place] for place in unmarked if place not in self.taken}

    @cached_property
    def letters(self) -> dict[str, str]:
        """Of the column that each field is read from, from left to right."""
        in_order = sorted(self.places, key=self.places.__getitem__)
        return {field: column_letters(self.places[field][0]) for field in in_order}

    @cached_property
    def missing(self) -> list[Column]:
        """The columns that it must have, and lacks."""
        lacking = (c for c in self.tab.columns if c.required and c.field not in self.places)
        return [c for c in lacking if not (c.unless and self.places.keys() >= set(c.unless))]

    def over(self, line: Line) -> "Header":
        """R2: as one row has it. A column that a form repeats is read from whichever is filled."""
        if len(self.places) >= len(self.taken):
            return self

        def emptiness(place: int) -> tuple[bool, bool]:
            return place not in line, is_nothing(line.get(place, ""))

        return replace(self, places={f: sorted(at, key=emptiness) for f, at in self.places.items()})

    def faults(self, tab_title: str) -> Iterator[Problem]:
        """Columns that are missing, misspelt or there twice."""
        source = Source(tab_title, self.row)
        if not self.places:
            titles = listed(column.title for column in self.missing)
            message = f"{tab_title} has no header row that names {titles}."
            remedy = (
                "Put those titles above its rows. If the tab is your own, give it another name."
            )
            yield source.error("", message, remedy)
            return
        spare = {title: in_column(source, place) for place, title in self.spare.items()}
        for column in (column for column in self.tab.columns if column.kind):
            places, meant = self.places.get(column.field, []), f"Did you mean {column.title}?"
            if len(places) > 1 and not self.tab.for_players:
                letters = listed(map(column_letters, places))
                message = f"Columns {letters} could each be {column.title}."
                remedy = "Keep one, and give the rest other titles."
                yield in_column(source, places[1]).error("", message, remedy)
            elif column in self.missing and (slip := nearest(column.title, spare)):
                yield spare[slip].error("", f"The column {quoted(slip)} is not read.", meant)
            elif column in self.missing:
                message = f"{tab_title} has no {column.title} column."
                yield in_column(source, min(self.taken)).error(
                    "", message, "Add one with that title."
                )
            elif column.cosmetic and not places:
                for slip in (title for title in spare if is_near_miss(fold(title), column.title)):
                    yield spare[slip].warning("", f"The column {quoted(slip)} is not read.", meant)


class Headers:
    """Recognises the titles of one tab's columns."""

    def __init__(self, tab: TabSchema) -> None:
        self._tab = tab
        self._exact = {fold(column.title): column.field for column in tab.columns}
        self._titles = {stem(column.title): column.field for column in tab.columns}
        self._synonyms = {stem(word): c.field for c in tab.columns for word in c.synonyms}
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
        rows = (self._in_row(row, line) for row, line in (table.rows or {1: {}}).items())
        best = min(islice(rows, _HEADER_WITHIN), key=lambda h: (len(h.missing), -len(h.places)))
        return next((row for row in rows if not row.missing), best) if best.missing else best

    def repeated(self, table: Table, row: int, current: Header) -> Header | None:
        """The header of a new block, which may even have its columns in another order."""
        line = table.rows[row]
        words = _words(line)
        if words.isdisjoint(self._first_words):
            return None
        header = self._in_row(row, line)
        # A player called General, on the side Alliance, is not a header.
        sure_words = {*self._titles, *_words(table.rows[current.row]), "name"}
        is_worded_alike = len(header.places) > 2 or len(words & sure_words) >= len(header.places)
        is_in_place = len(header.places) > 1 or header.places.items() <= current.places.items()
        if header.missing or not (is_worded_alike and is_in_place):
            return None
        # A header that is typed again is often cut short.
        untitled = {f: places for f, places in current.places.items() if places[0] not in line}
        reworded = header.reworded | current.reworded.intersection(untitled)
        titles = current.titles | header.titles
        return Header(self._tab, row, untitled | header.places, titles, reworded)

    def _in_row(self, row: int, line: Line) -> Header:
        """The closest wording wins, and the others are then among people's own columns."""
        titles = {place: str(v) for place, v in line.items() if isinstance(v, str | int | float)}
        unmarked = Header(self._tab, row, {}, titles).spare
        places: dict[str, list[int]] = {}
        for known, spell in (
            (self._exact, fold),
            (self._titles, stem),
            (self._titles, _without_aside),
            (self._synonyms, _without_aside),
        ):
            places = _places(unmarked, known, spell) | places
        spare = Header(self._tab, row, places, titles).spare
        padded = _places(spare, self._rewordable, _without_padding)
        reworded = {field: found[:1] for field, found in padded.items() if field not in places}
        optional = frozenset(field for field in reworded if not self._tab.column(field).required)
        return Header(self._tab, row, reworded | places, titles, optional)


def in_column(row: Source, place: int) -> Source:
    """The source of a problem in any one cell of a row."""
    return row._replace(columns={"": column_letters(place)})


def is_marked_as_own(title: str) -> bool:
    """Whether a column's or tab's title says that it is the club's own, which ends all comment."""
    return fold(title).endswith("(own)") or fold(title).startswith("club")


def before_aside(title: str) -> str:
    """Winner, of "Winner (or draw)"."""
    return _ASIDE.split(title.strip(), maxsplit=1)[0]


def _places(
    titles: dict[int, str], fields: dict[str, str], spell: Callable[[str], str]
) -> dict[str, list[int]]:
    """The columns whose titles, spelt in this way, stand for each field."""
    found = grouped(titles, lambda place: fields.get(spell(titles[place])))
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
