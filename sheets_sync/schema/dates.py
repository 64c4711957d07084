"""Dates and time zones, in the ways that people write them. Dates are kept as ISO text.

Lenient date parsers make something of almost any text, so only whole known forms are taken here.
"""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from zoneinfo import ZoneInfo, available_timezones

from rules.words import listed
from sheets_sync.base import limits
from sheets_sync.books.table import DAY_ZERO, Value
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, suggestion

SURE = ""
"""The form of a date that can only be read in one way."""

_SERIALS = range(30_000, 110_000)
_HOW = "Type it as 2027-01-10, or with a time as 2027-01-10 20:00."

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(r"\b(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b\.?,?")
_ZONE_NAME = re.compile(r"(?<=[\dm]) [a-z]{2,3}t$")
_HOUR = r"\d\d?([:.h]\d\d)? ?([ap]\.?m\.?|h)?"
_HOURS_RANGE = re.compile(rf" {_HOUR} ?(-|to|till|until) ?{_HOUR}$")
_NUMERIC_DATE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}"
_ORDERS = ("%d %m %Y", "%m %d %Y", "%Y %m %d", "%d %m %y", "%m %d %y")
_FORMS = (*_ORDERS, *(order.replace("%m", name) for order in _ORDERS for name in ("%b", "%B")))
_THREE_PARTS = re.compile(r"(\d+ \w+|\w+ \d+) \d+")
_CLOCK = re.compile(
    r"""(?:[ ]|(?<=\d)t)
    (?P<hour>\d\d?) (?=[:.h]|[ ]?[ap]\.?m)
    (?:[:.h](?P<minute>\d\d) (?::(?P<second>\d\d)(?:\.\d+)?)? | h)?
    [ ]?(?:(?P<half>[ap])\.?m\.?)?
    [ ]?(?P<utc>z|utc|gmt)?
    [ ]?(?:(?P<sign>[-+])(?P<hours>[01]?\d) (?::?(?P<minutes>[0-5]\d))?)?
    $""",
    re.VERBOSE,
)
_FULL_NAME = re.compile(r"[A-Z][a-z]+(/[A-Z][a-z]+(_[A-Z][a-z]+)*){1,2}")
_OFFSET = r"(?:\b(?:utc|gmt|z) ?|(?<!\w))([-+]) ?(1[0-4]|0?\d)(?::?(00|30|45))?(?![\d.:])"
_STORED_OFFSET = re.compile(r"(Etc/GMT|UTC)([-+]\d+)(?::(\d\d))?")
_ABBREVIATION = r"(?!egypt)\b([a-z]{1,4}t|msk)\b"
_HOME = dict.fromkeys(("uk", "britain", "england", "scotland", "wales"), "Europe/London")
_NOT_PLACES = {"localtime", "Factory", "posixrules"}
_WELL_KNOWN = (
    "Europe/London Europe/Dublin Europe/Lisbon Europe/Paris Europe/Berlin Europe/Athens "
    "Europe/Moscow America/Halifax America/New_York America/Toronto America/Chicago America/Denver "
    "America/Los_Angeles Africa/Johannesburg Asia/Kolkata Asia/Tokyo Australia/Perth "
    "Australia/Adelaide Australia/Brisbane Australia/Sydney Pacific/Auckland"
)


def moment(value: Value) -> str:
    """A date, or a date and time; with an offset only if one was typed."""
    when: date
    if isinstance(value, int | float) and int(value) in _SERIALS:
        value = DAY_ZERO + timedelta(minutes=round(value * 24 * 60))
    if isinstance(value, datetime):
        when = value.date() if value.time() == time() else value.replace(microsecond=0)
    else:
        when = _from_text(value)
    if when.year not in limits.YEARS:
        raise Unreadable(f"{quoted(value)} is in the year {when.year}.", _HOW)
    return when.isoformat()


