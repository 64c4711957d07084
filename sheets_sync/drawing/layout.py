"""Laying blocks down a page, narrow enough for a phone and with nothing cut off."""

import textwrap
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest

from rules.words import clipped
from sheets_sync.base import limits
from sheets_sync.books.grid import Colour, Page, Span, Style
from sheets_sync.books.own_tabs import FIRST_FREE_ROW, MARK, WAITING
from sheets_sync.drawing import colours
from sheets_sync.drawing.blocks import Block, Line
from sheets_sync.drawing.measure import PADDING, TALLEST_ROW, height_for, text_width

PHONE_WIDTH = 324
"""What a screen of 360 pixels shows beside the row numbers."""
_COLUMNS_ON_A_PHONE = 4
_ROOMY_LABEL = 96
_WIDEST_WORD = 130
_WIDEST_COLUMN = 170
_ONE_LINE = 20
_GAP = 12
_LINES_IN_A_PIECE = 24
_WIDEST_LETTER = 14
_LONGEST_LABEL = 200

_TITLE = Style(size=14, bold=True, ink=colours.SLATE, valign="middle")
_NOTE = Style(wrap=True)
_HEADING = Style(wrap=True, size=11, valign="middle")
_CELL = Style(wrap=True, border=colours.RULED)
_NUMBER = _CELL._replace(align="center")
_LABEL = _CELL._replace(bold=True)
_HEADER = _LABEL._replace(fill="E4E8EC")


def new_page(title: str, heading: str) -> Page:
    page = Page(title, tab_colour=colours.SLATE, heights={1: 30, 2: 20})
    page.put(1, 1, heading, _TITLE)
    return page


def mark(page: Page, *, is_set_up: bool) -> Page:
    """Mark the page as campaign's own.

    The mark ends in a checksum of the colours, which comparing values alone would miss.
    """
    fills = "".join([cell.style.fill or "" for cell in page.cells.values()])
    ending = f"#{zlib.crc32(fills.encode()):08x}" if is_set_up else WAITING
    page.put(2, 1, f"{MARK} Typing here is lost. {ending}", Style(size=8, ink=colours.GREY))
    page.read_only = True
    return page


def lay_out(page: Page, blocks: Sequence[Block], widths: Sequence[int] = ()) -> Page:
    """Write the blocks on a `new_page`. Without `widths`, the first columns fill a phone."""
    writer = _Writer(page, widths or _fitting_widths(blocks))
    try:
        for block in blocks:
            writer.block(block)
    except _PageIsFull:
        page.put(limits.FILLED_ROWS, 1, "The rest is left out, as a tab can be no longer.")
    return page


def waiting_page(title: str) -> Page:
    note = "This tab fills in once the organiser has set the campaign up."
    return mark(lay_out(new_page(title, title), [Block(notes=[note])]), is_set_up=False)


def fit_row(page: Page, row: int, text: str, width: int, style: Style) -> None:
    """Make the row taller if this cell's text needs it."""
    height = height_for(text, width, style.size, bold=style.bold)
    if height > page.heights.get(row, _ONE_LINE):
        page.heights[row] = height


class _PageIsFull(Exception):
    """A further row would make a tab that campaign itself refuses to read."""


