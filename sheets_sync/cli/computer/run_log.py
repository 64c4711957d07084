"""What this computer notes of a workbook's schedule and its runs, for `doctor` to tell."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from sheets_sync.base import home
from sheets_sync.base.errors import Stop, Unusable
from sheets_sync.books import open_book
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder, read_note
from sheets_sync.cli.terminal import echo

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


def read(book: Book) -> Notes:
    """The notes on this workbook, which are empty if there are none or they are damaged."""
    return BookFolder(book).read_note(_NOTES, Notes) or Notes()


def note(book: Book, **changes: object) -> None:
    """Change some of the notes on this workbook."""
    notes = msgspec.structs.replace(read(book), place=book.place, **changes)
    home.write(BookFolder(book).path / _NOTES, msgspec.json.encode(notes))


def noted_books() -> list[Book]:
    """Every workbook that has been scheduled on this computer."""
    files = sorted(home.folder().glob(f"books/*/{_NOTES}"))
    noted = (read_note(file, Notes) for file in files)
    return [open_book(notes.place) for notes in noted if notes and notes.place]


def log_file(book: Book) -> Path:
    """The file that takes the output of scheduled runs."""
    return BookFolder(book).path / "campaign.log"


def last_words(book: Book) -> list[str]:
    """The last few lines that the latest scheduled run printed."""
    try:
        text = log_file(book).read_text("utf-8", errors="replace")
    except OSError:
        return []
    latest = ("\n" + text).rpartition("\n--- ")[2]
    return latest.splitlines()[1:][-3:]


@contextmanager
def scheduled_run(book_name: str, now: int, *, as_json: bool = False) -> Iterator[None]:
    """Print the time, and note how the run ends. A failure to note it never stops the run."""

    def note_if_possible(**changes: object) -> None:
        with suppress(Stop):
            note(open_book(book_name), **changes)

    note_if_possible(ran_at=now, exit_status=None)
    if sys.stdout is None:  # pythonw has no output, and Task Scheduler cannot redirect it
        with suppress(Stop, OSError):
            # It stays open until the process ends, so that word of a crash gets there too.
            log = log_file(open_book(book_name))
            sys.stdout = sys.stderr = log.open("a", encoding="utf-8", errors="replace")
    echo(f"--- {datetime.fromtimestamp(now, UTC).astimezone():%Y-%m-%d %H:%M %Z}", err=as_json)
    try:
        yield
    except SystemExit as ending:
        note_if_possible(exit_status=ending.code or 0)
        raise
    except Exception:
        note_if_possible(exit_status=Unusable.exit_status)
        raise
    note_if_possible(exit_status=0)
