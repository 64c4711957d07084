"""Making a campaign run by itself, through whichever scheduler this system has."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Protocol
from xml.sax.saxutils import escape

from rules.words import counted
from sheets_sync.base import home
from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.base.files import write_atomically
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder
from sheets_sync.cli.computer.run_log import log_file

_PATIENCE_SECONDS = 120  # macOS may first ask the organiser for leave

Result = subprocess.CompletedProcess[bytes]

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
    def start_time(self) -> str:
        return "{:02}:{:02}".format(*self.start)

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


class Scheduler(Protocol):
    """One system's scheduler. A workbook has at most one entry, be it installed or pasted."""

    HABITS: str
    """What the organiser should know of when it runs."""
    HOW_TO_PASTE: str

    def line(self, plan: Schedule) -> str:
        """The line for an organiser who would rather make the entry by hand."""

    def install(self, plan: Schedule) -> None:
        """Make the workbook's entry, in place of any that it has."""

    def remove(self, book: Book) -> None:
        """Take out the workbook's entry, and no other."""

    def is_installed(self, book: Book) -> bool:
        """Whether the workbook has an entry."""


class Cron:
    """Linux and its kin: a line in the user's crontab."""

    HABITS = (
        "What falls due while this computer is off or asleep is done by the first run afterwards."
    )
    HOW_TO_PASTE = "Run `crontab -e`, paste that line at the end, and save."
    _NONE_YET = re.compile(rb"no crontab|can't open .*no such file", re.IGNORECASE)
    _REMEDY = "The crontab is as it was. Once `crontab -e` works here, try again."

    def line(self, plan: Schedule) -> str:
        minutes = ",".join(map(str, plan.minutes))
        hours = ",".join(map(str, plan.hours)) or "*"
        variable = f"CAMPAIGN_HOME={self._quote(str(home.folder()))}"
        log = self._quote(str(plan.log))
        command = " ".join(map(self._quote, plan.command()))
        return f"{minutes} {hours} * * * {variable} {command} >> {log} 2>&1"

    def install(self, plan: Schedule) -> None:
        self._write([*self._without(plan.book), self.line(plan)])

    def remove(self, book: Book) -> None:
        if self.is_installed(book):
            self._write(self._without(book))

    def is_installed(self, book: Book) -> bool:
        return bool(shutil.which("crontab")) and any(self._runs(book, it) for it in self._read())

    def _without(self, book: Book) -> list[str]:
        return [each for each in self._read() if not self._runs(book, each)]

    def _runs(self, book: Book, crontab_line: str) -> bool:
        """Whether a line is one that `schedule`, of any version, made for this workbook."""
        if crontab_line.lstrip().startswith("#"):
            return False
        try:
            words = shlex.split(crontab_line)
        except ValueError:
            return False
        wanted = ["-m", "sheets_sync", "run", book.place]
        return any(words[at : at + len(wanted)] == wanted for at in range(len(words)))

    def _read(self) -> list[str]:
        """The crontab's lines. One that cannot be read must never be taken for an empty one."""
        listing = _call("crontab", "-l")
        if listing.returncode and self._NONE_YET.search(listing.stderr):
            return []
        _require_success(listing, self._REMEDY)
        text = os.fsdecode(listing.stdout)
        return text.removesuffix("\n").split("\n") if text else []

    def _write(self, lines: list[str]) -> None:
        text = "".join(f"{each}\n" for each in lines)
        _require_success(_call("crontab", "-", given=os.fsencode(text)), self._REMEDY)

    def _quote(self, word: str) -> str:
        r"""One word of a command. To cron a bare % ends a line; outside quotes, \% is safe."""
        if "\n" in word or "\\\\" in word:
            raise Unusable(f"cron cannot take a line break or two backslashes. Rename {word}")
        return "\\%".join(shlex.quote(part) if part else "" for part in word.split("%"))


