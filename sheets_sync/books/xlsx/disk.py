"""The workbook's file: loaded whole, replaced whole or not at all, and its conflicted copies."""

import errno
import glob
import os
import re
import shutil
import stat
from contextlib import suppress
from pathlib import Path

from sheets_sync.base import files, limits
from sheets_sync.base.errors import Stop, TryLater, Unusable

_FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)
_CONFLICT = "conflict|konflikt|conflit|конфлікт|конфликт|競合|冲突|衝突|충돌"
_MACHINE = (
    r"pc(?![a-z])|laptop|desktop|notebook|macbook|imac|mac.?(mini|studio|pro)|surface|thinkpad"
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


class WorkbookFile:
    """The file that holds a workbook. Each failure is a `Stop` that names it as the user did."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._named = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises for ~$a.xlsx)
        self.path = Path(os.path.realpath(self._named))
        """With symbolic links followed, so that replacing the file leaves them standing."""

    def load(self) -> bytes:
        """Read the whole file, if it is within the limit."""
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):
                what = "a folder" if self.path.is_dir() else "not a file"
                raise Unusable(f"{self._name} is {what}. Name the campaign's .xlsx file instead.")
            with self.path.open("rb") as file:
                data = file.read(min(self.path.stat().st_size, limits.FILE_BYTES) + 1)
        except OSError as error:
            raise self._cannot_read(error) from None
        if len(data) > limits.FILE_BYTES:
            raise Unusable(
                f"{self._name} is larger than the limit of {limits.FILE_BYTES // 2**20} MB. "
                "Move large pictures and tabs to another workbook."
            )
        return data

    def replace(self, old: bytes, new: bytes) -> None:
        """Save `new`, but only if the file still holds `old` and nobody has it open."""
        stem = f".{self.path.name}.draft-"
        draft = self.path.with_name(f"{stem}{os.urandom(4).hex()}.tmp")
        try:
            self._check_not_open()
            self._check_writable()
            for left_by_a_killed_run in self.path.parent.glob(f"{glob.escape(stem)}*.tmp"):
                with suppress(OSError):
                    left_by_a_killed_run.unlink()
            self._write_draft(draft, new)
            # Writing took time; look again at the last moment.
            self._check_not_open()
            self._check_holds(old)
            self._swap_in(draft, old)
        except FileNotFoundError:
            raise self._changed() from None
        except OSError as error:
            raise self._cannot_write(error) from None
        finally:
            with suppress(OSError):
                draft.unlink()

    def create(self, data: bytes) -> None:
        """Make the file, which must not exist yet."""
        try:
            with self._named.open("xb") as file:
                try:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                except OSError:
                    with suppress(OSError):
                        file.close()
                    self._named.unlink()
                    raise
        except FileExistsError:
            raise Unusable(
                f"{self._name} already exists, and is never overwritten. Choose another name."
            ) from None
        except (FileNotFoundError, NotADirectoryError):
            raise Unusable(
                f"{self._name} cannot be made, because there is no folder {self._named.parent}. "
                "Make the folder first, or choose another."
            ) from None
        except OSError as error:
            raise self._cannot_write(error) from None

    def _check_not_open(self) -> None:
        for path in (self.path, self._named):
            locks = {"Excel": f"~${path.name}", "LibreOffice": f".~lock.{path.name}#"}
            for program, name in locks.items():
                if os.path.lexists(lock := path.with_name(name)):
                    raise TryLater(
                        f"{self._name} is open in {program}, so nothing was written. Close it and "
                        f"run again. If nobody has it open, delete the hidden file {lock}"
                    )

    def _check_writable(self) -> None:
        """Refuse a read-only file: renaming over it would succeed, against its owner's wishes."""
        if not _is_writable(self.path):
            raise Unusable(
                f"{self._name} is read-only, so nothing was written. "
                "Allow changes to it, or work on a copy."
            )
        if not _is_writable(self.path.parent):
            raise self._folder_is_read_only()

    def _check_holds(self, data: bytes) -> None:
        if self.path.stat().st_size != len(data) or self.path.read_bytes() != data:
            raise self._changed()

    def _write_draft(self, draft: Path, data: bytes) -> None:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            _copy_access(self.path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())

    def _swap_in(self, draft: Path, old: bytes) -> None:
        try:
            files.replace(draft, self.path, before_retry=lambda: self._check_holds(old))
        except PermissionError:
            if files.OPEN_FILES_ARE_LOCKED:
                raise self._held_open() from None
            raise
        with suppress(OSError):  # Windows and some network drives cannot sync a folder
            folder = os.open(self.path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    def _cannot_read(self, error: OSError) -> Stop:
        if isinstance(error, FileNotFoundError | NotADirectoryError):
            return Unusable(
                f"There is no file {self._name}. Check the name, or start a campaign with "
                "`campaign new`."
            )
        if isinstance(error, PermissionError) and files.OPEN_FILES_ARE_LOCKED:
            return self._held_open()
        if error.errno == errno.EDEADLK:  # macOS, to a job that may not fetch files
            return TryLater(
                f"{self._name} is kept online only, and could not be fetched. In Finder, choose to "
                "keep it downloaded, or install the schedule again: `campaign schedule BOOK "
                "--install`."
            )
        return Unusable(
            f"{self._name} cannot be read ({error.strerror}). Check its name and permissions."
        )

    def _cannot_write(self, error: OSError) -> Stop:
        if error.errno in files.NO_ROOM:
            return TryLater(
                f"There is no room on the disk for {self._name}, so nothing was written. "
                "Free some space and run again."
            )
        if error.errno in _FORBIDDEN:
            return self._folder_is_read_only()
        return TryLater(
            f"{self._name} could not be written ({error.strerror}). "
            "Check its name and the drive that it is on, and run again."
        )

    def _folder_is_read_only(self) -> Stop:
        return Unusable(
            f"{self._name} cannot be saved, because the folder {self.path.parent} is read-only "
            "for you. Allow changes to it, or use another folder."
        )

    def _held_open(self) -> Stop:
        return TryLater(
            f"{self._name} is open in another program, probably Excel. Close it and run again."
        )

    def _changed(self) -> Stop:
        return TryLater(
            f"{self._name} was changed by someone else meanwhile, so nothing was written. "
            "Run again."
        )


def _is_writable(path: Path) -> bool:
    """Whether it may be changed, going by its mode even for the superuser."""
    # Windows marks folders read-only for other ends.
    marked = not path.stat().st_mode & 0o222 and (os.name != "nt" or path.is_file())
    return not marked and os.access(path, os.W_OK)


def _copy_access(source: Path, target: Path) -> None:
    """Copy as much of the owner, group, mode and access list as this user and drive allow."""
    old = source.stat()
    if hasattr(os, "chown"):
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError):
                os.chown(target, owner, group)
    for copy in (shutil.copymode, shutil.copystat):
        with suppress(OSError):
            copy(source, target)


def copies_beside(workbook: Path) -> list[Path]:
    """The files in a workbook's folder that are named as conflicted copies of it."""
    try:
        neighbours = sorted(workbook.parent.iterdir())
    except OSError:
        return []
    return [path for path in neighbours if _is_copy_of(workbook, path)]


def is_surely_a_copy(workbook: Path, copy: Path) -> bool:
    """Whether no club would choose such a name, as it might club-AOS.xlsx."""
    return any(re.fullmatch(each, copy.stem.removeprefix(workbook.stem)) for each in _ADDITIONS)


def _is_copy_of(workbook: Path, path: Path) -> bool:
    if path.suffix.lower() != workbook.suffix.lower() or not path.stem.startswith(workbook.stem):
        return False
    addition = path.stem.removeprefix(workbook.stem)
    if not addition or re.fullmatch(_PEOPLES_OWN, addition):
        return False
    return any(re.fullmatch(pattern, addition) for pattern in (*_ADDITIONS, _ANY_MACHINE))
