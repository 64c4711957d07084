"""macOS: a launchd agent. Unlike cron, it catches up after sleep and can be let into Documents."""

import os
import plistlib
import time
from pathlib import Path

from sheets_sync.base import home
from sheets_sync.base.errors import Unusable
from sheets_sync.base.files import write_atomically
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.cli.computer.schedulers import cron
from sheets_sync.cli.computer.schedulers.plan import Schedule, call, require_success

HABITS = (
    "It runs while you are logged in, and catches up after sleep. Its first run is straight away: "
    "if macOS asks whether Python may read the workbook's folder, allow it. If macOS refuses, move "
    "the workbook out of Documents, Desktop, Downloads and iCloud Drive."
)
HOW_TO_PASTE = f"{cron.HOW_TO_PASTE} On a Mac, cron may not read Documents or Desktop."
SECONDS_TO_UNLOAD = 2.0

line = cron.line


def agent(plan: Schedule) -> bytes:
    """The agent's property list."""
    times = [{"Minute": minute} for minute in plan.minutes]
    if plan.hours:
        times = [{"Hour": hour, "Minute": plan.minutes[0]} for hour in plan.hours]
    return plistlib.dumps(
        {
            "Label": _label(plan.book),
            "ProgramArguments": plan.command(),
            "EnvironmentVariables": {"CAMPAIGN_HOME": str(home.folder())},
            "StartCalendarInterval": times,  # StartInterval would skip what fell due in sleep
            # Only a run by the agent itself shows whether macOS lets it read the workbook.
            "RunAtLoad": True,
            "MaterializeDatalessFiles": True,  # or a workbook that is online only cannot be read
            "StandardOutPath": str(plan.log),
            "StandardErrorPath": str(plan.log),
        }
    )


def install(plan: Schedule) -> None:
    """Write the agent and load it, in place of an earlier one or a crontab line."""
    file = _file(plan.book)
    try:
        write_atomically(file, agent(plan), mode=0o644)  # launchd refuses one that others may edit
    except OSError as error:
        raise Unusable(f"{file} cannot be written: {error.strerror}.") from None
    if call("launchctl", "bootout", _service(plan.book)).returncode == 0:
        time.sleep(SECONDS_TO_UNLOAD)  # bootout can return before the old agent has gone
    call("launchctl", "enable", _service(plan.book))
    loading = call("launchctl", "bootstrap", _domain(), str(file))
    if loading.returncode:
        file.unlink()
    require_success(loading, "No agent is installed. Try again in Terminal, at the Mac itself.")
    cron.remove(plan.book)


def remove(book: Book) -> None:
    """Unload and delete the agent, and take out any crontab line."""
    call("launchctl", "bootout", _service(book))  # which fails if it is not loaded
    _file(book).unlink(missing_ok=True)
    cron.remove(book)


def is_installed(book: Book) -> bool:
    """Whether the workbook has an agent or a crontab line."""
    return _file(book).exists() or cron.is_installed(book)


def _label(book: Book) -> str:
    return f"local.campaign.{BookFolder(book).path.name}"


def _file(book: Book) -> Path:
    return Path.home() / "Library" / "LaunchAgents" / f"{_label(book)}.plist"


def _domain() -> str:
    return f"gui/{os.getuid()}"


def _service(book: Book) -> str:
    return f"{_domain()}/{_label(book)}"
