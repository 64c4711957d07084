"""CAMPAIGN_HOME: the secret, `campaign.env`, and a shelf for each workbook."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from sheets_sync.books.book import Book
from sheets_sync.errors import TryLater, Unusable
from sheets_sync.files import NO_ROOM, write_atomically

VARIABLES = (
    "CAMPAIGN_SECRET",
    "GOOGLE_APPLICATION_CREDENTIALS",
    "CAMPAIGN_SHEETS_URL",
    "CAMPAIGN_SMTP_URL",
    "CAMPAIGN_SMTP_PASSWORD",
    "CAMPAIGN_MAIL_FROM",
)
BACKUPS_KEPT = 100


def folder() -> Path:
    if chosen := os.environ.get("CAMPAIGN_HOME"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("campaign", appauthor=False)


def env_file() -> Path:
    return folder() / "campaign.env"


def env_file_values() -> dict[str, str]:
    """A key file named there by a relative path is looked for beside it."""
    if not os.path.isfile(env_file()):  # noqa: PTH113 - Path.is_file raises in a shut folder
        return {}
    from io import StringIO

    from dotenv import dotenv_values

    with _on_disk():
        data = env_file().read_bytes()
    text = data.decode(
        "utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "replace"
    )
    found = dotenv_values(stream=StringIO(text), interpolate=False)
    values = {name: value for name, value in found.items() if name in VARIABLES and value}
    if key_file := values.get("GOOGLE_APPLICATION_CREDENTIALS"):
        values["GOOGLE_APPLICATION_CREDENTIALS"] = str(folder() / Path(key_file).expanduser())
    return values


def load_env_file() -> None:
    """The environment itself has the last word."""
    for name, value in env_file_values().items():
        os.environ[name] = os.environ.get(name) or value


def secret_file() -> Path:
    return folder() / "secret"


def secret() -> bytes | None:
    if typed := os.environ.get("CAMPAIGN_SECRET", "").strip():
        return os.fsencode(typed)
    with _on_disk():
        return (secret_file().read_bytes().strip() or None) if secret_file().exists() else None


def new_secret() -> bytes:
    return os.urandom(32).hex().encode()


def make_secret() -> bytes:
    """Or return the one that is there: two first runs at once must end up with the same."""
    with _locked(folder() / "secret.lock", seconds=10), _on_disk():
        if not (made := secret()):
            made = new_secret()
            write_atomically(secret_file(), made + b"\n", mode=0o600)
        return made


class Memo(msgspec.Struct, frozen=True, kw_only=True):
    """What this computer remembers of a workbook."""

    digest: str = ""
    """Of the Record, when it was last here."""
    copy: str = ""
    """The backup that has that Record."""
    deadline: int | None = None
    told: tuple[str, ...] = ()
    """The causes that the organiser has been mailed about."""


class Shelf:
    def __init__(self, book: Book) -> None:
        label = re.sub(r"\W+", "-", "sheet" if book.link else Path(book.place).stem, flags=re.ASCII)
        place = hashlib.sha256(os.fsencode(book.place)).hexdigest()[:10]
        self.folder = folder() / "books" / f"{label[:30]}-{place}"
        self.backups = self.folder / "backups"
        self._suffix = book.suffix

    @contextmanager
    def locked(self) -> Iterator[None]:
        with _locked(self.folder / "lock", seconds=0):
            yield

    def memo(self) -> Memo:
        try:
            return msgspec.json.decode((self.folder / "memo.json").read_bytes(), type=Memo)
        except (OSError, ValueError, msgspec.MsgspecError):
            return Memo()

    def remember(self, **changes: object) -> None:
        memo = self.memo()
        if (changed := msgspec.structs.replace(memo, **changes)) != memo:
            with _on_disk():
                write_atomically(self.folder / "memo.json", msgspec.json.encode(changed))

    def keep(self, workbook: bytes, label: str) -> Path:
        """Copies labelled turn-N stay for good. Of the others, only the latest do."""
        path = self.backups / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{label}{self._suffix}"
        with _on_disk():
            passing = sorted(p for p in self.backups.glob("[0-9]*") if "-turn-" not in p.name)
            # A write that fails every hour must not crowd out the older backups.
            if passing and label in passing[-1].name and passing[-1].read_bytes() == workbook:
                return passing[-1]
            write_atomically(path, workbook, mode=0o600)
            for old in (*passing[: 1 - BACKUPS_KEPT], *self.backups.glob(".*.tmp")):
                if old.name != self.memo().copy:
                    old.unlink()
        return path


@contextmanager
def _locked(path: Path, seconds: float) -> Iterator[None]:
    """The system lets go of the lock when its holder dies, however it dies."""
    from filelock import FileLock, Timeout

    lock = FileLock(path)
    with _on_disk():
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire(timeout=seconds)
        except Timeout:
            raise TryLater(
                "Another run is at work on this workbook. Try again in a minute."
            ) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            raise TryLater(
                f"The disk that holds {folder()} is full. Make room, and run again."
            ) from error
        raise Unusable(
            f"The home folder, {folder()}, cannot be used: {error.strerror}. "
            "Set CAMPAIGN_HOME to a folder that you may write to."
        ) from error