def days(value: Value) -> tuple[str, ...]:
    """A list of dates, in order."""
    pieces: list[Value] = [value]
    if isinstance(value, str):
        text = _WEEKDAY.sub("", fold(value.replace("\n", ";")))
        text = re.sub(rf"({_NUMERIC_DATE}) (?={_NUMERIC_DATE})", r"\1;", text)
        # The comma of "Jan 10, 2027" parts no dates.
        parts = re.split(r"[;&|]| and | / |,(?! ?\d{4}(?![-/.\d]))", text)
        pieces = [part for part in parts if part.strip()]
    return tuple(sorted({moment(piece)[:10] for piece in pieces}))


def _from_text(value: Value) -> date:
    text = re.sub(r"\b(12 ?)?(noon|midday)\b", "12:00", fold(as_text(value)))
    text = re.sub(r" (at )?(midnight|24:00)$", "", text)  # a bare date means the end of that day
    weekday = _WEEKDAY.search(text)
    text = _WEEKDAY.sub("", text).strip()
    if _HOURS_RANGE.search(text):
        raise Unreadable(f"{quoted(value)} has a range of hours, and not one time (R8).", _HOW)
    if letters := _ZONE_NAME.search(text):
        message = Abbreviated(letters[0].strip().upper()).message
        raise Unreadable(message, "Leave it out, and type your nearest big city under Time zone.")
    clock = _CLOCK.search(text)
    readings = sorted(set(_readings_by_form(_CLOCK.sub("", text)).values()))
    if not readings:
        raise Unreadable(f"{quoted(value)} is not a date with a day, month and year.", _HOW)
    if weekday:
        readings = [day for day in readings if weekday[1].startswith(_WEEKDAYS[day.weekday()])]
    if not readings:
        raise Unreadable(f"In {quoted(value)}, the weekday does not fit the date.", _HOW)
    if len(readings) > 1:
        first, second, *_ = (f"{day.day} {day:%B %Y}" for day in readings)
        raise Unreadable(f"{quoted(value)} could be {first} or {second}.", _HOW)
    try:
        return datetime.combine(readings[0], _time_of(clock)) if clock else readings[0]
    except ValueError:
        raise Unreadable(f"{quoted(value)} has a time that no clock shows.", _HOW) from None


def possible_moments(value: Value | None) -> dict[str, datetime]:
    """What a time stamp could be, by each form that it fits. It keeps any offset of its own."""
    if isinstance(value, int | float) and int(value) in _SERIALS:
        value = DAY_ZERO + timedelta(days=value)
    if isinstance(value, datetime):
        return {SURE: value}
    typed = fold(value[:80]) if isinstance(value, str) else ""
    text = _ZONE_NAME.sub("", _WEEKDAY.sub("", typed)).strip()
    clock, readings = _CLOCK.search(text), _readings_by_form(_CLOCK.sub("", text))
    try:
        return {form: datetime.combine(day, _time_of(clock)) for form, day in readings.items()}
    except ValueError:
        return {}


def is_time_stamp(value: Value | None) -> bool:
    """Whether this is a date with a time, as the first cell of a form's answer is."""
    return any(moment.time() != time() for moment in possible_moments(value).values())


def seconds_of(moment: datetime, zone: str) -> int:
    """Since 1970. R8: a stamp's own offset counts."""
    return int(moment.replace(tzinfo=moment.tzinfo or clock_of(zone)).timestamp())


@lru_cache(maxsize=1 << 10)
def _readings_by_form(text: str) -> dict[str, date]:
    """Every day that the text could name, by the form that it would then have."""
    with suppress(ValueError):
        return {SURE: date.fromisoformat(text)}
    bare = re.sub(r"(?<=\d)(st|nd|rd|th)\b|\b(the|of|at)\b|(?<=sep)t\b", "", text)
    words = " ".join(re.findall(r"\d+|[^\W\d]+", bare))
    forms = _FORMS if _THREE_PARTS.fullmatch(words) else ()
    is_short = re.fullmatch(r"\d\d-\d\d-\d\d", text)  # 27-01-10 may also start with its year
    readings = {}
    for form in (*forms, "%y %m %d") if is_short else forms:
        with suppress(ValueError):
            readings[form] = datetime.strptime(words, form).date()
    return readings


