"""Putting a form's answers in the order in which they were sent, however the tab is sorted."""

import re
from collections.abc import Sequence
from datetime import datetime, time

from rules.problems import Problem
from sheets_sync.base.addresses import is_address
from sheets_sync.books.table import Table, Value
from sheets_sync.reading.raw_rows import RawRow
from sheets_sync.schema.dates import SURE, possible_moments
from sheets_sync.schema.text import words_of

_TITLE = re.compile(
    "timestamp|(completion|submission)(time|date)|submitted(at|on)?|zeitstempel|horodat(eur|age)"
    "|marcatemporal|marcadetiempo|carimbodedatahora|informazionicronologiche|tijdstempel"
    "|sygnaturaczasowa|tidsstampel|tidsmerke|tidsstempel|aikaleima"
)
_SENDER = re.compile("(your|senders?)?(e?mail(address?e?)?|username)")
_SAMPLE = 20  # rows
_DATE_AND_TIME = re.compile(r"\d{4}.*\d:\d\d")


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
    raws: list[RawRow], table: Table, problems: list[Problem], *, is_form: bool
) -> list[RawRow]:
    """The rows, oldest first. One with no time stamp, as if added by hand, keeps its place."""
    place = stamp_column(raws, table, is_form=is_form)
    typed = {at: raw.line[place] for at, raw in enumerate(raws) if place in raw.line}
    stamps = {
        at: moments
        for at, value in typed.items()
        if (moments := possible_moments(value)) or _DATE_AND_TIME.search(str(value)[:80])
    }
    orders = _possible_orders(stamps)
    if len(stamps) < 2 or tuple(stamps) in orders:
        return raws
    if len(orders) != 1:
        top = raws[0].at(place)._replace(row=raws[0].header.row)
        message = "The order of these time stamps is unclear, so a lower row counts as later."
        problems.append(top.warning("", message, "Sort the tab oldest first."))
        return raws
    moves = dict(zip(stamps, orders.pop(), strict=True))
    return [raws[moves.get(at, at)] for at in range(len(raws))]


def stamp_column(raws: Sequence[RawRow], table: Table, *, is_form: bool) -> int:
    """The number of the time stamps' column, or 0. A club's own column of dates is not one."""
    if not raws:
        return 0
    header = raws[0].header
    read = {places[0] for places in header.places.values()}
    titles = {place: text for place, text in table.rows[header.row].items() if place not in read}
    for place, title in titles.items():
        if isinstance(title, str) and _TITLE.fullmatch("".join(words_of(title))):
            return place
    for place in titles if is_form else ():
        if any(is_time_stamp(raw.line.get(place)) for raw in raws[:_SAMPLE]):
            return place
    for raw in raws:
        for place, value in raw.line.items():
            # Nobody types the seconds.
            if place in titles and isinstance(value, datetime) and value.second:
                return place
    return 0


def _possible_orders(stamps: dict[int, dict[str, datetime]]) -> set[tuple[int, ...]]:
    """The order under each form that fits them all, since 05/01 may be in January or May."""
    forms = [set(moments) for moments in stamps.values() if SURE not in moments]
    orders = set()
    for form in set.intersection(*forms) if forms else {SURE}:
        sent = {at: moments.get(SURE) or moments[form] for at, moments in stamps.items()}
        orders.add(tuple(sorted(sent, key=sent.__getitem__)))
    return orders
