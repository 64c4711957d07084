"""The one line that makes the job run by itself."""

import os
import shlex
import sys
from datetime import datetime
from pathlib import Path

from sheets_sync import home
from sheets_sync.errors import Unusable


def cron_line(place: str, log: Path, deadline: datetime) -> str:
    """Hourly, just after the minute of the deadline. It relies on no PATH and no folder."""
    command = (
        f"CAMPAIGN_HOME={shlex.quote(str(home.folder()))} {shlex.join(_arguments(place))} "
        f">> {shlex.quote(str(log))} 2>&1"
    )
    if "\n" in command or "\\%" in command:
        raise Unusable("cron cannot take a path with a line break or \\% in it. Rename it.")
    # To cron, a bare % is a line break.
    return f"{_minute(deadline)} * * * * " + command.replace("%", "\\%")


def batch_file(place: str, log: Path) -> str:
    """Task Scheduler takes only 261 characters, so the command itself goes in a file."""

    def quoted(text: object) -> str:
        return '"' + str(text).replace("%", "%%") + '"'

    lines = (
        "@chcp 65001 > nul",
        f"@set {quoted(f'CAMPAIGN_HOME={home.folder()}')}",
        f"@{' '.join(map(quoted, _arguments(place)))} >> {quoted(log)} 2>&1",
    )
    return "\r\n".join(lines) + "\r\n"


def task_command(script: Path, deadline: datetime) -> str:
    return (
        f"schtasks /Create /F /SC HOURLY /ST 00:{_minute(deadline):02} "
        f'/TN "campaign {script.parent.name}" /TR "\\"{script}\\""'
    )


def unsaved_variables() -> list[str]:
    """Set in this shell, where a scheduled run will not see them."""
    saved = home.env_file_values()
    return [
        name for name in home.VARIABLES if os.environ.get(name, "") not in ("", saved.get(name))
    ]


def _arguments(place: str) -> list[str]:
    # -P keeps a folder called "rules" in the working directory from being imported.
    return [sys.executable, "-P", "-X", "utf8", "-m", "sheets_sync", "run", place, "--timestamp"]


def _minute(deadline: datetime) -> int:
    return (deadline.astimezone().minute + 1) % 60
