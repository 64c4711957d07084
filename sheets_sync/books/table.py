"""A tab as it was read, percentages and dates included: alike for an .xlsx and a Google Sheet."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from functools import cache
from typing import Literal

from sheets_sync.base import limits
from sheets_sync.base.errors import Unusable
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
Rows = dict[int, dict[int, Value]]
Meaning = Literal["plain", "percent", "date", "duration"]
"""What a cell's format makes of a number."""


@dataclass
class Table:
    """The values on one tab, and the little of its formatting that can change their meaning."""

    title: str
    rows: Rows = field(default_factory=dict)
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


def check_length(filled_rows: int, title: str, book: str) -> None:
    if filled_rows > limits.FILLED_ROWS:
        raise Unusable(
            f"{book} has more than the limit of {limits.FILLED_ROWS:,} filled rows on the tab "
            f'"{title}". Delete the rows that are not needed; they may be far down.'
        )


@cache
def column_letters(column: int) -> str:
    """A column's name, such as AA for 27."""
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return letters


def range_name(title: str, span: Span | None = None, *, fixed: str = "$") -> str:
    """A tab or part of it, as a formula names it. Without quotes, a tab called D3 is a cell."""
    tab = "'" + title.replace("'", "''") + "'"
    if span is None:
        return tab
    left, right = column_letters(span.left), column_letters(span.right)
    return f"{tab}!{fixed}{left}{fixed}{span.top}:{fixed}{right}{fixed}{span.bottom}"


def as_shown(number: float, meaning: Meaning = "plain", day_zero: datetime = DAY_ZERO) -> Value:
    """What a number stands for. A date is a count of days, and a time of day if under one."""
    if meaning == "percent":
        return Percent(_plain(round(number * 100, 10)))  # or 7% would be 7.000000000000001
    if meaning != "plain" and number >= 0:
        with suppress(OverflowError):  # one that no calendar holds stays a number
            elapsed = timedelta(seconds=round(number * _SECONDS_A_DAY))
            if not elapsed.days:
                return (datetime.min + elapsed).time()
            return _as_typed(elapsed) if meaning == "duration" else day_zero + elapsed
    return _plain(number)


def _plain(number: float) -> float:
    return int(number) if float(number).is_integer() else number


def _as_typed(elapsed: timedelta) -> str:
    """A duration as text. Spreadsheets make one of a typed 25:26, and no `time` is that long."""
    minutes, seconds = divmod(int(elapsed.total_seconds()), 60)
    return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
