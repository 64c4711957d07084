"""Dates and time zones, in the ways that people write them. They are kept as ISO text."""

import re
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo, available_timezones

from sheets_sync.books.table import Value
from sheets_sync.tabs.text import Unreadable, as_text, fold, quoted, stem, suggestion

_DAY_ZERO = datetime(1899, 12, 30)
_YEARS = range(2000, 2200)
_HOW = "Type it as 2027-01-10, or with a time as 2027-01-10 20:00."
_WEEKDAY = re.compile(r"\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b\.?,?")
_NUMERIC_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"


def moment(value: Value) -> str:
    """A date, or a date and time; with an offset only if one was typed."""
    when: date
    if isinstance(value, int | float) and 30_000 < value < 110_000:
        value = _DAY_ZERO + timedelta(minutes=round(value * 24 * 60))
    if isinstance(value, datetime):
        when = (value + timedelta(microseconds=499_999)) if value.year in _YEARS else value
        when = when.replace(microsecond=0)
        when = when.date() if when.time() == time() else when
    else:
        when = _from_text(value)
    if when.year not in _YEARS:
        raise Unreadable(f"{quoted(value)} is in the year {when.year}.", _HOW)
    return when.isoformat()


def days(value: Value) -> tuple[str, ...]:
    pieces: list[Value] = [value]
    if isinstance(value, str):
        text = _WEEKDAY.sub("", fold(value.replace("\n", ";")))
        text = re.sub(rf"({_NUMERIC_DATE}) (?={_NUMERIC_DATE})", r"\1;", text)
        # The comma of "Jan 10, 2027" parts no dates.
        parts = re.split(r"[;&|]| and |,(?! ?\d{4}(?![-/.\d]))", text)
        pieces = [part for part in parts if part.strip()]
    return tuple(sorted({moment(piece)[:10] for piece in pieces}))


def time_zone(value: Value) -> str:
    text = as_text(value)
    if match := re.fullmatch(r"(?:utc|gmt|z)? ?(?:([-+]) ?0?(\d|1[0-2])(?::?00)?)?", fold(text)):
        # The database's own sign is the other way round.
        is_utc = match[2] in (None, "0")
        return "UTC" if is_utc else f"Etc/GMT{'-' if match[1] == '+' else '+'}{match[2]}"
    try:
        if re.fullmatch(r"[A-Z][a-z]+(/[A-Z][a-z]+(_[A-Z][a-z]+)*)+", text):
            return ZoneInfo(text).key
    except (KeyError, OSError, ValueError):
        pass
    zones = sorted(available_timezones(), key=lambda zone: ("/" not in zone, zone))
    cities = {stem(zone.rpartition("/")[2]): zone for zone in reversed(zones)}
    if found := (cities | {stem(zone): zone for zone in zones}).get(stem(text)):
        return found
    raise Unreadable(
        f"There is no time zone {quoted(value)}.",
        suggestion(text, zones, "Type a region and city, such as Europe/London."),
    )


def _from_text(value: Value) -> date:
    text = fold(as_text(value))
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
            return date.fromisoformat(text)
        if re.match(r"\d{4}-\d\d-\d\d[t ]\d\d:", text):
            return datetime.fromisoformat(text.upper())
    except ValueError:
        pass
    readings = _readings(text) if len(text) < 80 else set()
    if len(readings) == 1:
        return readings.pop()
    if readings:
        first, second = (f"{when.day} {when:%B %Y}" for when in sorted(readings))
        raise Unreadable(f"{quoted(value)} could be {first} or {second}.", _HOW)
    raise Unreadable(f"{quoted(value)} is not a date with a day, month and year.", _HOW)


def _readings(text: str) -> set[date]:
    """Day first and month first. Whatever differs between two defaults was not typed."""
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:
            raise ValueError(name)  # BST and the like mean different things in different places
        return offset

    text = re.sub(r"\bnoon\b", "12:00", text)
    text = re.sub(r"(?<= )(\d{1,2})[.h](\d\d)(?= ?(am|pm)?$)", r"\1:\2", text).upper()
    readings: set[date] = set()
    for day_first in (False,) if re.match(r"\D*\d{4}", text) else (False, True):
        try:
            one, other = (
                parser.parse(text, default=default, dayfirst=day_first, tzinfos=zone)
                for default in (datetime(2004, 1, 1, 0), datetime(2008, 3, 3, 1))
            )
            one.utcoffset()
        except (ValueError, ArithmeticError):
            continue
        if one.date() == other.date():
            readings.add(one if one == other else one.date())
    return readings
