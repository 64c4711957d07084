"""From a tab's cells to the rows that the rules take, and back to words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from rules.inputs import Roster
from rules.problems import Problem, Source
from rules.rows import EVERY_TURN, Player, PlayerId, Row
from sheets_sync.base.addresses import is_address, without_addresses
from sheets_sync.books.table import Broken, Table, Value, column_letters
from sheets_sync.reading.headers import Header, Headers, Line, before_aside, in_column
from sheets_sync.schema.declarations import Column, Context, Kind, TabSchema, show
from sheets_sync.schema.text import (
    Unreadable,
    could_be_name,
    fold,
    is_dash,
    is_nothing,
    is_zero,
    stem,
)

_REMARKS = ("Notes", "Remarks", "Comments", "Description")
_TOTAL = re.compile(
    r"((grand|sub|running|(week|turn|round) ?\d+)[- ]?)?"
    r"(totals?|totale|totaal|sum|average|gesamt|summe|insgesamt|somme|suma|итого|合計"
    r"|razem|totalt|i alt|celkem|yhteensä|összesen|toplam)"
    r"( (of|for|games|players|played|points|xp|spent|score|so far|week|turn|round))*"
    r"[ :=]*\d*( games| players)?"
)


class ChosenWord(NamedTuple):
    """R5: a word of the club's own choosing, and the cell that has it."""

    kind: str
    word: str
    source: Source
    field: str


class ParsedCells(NamedTuple):
    """What could be made of one row's cells."""

    values: dict[str, Any]
    """The fields that could be read."""
    problems: list[Problem]
    mentioned: set[PlayerId]
    chosen: list[ChosenWord]

    @property
    def is_sound(self) -> bool:
        return not any(problem.is_error for problem in self.problems)


