"""Turning Google's cells into the values that an .xlsx would give."""

import re
from datetime import datetime
from typing import Any

from sheets_sync.books.google.wire import Json
from sheets_sync.books.serials import DAY_ZERO, as_moment, as_number, as_percent
from sheets_sync.books.table import Broken, Value

DETAIL_FIELDS = "effectiveValue,effectiveFormat.numberFormat"

_LAST_DAY = (datetime.max - DAY_ZERO).days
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
    return as_number(raw) if isinstance(raw, float) else raw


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
        return as_percent(number)
    if kind not in ("DATE", "TIME", "DATE_TIME") or not 0 <= number < _LAST_DAY:
        return as_number(number)
    return as_moment(number, DAY_ZERO, is_duration=bool(_ELAPSED.search(pattern)))
