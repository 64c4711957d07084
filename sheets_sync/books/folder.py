"""The part of the home folder that belongs to one workbook."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

import msgspec

from sheets_sync.base import home
from sheets_sync.base.files import write_atomically
from sheets_sync.books.book import Book

BACKUPS_KEPT = 100
_ALL_KEPT = 20
_FOR_GOOD = re.compile(r"-turn-[1-9]")  # not turn-0: a live draft makes one for each pick


class Told(msgspec.Struct, frozen=True):
    """The troubles that someone has been told of, and when they last were."""

    marks: tuple[str, ...] = ()
    at: int = 0


class LastSeen(msgspec.Struct, frozen=True, kw_only=True):
    """What this computer remembers of a workbook."""

    digest: str = ""
    """The Record's digest when it was last here."""
    copy: str = ""
    """The backup that has that Record."""
    deadline: int | None = None
    latest_deadline: int | None = None
    """The last that there was, even if there is none now."""
    told: tuple[str, ...] = ()
    """The marks of what is told only once, and has been."""
    errors_seen: dict[str, int] = {}
    """When each error that stands was first seen, by its mark."""
    errors_told: dict[str, Told] = {}
    """By reader."""
    stall_told: Told = Told()
    alerts_sent: int = 0


class BookFolder:
    """Where this computer keeps one workbook's lock, backups and outbox."""

    def __init__(self, book: Book) -> None:
        label = re.sub(r"\W+", "-", "sheet" if book.link else Path(book.place).stem, flags=re.ASCII)
        place = hashlib.sha256(os.fsencode(book.place)).hexdigest()[:10]
        self.path = home.folder() / "books" / f"{label[:30]}-{place}"
        self.backups = self.path / "backups"
        self._suffix = book.suffix

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs on this computer out. Raises `TryLater` if one is in."""
        with home.locked(self.path / "lock", seconds=0):
            yield

    def last_seen(self) -> LastSeen:
        """What is remembered. A damaged file counts as nothing."""
        try:
            return msgspec.json.decode((self.path / "memo.json").read_bytes(), type=LastSeen)
        except (OSError, ValueError, msgspec.MsgspecError):
            return LastSeen()

    def remember(self, **changes: object) -> None:
        """Change these fields of `last_seen`."""
        last_seen = self.last_seen()
        if (changed := msgspec.structs.replace(last_seen, **changes)) != last_seen:
            with home.on_disk():
                write_atomically(self.path / "memo.json", msgspec.json.encode(changed))

    def back_up(self, workbook: bytes, label: str) -> Path:
        """Save a copy, and clear away old ones. Those labelled turn-1 and up stay for good."""
        path = self.backups / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{label}{self._suffix}"
        with home.on_disk():
            passing = sorted(p for p in self.backups.glob("[0-9]*") if not _FOR_GOOD.search(p.name))
            # A write that fails every hour must not crowd out the older backups.
            if passing and label in passing[-1].name and passing[-1].read_bytes() == workbook:
                return passing[-1]
            write_atomically(path, workbook, mode=0o600)
            kept = {*_worth_keeping([*passing, path]), self.backups / self.last_seen().copy}
            for old in {*passing, *self.backups.glob(".*.tmp")} - kept:
                old.unlink()
        return path


def _worth_keeping(backups: list[Path]) -> list[Path]:
    """The latest few, and before those the first of each hour, so that one busy evening is not all.

    `backups` are in order of age, the oldest first.
    """
    older, latest = backups[:-_ALL_KEPT], backups[-_ALL_KEPT:]
    hours = groupby(older, key=lambda path: path.name[: len("YYYYMMDD-HH")])
    firsts = [next(of_the_hour) for _, of_the_hour in hours]
    return [*firsts, *latest][-BACKUPS_KEPT:]