class RawRow:
    """One row that is not a header, with each cell put under its column but not yet understood."""

    def __init__(
        self, table: Table, header: Header, number: int, line: Line, *, is_above_header: bool
    ) -> None:
        self._table, self.tab, self.line = table, header.tab, line
        self.header = header.over(line)
        self.source = Source(table.title, number, self.header.letters)
        self.is_above_header = is_above_header
        self.cells: dict[str, Value] = {}
        """By field. It is empty if only people's own columns are filled."""
        for field, (place, *_) in self.header.places.items():
            if place in line and not is_dash(line[place]):
                self.cells[field] = line[place]
        if "email" in self.cells and not is_address(str(self.cells["email"]).strip()):
            cell = number, self.header.places["email"][0]
            self.cells["email"] = table.addresses.get(cell, self.cells["email"])

    def text(self, field: str) -> str:
        """A cell as it is typed, to look a name or word up by."""
        return str(self.cells.get(field, ""))

    def title(self, place: int) -> str:
        return self.header.titles.get(place, "")

    def at(self, place: int) -> Source:
        return in_column(self.source, place)

    def title_at(self, place: int) -> Source:
        """Where to report a fault of a column, so that all its rows make one problem."""
        return self.at(place)._replace(row=self.header.row)

    def is_for_remarks(self, place: int) -> bool:
        return stem(before_aside(self.title(place))) in map(stem, (*_REMARKS, *self.tab.remarks))

    @cached_property
    def unread(self) -> Line:
        """The filled cells in columns that are neither read nor marked as the club's own."""
        header = self.header
        others = (at for at in self.line if at in header.spare or at not in header.titles)
        return {place: self.line[place] for place in others if not is_dash(self.line[place])}

    @property
    def aside(self) -> Line:
        """The unread cells under no title, or beyond a gap in the titles."""
        first, last = min(self.header.taken), max(self.header.taken)

        def is_attached(place: int) -> bool:
            between = (place, *range(place, first), *range(last + 1, place))
            return all(at in self.header.titles for at in between)

        return {place: value for place, value in self.unread.items() if not is_attached(place)}

    @property
    def struck(self) -> list[str]:
        """The fields whose cells are crossed out."""
        row, struck = self.source.row, self._table.struck
        return [field for field, at in self._filled() if (row, at) in struck] if struck else []

    def without(self, fields: Collection[str]) -> "RawRow":
        """The row as if these fields' columns, and any that a form repeats, were not read."""
        places = {f: at[:1] for f, at in self.header.places.items() if f not in fields}
        header, number = replace(self.header, places=places), self.source.row
        return RawRow(self._table, header, number, self.line, is_above_header=self.is_above_header)

    def says_something(self, column: Column, context: Context) -> bool:
        """Whether the cell is filled, and not with a word for nothing. Somebody may be Nil."""
        value = self.cells.get(column.field)
        if value is None or column.kind is None:
            return False
        if not is_nothing(value):
            return True
        if column.kind.reads_nothing or (self.tab.row is Player and column.field == "name"):
            return could_be_name(value)
        return column.kind.names_players and context.players.find(str(value)) is not None

    def is_leftover(self, context: Context) -> bool:
        """Whether it holds only what filling down leaves: noughts, or formulas with no result."""
        telling = [column for column in self.tab.columns if column.telling] or self.tab.columns
        if "player" not in self.cells:  # a reworded column may be a club's own
            telling = [column for column in telling if column.field not in self.header.reworded]
        failed = False
        for column in telling:
            if isinstance(self.cells.get(column.field), Broken):
                failed = True
            elif self.says_something(column, context):
                return False
        return not failed or self._awaits_typing(context)

    def is_total(self, context: Context) -> bool:
        """Whether it only adds up the rows above it."""
        label = next((value for value in self.line.values() if isinstance(value, str)), "")
        if not _TOTAL.fullmatch(fold(label)) or context.players.find(label):
            return False
        others = (value for f, value in self.cells.items() if value != label and f != "notes")
        return not any(
            isinstance(value, str) and value.strip()[:1].isalpha() and not is_nothing(value)
            for value in others
        )

    def crossed_out(self, context: Context) -> Problem | None:
        """R6: an error if it has a line through something that is read."""
        columns = [self.tab.column(field) for field in self.struck if field != "notes"]
        struck = [column for column in columns if self._is_read(column, context)]
        if not struck:
            return None
        if len(struck) > 1:
            message = "This row is crossed out, which could mean that it is cancelled or only done."
            remedy = "To cancel it, delete the row. To keep it, take the line off."
        else:
            message = f"This {struck[0].title} is crossed out, wholly or in part."
            remedy = "Delete what should not count, and take the line off the rest."
        return self.source.error(struck[0].field, message, remedy)

    def may_be_crossed_out(self) -> Problem | None:
        """R6: an error if a conditional format can cross out a cell, unknown to the file."""
        spans = [s for s in self._table.may_be_struck if s.top <= self.source.row <= s.bottom]
        for field, place in self._filled() if spans else ():
            if field != "notes" and any(span.left <= place <= span.right for span in spans):
                return self.title_at(place).error(
                    "",
                    "A conditional format can cross out cells in this column, and the file does "
                    "not say which (R6).",
                    "Under Conditional Formatting, delete that rule, or have it use a colour.",
                )
        return None

    def tried(self, field: str, context: Context) -> Any:
        """What a cell would mean, or None. The context is left as it was."""
        return self.tab.column(field).tried(self.cells.get(field), context)

    def read(self, column: Column, context: Context) -> Any:
        """What a cell means, or None for a blank. Raises `Unreadable`."""
        if column.kind and self._is_read(column, context):
            return read_value(self.cells[column.field], column.kind, context)
        if column.must_be_filled:
            raise Unreadable(f"This row has no {column.title}.", "Fill it in, or clear the row.")
        return column.if_blank(context) if column.if_blank else None

    def parse(self, context: Context) -> ParsedCells:
        """Read each cell, in the order of the schema, so that one can depend on those before it."""
        parsed, source = ParsedCells({}, [], set(), []), self.source
        context.row_above = context.row
        context.row, context.mentioned = parsed.values, parsed.mentioned
        for column in self.tab.columns:
            field = column.field
            if field not in self.cells and not (column.required or column.if_blank):
                continue
            context.chosen = []
            try:
                if (understood := self.read(column, context)) is not None:
                    parsed.values[field] = understood
                parsed.chosen.extend(ChosenWord(*each, source, field) for each in context.chosen)
            except Unreadable as fault:
                report = source.warning if column.cosmetic else source.error
                remedy = fault.remedy
                if field in self.header.reworded:
                    remedy += f" If the column is not {column.title}, end its title with (own)."
                parsed.problems.append(report(field, fault.message, remedy))
            if len(self.header.places.get(field, ())) > 1 and column.kind and not column.cosmetic:
                parsed.problems.extend(self._rivals(column))
        return parsed

    def _rivals(self, column: Column) -> Iterator[Problem]:
        """R2: an error wherever a form repeats this column, and it is filled in otherwise."""
        first, *others = self.header.places[column.field]
        for place in (place for place in others if not is_nothing(self.line.get(place, ""))):
            if fold(str(self.line[place])) != fold(str(self.line[first])):
                letters = f"{column_letters(first)} and {column_letters(place)}"
                message = f"Columns {letters} are both {column.title}, and here they differ (R2)."
                remedy = "Clear one, or give the second column another title."
                yield self.at(place).error("", message, remedy)

    def _filled(self) -> list[tuple[str, int]]:
        """The field and column of each of `cells`, from left to right."""
        return [(f, self.header.places[f][0]) for f in self.source.columns if f in self.cells]

    def _is_read(self, column: Column, context: Context) -> bool:
        if self.says_something(column, context):
            return True
        reads_zero = column.kind is not None and column.kind.reads_zero
        return reads_zero and is_zero(self.cells.get(column.field, ""))

    def _awaits_typing(self, context: Context) -> bool:
        """A formula may fail just because the cells beside it are not filled in yet."""
        needed = [c for c in self.tab.columns if c.must_be_filled and c.field != "turn"]
        present = [self.cells[c.field] for c in needed if self.says_something(c, context)]
        return len(present) < len(needed) and all(isinstance(value, Broken) for value in present)


