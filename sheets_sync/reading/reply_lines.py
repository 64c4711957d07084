"""A reply's lines of `Title: value`, sorted into rows of Results and Orders.

There is no second grammar: the titles are the tabs' own, and the values are read as cells are.

What is taken may go to the whole club, and a signature need not begin with `--`. So a line with no
title counts only if it plainly goes on from a broken one, and one that stands apart only if it is
plainly meant.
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
_NARROWEST_WRAP = 70
_SENTENCE_END = re.compile(r"[.!?…][)\"'”’]*$")
_AS_IN_AN_ADDRESS = re.compile(r"[:/@|\[]|www\.|\d{3}|, \d|\d,? [A-Z\d]|\d[.-]\d+[.-]\d")
_SHORTEST_HEADLINE = 15

_Columns = dict[str, Column]
"""The columns that have one title, by their tab's."""
_Cell = tuple[_Columns, str]


class TypedRow(NamedTuple):
    """A row as a reply gives it."""

    tab: TabSchema
    cells: dict[str, str]
    """By field."""


class Typed(NamedTuple):
    """All that a reply gives."""

    rows: list[TypedRow]
    has_cut_notes: bool
    """Whether a line straight under Notes, or a sentence further down, was left out."""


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
        self._titles = {fold(column.title) for column in self._known}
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

    def read(self, lines: Iterable[str], button: TypedRow | None) -> Typed:
        """The rows that these lines give, the first of which may complete a button's.

        Raises `Unreadable`.
        """
        rows = [button] if button else []
        if button:  # its body begins with a sentence, and may have lost the line break after that
            lines = _BEFORE_A_TITLE.sub("", "\n".join(lines)).splitlines()
        cells, has_cut_notes = self._meant(self._unbroken(lines))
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
        return Typed(rows, has_cut_notes)

    def _amends(self, row: TypedRow, button: TypedRow | None, field: str, value: str) -> bool:
        """Whether a line under a game's button speaks of that game, and begins no other."""
        is_the_same = field != "opponent" or fold(value) == fold(row.cells[field])
        return row is button and row.tab is self.results and is_the_same

    def _meant(self, lines: Iterable[str]) -> tuple[list[_Cell], bool]:
        """The filled cells that are not a signature's, and whether any Notes may be cut short."""
        meant: list[_Cell] = []
        has_signed_off = follows_one = has_cut_notes = False
        for line in lines:
            cells, title = list(self._cells(line)), fold(line.partition(":")[0].strip("-*•_ "))
            is_under_notes = bool(meant) and _is_note(meant[-1][0])
            if is_under_notes and follows_one and cells and _is_note(cells[0][0]):
                cells = []
            if is_under_notes and not cells and any(map(str.isalnum, line)):
                has_cut_notes |= follows_one or bool(_SENTENCE_END.search(line))
            is_in_place = follows_one or (title in self._titles and not has_signed_off)
            follows_one = bool(cells) and (is_in_place or any(map(self._is_plainly_meant, cells)))
            if follows_one:
                meant += cells
            elif line:
                has_signed_off = bool(meant)
                self._refuse_a_slip(line)
        return [cell for cell in meant if not is_dash(cell[1])], has_cut_notes

    def _is_plainly_meant(self, cell: _Cell) -> bool:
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

    def _cells(self, line: str) -> Iterator[_Cell]:
        """Each title and its value. A line may have several, as phones lose line breaks."""
        found = _LINE.fullmatch(line)
        title, rest = found.groups() if found else ("", "")
        while columns := self._by_stem.get(stem(title)):
            following = (self._next_order if _is_note(columns) else self._next_title).search(rest)
            yield columns, rest[: following.start() if following else None].strip(" ,;")
            title, rest = (following[1], rest[following.end() :]) if following else ("", "")

    def _unbroken(self, lines: Iterable[str]) -> list[str]:
        """The lines, with those made whole that plain text has plainly broken."""
        whole, before = [""], ""
        for line in lines:
            if line and len(before) in _BROKEN_WIDTHS and self._goes_on(whole[-1], before, line):
                whole[-1] += f" {line}"
            else:
                whole.append(line)
            before = line
        return whole

    def _goes_on(self, so_far: str, before: str, line: str) -> bool:
        """Whether a line is more of the last value `so_far`, of which `before` is the last line."""
        columns = [column for each, _ in self._cells(so_far) for column in each.values()]
        if not columns or any(self._cells(line)):
            return False
        if columns[-1].is_exact or columns[-1].required:
            is_a_list = before.endswith((",", ":")) or _TILES.fullmatch(line)
            return bool(is_a_list or self._next_title.search(line))
        return _goes_on_the_sentence(before, line, self._next_order.split(line)[0])


def _is_note(columns: _Columns) -> bool:
    return any(column.field == "notes" for column in columns.values())


def _goes_on_the_sentence(before: str, line: str, words: str) -> bool:
    """Whether free text was broken in mid-sentence. `words` are the line up to any order in it.

    A signature begins with a capital or a number, or else it is no sentence, or has an address.
    """
    had_no_room = len(f"{before} {line.split()[0]}") > _NARROWEST_WRAP
    begins_small = line[0].islower() or re.match(r"I[ '’]", line)
    is_prose = _SENTENCE_END.search(words) or words != line or len(line) in _BROKEN_WIDTHS
    if _SENTENCE_END.search(before) or _AS_IN_AN_ADDRESS.search(words):
        return False
    return bool(had_no_room and begins_small and is_prose)
