"""What this computer notes of a workbook's schedule and its runs, for `doctor` to tell."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime

import msgspec

from sheets_sync.base import home
from sheets_sync.base.errors import Stop, Unusable
from sheets_sync.books import open_book
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder, read_note
from sheets_sync.cli.terminal import Call

_NOTES = "schedule.json"


class Notes(msgspec.Struct, frozen=True, kw_only=True):
    """A schedule as it was installed, and its latest run. A pasted one has only the run."""

    place: str = ""
    python: str = ""
    every: int = 60
    orders: str | None = None
    installed_at: int | None = None
    ran_at: int | None = None
    exit_status: int | None = None
    """None while the run is at work, or if it was killed."""


class RunLog:
    """One workbook's notes, and the `file` that takes the output of its scheduled runs."""

    def __init__(self, book: Book) -> None:
        self._place, self.folder = book.place, BookFolder(book).path
        self.file = self.folder / "campaign.log"

    def notes(self) -> Notes:
        """They are empty if there are none, or they are damaged."""
        return read_note(self.folder / _NOTES, Notes) or Notes()

    def note(self, **changes: object) -> None:
        notes = msgspec.structs.replace(self.notes(), place=self._place, **changes)
        home.write(self.folder / _NOTES, msgspec.json.encode(notes))

    def last_words(self) -> list[str]:
        """The last few lines that the latest scheduled run printed."""
        try:
            text = self.file.read_text("utf-8", errors="replace")
        except OSError:
            return []
        return f"\n{text}".rpartition("\n--- ")[2].splitlines()[1:][-3:]


def noted_books() -> list[Book]:
    """Every workbook that has been scheduled on this computer."""
    noted = (read_note(file, Notes) for file in sorted(home.folder().glob(f"books/*/{_NOTES}")))
    return [open_book(notes.place) for notes in noted if notes and notes.place]


@contextmanager
def scheduled_run(call: Call, now: int) -> Iterator[None]:
    """Print the time, and note how the run ends. A failure to note it never stops the run."""

    def note_if_possible(**changes: object) -> None:
        with suppress(Stop):
            RunLog(call.book).note(**changes)

    note_if_possible(ran_at=now, exit_status=None)
    if sys.stdout is None:  # pythonw has no output, and Task Scheduler cannot redirect it
        with suppress(Stop, OSError):
            # It stays open until the process ends, so that word of a crash gets there too.
            file = RunLog(call.book).file
            sys.stdout = sys.stderr = file.open("a", encoding="utf-8", errors="replace")
    call.say(f"--- {datetime.fromtimestamp(now, UTC).astimezone():%Y-%m-%d %H:%M %Z}")
    try:
        yield
    except (SystemExit, Exception) as end:
        status = (end.code or 0) if isinstance(end, SystemExit) else Unusable.exit_status
        note_if_possible(exit_status=status)
        raise
    note_if_possible(exit_status=0)