def raw_rows(table: Table, tab: TabSchema, problems: list[Problem]) -> Iterator[RawRow]:
    """The rows from top to bottom. The faults of headers are added to `problems` on the way."""
    if not table.rows:
        return
    headers = Headers(tab)
    first = header = headers.find(table)
    faults = list(header.faults(table.title))
    problems += faults
    if any(fault.is_error for fault in faults):
        return
    for number, line in _with_merges_filled(table, first).items():
        if number == first.row:
            continue
        if repeated := headers.repeated(table, number, header):
            problems += [fault for fault in repeated.faults(table.title) if fault.is_error]
            header = repeated
        else:
            yield RawRow(table, header, number, line, is_above_header=number < first.row)


def _with_merges_filled(table: Table, header: Header) -> dict[int, Line]:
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


def read_value(value: Value, kind: Kind, context: Context) -> Any:
    """What a value means. Addresses are taken out first, so that none can be stored or shown."""
    if isinstance(value, str) and not (kind.reads_addresses or kind.names_players):
        value = without_addresses(context.players.without_contacts(value))
    return kind.read(value, context)


def changes_to_read_once(tab: TabSchema, before: Row, now: Row) -> Iterator[Problem]:
    """Problems for the cells that were taken in and have changed. Clearing one is no change."""
    for column in tab.columns:
        once = column.read_once
        if once and getattr(now, column.field) not in (None, "", getattr(before, column.field)):
            name = getattr(now, tab.columns[0].field)
            yield now.source.warning(column.field, once.message.format(name=name), once.remedy)


def essence(row: Row) -> tuple[object, ...]:
    """What a row says, wherever it stands. A no says as much as a blank."""
    compared = (field.name for field in row.__dataclass_fields__.values() if field.compare)
    values = (getattr(row, name) for name in compared)
    return type(row), *[None if value is False else value for value in values]


def describe(row: Row, tab: TabSchema, roster: Roster) -> str:
    """The row's filled cells: "Turn 1, Player Ann, Opponent Eve, Winner Ann"."""
    cells = []
    for column in tab.columns:
        value = getattr(row, column.field, None)
        if column.field == "turn":
            cells.append(f"Turn {'all' if value == EVERY_TURN else value}")
        elif value and column.field != "notes" and value != getattr(type(row), column.field, None):
            cells.append(f"{column.title} {cell_text(value, column, roster)}")
    cells += (f"{title} {figure}" for title, figure in row.own_cells().items())
    return "; ".join(cells)


def cell_text(value: object, column: Column, roster: Roster) -> str:
    if column.kind and column.kind.choices in ("players", "winners", "opponents"):
        return ", ".join(map(roster.name, value if isinstance(value, tuple) else [str(value)]))
    return show(value)
