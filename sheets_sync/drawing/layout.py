"""Laying blocks down a page, narrow enough for a phone and with nothing cut off.

Spreadsheets do not fit a merged cell's row to its text, and some do not fit any row of a file
that they did not write. So campaign works out its own heights, erring on the roomy side.
"""

import textwrap
import zlib
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, starmap, zip_longest
from math import ceil

from rules.words import clipped
from sheets_sync.base import limits
from sheets_sync.books.grid import Colour, Page, Span, Style
from sheets_sync.books.own_tabs import FIRST_FREE_ROW, MARK, WAITING
from sheets_sync.drawing import colours
from sheets_sync.drawing.blocks import Block, Line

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

PADDING = 10
_TALLEST_ROW = 545  # Excel's limit of 409 points
_PIXELS_PER_POINT = 4 / 3
_LINE_SPACING = 1.22
# Hinting and stand-in fonts widen text a little.
_ROOMY, _ROOMY_BOLD = 1.05, 1.12
_EMS = {
    character: ems
    for characters, ems in (
        (" \N{NO-BREAK SPACE}!',./:;I[]fijlt|", 0.28),
        ('"()-`r', 0.34),
        ("Jcksvxyz", 0.5),
        ("mM%", 0.86),
        ("w", 0.73),
        ("W@жмфшщыюЖМФШЩЫЮ", 1.0),
    )
    for character in characters
}
"""Arial's widths, where they are far from the usual for the letter's case."""

_TITLE = Style(size=14, bold=True, ink=colours.SLATE, valign="middle")
_NOTE = Style(wrap=True)
_HEADING = Style(wrap=True, size=11, valign="middle")
_CELL = Style(wrap=True, border=colours.RULED)
_NUMBER = _CELL._replace(align="center")
_LABEL = _CELL._replace(bold=True)
_HEADER = _LABEL._replace(fill="E4E8EC")

_Row = list[tuple[int, int, str | int, Style]]
"""Each cell's first and last column, value and style. A row with none is a gap."""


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
    page.widths = dict(enumerate(widths or _fitting_widths(blocks), 1))
    edges = [0, *accumulate(page.widths.values())]
    (title,) = _text(1, str(page.cells[1, 1].value), _TITLE._replace(wrap=True), edges)
    rows = (row for block in blocks for row in _rows_of(block, edges))
    for number, row in chain([(1, title)], enumerate(rows, FIRST_FREE_ROW)):
        if number >= limits.FILLED_ROWS:  # campaign itself would refuse to read a longer one
            page.put(number, 1, "The rest is left out, as a tab can be no longer.")
            break
        if not row:
            page.heights[number] = _GAP
        for first, last, value, style in row:
            page.put_across(Span(number, first, number, last), value, style)
            if value and isinstance(value, str):
                fit_row(page, number, value, edges[last] - edges[first - 1], style)
    return page


def waiting_page(title: str) -> Page:
    note = "This tab fills in once the organiser has set the campaign up."
    return mark(lay_out(new_page(title, title), [Block(notes=[note])]), is_set_up=False)


def fit_row(page: Page, row: int, text: str, width: int, style: Style) -> None:
    """Make the row taller if this cell's text needs it."""
    height = height_for(text, width, style.size, bold=style.bold)
    if height > page.heights.get(row, _ONE_LINE):
        page.heights[row] = height


def _rows_of(block: Block, edges: Sequence[int]) -> Iterator[_Row]:
    """`edges` are the columns' sides, in pixels from the left."""
    if block.heading:
        yield from _text(1, block.heading, _on(block.colour or colours.SLATE, _HEADING), edges)
    for note in block.notes:
        yield from _text(1, note, _NOTE, edges)
    if block.header:
        columns = enumerate(zip_longest(block.header, next(iter(block.rows), ())), 1)
        yield [(n, n, title, _header_over(below)) for n, (title, below) in columns]
        yield from starmap(_table_row, zip_longest(block.rows, block.row_colours))
    else:
        for label, text in block.rows:
            first, *rest = _text(2, str(text), _CELL, edges)
            yield [(1, 1, clipped(str(label), _LONGEST_LABEL), _LABEL), *first]
            yield from rest
    yield []


def _header_over(value: object) -> Style:
    return _HEADER._replace(align="center") if isinstance(value, int) else _HEADER


def _table_row(line: Line, colour: Colour | None) -> _Row:
    row: _Row = []
    for column, value in enumerate(line, 1):
        style = _NUMBER if isinstance(value, int) else _CELL
        shown = clipped(value, limits.CELL_CHARACTERS) if isinstance(value, str) else value
        row.append((column, column, shown, _on(colour, style) if colour and column == 1 else style))
    return row


def _text(first: int, text: str, style: Style, edges: Sequence[int]) -> list[_Row]:
    """Across a phone's width, and cut into as many rows as it needs, as one can be only so tall."""
    last = max(first, min(bisect_left(edges, PHONE_WIDTH), len(edges) - 1))
    width, pieces = edges[last] - edges[first - 1], [text]
    height = height_for(text[: limits.CELL_CHARACTERS], width, _NOTE.size, bold=False)
    if len(text) > limits.CELL_CHARACTERS or height >= _TALLEST_ROW:
        letters = _LINES_IN_A_PIECE * width // _WIDEST_LETTER
        pieces = [piece for line in text.split("\n") for piece in textwrap.wrap(line, letters)]
    return [[(first, last, piece, style)] for piece in pieces or [""]]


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


def text_width(text: str, size: int = 10, *, bold: bool = False) -> int:
    """The width of one line of text, in pixels."""
    return ceil(_ems(text) * _scale(size, bold))


@lru_cache(maxsize=4096)
def height_for(
    text: str, width: int, size: int = 10, *, bold: bool = False, padding: int = 3
) -> int:
    """The height of a row that shows all of `text`, wrapped in a cell of this width."""
    room = max(2.0, (width - PADDING) / _scale(size, bold))
    lines = sum(_lines(paragraph, room) for paragraph in text.split("\n"))
    height = ceil(lines * size * _PIXELS_PER_POINT * _LINE_SPACING)
    return min(_TALLEST_ROW, height + padding)


def _lines(paragraph: str, room: float) -> int:
    """How many lines a paragraph wraps to, where each is `room` ems wide."""
    lines, used, space = 1, 0.0, _EMS[" "]
    for word in map(_ems, paragraph.split(" ")):
        if used and used + word > room:
            lines, used = lines + 1, 0.0
        if word > room:
            lines, word = lines + int(word // room), word % room
        used += word + space
    return lines


def _scale(size: int, bold: bool) -> float:
    return size * _PIXELS_PER_POINT * (_ROOMY_BOLD if bold else _ROOMY)


@lru_cache(maxsize=1 << 15)
def _ems(text: str) -> float:
    return sum([_EMS.get(character) or _usual_ems(character) for character in text])


def _usual_ems(character: str) -> float:
    if character >= "←":  # symbols and East Asian scripts
        return 1.0
    return 0.72 if character.isupper() else 0.56
