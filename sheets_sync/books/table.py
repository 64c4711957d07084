"""A tab as it was read: the same for an .xlsx and a Google Sheet."""

from dataclasses import dataclass, field
from datetime import datetime, time

from sheets_sync.books.grid import Span


@dataclass(frozen=True)
class Percent:
    """A number in a cell that is formatted as a percentage."""

    points: float
    """5 for a cell that shows 5%."""


@dataclass(frozen=True)
class Broken:
    """A formula that gave an error, or whose result the file does not hold."""

    error: str | None
    """Such as "#N/A"; None when there is no result at all."""


Value = str | int | float | bool | datetime | time | Percent | Broken
"""Whole numbers are `int`. Dates are naive, at midnight if they have no time."""


@dataclass
class Table:
    """The values on one tab, and the little of its formatting that can change their meaning."""

    title: str
    rows: dict[int, dict[int, Value]] = field(default_factory=dict)
    """Filled cells alone, by row and then column, both from 1 and in order."""
    merges: list[Span] = field(default_factory=list)
    struck: set[tuple[int, int]] = field(default_factory=set)
    """The row and column of each filled cell that is struck through, wholly or in part."""
    may_be_struck: list[Span] = field(default_factory=list)
    """Where an .xlsx has a conditional format that strikes through. Its outcome is not saved."""
    addresses: dict[tuple[int, int], str] = field(default_factory=dict)
    """The email address behind a filled cell: a person's smart chip, or a mailto link.

    A link outlives the text that it was made for, so an address in the cell itself comes first.
    """
    hidden: bool = False


def column_letters(column: int) -> str:
    """A column's name, such as AA for 27."""
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters
