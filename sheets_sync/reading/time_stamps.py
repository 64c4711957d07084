"""When a form's answers were sent, and so in which order, however the tab is sorted."""

import re
from collections.abc import Sequence
from datetime import datetime, time

from rules.problems import Problem
from sheets_sync.base.addresses import is_address
from sheets_sync.books.table import Value
from sheets_sync.reading.rows import RawRow
from sheets_sync.schema.dates import SURE, clock_of, possible_moments
from sheets_sync.schema.text import stem, words_of

_TITLE = re.compile("timestamp|(completion|submission)(time|date)|submitted(at|on)?")
_SENDER = re.compile("(your|senders?)?(e?mail(address?e?)?|username)")
_DATE_AND_TIME = re.compile(r"\d{4}.*\d:\d\d")
_WITH_SECONDS = re.compile(r"\d:\d\d:\d\d")
_SAMPLE = 20  # rows


def is_time_stamp(value: Value | None) -> bool:
    """Whether this is a date with a time, as the first cell of a form's answer is."""
    moments = possible_moments(value).values() if value else ()
    return any(moment.time() != time() for moment in moments)


def sender_column(raw: RawRow) -> int | None:
    """Where a form has recorded the sender's address: under Email, or just after its time stamp."""
    for place, value in raw.unread.items():
        if "@" in str(value) and is_address(str(value)):
            is_titled = _SENDER.fullmatch("".join(words_of(raw.title(place))))
            if is_titled or is_time_stamp(raw.line.get(place - 1)):
                return place
    return None


def in_order_sent(
    raws: list[RawRow], zone: str, problems: list[Problem]
) -> tuple[list[RawRow], dict[int, int]]:
    """The rows, oldest first; and by row number, when each was sent, in seconds since 1970.

    One with no time stamp, as if added by hand, keeps its place. R8: a stamp's own offset counts.
    """
    place = stamp_column(raws)
    typed = {at: raw.line[place] for at, raw in enumerate(raws) if place in raw.line}
    stamps = {
        at: moments
        for at, value in typed.items()
        if (moments := possible_moments(value)) or _DATE_AND_TIME.search(str(value)[:80])
    }
    readings = _readings(stamps, zone) if stamps else [{}]
    orders = {tuple(sorted(sent, key=sent.__getitem__)) for sent in readings}
    timed = {at: sent for at, sent in next(iter(readings), {}).items() if is_time_stamp(typed[at])}
    by_row = {raws[at].source.row: sent for at, sent in timed.items()}
    if len(stamps) < 2 or tuple(stamps) in orders:
        return raws, by_row
    if len(orders) != 1:
        message = "The order of these time stamps is unclear, so a lower row counts as later."
        problems.append(raws[0].title_at(place).warning("", message, "Sort the tab oldest first."))
        return raws, by_row
    moves = dict(zip(stamps, orders.pop(), strict=True))
    return [raws[moves.get(at, at)] for at in range(len(raws))], by_row


def stamp_column(raws: Sequence[RawRow]) -> int:
    """The number of the time stamps' column, or 0. A club's own column of dates is not one."""
    if not raws:
        return 0
    spare, is_form = raws[0].header.spare, stem(raws[0].source.tab).endswith("form")
    for place, title in spare.items():
        if _TITLE.fullmatch("".join(words_of(title))):
            return place
    for place in spare:
        sample = (raw.line.get(place) for raw in raws[:_SAMPLE])
        if any(is_time_stamp(value) and (is_form or _has_seconds(value)) for value in sample):
            return place
    return 0


def _has_seconds(value: Value | None) -> bool:
    """Nobody types the seconds."""
    if isinstance(value, datetime):
        return bool(value.second)
    return _WITH_SECONDS.search(str(value)) is not None


def _readings(stamps: dict[int, dict[str, datetime]], zone: str) -> list[dict[int, int]]:
    """The seconds under each form that fits them all, since 05/01 may be in January or May."""
    clock = clock_of(zone or "UTC")

    def seconds(moment: datetime) -> int:
        return int(moment.replace(tzinfo=moment.tzinfo or clock).timestamp())

    forms = [set(moments) for moments in stamps.values() if SURE not in moments]
    return [
        {at: seconds(moments.get(SURE) or moments[form]) for at, moments in stamps.items()}
        for form in sorted(set.intersection(*forms) if forms else {SURE})
    ]
