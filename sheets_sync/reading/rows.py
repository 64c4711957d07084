"""A row of a tab: its cells under their titles, what they mean, and the way back to words."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

from rules.inputs import Roster
from rules.problems import Problem, Source
from rules.rows import EVERY_TURN, PlayerId, Row
from rules.words import listed
from sheets_sync.base.addresses import is_address
from sheets_sync.books.table import Broken, Table, Value, column_letters
from sheets_sync.schema.declarations import Column, Context, TabSchema, show
from sheets_sync.schema.text import Unreadable, fold, is_dash, is_nothing, quoted, stem

Line = dict[int, Value]
"""A row's filled cells, by column number."""

_REMARKS = ("Notes", "Remarks", "Comments", "Description")
_ASIDE = re.compile(r"[(\[\n]")
_TOTAL = re.compile(
    r"((grand|sub|running|(week|turn|round) ?\d+)[- ]?)?"
    r"(totals?|totale|totaal|sum|average|gesamt|summe|insgesamt|somme|suma|итого|合計"
    r"|razem|totalt|i alt|celkem|yhteensä|összesen|toplam)"
    r"( (of|for|games|players|played|points|xp|spent|score|so far|week|turn|round))*"
    r"[ :=]*\d*( games| players)?"
)


def is_marked_as_own(title: str) -> bool:
    """Whether a column's or tab's title says that it is the club's own, which ends all comment."""
    return fold(title).endswith("(own)") or fold(title).startswith("club")


def before_aside(title: str) -> str:
    """Winner, of "Winner (or draw)"."""
    return _ASIDE.split(title.strip(), maxsplit=1)[0]