class Launchd:
    """macOS: an agent, which unlike cron catches up after sleep and can be let into Documents."""

    HABITS = (
        "It runs while you are logged in, and catches up after sleep. Its first run is straight "
        "away: if macOS asks whether Python may read the workbook's folder, allow it. If macOS "
        "refuses, move the workbook out of Documents, Desktop, Downloads and iCloud Drive."
    )
    HOW_TO_PASTE = f"{Cron.HOW_TO_PASTE} On a Mac, cron may not read Documents or Desktop."
    SECONDS_TO_UNLOAD = 2.0

    def line(self, plan: Schedule) -> str:
        return cron.line(plan)

    def agent(self, plan: Schedule) -> bytes:
        """The agent's property list."""
        times = [{"Minute": minute} for minute in plan.minutes]
        if plan.hours:
            times = [{"Hour": hour, "Minute": plan.minutes[0]} for hour in plan.hours]
        agent = {
            "Label": self._file(plan.book).stem,
            "ProgramArguments": plan.command(),
            "EnvironmentVariables": {"CAMPAIGN_HOME": str(home.folder())},
            "StartCalendarInterval": times,  # StartInterval would skip what fell due in sleep
            # Only a run by the agent itself shows whether macOS lets it read the workbook.
            "RunAtLoad": True,
            "MaterializeDatalessFiles": True,  # or a workbook that is online only cannot be read
            "StandardOutPath": str(plan.log),
            "StandardErrorPath": str(plan.log),
        }
        return plistlib.dumps(agent)

    def install(self, plan: Schedule) -> None:
        file, service = self._file(plan.book), self._service(plan.book)
        try:
            # launchd refuses a file that others may edit.
            write_atomically(file, self.agent(plan), mode=0o644)
        except OSError as error:
            raise Unusable(f"{file} cannot be written: {error.strerror}.") from None
        if _call("launchctl", "bootout", service).returncode == 0:
            time.sleep(self.SECONDS_TO_UNLOAD)  # bootout can return before the old agent has gone
        _call("launchctl", "enable", service)
        loading = _call("launchctl", "bootstrap", f"gui/{os.getuid()}", str(file))
        if loading.returncode:
            file.unlink()
        remedy = "No agent is installed. Try again in Terminal, at the Mac itself."
        _require_success(loading, remedy)
        cron.remove(plan.book)

    def remove(self, book: Book) -> None:
        _call("launchctl", "bootout", self._service(book))  # which fails if it is not loaded
        self._file(book).unlink(missing_ok=True)
        cron.remove(book)

    def is_installed(self, book: Book) -> bool:
        return self._file(book).exists() or cron.is_installed(book)

    def _file(self, book: Book) -> Path:
        label = f"local.campaign.{BookFolder(book).path.name}"
        return Path.home() / "Library" / "LaunchAgents" / f"{label}.plist"

    def _service(self, book: Book) -> str:
        return f"gui/{os.getuid()}/{self._file(book).stem}"


class TaskScheduler:
    """Windows: a task. An installed one has the name of a pasted one, and so replaces it."""

    HABITS = "It runs while you are logged in, on battery too, and catches up after sleep."
    HOW_TO_PASTE = "Paste that line into a Command Prompt. Such a task does not run on battery."
    _REMEDY = 'Open Task Scheduler, delete the task "{name}" if it is there, and try again.'

    def task(self, plan: Schedule) -> bytes:
        """The task as XML. A task cannot set a variable, so the home folder is an argument."""
        python, *arguments = plan.command("--home", str(home.folder()))
        yesterday = date.today() - timedelta(days=1)
        fields = {
            "place": plan.book.place,
            "start": f"{yesterday}T{plan.start_time}:00",
            "every": str(plan.every),
            "program": subprocess.list2cmdline([self._without_window(Path(python))]),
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

    def line(self, plan: Schedule) -> str:
        """A schtasks command. That takes only 261 characters, so it runs a script."""
        script = plan.folder / "run.cmd"
        home.write(script, self._batch_file(plan).encode())
        if plan.every < 60:
            period = f"MINUTE /MO {plan.every}"
        else:
            hours = plan.every // 60
            period = {1: "HOURLY", 24: "DAILY"}.get(hours, f"HOURLY /MO {hours}")
        return (
            f"schtasks /Create /F /SC {period} /ST {plan.start_time} "
            f'/TN "{self._name(plan.book)}" /TR "\\"{script}\\""'
        )

    def install(self, plan: Schedule) -> None:
        file, name = plan.folder / "task.xml", self._name(plan.book)
        home.write(file, self.task(plan))
        creating = _call("schtasks", "/Create", "/F", "/TN", name, "/XML", str(file))
        _require_success(creating, self._REMEDY.format(name=name))

    def remove(self, book: Book) -> None:
        deleting = _call("schtasks", "/Delete", "/F", "/TN", self._name(book))
        _require_success(deleting, self._REMEDY.format(name=self._name(book)))

    def is_installed(self, book: Book) -> bool:
        return _call("schtasks", "/Query", "/TN", self._name(book)).returncode == 0

    def _name(self, book: Book) -> str:
        return f"campaign {BookFolder(book).path.name}"

    def _without_window(self, python: Path) -> Path:
        """pythonw, by the real path of its folder, which the Store's Python may have diverted."""
        folder = Path(os.path.realpath(python.parent))
        windowless = folder / "pythonw.exe"
        return windowless if os.path.lexists(windowless) else folder / python.name

    def _batch_file(self, plan: Schedule) -> str:
        def quoted(text: object) -> str:
            return '"' + str(text).replace("%", "%%") + '"'

        variable = quoted(f"CAMPAIGN_HOME={home.folder()}")
        command = " ".join(map(quoted, plan.command()))
        lines = ("@chcp 65001 > nul", f"@set {variable}", f"@{command} >> {quoted(plan.log)} 2>&1")
        return "".join(f"{each}\r\n" for each in lines)


cron, launchd, windows = Cron(), Launchd(), TaskScheduler()


def for_this_system() -> Scheduler:
    """Task Scheduler on Windows, launchd on macOS, and cron anywhere else."""
    by_system: dict[str, Scheduler] = {"win32": windows, "darwin": launchd}
    return by_system.get(sys.platform, cron)


def _call(program: str, *arguments: str, given: bytes = b"") -> Result:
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


def _require_success(result: Result, remedy: str) -> None:
    """Stop with the program's own words, if it failed."""
    if result.returncode:
        words = (result.stderr or result.stdout).decode(errors="replace")
        raise Unusable(f'{result.args[0]} failed, and said "{" ".join(words.split())}". {remedy}')
