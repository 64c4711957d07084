"""The secrets that this computer has. One signs a campaign's Record, and its dice follow from it.

Each campaign has its own, in the folder `secrets`, where any name will do. The file `secret` has
the one shared by all that earlier versions began. Nothing here replaces a file that holds one.
"""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from sheets_sync.base import home, variables
from sheets_sync.base.command_text import quote

Fits = Callable[[bytes], bool]
"""Whether a secret is the one that is looked for."""
_SHARED, _OWN, _SPARES = "secret", "secrets", "spare-secrets"


def known() -> dict[bytes, Path | None]:
    """Every secret that this computer has, with its file, or None if it is in a variable."""
    in_variables = (each.get(variables.SECRET, "") for each in (os.environ, variables.saved()))
    found: dict[bytes, Path | None] = {os.fsencode(text.strip()): None for text in in_variables}
    for file in (*_files_in(_OWN), home.folder() / _SHARED):
        found[_read(file)] = file
    found.pop(b"", None)
    return found


def find(fits: Fits) -> bytes | None:
    """The secret that fits, if this computer has it."""
    return next(filter(fits, known()), None)


def for_a_new_campaign() -> bytes:
    """CAMPAIGN_SECRET, or else a new secret, which is not yet kept."""
    return os.fsencode(os.environ.get(variables.SECRET, "").strip()) or new_secret()


def keep(secret: bytes) -> None:
    """Make sure that this computer has a secret, before anything that it signed is written."""
    if secret not in known():
        add(secret)


def new_secret() -> bytes:
    """256 random bits, as text that can be pasted."""
    return os.urandom(32).hex().encode()


def add(secret: bytes, folder: str = _OWN) -> Path:
    """Save a secret under a name that follows from it, so that no two get the same file."""
    fingerprint = hashlib.sha256(b"file name\n" + secret).hexdigest()[:12]
    file = home.folder() / folder / f"secret-{fingerprint}"
    while _read(file) not in (b"", secret):  # someone has put another there
        file = file.with_name(f"{file.name}-2")
    if not _read(file):
        home.write(file, secret + b"\n")
    return file


def back_up() -> None:
    """Keep a spare copy of the file `secret`, in case another is copied over it.

    A spare is offered but never used unasked, so that deleting a secret that got out retires it.
    """
    if secret := _read(home.folder() / _SHARED):
        add(secret, _SPARES)


def how_to_get(fits: Fits) -> str:
    """The advice for a campaign whose secret this computer lacks. Following it destroys none."""
    for spare in _files_in(_SPARES):
        if fits(_read(spare)):
            return (
                f"The file {home.folder() / _SHARED} once held it. To bring it back from a spare "
                f"copy: `campaign secret BOOK --add {quote(str(spare))}`."
            )
    return (
        "On the computer that ran the campaign, `campaign secret BOOK` puts it in a file. Bring "
        "that here, and add it: `campaign secret BOOK --add FILE`."
    )


def _files_in(folder: str) -> list[Path]:
    with home.on_disk():
        return sorted(file for file in home.folder().glob(f"{folder}/[!.]*") if file.is_file())


def _read(file: Path) -> bytes:
    with home.on_disk():
        return file.read_bytes().strip() if file.exists() else b""
