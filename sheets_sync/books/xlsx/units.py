"""The grid's pixels, colours and spans in the file's own terms."""

from functools import cache

from sheets_sync.books.table import column_letters
from sheets_sync.views.grid import Colour, Span

_DIGIT_PIXELS = 7
_POINTS_PER_PIXEL = 0.75

letters = cache(column_letters)


def column_width(pixels: int) -> float:
    return round(pixels / _DIGIT_PIXELS, 3)


def row_height(pixels: int) -> float:
    return pixels * _POINTS_PER_PIXEL


def opaque(colour: Colour) -> str:
    return f"FF{colour.upper()}"


def reference(span: Span) -> str:
    return f"{letters(span.left)}{span.top}:{letters(span.right)}{span.bottom}"
