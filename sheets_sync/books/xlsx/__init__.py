"""A campaign kept in an .xlsx or .xlsm file: loaded whole, and replaced whole or not at all."""

import errno
import hashlib
import os
import re
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from sheets_sync.base import files, limits
from sheets_sync.base.errors import Stop, TryLater, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.grid import Page
from sheets_sync.books.table import Table
from sheets_sync.books.xlsx.archive import CONTENT_TYPES, INSTEAD, Archive, PartText
from sheets_sync.books.xlsx.reading import Workbook

_CONFLICT = "conflict|konflikt|conflit|конфлікт|конфликт|競合|冲突|衝突|충돌"
_MACHINE = (
    r"pc(?![a-z])|laptop|desktop|notebook|imac|mac(book|.?(mini|studio|pro))|surface|thinkpad"
)
# Each is all that stands between the workbook's name and its .xlsx.
_ADDITIONS = (
    rf"(?i) ?[(\[].*({_CONFLICT}).*[)\]]",  # Dropbox and Nextcloud, in the user's language
    r"[._](sync-)?conflict-.+",  # Syncthing and ownCloud
    r" ?\(\d{1,3}\)",  # Google Drive
    rf"(?i)-.*({_MACHINE}).*",  # OneDrive adds the computer's name,
)
_ANY_MACHINE = r"-(?=.*[A-Z])[A-Z0-9][A-Z0-9_-]{1,14}(-\d+)?"  # which Windows gives in capitals
_PEOPLES_OWN = (
    r"(?i)-((old|new|copy|backup|bak|final|test|draft|export|archive|orders|players|secret|season"
    r"|turn|week|round|[vstw](?=\d)|[ivx]+\b)[-_ \d]*)+"
)
_HELD_OPEN = "is open in another program, probably Excel. Close it and run again."
_CHANGED = "was changed by someone else meanwhile, so nothing was written. Run again."


