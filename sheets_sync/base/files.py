"""Files: names that any file system takes, and writing that a crash cannot leave half done."""

import errno
import os
import re
import sys
import time
from collections.abc import Callable
from hashlib import sha256
from pathlib import Path

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
OPEN_FILES_ARE_LOCKED = os.name == "nt"

_RENAME_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)  # seconds
_LONGEST = 48
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


def write_atomically(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    """Write a file whole, making its folder if need be. The umask narrows `mode`, as usual."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def replace(source: Path, target: Path, *, before_retry: Callable[[], None] = lambda: None) -> None:
    """Rename a file over another.

    Windows refuses while either is open, and virus scanners and sync programs open every new file
    for a moment. So there a refusal is tried again, for about three seconds. `before_retry` may
    raise, should the holder have saved something meanwhile.
    """
    for seconds in _RENAME_WAITS if OPEN_FILES_ARE_LOCKED else ():
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(seconds)
            before_retry()
    source.replace(target)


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
