"""The neutral grid that views and templates draw on. Rows and columns count from 1."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Colour = str
"""Six hex digits: "0072B2"."""

FONT = "Arial"


class Style(NamedTuple):
    """How a cell looks."""

    fill: Colour | None = None
    ink: Colour = "000000"
    size: int = 10
    bold: bool = False
    italic: bool = False
    align: Literal["left", "center", "right"] = "left"
    valign: Literal["top", "middle"] = "top"
    wrap: bool = False
    border: Colour | None = None
    """On all four sides."""
    thick: bool = False
    """Whether the border is thick or thin."""
    as_text: bool = False
    """The Text number format, which stops a typed 5-6 from becoming a date."""

    # Only copies of people's tabs have these, and only an .xlsx is written with them.
    struck: bool = False
    shown_as: Literal["percent", "date", "date and time", "time"] | None = None


PLAIN = Style()


class Cell(NamedTuple):
    """A value and its look."""

    value: str | int | float | None
    """A string is always text, whatever it starts with."""
    style: Style = PLAIN


class Span(NamedTuple):
    """A rectangle of cells, its last row and column included."""

    top: int
    left: int
    bottom: int
    right: int


class Listed(NamedTuple):
    """Choices that are whatever stands in part of a tab."""

    title: str
    span: Span


class DropDown(NamedTuple):
    """A list on some cells that offers choices, and still takes anything else that is typed."""

    span: Span
    choices: tuple[str, ...] | Listed
    """An .xlsx holds 255 characters of words, and no comma or quotation mark in one."""


class Formula(str):
    """The one kind of string that is not text. Templates alone use it; it starts with "="."""

    __slots__ = ()


class ErrorCode(str):
    """What a formula that failed shows, such as "#N/A". Copies of people's tabs alone use it."""

    __slots__ = ()


@dataclass
class Page:
    """One tab. Sizes are in pixels; a row without a height has one line."""

    title: str
    cells: dict[tuple[int, int], Cell] = field(default_factory=dict)
    merges: list[Span] = field(default_factory=list)
    """A merge is styled, borders included, by its top left cell; its other cells are not set."""
    widths: dict[int, int] = field(default_factory=dict)
    heights: dict[int, int] = field(default_factory=dict)
    frozen_rows: int = 0
    gridlines: bool = False
    hidden: bool = False
    tab_colour: Colour | None = None
    one_page: bool = False
    """Prints on a single landscape page. Other tabs print one page wide."""
    protected: bool = True
    """On Google, only the organiser and the job may edit it. An .xlsx has no accounts to go by."""
    read_only: bool = False
    """R10: an .xlsx refuses typing here, with no password, since the next run would wipe it."""

    addresses: dict[tuple[int, int], str] = field(default_factory=dict)
    """Cells that link to an email address, in a copy of someone's tab."""

    # Only `Book.create` takes these.
    notes: dict[tuple[int, int], str] = field(default_factory=dict)
    drop_downs: list[DropDown] = field(default_factory=list)
    column_styles: dict[int, Style] = field(default_factory=dict)
    """The lettering of every cell of the column that has no style of its own, all the way down."""

    def put(self, row: int, column: int, value: str | float | None, style: Style = PLAIN) -> None:
        self.cells[row, column] = Cell(value, style)

    def put_across(self, span: Span, value: str | float | None, style: Style = PLAIN) -> None:
        self.put(span.top, span.left, value, style)
        if (span.top, span.left) != (span.bottom, span.right):
            self.merges.append(span)
