"""R8: time zones, in the ways that people write them. A zone is a place, UTC or an offset."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from rules.words import listed
from sheets_sync.books.table import Value
from sheets_sync.schema.text import Unreadable, as_text, fold, quoted, suggestion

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
    if place := _places().get(_bare(text)):
        return place
    rest = re.sub(rf"{_OFFSET}|\b(utc|z)\b", ",", text)
    words = re.sub(_ABBREVIATION, ",", rest)
    for piece in re.split(r"[(),;]| - |\b(?:standard )?time\b", words):
        if place := _places().get(_bare(piece)):
            return place
    if not words.strip("(),;/ "):
        if letters := re.search(_ABBREVIATION, rest):
            raise Abbreviated(letters[0].upper())
        if name := _name_of(re.search(_OFFSET, text)):
            return name
    places = dict.fromkeys(_places().values())
    raise Unreadable(
        f"There is no time zone {quoted(value)}.",
        suggestion(as_text(value), places, "Type a region and city, such as Europe/London."),
    )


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
    return _places().get(_bare(f"Etc/GMT{'-' if sign == '+' else '+'}{int(hours)}"))


@cache
def _places() -> dict[str, str]:
    """The time zones, by each bare name that they go by."""
    zones = sorted(available_timezones() - _NOT_PLACES)
    places = [zone for zone in zones if not re.match(r"Etc/|[A-Z]{2}T|UTC", zone)]
    cities = {_bare(zone.rpartition("/")[2]): zone for zone in reversed(places) if "/" in zone}
    offsets = [zone for zone in zones if re.match(r"Etc/GMT[-+][1-9]", zone)]
    return _HOME | cities | {_bare(zone): zone for zone in (*places, *offsets)} | {"etcutc": "UTC"}


def _bare(name: str) -> str:
    """The name with no punctuation but the sign of an offset."""
    return re.sub(r"[ _/,]|-(?!\d)", "", fold(name))
