"""A reply's lines of `Title: value`, sorted into rows of Results and Orders.

There is no second grammar: the titles are the tabs' own, and the values are read as cells are.

What is taken may go to the whole club, and a signature need not begin with `--`. So free text
never runs on to another line, and a line that stands apart counts only if it is plainly meant.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rules.rows import GameRow, Order
from rules.words import is_near_miss
from sheets_sync.reading.replies import tab_of
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.schema.declarations import Column, TabSchema
from sheets_sync.schema.text import Unreadable, fold, is_dash, quoted, stem, tidy

_LINE = re.compile(r"[-*•_ ]*(\w[^:]{0,39}):[*_]*(?!//)(.*)")
_BEFORE_A_TITLE = re.compile(r"^[^:]*\. ?(?=\w[^:.\n]*:)")
_TILES = re.compile(r"([A-Z]{0,2}\d{1,3}([ ,]+|$))+")
_BROKEN_WIDTHS = range(60, 81)  # of a line that a mail program has broken
_SHORTEST_HEADLINE = 15

_Columns = dict[str, Column]
"""The columns that have one title, by their tab's."""


class TypedRow(NamedTuple):
    """A row as a reply gives it."""

    tab: TabSchema
    cells: dict[str, str]
    """By field."""


def own_lines(text: str, tag: str, headline: str) -> Iterator[str]:
    """The lines that a reply's writer typed, less what is quoted and any marked signature.

    A quote that is not marked is known, in any language, by the subject or headline of our letter.
    """
    headline = fold(headline) if len(headline) >= _SHORTEST_HEADLINE else ""
    for line in map(tidy, text.splitlines()):
        if line.startswith(">"):
            continue
        folded = fold(line)
        is_headline = headline and (headline in folded or headline.endswith(f": {folded}"))
        if line == "--" or tag in folded or is_headline:
            return
        yield line


class LineReader:
    """Sorts lines of `Title: value` into rows of Results and Orders."""

    def __init__(self, parsed: ParsedWorkbook) -> None:
        self.results, self.orders = tab_of(parsed, GameRow), tab_of(parsed, Order)
        self._context = parsed.today.context
        self._known = [c for tab in (self.results, self.orders) for c in tab.columns if c.kind]
        self._known.sort(key=lambda column: (-len(column.title), column.title))
        self._by_stem: defaultdict[str, _Columns] = defaultdict(dict)
        for tab in (self.results, self.orders):
            for column in (column for column in tab.columns if column.kind):
                # A signature may well have a line for a Name.
                synonyms = () if column.field in ("turn", "player") else column.synonyms
                for title in (column.title, *synonyms):
                    self._by_stem[stem(title)].setdefault(tab.title, column)
        titles = "|".join(re.escape(column.title) for column in self._known)
        self._next_title = re.compile(rf"(?i)(?:^|[ ,;.]) ?({titles}) ?:")
        # Notes are free text, and public, so only what is plainly a secret order ends them.
        orders = "|".join(re.escape(c.title) for c in self.orders.columns if not c.required)
        self._next_order = re.compile(rf"[ ,;.]({orders}) ?:")

    def rows(self, lines: Iterable[str], button: TypedRow | None) -> list[TypedRow]:
        """The rows that these lines give, the first of which may complete a button's.

        Raises `Unreadable`.
        """
        rows = [button] if button else []
        if button:  # its body begins with a sentence, and may have lost the line break after that
            lines = _BEFORE_A_TITLE.sub("", "\n".join(lines)).splitlines()
        cells = [cell for cell in self._meant(self._unbroken(lines)) if not is_dash(cell[1])]
        # A title of both tabs goes with the line before it, or else with the first that tells.
        of_one_tab = (columns for columns, _ in cells if len(columns) == 1)
        telling = (tab for each in of_one_tab for tab in each if each[tab].field != "notes")
        title = button.tab.title if button else next(telling, self.orders.title)
        for columns, value in cells:
            title = title if title in columns else next(iter(columns))
            tab = self.results if title == self.results.title else self.orders
            field = columns[title].field
            row = next((row for row in reversed(rows) if row.tab is tab), None)
            if row is None or (field in row.cells and not self._amends(row, button, field, value)):
                row = TypedRow(tab, {})
                rows.append(row)
            row.cells[field] = value
        return rows

    def _amends(self, row: TypedRow, button: TypedRow | None, field: str, value: str) -> bool:
        """Whether a line under a game's button speaks of that game, and begins no other."""
        is_the_same = field != "opponent" or fold(value) == fold(row.cells[field])
        return row is button and row.tab is self.results and is_the_same

    def _meant(self, lines: Iterable[str]) -> Iterator[tuple[_Columns, str]]:
        """The cells of those lines that are the player's own, and not their signature's."""
        has_begun = has_signed_off = follows_one = False
        for line in lines:
            cells, title = list(self._cells(line)), fold(line.partition(":")[0].strip("-*•_ "))
            is_exact = any(title == fold(column.title) for column in self._known)
            is_in_place = follows_one or (is_exact and not has_signed_off)
            follows_one = bool(cells) and (is_in_place or any(map(self._is_plainly_meant, cells)))
            if follows_one:
                has_begun = True
                yield from cells
            elif line:
                has_signed_off = has_begun
                self._refuse_a_slip(line)

    def _is_plainly_meant(self, cell: tuple[_Columns, str]) -> bool:
        """Whether it gives a game or an order, or a value that could be nothing else."""
        columns, value = cell
        tells = any(column.telling and column.field != "player" for column in columns.values())
        return tells or any(self._fits(value, column) for column in columns.values())

    def _fits(self, value: str, column: Column) -> bool:
        return column.is_exact and column.tried(value, self._context) is not None

    def _refuse_a_slip(self, line: str) -> None:
        """A title that is nearly ours is a slip, unless its value shows that it is another word."""
        found = _LINE.fullmatch(line)
        if not found or stem(found[1]) in self._by_stem:
            return
        title, value = found[1], found[2].strip()
        for column in self._known:
            is_near = is_near_miss(fold(title), fold(column.title))
            if is_near and (column.required or not column.is_exact or self._fits(value, column)):
                remedy = f"Did you mean {column.title}?"
                raise Unreadable(f"There is no title {quoted(title)}.", remedy)

    def _cells(self, line: str) -> Iterator[tuple[_Columns, str]]:
        """Each title and its value. A line may have several, as phones lose line breaks."""
        found = _LINE.fullmatch(line)
        title, rest = found.groups() if found else ("", "")
        while columns := self._by_stem.get(stem(title)):
            is_note = any(column.field == "notes" for column in columns.values())
            following = (self._next_order if is_note else self._next_title).search(rest)
            yield columns, rest[: following.start() if following else None].strip(" ,;")
            title, rest = (following[1], rest[following.end() :]) if following else ("", "")

    def _unbroken(self, lines: Iterable[str]) -> list[str]:
        """The lines, with those made whole that plain text has plainly broken."""
        whole, before = [""], ""
        for line in lines:
            goes_on = before[-1:] in ",:" or _TILES.fullmatch(line) or self._next_title.search(line)
            if len(before) in _BROKEN_WIDTHS and goes_on and self._can_join(whole[-1], line):
                whole[-1] += f" {line}"
            else:
                whole.append(line)
            before = line
        return whole

    def _can_join(self, first: str, second: str) -> bool:
        columns = [column for each, _ in self._cells(first) for column in each.values()]
        is_checked = columns and (columns[-1].is_exact or columns[-1].required)
        return bool(is_checked and second) and not any(self._cells(second))
