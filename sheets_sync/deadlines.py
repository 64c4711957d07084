"""When turns end. Deadlines keep to the club's wall clock, through summer time too."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from sheets_sync.record.history import History
from sheets_sync.tabs.common_settings import Calendar

_END_OF_DAY = time(23, 59, 59)
_DAY = 24 * 60 * 60


def open_deadline(calendar: Calendar, history: History) -> datetime | None:
    """Worked out afresh from today's settings, so that a deadline can be extended at any time."""
    state = history.state
    if not (calendar.first_deadline and state.is_running) or state.turn in history.taken_back:
        return None
    previous = history.closings[-1].entry.deadline or 0
    half_a_turn = calendar.days_per_turn * _DAY // 2
    too_soon = history.opened_at + (half_a_turn - 1 if state.turn > 1 else 0)
    return first_after(calendar, max(previous, too_soon, history.postponed_at or 0))


def first_after(calendar: Calendar, moment: int) -> datetime:
    days_gone = int(moment - _first(calendar).timestamp()) // _DAY
    series = _series(calendar, start=max(0, days_gone // calendar.days_per_turn - 1))
    kept = (each for each in series if each.date().isoformat() not in calendar.skip_deadlines)
    return next(deadline for deadline in kept if deadline.timestamp() > moment)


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
