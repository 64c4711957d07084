"""When turns end. Deadlines keep to the club's wall clock, through summer time too."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from sheets_sync.record.history import History
from sheets_sync.tabs.common import Calendar

_END_OF_DAY = time(23, 59, 59)


def open_deadline(calendar: Calendar, history: History) -> datetime | None:
    """Worked out afresh from today's settings, so that a deadline can be extended at any time."""
    state = history.state
    if not (calendar.first_deadline and state.is_running) or state.turn in history.taken_back:
        return None
    latest = history.closings[-1].entry
    after = max(latest.at, latest.deadline or 0, history.postponed_at or 0)
    half_a_turn = calendar.days_per_turn * 12 * 60 * 60 if state.turn > 1 else 0
    return first_after(calendar, max(after, latest.at + half_a_turn - 1))


def first_after(calendar: Calendar, moment: int) -> datetime:
    days_gone = (moment - _first(calendar).timestamp()) / (24 * 60 * 60)
    start = max(0, int(days_gone // calendar.days_per_turn) - 1)
    for deadline in _series(calendar, start):
        if (
            deadline.timestamp() > moment
            and deadline.date().isoformat() not in calendar.skip_deadlines
        ):
            return deadline
    raise AssertionError("the series has no end")


def idle_skips(calendar: Calendar) -> list[str]:
    """Skip deadlines on which no deadline would fall anyway."""
    if not calendar.first_deadline:
        return []
    first = _first(calendar).date()
    gaps = {day: (date.fromisoformat(day) - first).days for day in calendar.skip_deadlines}
    return [day for day, gap in gaps.items() if gap < 0 or gap % calendar.days_per_turn]


def in_words(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M} ({moment.tzinfo})"


def day_of(seconds: int, calendar: Calendar) -> str:
    moment = datetime.fromtimestamp(seconds, ZoneInfo(calendar.time_zone))
    return f"{moment.day} {moment:%B %Y, %H:%M}"


def _first(calendar: Calendar) -> datetime:
    typed, zone = calendar.first_deadline or "", ZoneInfo(calendar.time_zone)
    if "T" not in typed:
        return datetime.combine(date.fromisoformat(typed), _END_OF_DAY, zone)
    first = datetime.fromisoformat(typed)
    return first.astimezone(zone) if first.tzinfo else first.replace(tzinfo=zone)


def _series(calendar: Calendar, start: int) -> Iterator[datetime]:
    first = _first(calendar)
    for turns in count(start):
        # Adding days goes by the wall clock. The round trip mends an hour that summer time skips.
        on_the_wall = first + timedelta(days=turns * calendar.days_per_turn)
        yield on_the_wall.astimezone(UTC).astimezone(first.tzinfo)