class _Writer:
    """Writes blocks down a page, row after row."""

    def __init__(self, page: Page, widths: Sequence[int]) -> None:
        self._page, self._row = page, 1
        page.widths = dict(enumerate(widths, 1))
        self._edges = [0, *accumulate(widths)]
        wide_enough = (column for column, x in enumerate(self._edges) if x >= PHONE_WIDTH)
        self._last_of_text = next(wide_enough, len(widths))
        self._text(1, str(page.cells[1, 1].value), _TITLE._replace(wrap=True))
        self._row = FIRST_FREE_ROW

    def block(self, block: Block) -> None:
        if block.heading:
            self._text(1, block.heading, _on(block.colour or colours.SLATE, _HEADING))
        for note in block.notes:
            self._text(1, note, _NOTE)
        if block.header:
            self._header(block.header, next(iter(block.rows), ()))
        for line, colour in zip_longest(block.rows, block.row_colours):
            if block.header:
                self._table_row(line, colour)
            else:
                self._put(1, 1, clipped(str(line[0]), _LONGEST_LABEL), _LABEL)
                self._text(2, str(line[1]), _CELL)
        self._page.heights[self._row] = _GAP
        self._next_row()

    def _header(self, titles: Sequence[str], first_row: Line) -> None:
        for column, (title, below) in enumerate(zip_longest(titles, first_row), 1):
            style = _HEADER._replace(align="center") if isinstance(below, int) else _HEADER
            self._put(column, column, title, style)
        self._next_row()

    def _table_row(self, line: Line, colour: Colour | None) -> None:
        for column, value in enumerate(line, 1):
            style = _NUMBER if isinstance(value, int) else _CELL
            if colour and column == 1:
                style = _on(colour, style)
            shown = clipped(value, limits.CELL_CHARACTERS) if isinstance(value, str) else value
            self._put(column, column, shown, style)
        self._next_row()

    def _text(self, first: int, text: str, style: Style) -> None:
        last = max(first, self._last_of_text)
        for piece in _pieces(text, self._width(first, last)):
            self._put(first, last, piece, style)
            self._next_row()

    def _put(self, first: int, last: int, value: str | int, style: Style) -> None:
        self._page.put_across(Span(self._row, first, self._row, last), value, style)
        if value and isinstance(value, str):
            fit_row(self._page, self._row, value, self._width(first, last), style)

    def _width(self, first: int, last: int) -> int:
        return self._edges[last] - self._edges[first - 1]

    def _next_row(self) -> None:
        self._row += 1
        if self._row >= limits.FILLED_ROWS:
            raise _PageIsFull


@lru_cache(maxsize=1024)
def _on(fill: Colour, style: Style) -> Style:
    return style._replace(fill=fill, ink=colours.ink_on(fill), bold=True)


def _fitting_widths(blocks: Sequence[Block]) -> list[int]:
    """Widths at which the first few columns fill a phone's screen, and the rest fit their text."""
    columns: defaultdict[int, set[str | int]] = defaultdict(set)
    for block in blocks:
        lines = [block.header, *block.rows] if block.header else [(r[0], "") for r in block.rows]
        for column, values in enumerate(zip(*lines, strict=True)):
            columns[column].update(values)
    texts = [set(map(str, values)) for values in columns.values()]
    if len(texts) < 2:
        return [PHONE_WIDTH]

    labels, *figures, last = texts[:_COLUMNS_ON_A_PHONE]
    widths = [max(_narrowest(labels), _width_of(labels, _ROOMY_LABEL))]
    widths += map(_narrowest, figures)
    widths.append(max(_narrowest(last) if figures else 0, PHONE_WIDTH - sum(widths)))
    return widths + [_width_of(column, _WIDEST_COLUMN) for column in texts[_COLUMNS_ON_A_PHONE:]]


def _narrowest(texts: Collection[str]) -> int:
    """The least width at which no word of these is broken, within reason."""
    return _width_of(set(" ".join(texts).split()), _WIDEST_WORD)


def _width_of(texts: Collection[str], most: int) -> int:
    """The width that shows each of these on one line, or else `most`."""
    widest = max((text_width(text, bold=True) for text in texts), default=0)
    return min(most, widest + PADDING + 2)


def _pieces(text: str, width: int) -> Iterator[str]:
    """The text cut into as many rows as it needs, since a row can be only so tall."""
    is_short = len(text) <= limits.CELL_CHARACTERS
    if is_short and height_for(text, width, _NOTE.size, bold=False) < TALLEST_ROW:
        yield text
        return
    letters = _LINES_IN_A_PIECE * width // _WIDEST_LETTER
    for line in text.split("\n"):
        yield from textwrap.wrap(line, letters)
