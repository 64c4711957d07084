"""Turning Google's cells into the values that an .xlsx would give."""

import re
from datetime import datetime, timedelta
from typing import Any

from sheets_sync.books.google.wire import Json
from sheets_sync.books.table import Broken, Percent, Value

DETAIL_FIELDS = "effectiveValue,effectiveFormat.numberFormat"

_DAY_ZERO = datetime(1899, 12, 30)
_LAST_DAY = (datetime.max - _DAY_ZERO).days
_ERRORS = {
    "ERROR": "#ERROR!",
    "NULL_VALUE": "#NULL!",
    "DIVIDE_BY_ZERO": "#DIV/0!",
    "VALUE": "#VALUE!",
    "REF": "#REF!",
    "NAME": "#NAME?",
    "NUM": "#NUM!",
    "N_A": "#N/A",
}
_ERROR_TEXT = re.compile(rf"({'|'.join(map(re.escape, _ERRORS.values()))})( \(.*\))?", re.DOTALL)
_LITERALS = re.compile(r'"[^"]*"|\\.')
_ELAPSED = re.compile(r"\[[hms]+\]")


def bare_value(raw: Any) -> Value | None:
    """From the list of values, where a date is just a number and an error is just text."""
    if isinstance(raw, str):
        error = _ERROR_TEXT.fullmatch(raw)
        return Broken(error[1]) if error else raw or None
    return _whole(raw) if isinstance(raw, float) else raw


def needs_detail(value: Value) -> bool:
    return not isinstance(value, str | bool)


def detailed_value(cell: Json) -> Value | None:
    """From a cell's `DETAIL_FIELDS`."""
    match cell.get("effectiveValue"):
        case {"stringValue": str(text)}:
            return text or None
        case {"boolValue": bool(truth)}:
            return truth
        case {"numberValue": number}:
            return _as_shown(number, cell.get("effectiveFormat", {}).get("numberFormat", {}))
        case {"errorValue": error}:
            return Broken(_ERRORS.get(error.get("type")))
    return None


def _as_shown(number: float, number_format: Json) -> Value:
    kind = number_format.get("type")
    pattern = _LITERALS.sub("", number_format.get("pattern", ""))
    if kind == "PERCENT" or "%" in pattern:
        return Percent(_whole(round(number * 100, 10)))  # or 7% would be 7.000000000000001
    if kind not in ("DATE", "TIME", "DATE_TIME") or not 0 <= number < _LAST_DAY:
        return _whole(number)
    elapsed = timedelta(seconds=round(number * 86_400))
    if not elapsed.days:
        return (_DAY_ZERO + elapsed).time()
    if _ELAPSED.search(pattern):  # a typed 25:26, and no `time` is that long
        minutes, seconds = divmod(int(elapsed.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return _DAY_ZERO + elapsed


def _whole(number: float) -> int | float:
    return int(number) if number == int(number) else number