class XlsxBook(Book):
    """An .xlsx or .xlsm file. Each failure names it as the user did."""

    _workbook: Workbook
    _last_export: tuple[list[Page], bytes]

    def __init__(self, name: str) -> None:
        self._named = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for ~$a.xlsx)
        self._path = Path(os.path.realpath(self._named))
        """With symbolic links followed, so that replacing the file leaves them standing."""
        self.name, self.place = name, str(self._path)
        self.suffix = ".xlsm" if name.lower().endswith(".xlsm") else ".xlsx"

    def read(self) -> list[str]:
        try:
            status = self._path.stat()
            if not stat.S_ISREG(status.st_mode):
                what = "a folder" if self._path.is_dir() else "not a file"
                raise Unusable(f"{self.name} is {what}. {INSTEAD}")
            if status.st_size > limits.FILE_BYTES:
                raise Unusable(
                    f"{self.name} is larger than the limit of {limits.FILE_BYTES // 2**20} MB. "
                    "Move large pictures and tabs to another workbook."
                )
            with self._path.open("rb") as file:
                self._take_snapshot(file.read())
        except OSError as error:
            raise self._cannot_read(error) from None
        return self.titles

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.export()).hexdigest()

    def table(self, title: str, last_row: int | None = None) -> Table:
        tab = self._workbook.find(title)
        if tab is None:
            raise KeyError(title)
        return self._workbook.table(tab, last_row)

    def time_zone(self) -> str:
        from tzlocal import get_localzone_name

        try:
            return get_localzone_name() or ""
        except (LookupError, OSError, ValueError):
            return ""

    def export(self, pages: Sequence[Page] = ()) -> bytes:
        """Splice the pages in. Asked again for the same ones, it gives the same file."""
        if not pages:
            return self._workbook.archive.data
        if self._last_export[0] != list(pages):
            from sheets_sync.books.xlsx.splice import Splice

            self._last_export = list(pages), Splice(self._workbook).with_pages(pages)
        return self._last_export[1]

    def write(self, record: Page, views: Sequence[Page]) -> None:
        """Save the file, unless it has changed or someone has it open. It becomes the snapshot."""
        new = self.export([*views, record])
        try:
            self._check_not_open()
            # Renaming over a read-only file would succeed, against its owner's wishes.
            if not _is_writable(self._path):
                raise Unusable(
                    f"{self.name} is read-only, so nothing was written. "
                    "Allow changes to it, or work on a copy."
                )
            if not _is_writable(self._path.parent):
                raise self._folder_is_read_only()
            files.overwrite(self._path, new, check=self._check_untouched)
        except FileNotFoundError:
            raise TryLater(f"{self.name} {_CHANGED}") from None
        except files.HeldOpen:
            raise TryLater(f"{self.name} {_HELD_OPEN}") from None
        except OSError as error:
            raise self._cannot_write(error) from None
        self._take_snapshot(new)
        self._last_export = [*views, record], new

    def create(self, pages: Sequence[Page]) -> None:
        from sheets_sync.books.xlsx.splice import workbook_of

        if not self.name.lower().endswith(".xlsx"):
            stem = Path(self.name).stem or "campaign"
            raise Unusable(f"{self.name}: a new workbook's name must end in .xlsx, as {stem}.xlsx.")
        try:
            files.write_new(self._named, workbook_of(pages))
        except FileExistsError:
            raise Unusable(
                f"{self.name} already exists, and is never overwritten. Choose another name."
            ) from None
        except (FileNotFoundError, NotADirectoryError):
            raise Unusable(
                f"{self.name} cannot be made, because there is no folder {self._named.parent}. "
                "Make the folder first, or choose another."
            ) from None
        except OSError as error:
            raise self._cannot_write(error) from None

    def conflicted_copies(self) -> list[Book]:
        copies: list[Book] = []
        with suppress(OSError):
            for path in sorted(self._path.parent.iterdir()):
                # It may be only half synchronised, or no workbook at all.
                with suppress(Stop):
                    if _is_copy_of(self._path, path):
                        copy = XlsxBook(str(path))
                        copy.read()
                        copies.append(copy)
        return copies

    def _take_snapshot(self, data: bytes) -> None:
        archive = Archive(data, self.name)
        workbook = Workbook(archive)
        if not (workbook.tabs and workbook.links):
            raise archive.damaged("its list of tabs is missing")
        has_macros = "macroEnabled.main" in PartText(archive, CONTENT_TYPES).rest()
        self.suffix = ".xlsm" if has_macros else ".xlsx"
        self.titles = [tab.title for tab in workbook.tabs]
        self._workbook, self._last_export = workbook, ([], data)

    def _check_not_open(self) -> None:
        for path in (self._path, self._named):
            locks = {"Excel": f"~${path.name}", "LibreOffice": f".~lock.{path.name}#"}
            for program, name in locks.items():
                if os.path.lexists(lock := path.with_name(name)):
                    raise TryLater(
                        f"{self.name} is open in {program}, so nothing was written. Close it and "
                        f"run again. If nobody has it open, delete the hidden file {lock}"
                    )

    def _check_untouched(self) -> None:
        self._check_not_open()
        old = self.export()
        if self._path.stat().st_size != len(old) or self._path.read_bytes() != old:
            raise TryLater(f"{self.name} {_CHANGED}")

    def _cannot_read(self, error: OSError) -> Stop:
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            return Unusable(
                f"There is no file {self.name}. Check the name, or start a campaign with "
                "`campaign new`."
            )
        if isinstance(error, PermissionError) and files.OPEN_FILES_ARE_LOCKED:
            return TryLater(f"{self.name} {_HELD_OPEN}")
        if error.errno == errno.EDEADLK:  # macOS, to a job that may not fetch files
            return TryLater(
                f"{self.name} is kept online only, and could not be fetched. In Finder, choose to "
                "keep it downloaded, or install the schedule again: `campaign schedule BOOK "
                "--install`."
            )
        return Unusable(
            f"{self.name} cannot be read ({error.strerror}). Check its name and permissions."
        )

    def _cannot_write(self, error: OSError) -> Stop:
        if error.errno in files.NO_ROOM:
            return TryLater(
                f"There is no room on the disk for {self.name}, so nothing was written. "
                "Free some space and run again."
            )
        if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS):
            return self._folder_is_read_only()
        return TryLater(
            f"{self.name} could not be written ({error.strerror}). "
            "Check its name and the drive that it is on, and run again."
        )

    def _folder_is_read_only(self) -> Stop:
        return Unusable(
            f"{self.name} cannot be saved, because the folder {self._path.parent} is read-only "
            "for you. Allow changes to it, or use another folder."
        )


def _is_writable(path: Path) -> bool:
    """Whether it may be changed, going by its mode even for the superuser."""
    # Windows marks folders read-only for other ends.
    marked = not path.stat().st_mode & 0o222 and (os.name != "nt" or path.is_file())
    return not marked and os.access(path, os.W_OK)


def is_surely_a_copy(workbook: Path, copy: Path) -> bool:
    """Whether no club would choose such a name, as it might club-AOS.xlsx."""
    return any(re.fullmatch(each, copy.stem.removeprefix(workbook.stem)) for each in _ADDITIONS)


def _is_copy_of(workbook: Path, path: Path) -> bool:
    if path.suffix.lower() != workbook.suffix.lower() or not path.stem.startswith(workbook.stem):
        return False
    addition = path.stem.removeprefix(workbook.stem)
    if re.fullmatch(_PEOPLES_OWN, addition):
        return False
    return any(re.fullmatch(pattern, addition) for pattern in (*_ADDITIONS, _ANY_MACHINE))
