"""A tab as it was read, percentages and dates included: alike for an .xlsx and a Google Sheet."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta

from sheets_sync.books.grid import Span

DAY_ZERO = datetime(1899, 12, 30)
_SECONDS_A_DAY = 86_400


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


def as_number(number: float) -> float:
    """The number, as an `int` if it is whole."""
    return int(number) if float(number).is_integer() else number


def as_percent(number: float) -> Percent:
    """The percentage that a fraction shows as."""
    return Percent(as_number(round(number * 100, 10)))  # or 7% would be 7.000000000000001


def as_moment(days: float, day_zero: datetime, *, is_duration: bool) -> Value:
    """A count of days as a date, or as a time if under one. May raise `OverflowError`."""
    elapsed = timedelta(seconds=round(days * _SECONDS_A_DAY))
    if not elapsed.days:
        return (datetime.min + elapsed).time()
    return _as_typed(elapsed) if is_duration else day_zero + elapsed


def _as_typed(elapsed: timedelta) -> str:
    """A duration as text. Spreadsheets make one of a typed 25:26, and no `time` is that long."""
    minutes, seconds = divmod(int(elapsed.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
