"""Windows: a task in Task Scheduler."""

import os
import re
import subprocess
from datetime import date, datetime, time, timedelta
from pathlib import Path
from xml.sax.saxutils import escape

from sheets_sync.base import home
from sheets_sync.base.errors import Unusable
from sheets_sync.base.files import write_atomically
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.cli.computer.schedulers.plan import Schedule, call, require_success

HABITS = "It runs while you are logged in, on battery too, and catches up after sleep."
HOW_TO_PASTE = "Paste that line into a Command Prompt. Such a task does not run on battery."
_REMEDY = 'Open Task Scheduler, delete the task "{name}" if it is there, and try again.'

# Only XML can set what a laptop needs: the three settings about batteries and missed starts.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>Runs the campaign in {place}</Description>
  </RegistrationInfo>
  <Triggers>
    <TimeTrigger>
      <StartBoundary>{start}</StartBoundary>
      <Repetition>
        <Interval>PT{every}M</Interval>
      </Repetition>
    </TimeTrigger>
  </Triggers>
  <Principals>
    <Principal id="Organiser">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <ExecutionTimeLimit>PT1H</ExecutionTimeLimit>
  </Settings>
  <Actions Context="Organiser">
    <Exec>
      <Command>{program}</Command>
      <Arguments>{arguments}</Arguments>
    </Exec>
  </Actions>
</Task>
"""


def task(plan: Schedule) -> bytes:
    """The task as XML. A task cannot set a variable, so the home folder is an argument."""
    python, *arguments = plan.command("--home", str(home.folder()))
    yesterday = date.today() - timedelta(days=1)
    fields = {
        "place": plan.book.place,
        "start": datetime.combine(yesterday, time(*plan.start)).isoformat(),
        "every": str(plan.every),
        "program": subprocess.list2cmdline([_without_window(Path(python))]),
        "arguments": subprocess.list2cmdline(arguments),
    }
    for name in re.findall(r"%(?=([^%]+)%)", fields["arguments"]):
        if name.upper() in os.environ:
            raise Unusable(
                f"Task Scheduler would take %{name}% for a variable. "
                "Rename the file or folder that has it in its name."
            )
    escaped = {name: escape(value) for name, value in fields.items()}
    return _TASK.format_map(escaped).encode("utf-16")


def line(plan: Schedule) -> str:
    """A schtasks command. That takes only 261 characters, so this writes a script for it to run."""
    script = plan.folder / "run.cmd"
    with home.on_disk():
        write_atomically(script, _batch_file(plan).encode())
    if plan.every < 60:
        period = f"MINUTE /MO {plan.every}"
    else:
        period = {60: "HOURLY", 1440: "DAILY"}.get(plan.every, f"HOURLY /MO {plan.every // 60}")
    return (
        f"schtasks /Create /F /SC {period} /ST {time(*plan.start):%H:%M} "
        f'/TN "{_name(plan.book)}" /TR "\\"{script}\\""'
    )


def install(plan: Schedule) -> None:
    """Register the task. It has the name that `line` gives, so it replaces a pasted one too."""
    file, name = plan.folder / "task.xml", _name(plan.book)
    with home.on_disk():
        write_atomically(file, task(plan))
    creating = call("schtasks", "/Create", "/F", "/TN", name, "/XML", str(file))
    require_success(creating, _REMEDY.format(name=name))


def remove(book: Book) -> None:
    """Delete the workbook's task."""
    deleting = call("schtasks", "/Delete", "/F", "/TN", _name(book))
    require_success(deleting, _REMEDY.format(name=_name(book)))


def is_installed(book: Book) -> bool:
    """Whether the workbook has a task."""
    return call("schtasks", "/Query", "/TN", _name(book)).returncode == 0


def _name(book: Book) -> str:
    return f"campaign {BookFolder(book).path.name}"


def _without_window(python: Path) -> Path:
    """pythonw, by the real path of its folder, which the Store's Python may have diverted."""
    folder = Path(os.path.realpath(python.parent))
    windowless = folder / "pythonw.exe"
    return windowless if os.path.lexists(windowless) else folder / python.name


def _batch_file(plan: Schedule) -> str:
    def quoted(text: object) -> str:
        return '"' + str(text).replace("%", "%%") + '"'

    variable = quoted(f"CAMPAIGN_HOME={home.folder()}")
    command = " ".join(map(quoted, plan.command()))
    lines = ("@chcp 65001 > nul", f"@set {variable}", f"@{command} >> {quoted(plan.log)} 2>&1")
    return "".join(f"{each}\r\n" for each in lines)
