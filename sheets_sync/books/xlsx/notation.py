"""Text, and the grid's colours and spans, in the file's own terms."""

import re
from functools import cache

from sheets_sync.books.grid import Colour, Span
from sheets_sync.books.table import column_letters

CELL_LENGTH = 32_767
"""The longest text, in UTF-16 units. Excel calls a file with a longer text corrupt."""

_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{1,4}(?![0-9A-Za-z]))")
_CODE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_RANGE = re.compile(r"([A-Z]{1,3})([0-9]{1,7})(?::([A-Z]{1,3})([0-9]{1,7}))?")

letters = cache(column_letters)


def storable(text: str) -> str:
    """What is left of a text once a cell has held it."""
    if text.isascii() and len(text) <= CELL_LENGTH:
        return text
    units = text.encode("utf-16-le", "surrogatepass")
    if len(units) > 2 * CELL_LENGTH:
        units = units[: 2 * (CELL_LENGTH - 1)] + "…".encode("utf-16-le")
    return units.decode("utf-16-le", "replace")


def encoded(text: str) -> str:
    """A text as a cell stores it: `_x000D_` stands for a character that XML cannot carry."""
    if text.isprintable() and "_x" not in text:  # nearly every text, and far quicker to tell
        return storable(text)
    return _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", storable(text))


def decoded(stored: str) -> str:
    """The text that a cell has stored."""
    if "_x" not in stored:
        return stored
    return storable(_CODE.sub(lambda found: chr(int(found[1], 16)), stored))


def opaque(colour: Colour) -> str:
    """A colour with the two digits of opacity in front."""
    return f"FF{colour.upper()}"


def reference(span: Span) -> str:
    """A span's name, such as A1:B2."""
    return f"{letters(span.left)}{span.top}:{letters(span.right)}{span.bottom}"


@cache
def column_number(name: str) -> int:
    """A column's number, such as 27 for AA."""
    if not re.fullmatch("[A-Za-z]{1,3}", name):
        raise ValueError(f"{name!r} is not a column")
    number = 0
    for letter in name.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def span_of(cells: str) -> Span | None:
    """The span of a cell or range such as A1:B2. None for anything else."""
    if found := _RANGE.fullmatch(cells.replace("$", "")):
        left, top, right, bottom = found.groups()
        return Span(int(top), column_number(left), int(bottom or top), column_number(right or left))
    return None