@dataclass(frozen=True)
class Header:
    """A row of titles."""

    table: Table
    tab: TabSchema
    row: int
    titles: dict[int, str]
    """Of every column that has one."""
    places: dict[str, list[int]]
    """The columns that answer to each field. A form may repeat one, and the first is read."""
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

    def at(self, place: int) -> Source:
        """Where to report a fault of a column, so that all its rows make one problem."""
        return Source(self.table.title, self.row, {"": column_letters(place)})

    def title(self, place: int) -> str:
        return self.titles.get(place, "")

    def is_for_remarks(self, place: int) -> bool:
        return stem(before_aside(self.title(place))) in map(stem, (*_REMARKS, *self.tab.remarks))

    def not_read(self, place: int, why_it_matters: str, advice: str) -> Problem:
        """R1, R2: the error for a column that is not read. Its cells may be private."""
        name, own = f"Column {column_letters(place)} has no title and", "title it Notes (own)"
        if title := self.title(place):
            name, own = f"The column {quoted(title)}", "end its title with (own)"
        remedy = f"{advice} If it is your own, {own}.".strip()
        return self.at(place).error("", f"{name} is not read, {why_it_matters}.", remedy)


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

    def __init__(self, header: Header, number: int, line: Line, *, is_above_header: bool) -> None:
        def emptiness(place: int) -> tuple[bool, bool]:
            return place not in line, is_nothing(line.get(place, ""))

        if len(header.places) < len(header.taken):  # R2: of a form's repeats, the filled is read
            filled_first = {f: sorted(places, key=emptiness) for f, places in header.places.items()}
            header = replace(header, places=filled_first)
        self.header, self.tab, self.line = header, header.tab, line
        self.source = Source(header.table.title, number, header.letters)
        self.is_above_header = is_above_header
        places = ((field, header.places[field][0]) for field in header.letters)
        self.places = {field: at for field, at in places if at in line and not is_dash(line[at])}
        """The column of each field that is filled, from left to right."""
        self.cells = {field: line[place] for field, place in self.places.items()}
        """By field. It is empty if only people's own columns are filled."""
        if "email" in self.cells and not is_address(self.text("email")):
            behind_it = header.table.addresses.get((number, self.places["email"]))
            self.cells["email"] = behind_it or self.cells["email"]

    def text(self, field: str) -> str:
        """A cell as it is typed, to look a name or word up by."""
        return str(self.cells.get(field, ""))

    def at(self, place: int) -> Source:
        """Where to report a problem in any one of its cells."""
        return self.header.at(place)._replace(row=self.source.row)

    @cached_property
    def unread(self) -> Line:
        """The filled cells in columns that are neither read nor marked as the club's own."""
        others = (at for at in self.line if at in self.header.spare or at not in self.header.titles)
        return {place: self.line[place] for place in others if not is_dash(self.line[place])}

    @property
    def struck(self) -> list[str]:
        """The fields whose cells are crossed out."""
        row, struck = self.source.row, self.header.table.struck
        return [field for field, at in self.places.items() if (row, at) in struck] if struck else []

    def without(self, unread: Collection[str]) -> "RawRow":
        """The row as if these fields' columns, and any that a form repeats, were not read."""
        places = {f: at[:1] for f, at in self.header.places.items() if f not in unread}
        header = replace(self.header, places=places)
        return RawRow(header, self.source.row, self.line, is_above_header=self.is_above_header)

    def said(self, columns: Iterable[Column], context: Context) -> Iterator[Value]:
        """The cells of these columns that are filled, and not with a word for nothing."""
        for column in columns:
            value = self.cells.get(column.field)
            if value is not None and column.kind and column.kind.is_something(value, context):
                yield value

    def is_leftover(self, context: Context) -> bool:
        """Whether it holds only what filling down leaves: noughts, or formulas with no result."""
        telling = [column for column in self.tab.columns if column.telling] or self.tab.columns
        if "player" not in self.cells:  # a reworded column may be a club's own
            telling = [column for column in telling if column.field not in self.header.reworded]
        if not _are_broken(self.said(telling, context)):
            return False
        # A formula may fail just because the cells beside it are not filled in yet.
        needed = [c for c in self.tab.columns if c.must_be_filled and c.field != "turn"]
        present = list(self.said(needed, context))
        awaits_typing = len(present) < len(needed) and _are_broken(present)
        return awaits_typing or not list(self.said(telling, context))

    def is_total(self, context: Context) -> bool:
        """Whether it only adds up the rows above it."""
        label = next((value for value in self.line.values() if isinstance(value, str)), "")
        if not _TOTAL.fullmatch(fold(label)) or context.players.find(label):
            return False
        others = (value for f, value in self.cells.items() if value != label and f != "notes")
        texts = (value for value in others if isinstance(value, str) and not is_nothing(value))
        return not any(text.strip()[:1].isalpha() for text in texts)

    def crossed_out(self, context: Context) -> Problem | None:
        """R6: an error if it has a line through something that is read."""
        columns = [self.tab.column(field) for field in self.struck if field != "notes"]
        struck = [c for c in columns if c.kind and c.kind.is_given(self.cells[c.field], context)]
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
        spans = [s for s in self.header.table.may_be_struck if s.top <= self.source.row <= s.bottom]
        for field, place in self.places.items():
            if spans and field != "notes" and any(s.left <= place <= s.right for s in spans):
                return self.header.at(place).error(
                    "",
                    "A conditional format can cross out cells in this column, and the file does "
                    "not say which (R6).",
                    "Under Conditional Formatting, delete that rule, or have it use a colour.",
                )
        return None

    def tried(self, field: str, context: Context) -> Any:
        """What a cell would mean, or None. The context is left as it was."""
        return self.tab.column(field).tried(self.cells.get(field), context)

    def parse(self, context: Context, columns: Sequence[Column] = ()) -> ParsedCells:
        """Read these columns, or all. That is in order, so one can depend on those before it."""
        parsed, source = ParsedCells({}, [], set(), []), self.source
        context.row_above = context.row
        context.row, context.mentioned = parsed.values, parsed.mentioned
        for column in columns or self.tab.columns:
            field = column.field
            if field not in self.cells and not (column.required or column.if_blank):
                continue
            context.chosen = []
            try:
                if (understood := column.read(self.cells.get(field), context)) is not None:
                    parsed.values[field] = understood
                parsed.chosen.extend(ChosenWord(*each, source, field) for each in context.chosen)
            except Unreadable as fault:
                if field in self.header.reworded:
                    fault.advise(f"If the column is not {column.title}, end its title with (own).")
                report = source.warning if column.cosmetic else source.error
                parsed.problems.append(report(field, fault.message, fault.remedy))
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


def _are_broken(values: Iterable[Value]) -> bool:
    return all(isinstance(value, Broken) for value in values)


def unread_rules(raws: Sequence[RawRow]) -> Iterator[Problem]:
    """R1: an error for each column of a tab of rules that is filled in and not read."""
    firsts: dict[int, Header] = {}
    for raw in raws:
        for place, value in raw.unread.items():
            if value is not False and not raw.header.is_for_remarks(place):
                firsts.setdefault(place, raw.header)
    for place, header in firsts.items():
        lacking = [c.title for c in header.tab.columns if c.field not in header.places]
        advice = f"If it is {listed(lacking, 'or')}, give it that title." if lacking else ""
        if not header.title(place):
            advice = f"A list goes in one cell, with commas between. {advice}"
        yield header.not_read(place, "so it would change nothing (R1)", advice.strip())


def essence(row: Row) -> tuple[object, ...]:
    """What a row says, wherever it stands. A no says as much as a blank."""
    values = (getattr(row, field.name) for field in fields(row) if field.compare)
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
