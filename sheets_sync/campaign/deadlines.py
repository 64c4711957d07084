"""When turns end. Deadlines keep to the club's wall clock, through summer time too."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import count

from sheets_sync.record.history import History
from sheets_sync.schema.common_settings import JobSettings
from sheets_sync.schema.dates import clock_of

_END_OF_DAY = time(23, 59, 59)
HOUR = 60 * 60
_DAY = 24 * HOUR


def open_deadline(job_settings: JobSettings, history: History) -> datetime | None:
    """The open turn's deadline. It follows today's settings, so it can be extended at any time."""
    state = history.state
    if not (job_settings.first_deadline and state.is_running) or history.is_reopened:
        return None
    previous = history.closings[-1].entry.deadline or 0
    half_a_turn = job_settings.days_per_turn * _DAY // 2
    # G7: time spent waiting for unreported games does not move the next deadline.
    grace = history.closings[-1].entry.settings.get("grace_hours", 0) * HOUR
    opened_at = history.opened_at - min(grace, max(0, history.opened_at - previous))
    too_soon = opened_at + (half_a_turn - 1 if state.turn > 1 else 0)
    return first_after(job_settings, max(previous, too_soon, history.postponed_at or 0))


def first_after(job_settings: JobSettings, moment: int) -> datetime:
    """The first deadline after this moment that is not skipped."""
    first, days = _first(job_settings), job_settings.days_per_turn
    turns_gone = max(0, int(moment - first.timestamp()) // _DAY // days - 1)
    # Adding days goes by the wall clock. The round trip mends an hour that summer time skips.
    on_the_wall = (first + timedelta(days=turns * days) for turns in count(turns_gone))
    series = (each.astimezone(UTC).astimezone(first.tzinfo) for each in on_the_wall)
    kept = (each for each in series if each.date().isoformat() not in job_settings.skip_deadlines)
    return next(deadline for deadline in kept if deadline.timestamp() > moment)


def idle_skips(job_settings: JobSettings) -> list[str]:
    """The dates under Skip deadlines on which no deadline would fall anyway."""
    if not job_settings.first_deadline:
        return []
    first = _first(job_settings).date()
    gaps = {day: (date.fromisoformat(day) - first).days for day in job_settings.skip_deadlines}
    return [day for day, gap in gaps.items() if gap < 0 or gap % job_settings.days_per_turn]


def in_words(moment: datetime) -> str:
    """A moment in full, such as "Sunday 10 January 2027, 20:00 (Europe/London)"."""
    return f"{moment:%A} {moment.day} {moment:%B %Y, %H:%M} ({moment.tzinfo})"


def on_the_club_clock(seconds: int, job_settings: JobSettings) -> datetime:
    return datetime.fromtimestamp(seconds, clock_of(job_settings.time_zone))


def date_and_time(seconds: int, job_settings: JobSettings) -> str:
    """A past moment, such as "10 January 2027, 20:00"."""
    moment = on_the_club_clock(seconds, job_settings)
    return f"{moment.day} {moment:%B %Y, %H:%M}"


def _first(job_settings: JobSettings) -> datetime:
    typed, zone = job_settings.first_deadline or "", clock_of(job_settings.time_zone)
    if "T" not in typed:
        return datetime.combine(date.fromisoformat(typed), _END_OF_DAY, zone)
    first = datetime.fromisoformat(typed)
    return first.astimezone(zone) if first.tzinfo else first.replace(tzinfo=zone)
