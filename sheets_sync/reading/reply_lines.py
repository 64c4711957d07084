"""A reply's lines of `Title: value`, sorted into rows of Results and Orders.

There is no second grammar: the titles are the tabs' own, and the values are read as cells are.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rules.rows import GameRow, Order
from rules.words import is_near_miss
from sheets_sync.reading.replies import tab_of
from sheets_sync.reading.workbook import ParsedWorkbook
from sheets_sync.schema.declarations import TabSchema
from sheets_sync.schema.text import Unreadable, fold, is_dash, quoted, stem, tidy

_LINE = re.compile(r"[-*•_ ]*(\w[^:]{0,39}):[*_]*(?!//)(.*)")
_NARROWEST, _WIDEST = 68, 80  # the widths at which mail programs break lines
_SHORTEST_HEADLINE = 15


class TypedRow(NamedTuple):
    """A row as a reply gives it."""

    tab: TabSchema
    cells: dict[str, str]
    """By field."""


def own_lines(text: str, tag: str, headline: str) -> Iterator[str]:
    """The lines that a reply's writer typed, less what is quoted and any signature.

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
        self._columns: defaultdict[str, dict[str, str]] = defaultdict(dict)
        """By a title's stem: its field on each tab that has it."""
        titles = set()
        for tab in (self.results, self.orders):
            for column in (column for column in tab.columns if column.kind):
                # A signature may well have a line for a Name.
                synonyms = () if column.field in ("turn", "player") else column.synonyms
                for title in (column.title, *synonyms):
                    self._columns[stem(title)].setdefault(tab.title, column.field)
                titles.add(column.title)
        self._titles = sorted(titles, key=lambda title: (-len(title), title))
        choices = "|".join(map(re.escape, self._titles))
        self._next_title = re.compile(rf"(?i)(?:^|[ ,;.]) ?({choices}) ?:")
        # Notes are free text, and public, so only what is plainly a secret order ends them.
        orders = "|".join(re.escape(c.title) for c in self.orders.columns if not c.required)
        self._next_order = re.compile(rf"[ ,;.]({orders}) ?:")

    def rows(self, lines: Sequence[str], button: TypedRow | None) -> list[TypedRow]:
        """The rows that these lines give, the first of which may complete a button's.

        Raises `Unreadable`.
        """
        rows = [button] if button else []
        if button:  # its body begins with a sentence, and may have lost the line break after that
            lines = [self._from_first_title(line) for line in lines]
        cells = list(self._cells(lines))
        # A title of both tabs goes with the line before it, or else with the first that tells.
        of_one_tab = (fields for fields, _ in cells if len(fields) == 1)
        telling = (tab for fields in of_one_tab for tab in fields if fields[tab] != "notes")
        title = button.tab.title if button else next(telling, self.orders.title)
        for fields, value in cells:
            title = title if title in fields else next(iter(fields))
            tab, field = self.results if title == self.results.title else self.orders, fields[title]
            row = next((row for row in reversed(rows) if row.tab is tab), None)
            if row is None or (field in row.cells and not self._amends(row, button, field, value)):
                row = TypedRow(tab, {})
                rows.append(row)
            row.cells[field] = value
        return rows

    def _from_first_title(self, line: str) -> str:
        found = re.search(r"^[^:]*\. ?(?=\w[^:.]*:)", line)
        return line[found.end() :] if found else line

    def _amends(self, row: TypedRow, button: TypedRow | None, field: str, value: str) -> bool:
        """Whether a line under a game's button speaks of that game, and begins no other."""
        is_the_same = field != "opponent" or fold(value) == fold(row.cells[field])
        return row is button and row.tab is self.results and is_the_same

    def _cells(self, lines: Sequence[str]) -> Iterator[tuple[Mapping[str, str], str]]:
        """Each filled value, with its field on each tab that has its title."""
        for line in self._unwrapped(lines):
            found = _LINE.fullmatch(line)
            if not found:
                continue
            title, rest = found.groups()
            while fields := self._fields(title):
                # Phones lose line breaks, and people save them.
                is_note = "notes" in fields.values()
                following = (self._next_order if is_note else self._next_title).search(rest)
                value = rest[: following.start() if following else None].strip(" ,;")
                if not is_dash(value):
                    yield fields, value
                if not following:
                    break
                title, rest = following[1], rest[following.end() :]

    def _fields(self, title: str) -> Mapping[str, str]:
        if fields := self._columns.get(stem(title)):
            return fields
        for known in self._titles:
            if is_near_miss(fold(title), fold(known)):
                raise Unreadable(f"There is no title {quoted(title)}.", f"Did you mean {known}?")
        return {}

    def _unwrapped(self, lines: Sequence[str]) -> list[str]:
        whole: list[str] = []
        for before, line in zip(["", *lines], lines, strict=False):
            found = _LINE.match(line)
            has_title = found and stem(found[1]) in self._columns
            is_broken = line and _NARROWEST - len(line.split()[0]) < len(before) <= _WIDEST
            if is_broken and before and not has_title:
                whole[-1] += f" {line}"
            else:
                whole.append(line)
        return whole
