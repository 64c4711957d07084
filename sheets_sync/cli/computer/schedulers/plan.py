"""What a scheduler is to run and when, and calling the system's own programs to arrange it."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from rules.words import counted
from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.cli.computer.run_log import log_file

_PATIENCE_SECONDS = 120  # macOS may first ask the organiser for leave

Result = subprocess.CompletedProcess[bytes]


@dataclass(frozen=True)
class Schedule:
    """One workbook's schedule. It relies on no PATH and no working folder."""

    book: Book
    deadline: datetime
    every: int = 60
    """Minutes, which divide an hour or are whole hours that divide a day."""
    orders: str | None = None
    """What to give to `run --orders`."""

    @property
    def folder(self) -> Path:
        return BookFolder(self.book).path

    @property
    def log(self) -> Path:
        return log_file(self.book)

    @property
    def start(self) -> tuple[int, int]:
        """The hour and minute of each day's first run, such that one falls just after deadlines."""
        local = self.deadline.astimezone()
        just_after = local.hour * 60 + local.minute + 1
        return divmod(just_after % self.every, 60)

    @property
    def minutes(self) -> list[int]:
        """The minutes past the hour at which it runs."""
        return list(range(self.start[1], 60, self.every))

    @property
    def hours(self) -> list[int]:
        """The hours in which it runs. Empty means all of them."""
        return list(range(self.start[0], 24, self.every // 60)) if self.every > 60 else []

    @property
    def in_words(self) -> str:
        """How often it runs, such as "every 15 minutes"."""
        number, unit = (self.every, "minute") if self.every < 60 else (self.every // 60, "hour")
        return f"every {unit if number == 1 else counted(number, unit)}"

    def command(self, *options: str) -> list[str]:
        """The program and its arguments. `options` are those that go before `run`."""
        # -P keeps a folder called "rules" in the working directory from being imported.
        python = [sys.executable, "-P", "-X", "utf8"]
        run = ["run", self.book.place, "--timestamp"]
        orders = ["--orders", self.orders] if self.orders else []
        return [*python, "-m", "sheets_sync", *options, *run, *orders]


def call(program: str, *arguments: str, given: bytes = b"") -> Result:
    """Run a program, with `given` as its input. The caller judges its exit status."""
    path = shutil.which(program)
    if path is None:
        raise Unusable(
            f"This computer has no `{program}` program, so nothing can be scheduled. Install it "
            "(on Linux it comes in the package cron or cronie), and try again."
        )
    try:
        return subprocess.run(
            [path, *arguments],
            input=given,
            capture_output=True,
            timeout=_PATIENCE_SECONDS,
            env={**os.environ, "LC_ALL": "C"},  # so that it complains in English
        )
    except subprocess.TimeoutExpired:
        raise TryLater(f"`{program}` did not answer. Try again.") from None
    except OSError as error:
        raise Unusable(f"{path} cannot be started: {error.strerror}.") from None


def require_success(result: Result, remedy: str) -> None:
    """Stop with the program's own words, if it failed."""
    if result.returncode:
        words = (result.stderr or result.stdout).decode(errors="replace")
        raise Unusable(f'{result.args[0]} failed, and said "{" ".join(words.split())}". {remedy}')
