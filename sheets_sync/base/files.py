"""Files: names that any file system takes, and writing that a crash cannot leave half done."""

import errno
import glob
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
OPEN_FILES_ARE_LOCKED = os.name == "nt"

_RENAME_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 0)  # seconds
_LONGEST = 48
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class HeldOpen(PermissionError):
    """Windows will not rename over a file that some program has open."""


def write_new(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Make a file that must not exist yet. A failure leaves none. The umask narrows `mode`."""
    file = open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
    try:
        with file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
    except OSError:
        path.unlink()
        raise


def write_atomically(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    """Write a file whole, making its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _draft_of(path, data, mode) as draft:
        replace(draft, path)


def overwrite(path: Path, data: bytes, *, check: Callable[[], None]) -> None:
    """Write someone's file whole. It keeps its owner, group, mode and access list where it can."""
    for left_by_a_killed_run in path.parent.glob(f".{glob.escape(path.name)}.draft-*.tmp"):
        with suppress(OSError):
            left_by_a_killed_run.unlink()
    old = path.stat()
    with _draft_of(path, data, 0o600) as draft:
        for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
            with suppress(OSError, AttributeError):  # Windows has no chown
                os.chown(draft, owner, group)
        for copy in (shutil.copymode, shutil.copystat):
            with suppress(OSError):
                copy(path, draft)
        # Even a copystat that failed has set the old time, so a sync program would see no change.
        with suppress(OSError):
            os.utime(draft)
        replace(draft, path, check=check)
    with suppress(OSError):  # Windows and some network drives cannot sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def replace(source: Path, target: Path, *, check: Callable[[], None] = lambda: None) -> None:
    """Rename a file over another, unless `check` raises at the last moment.

    Windows refuses while either is open, and virus scanners and sync programs open every new file
    for a moment. So there a refusal is tried again, for about three seconds.
    """
    for seconds in _RENAME_WAITS:
        try:
            check()
            source.replace(target)
            return
        except PermissionError:
            if not OPEN_FILES_ARE_LOCKED:
                raise
            time.sleep(seconds)
    raise HeldOpen(errno.EACCES, "Another program has the file open", str(target))


@contextmanager
def _draft_of(path: Path, data: bytes, mode: int) -> Iterator[Path]:
    draft = path.with_name(f".{path.name}.draft-{os.urandom(4).hex()}.tmp")
    try:
        write_new(draft, data, mode)
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def safe_name(text: str) -> str:
    encoding = sys.getfilesystemencoding()  # an old locale cannot name a file in every script
    text = text.encode(encoding, "ignore").decode(encoding)
    name = "-".join(re.findall(r"\w+", text))[:_LONGEST] or "mail"
    return f"{name}_" if _WINDOWS_DEVICE.fullmatch(name) else name


def folder_name(mailing_id: str) -> str:
    """The id itself if any file system can take it. Different ids never share a name."""
    name = safe_name(mailing_id).lower()
    if name == mailing_id:
        return name
    return f"{name}-{sha256(mailing_id.encode()).hexdigest()[:8]}"
