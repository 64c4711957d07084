"""Laying blocks down a page, narrow enough for a phone and with nothing cut off."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, zip_longest

from sheets_sync.views import colours
from sheets_sync.views.blocks import Block, Line
from sheets_sync.views.grid import Colour, Page, Span, Style
from sheets_sync.views.own_tabs import FIRST_FREE_ROW, mark, new_page

_TEXT_WIDTH = 540
_WIDEST_COLUMN = 190
_LETTER = 7.0  # pixels, on the generous side for 10-point Arial
_LINE = 17
# A row cannot be taller than about 30 lines, so longer text goes on in the next.
_MOST_LETTERS = 900
_MOST_LINES = 12

_NOTE = Style(wrap=True)
_CELL = Style(wrap=True, border=colours.RULED)
_NUMBER = _CELL._replace(align="center")
_LABEL = _CELL._replace(bold=True)
_HEADER = _LABEL._replace(fill="E4E8EC")


def lay_out(page: Page, blocks: Sequence[Block], widths: Sequence[int] = ()) -> Page:
    writer = _Writer(page, widths or _fitting_widths(blocks))
    for block in blocks:
        writer.block(block)
    return page


def waiting_page(title: str) -> Page:
    note = "This tab fills in once the organiser has set the campaign up."
    page = lay_out(new_page(title, title), [Block(notes=[note])], [_TEXT_WIDTH])
    return mark(page, is_set_up=False)


def text_height(text: str, width: int, size: int = 10) -> int:
    """For merged cells, which no spreadsheet fits to their text by itself."""
    room = max(1.0, (width - 8) * 0.94)
    lines = sum(-(-_text_width(line) * size / 10 // room) or 1 for line in text.split("\n"))
    return int(lines * _LINE * size / 10) + 4


class _Writer:
    def __init__(self, page: Page, widths: Sequence[int]) -> None:
        self._page, self._row = page, FIRST_FREE_ROW
        page.widths = dict(enumerate(widths, 1))
        reaches = list(accumulate(widths))
        self._last = next((n for n, x in enumerate(reaches, 1) if x >= _TEXT_WIDTH), len(widths))
        self._reach = [0, *reaches]

    def block(self, block: Block) -> None:
        if block.heading:
            fill = block.colour or colours.SLATE
            self._across(1, block.heading, _on(fill, _NOTE._replace(size=11, valign="middle")))
            self._row += 1
        for piece in (piece for note in block.notes for piece in _pieces(note)):
            self._across(1, piece, _NOTE)
            self._row += 1
        if block.header:
            numeric = [isinstance(value, int) for value in next(iter(block.rows), ())]
            for column, (title, is_number) in enumerate(zip_longest(block.header, numeric), 1):
                style = _HEADER._replace(align="center") if is_number else _HEADER
                self._page.put(self._row, column, title, style)
            self._row += 1
        for line, colour in zip_longest(block.rows, block.row_colours):
            if block.header:
                self._table_row(line, colour)
            else:
                self._labelled(str(line[0]), str(line[1]))
        self._page.heights[self._row] = 12
        self._row += 1

    def _table_row(self, line: Line, colour: Colour | None) -> None:
        for column, value in enumerate(line, 1):
            style = _NUMBER if isinstance(value, int) else _CELL
            self._page.put(
                self._row, column, value, _on(colour, style) if colour and column == 1 else style
            )
        self._row += 1

    def _labelled(self, label: str, text: str) -> None:
        for piece in _pieces(text):
            self._page.put(self._row, 1, label, _LABEL)
            self._across(2, piece, _CELL, beside=label)
            self._row, label = self._row + 1, ""

    def _across(self, first: int, text: str, style: Style, beside: str = "") -> None:
        last = max(first, self._last)
        self._page.put_across(Span(self._row, first, self._row, last), text, style)
        if last > first:
            self._page.heights[self._row] = max(
                text_height(text, self._reach[last] - self._reach[first - 1], style.size),
                text_height(beside, self._reach[1], 11) if len(beside) > 8 else 0,
            )


@lru_cache(maxsize=1024)
def _on(fill: Colour, style: Style) -> Style:
    return style._replace(fill=fill, ink=colours.ink_on(fill), bold=True)


def _fitting_widths(blocks: Sequence[Block]) -> list[int]:
    """Each column fits its widest cell. The last takes up the slack, for the notes' sake."""
    texts: dict[int, set[str]] = {}
    for block in blocks:
        lines = [block.header, *block.rows] if block.header else [row[:1] for row in block.rows]
        for column, values in enumerate(zip(*lines, strict=True)):
            texts.setdefault(column, set()).update(map(str, values))
    widths = [
        min(_WIDEST_COLUMN, int(max(map(_text_width, column)) * 1.08) + 16)
        for column in texts.values()
    ]
    slack = _TEXT_WIDTH - sum(widths)
    if len(widths) < 2:
        return [*widths, slack]
    return [width + max(0, slack) // len(widths) + (slack > 0) for width in widths]


def _text_width(text: str) -> float:
    if text.isascii():
        return len(text) * _LETTER
    wide = sum(letter > "\u2e7f" for letter in text)  # Chinese, Japanese, Korean and emoji
    return (len(text) + wide) * _LETTER


def _pieces(text: str) -> Iterator[str]:
    lines = text.split("\n")
    if len(text) <= _MOST_LETTERS and len(lines) <= _MOST_LINES:
        yield text
        return
    for line in lines:
        yield from textwrap.wrap(line, _MOST_LETTERS)
