"""Linux and its kin: a line in the user's crontab."""

import os
import re
import shlex
import shutil

from sheets_sync.base import home
from sheets_sync.base.errors import Unusable
from sheets_sync.books.book import Book
from sheets_sync.cli.computer.schedulers.plan import Schedule, call, require_success

HABITS = "What falls due while this computer is off or asleep is done by the first run afterwards."
HOW_TO_PASTE = "Run `crontab -e`, paste that line at the end, and save."
_NONE_YET = re.compile(rb"no crontab|can't open .*no such file", re.IGNORECASE)
_REMEDY = "The crontab is as it was. Once `crontab -e` works here, try again."


def line(plan: Schedule) -> str:
    """The crontab line."""
    minutes = ",".join(map(str, plan.minutes))
    hours = ",".join(map(str, plan.hours)) or "*"
    variable = f"CAMPAIGN_HOME={_quote(str(home.folder()))}"
    command = " ".join(map(_quote, plan.command()))
    return f"{minutes} {hours} * * * {variable} {command} >> {_quote(str(plan.log))} 2>&1"


def install(plan: Schedule) -> None:
    """Put the line at the end of the crontab, in place of any other for this workbook."""
    _write([*_without(plan.book, _read()), line(plan)])


def remove(book: Book) -> None:
    """Take this workbook's lines out of the crontab."""
    if is_installed(book):
        _write(_without(book, _read()))


def is_installed(book: Book) -> bool:
    """Whether the crontab has a line for this workbook."""
    return bool(shutil.which("crontab")) and any(_runs(book, each) for each in _read())


def _without(book: Book, lines: list[str]) -> list[str]:
    return [each for each in lines if not _runs(book, each)]


def _runs(book: Book, crontab_line: str) -> bool:
    """Whether a line is one that `schedule`, of any version, made for this workbook."""
    if crontab_line.lstrip().startswith("#"):
        return False
    try:
        words = shlex.split(crontab_line)
    except ValueError:
        return False
    wanted = ["-m", "sheets_sync", "run", book.place]
    return any(words[at : at + len(wanted)] == wanted for at in range(len(words)))


def _read() -> list[str]:
    """The crontab's lines. One that cannot be read must never be taken for an empty one."""
    listing = call("crontab", "-l")
    if listing.returncode and _NONE_YET.search(listing.stderr):
        return []
    require_success(listing, _REMEDY)
    text = os.fsdecode(listing.stdout)
    return text.removesuffix("\n").split("\n") if text else []


def _write(lines: list[str]) -> None:
    text = "".join(f"{each}\n" for each in lines)
    require_success(call("crontab", "-", given=os.fsencode(text)), _REMEDY)


def _quote(word: str) -> str:
    r"""One word of a command. To cron a bare % is a line break; outside quotes, \% is safe."""
    if "\n" in word or "\\\\" in word:
        raise Unusable(f"cron cannot take a line break or two backslashes. Rename {word}")
    return "\\%".join(shlex.quote(part) if part else "" for part in word.split("%"))