def _time_of(clock: re.Match[str] | None) -> time:
    if clock is None:
        return time()
    hour, minute, second, hours, minutes = (
        int(clock[part] or 0) for part in ("hour", "minute", "second", "hours", "minutes")
    )
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    offset = timedelta(hours=hours, minutes=minutes) * (-1 if clock["sign"] == "-" else 1)
    zone = timezone(offset) if clock["utc"] or clock["sign"] else None
    return time(hour, minute, second, tzinfo=zone)


class Abbreviated(Unreadable):
    """A zone such as EST, which does not say whether the clocks change for summer."""

    def __init__(self, letters: str) -> None:
        seasons = datetime(2027, 1, 1), datetime(2027, 7, 1)
        places = [p for p in _WELL_KNOWN.split() if letters in map(ZoneInfo(p).tzname, seasons)]
        super().__init__(
            f'"{letters}" is not a place, and does not say whether your clocks change for summer '
            "(R8).",
            f"Type your nearest big city, such as {listed(places or ['Europe/London'], 'or')}.",
        )
        self.once_read_as = "UTC" if letters == "GMT" else letters
        """What a campaign that began with it has recorded."""


def time_zone(value: Value) -> str:
    """The zone's name, for `clock_of`. Where a place has an offset beside it, the place."""
    if _FULL_NAME.fullmatch(as_text(value)):
        with suppress(KeyError, OSError, ValueError):
            return ZoneInfo(as_text(value)).key  # far quicker than listing them all
    text = fold(as_text(value))
    if place := _zones_by_place().get(_bare(text)):
        return place
    rest = re.sub(rf"{_OFFSET}|\b(utc|z)\b", ",", text)
    words = re.sub(_ABBREVIATION, ",", rest)
    for piece in re.split(r"[(),;]| - |\b(?:standard )?time\b", words):
        if place := _zones_by_place().get(_bare(piece)):
            return place
    if not words.strip("(),;/ "):
        if letters := re.search(_ABBREVIATION, rest):
            raise Abbreviated(letters[0].upper())
        if name := _name_of(re.search(_OFFSET, text)):
            return name
    places = dict.fromkeys(_zones_by_place().values())
    remedy = suggestion(as_text(value), places, "Type a region and city, such as Europe/London.")
    raise Unreadable(f"There is no time zone {quoted(value)}.", remedy)


def clock_of(name: str) -> tzinfo:
    """The zone of this name, which prints as people would write it."""
    offset = _STORED_OFFSET.fullmatch(name)
    if offset is None:
        return ZoneInfo(name or "UTC")
    size = timedelta(hours=abs(int(offset[2])), minutes=int(offset[3] or 0))
    is_east = offset[2].startswith("+") == (offset[1] == "UTC")
    return timezone(size if is_east else -size)


def known_zone(name: str) -> str:
    """A computer's or a Google Sheet's own zone, or UTC if it has none that is known here."""
    with suppress(Unreadable):
        return time_zone(name)
    return "UTC"


def _name_of(offset: re.Match[str] | None) -> str | None:
    """An offset's name. For whole hours it is the database's, whose sign is the other way round."""
    sign, hours, minutes = offset.groups("00") if offset else ("+", "0", "00")
    if minutes != "00":
        return f"UTC{sign}{int(hours)}:{minutes}"
    if int(hours) == 0:
        return "UTC"
    return _zones_by_place().get(_bare(f"Etc/GMT{'-' if sign == '+' else '+'}{int(hours)}"))


@cache
def _zones_by_place() -> dict[str, str]:
    """The time zones, by each bare name that they go by."""
    zones = sorted(available_timezones() - _NOT_PLACES)
    places = [zone for zone in zones if not re.match(r"Etc/|[A-Z]{2}T|UTC", zone)]
    cities = {_bare(zone.rpartition("/")[2]): zone for zone in reversed(places) if "/" in zone}
    offsets = [zone for zone in zones if re.match(r"Etc/GMT[-+][1-9]", zone)]
    return _HOME | cities | {_bare(zone): zone for zone in (*places, *offsets)} | {"etcutc": "UTC"}


def _bare(name: str) -> str:
    """The name with no punctuation but the sign of an offset."""
    return re.sub(r"[ _/,]|-(?!\d)", "", fold(name))
