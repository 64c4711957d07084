"""The home folder, where this computer keeps its secrets, settings, backups and outbox."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.base.files import NO_ROOM, write_atomically


def folder() -> Path:
    """CAMPAIGN_HOME, or else the system's folder for a user's data.

    The path is the real one: the Microsoft Store's Python diverts what it writes under AppData,
    and the organiser must be able to find the files that a message names.
    """
    if chosen := os.environ.get("CAMPAIGN_HOME"):
        return Path(os.path.realpath(Path(chosen).expanduser()))
    from platformdirs import user_data_path

    return Path(os.path.realpath(user_data_path("campaign", appauthor=False)))


def make_folder() -> None:
    """Make the home folder if need be, closed to other users."""
    with on_disk():
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)


def write(file: Path, data: bytes) -> None:
    """Write a file in the home folder, whole, that only its owner may read."""
    make_folder()
    with on_disk():
        write_atomically(file, data, mode=0o600)


@contextmanager
def on_disk() -> Iterator[None]:
    """Turn a failure to read or write the home folder into a `Stop` with its remedy."""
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
