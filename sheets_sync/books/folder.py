"""The part of the home folder that belongs to one workbook."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import msgspec

from sheets_sync.base import home, variables
from sheets_sync.base.errors import TryLater
from sheets_sync.base.files import replace, write_atomically
from sheets_sync.books.book import Book

BACKUPS_KEPT = 100
PRIVATE_FILE = re.compile(r"contacts\.json|picture/\w+\.\w+", re.ASCII)
"""The names of what a campaign has outside its workbook, apart from its secret."""
_ALL_KEPT = 20
_MEMO = "memo.json"
_OF_THE_PLACE = ("lock", "schedule.json", "campaign.log")
_STAMP = "%Y%m%d-%H%M%S-%f"
_FOR_GOOD = re.compile(r"-turn-[1-9]")  # not turn-0: a live draft makes one for each pick
NoteT = TypeVar("NoteT")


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
    campaign: str = ""
    """The Record's `campaign_id`."""
    place: str = ""
    """Where the workbook is. Empty once another campaign has begun there."""
    outline: tuple[str, ...] = ()
    """Its rule set, name and players, by which it is known if it is moved before set-up."""
    copy_of: str = ""
    """The place of the real workbook, if this is a copy."""
    channel: str = ""
    """The fingerprint of the Discord channel that hears of it."""
    buttons: dict[str, str] = {}
    """By player: a mark of what their buttons last went by."""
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

    @property
    def is_real(self) -> bool:
        """Whether a campaign has been run here, and not as a copy."""
        return bool(self.digest) and not self.copy_of

    @property
    def is_older(self) -> bool:
        """Whether only an earlier version has run it, which noted neither place nor campaign."""
        return bool(self.digest) and not (self.place or self.campaign)


class BookFolder:
    """Where this computer keeps one workbook's lock, backups, outbox, contacts and picture."""

    def __init__(self, book: Book, path: Path | None = None) -> None:
        """The book's own folder or, with `path`, one beside it."""
        label = re.sub(r"\W+", "-", "sheet" if book.link else Path(book.place).stem, flags=re.ASCII)
        place = hashlib.sha256(os.fsencode(book.place)).hexdigest()[:10]
        self._book, self.path = book, path or home.folder() / "books" / f"{label[:30]}-{place}"
        self.backups = self.path / "backups"
        self.label = self.path.name.rpartition("-")[0]
        """The workbook's name, more or less."""

    def others(self) -> list["BookFolder"]:
        """The folders of this computer's other workbooks."""
        try:
            paths = sorted(memo.parent for memo in self.path.parent.glob(f"*/{_MEMO}"))
        except OSError:
            return []
        return [BookFolder(self._book, path) for path in paths if path != self.path]

    def original(self, campaign_id: str) -> "BookFolder | None":
        """The folder of another workbook, which this computer takes for this very campaign."""
        if not campaign_id:
            return None
        for other in self.others():
            seen = other.last_seen()
            if seen.is_real and seen.campaign == campaign_id:
                return other
        return None

    def hand_on_to(self, heir: "BookFolder") -> None:
        """Move all that belongs to the campaign, and not to the place, into another folder."""
        with home.on_disk():
            files = [file for file in self.path.rglob("*") if file.is_file()]
            # The memo goes last, so that the next run finishes a move that is cut short.
            for file in sorted(files, key=lambda file: file.name == _MEMO):
                target = heir.path / file.relative_to(self.path)
                is_set_anew = target == variables.env_file(heir.path) and target.exists()
                if file.name not in _OF_THE_PLACE and not is_set_anew:
                    target.parent.mkdir(parents=True, exist_ok=True)
                    replace(file, target)

    def clear_for_a_new_campaign(self) -> None:
        """Set aside what was kept for an earlier one, which may go on under another name."""
        if not (self.last_seen().digest or private_files(self.path)):
            return
        aside = BookFolder(self._book, Path(f"{self.path}-{datetime.now(UTC):{_STAMP}}"))
        self.hand_on_to(aside)
        aside.remember(place="")
        accounts = variables.read(variables.env_file(aside.path))
        accounts.pop(variables.DISCORD_URL, None)
        if accounts:
            variables.save(variables.env_file(self.path), accounts)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs on this computer out. The system lets go if this one dies."""
        from filelock import FileLock, Timeout

        home.make_folder()
        with home.on_disk():
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                held = FileLock(self.path / "lock").acquire(timeout=0)
            except Timeout:
                raise TryLater(
                    "Another run is at work on this workbook. Try again in a minute."
                ) from None
        with held:
            yield

    def last_seen(self) -> LastSeen:
        """What is remembered."""
        return self.read_note(_MEMO, LastSeen) or LastSeen()

    def read_note(self, name: str, kind: type[NoteT]) -> NoteT | None:
        """What a run has noted here for the next."""
        return read_note(self.path / name, kind)

    def leave_note(self, name: str, note: msgspec.Struct) -> None:
        """Note something without which the next run is merely slower."""
        with suppress(OSError, UnicodeError):
            write_atomically(self.path / name, msgspec.json.encode(note), mode=0o600)

    def remember(self, **changes: object) -> None:
        """Change these fields of `last_seen`."""
        last_seen = self.last_seen()
        if (changed := msgspec.structs.replace(last_seen, **changes)) != last_seen:
            home.write(self.path / _MEMO, msgspec.json.encode(changed))

    def back_up(self, workbook: bytes, label: str) -> Path:
        """Save a copy, and clear away old ones. Those labelled turn-1 and up stay for good."""
        path = self.backups / f"{datetime.now(UTC):{_STAMP}}-{label}{self._book.suffix}"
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


def read_note(file: Path, kind: type[NoteT]) -> NoteT | None:
    """What a file of JSON holds. A damaged one counts as none."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind)
    except (OSError, ValueError, msgspec.MsgspecError):
        return None


def private_files(folder: Path) -> dict[str, bytes]:
    """The contacts and the picture in a campaign's own folder, by name."""
    with home.on_disk():
        files = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
        return {name: files[name].read_bytes() for name in files if PRIVATE_FILE.fullmatch(name)}


def keep_private_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        home.write(folder / name, data)


def _worth_keeping(backups: list[Path]) -> list[Path]:
    """The latest few, and before those the first of each hour, so that one busy evening is not all.

    `backups` are in order of age, the oldest first.
    """
    older, latest = backups[:-_ALL_KEPT], backups[-_ALL_KEPT:]
    hours = groupby(older, key=lambda path: path.name[: len("YYYYMMDD-HH")])
    firsts = [next(of_the_hour) for _, of_the_hour in hours]
    return [*firsts, *latest][-BACKUPS_KEPT:]
