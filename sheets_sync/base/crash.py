"""Crash reports: the traceback of a fault in the program, fit to be sent to a stranger."""

import platform
import re
import sys
import traceback
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from sheets_sync import __version__
from sheets_sync.base import home, secrets, variables
from sheets_sync.base.errors import Stop

REPORTS_KEPT = 20
_TELLING_LENGTH = 8
"""A piece of a credential this long gives some of it away."""
_LOOKS_LIKE_A_KEY = re.compile(
    r"""(?=[A-Za-z+_=-]*\d)[A-Za-z0-9+_=-]{24,}  # a token, or a key as text
    | \\x[0-9a-f]{2}.*\\x[0-9a-f]{2}             # a key as bytes
    | (?i:private.key|refresh_token|client_secret|bearer\s)""",
    re.VERBOSE,
)


def report(error: BaseException) -> str:
    """The traceback, with no variable's value and no message that might hold a credential."""
    pieces = {piece for credential in _credentials() for piece in _pieces(credential)}
    parts = [f"campaign {__version__}, Python {platform.python_version()}, {sys.platform}\n"]
    for each in reversed(_with_causes(error)):
        frames, message = "".join(traceback.format_tb(each.__traceback__)), str(each)
        if _LOOKS_LIKE_A_KEY.search(message) or any(piece in message for piece in pieces):
            message = "(Its message is left out, as it may hold a password or a key.)"
        kind = type(each).__name__
        parts.append(f"Traceback (most recent call last):\n{frames}{kind}: {message}\n")
    return "\n".join(parts)


def save(text: str) -> Path:
    """Write a report to a new file in the home folder. Only the latest reports are kept."""
    file = home.folder() / "crashes" / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.txt"
    home.write(file, text.encode(errors="replace"))
    with home.on_disk():
        for old in sorted(file.parent.glob("[0-9]*.txt"))[:-REPORTS_KEPT]:
            old.unlink(missing_ok=True)
    return file


def _with_causes(error: BaseException | None) -> list[BaseException]:
    """The error and those that led to it, latest first."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ if error.__suppress_context__ else error.__context__
    return chain


def _credentials() -> set[str]:
    """Every password, secret, webhook and key that this process may have held."""
    found = variables.values_met(
        variables.SECRET, variables.SMTP_PASSWORD, variables.IMAP_PASSWORD, variables.DISCORD_URL
    )
    # People also put a password in a mail server's address, and the key itself for its path.
    for url in variables.values_met(variables.SMTP_URL, variables.IMAP_URL):
        found.update(re.findall(r"://[^:]*:(.+)@", url))
    for key_file in variables.values_met(variables.KEY_FILE):
        key = key_file
        with suppress(OSError, ValueError):
            key = Path(key_file).read_text(errors="replace")
        found.update(re.findall(r'(?:key|key_id|secret|token)"\s*:\s*"([^"]+)"', key))
    with suppress(Stop):
        found.update(secret.decode(errors="replace") for secret in secrets.known())
    return found


def _pieces(credential: str) -> Iterator[str]:
    """Each telling stretch of a credential, in each form in which a library may quote it."""
    data = credential.strip().encode(errors="replace")
    forms = (
        credential.strip(),
        "".join(credential.split()),
        repr(credential)[1:-1],
        repr(data)[2:-1],
        quote(data, safe=""),
        b64encode(data).decode(),
    )
    for form in filter(None, forms):
        for start in range(max(1, len(form) - _TELLING_LENGTH + 1)):
            yield form[start : start + _TELLING_LENGTH]
