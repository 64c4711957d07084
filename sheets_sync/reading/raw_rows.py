"""A tab's rows, with each cell put under its column but not yet understood."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from rules.problems import Problem, Source
from sheets_sync.base.addresses import is_address
from sheets_sync.books.table import Table, Value, column_letters
from sheets_sync.reading.headers import Header, Headers, header_faults, is_marked_as_own
from sheets_sync.schema.declarations import TabSchema
from sheets_sync.schema.text import fold, is_dash, is_nothing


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
