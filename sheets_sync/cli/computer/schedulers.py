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
from xml.etree.ElementTree import Element, SubElement, tostring

from rules.words import counted
from sheets_sync.base import home
from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.base.files import write_atomically
from sheets_sync.books.book import Book
from sheets_sync.cli.computer.run_log import RunLog

_PATIENCE_SECONDS = 120  # macOS may first ask the organiser for leave
_TASK_SCHEMA = "http://schemas.microsoft.com/windows/2004/02/mit/task"


@dataclass
class Schedule:
    """One workbook's schedule. It relies on no PATH and no working folder.

    Each kind gives a `line` to paste, and can `install` or `remove` the workbook's one entry, be
    that installed or pasted. Its `HABITS` are what the organiser should know of when it runs.
    """

    book: Book
    every: int = 60
    """Minutes, which divide an hour or are whole hours that divide a day."""
    orders: str | None = None
    """What to give to `run --orders`."""
    deadline: datetime | None = None

    def __post_init__(self) -> None:
        self.log = RunLog(self.book)
        local = (self.deadline or datetime.now()).astimezone()
        self.hour, self.minute = divmod((local.hour * 60 + local.minute + 1) % self.every, 60)
        """Of each day's first run, such that one falls just after deadlines."""
        self.minutes = range(self.minute, 60, self.every)
        self.hours = range(self.hour, 24, self.every // 60) if self.every > 60 else ()
        """Those in which it runs. Empty means all of them."""

    @property
    def in_words(self) -> str:
        """How often it runs, such as "every 15 minutes"."""
        number, unit = (self.every, "minute") if self.every < 60 else (self.every // 60, "hour")
        return f"every {unit if number == 1 else counted(number, unit)}"

    def command(self, *options: str) -> list[str]:
        """The program and its arguments. `options` are those that go before `run`."""
        # -P keeps a folder called "rules" in the working directory from being imported.
        python = [sys.executable, "-P", "-X", "utf8", "-m", "sheets_sync"]
        orders = ["--orders", self.orders] if self.orders else []
        return [*python, *options, "run", self.book.place, "--timestamp", *orders]


class Cron(Schedule):
    """Linux and its kin: a line in the user's crontab."""

    HABITS = (
        "What falls due while this computer is off or asleep is done by the first run afterwards."
    )
    HOW_TO_PASTE = "Run `crontab -e`, paste that line at the end, and save."
    _NONE_YET = re.compile(rb"no crontab|can't open .*no such file", re.IGNORECASE)
    _REMEDY = "The crontab is as it was. Once `crontab -e` works here, try again."

    def line(self) -> str:
        minutes, hours = (",".join(map(str, each)) or "*" for each in (self.minutes, self.hours))
        folder, log, *command = map(self._quote, (home.folder(), self.log.file, *self.command()))
        return f"{minutes} {hours} * * * CAMPAIGN_HOME={folder} {' '.join(command)} >> {log} 2>&1"

    def install(self) -> None:
        self._replace_its_lines(self.line())

    def remove(self) -> None:
        if Cron.is_installed(self):
            self._replace_its_lines()

    def is_installed(self) -> bool:
        return bool(shutil.which("crontab")) and any(map(self._is_its_line, self._crontab()))

    def _replace_its_lines(self, *lines: str) -> None:
        others = [line for line in self._crontab() if not self._is_its_line(line)]
        text = "".join(f"{line}\n" for line in (*others, *lines))
        _require(_call("crontab", "-", given=os.fsencode(text)), self._REMEDY)

    def _is_its_line(self, line: str) -> bool:
        """Whether a line is one that `schedule`, of any version, made for this workbook."""
        try:
            words = [] if line.lstrip().startswith("#") else shlex.split(line)
        except ValueError:
            return False
        wanted = ["-m", "sheets_sync", "run", self.book.place]
        return any(words[at : at + len(wanted)] == wanted for at in range(len(words)))

    def _crontab(self) -> list[str]:
        """Its lines. One that cannot be read must never be taken for an empty one."""
        listing = _call("crontab", "-l")
        if listing.returncode and self._NONE_YET.search(listing.stderr):
            return []
        _require(listing, self._REMEDY)
        return os.fsdecode(listing.stdout).removesuffix("\n").split("\n") if listing.stdout else []

    def _quote(self, value: object) -> str:
        r"""One word of a command. To cron a bare % ends a line; outside quotes, \% is safe."""
        word = str(value)
        if "\n" in word or "\\\\" in word:
            raise Unusable(f"cron cannot take a line break or two backslashes. Rename {word}")
        return "\\%".join(shlex.quote(part) if part else "" for part in word.split("%"))


class Launchd(Cron):
    """macOS: an agent, which unlike cron catches up after sleep and can be let into Documents."""

    HABITS = (
        "It runs while you are logged in, and catches up after sleep. Its first run is straight "
        "away: if macOS asks whether Python may read the workbook's folder, allow it. If macOS "
        "refuses, move the workbook out of Documents, Desktop, Downloads and iCloud Drive."
    )
    HOW_TO_PASTE = f"{Cron.HOW_TO_PASTE} On a Mac, cron may not read Documents or Desktop."
    SECONDS_TO_UNLOAD = 2.0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._label, self._user = f"local.campaign.{self.log.folder.name}", f"gui/{os.getuid()}"
        self._file = Path.home() / "Library" / "LaunchAgents" / f"{self._label}.plist"

    def agent(self) -> bytes:
        """The agent's property list."""
        times = [{"Hour": hour, "Minute": self.minute} for hour in self.hours]
        agent = {
            "Label": self._label,
            "ProgramArguments": self.command(),
            "EnvironmentVariables": {"CAMPAIGN_HOME": str(home.folder())},
            # StartInterval would skip what fell due in sleep.
            "StartCalendarInterval": times or [{"Minute": minute} for minute in self.minutes],
            # Only a run by the agent itself shows whether macOS lets it read the workbook.
            "RunAtLoad": True,
            "MaterializeDatalessFiles": True,  # or a workbook that is online only cannot be read
            "StandardOutPath": str(self.log.file),
            "StandardErrorPath": str(self.log.file),
        }
        return plistlib.dumps(agent)

    def install(self) -> None:
        try:
            write_atomically(self._file, self.agent(), mode=0o644)  # others must not edit it
        except OSError as error:
            raise Unusable(f"{self._file} cannot be written: {error.strerror}.") from None
        if _call("launchctl", "bootout", f"{self._user}/{self._label}").returncode == 0:
            time.sleep(self.SECONDS_TO_UNLOAD)  # bootout can return before the old agent has gone
        _call("launchctl", "enable", f"{self._user}/{self._label}")
        loading = _call("launchctl", "bootstrap", self._user, str(self._file))
        if loading.returncode:
            self._file.unlink()
        _require(loading, "No agent is installed. Try again in Terminal, at the Mac itself.")
        super().remove()

    def remove(self) -> None:
        _call("launchctl", "bootout", f"{self._user}/{self._label}")  # fails if it is not loaded
        self._file.unlink(missing_ok=True)
        super().remove()

    def is_installed(self) -> bool:
        return self._file.exists() or super().is_installed()


class WindowsTask(Schedule):
    """Windows: a task. An installed one has the name of a pasted one, and so replaces it."""

    HABITS = "It runs while you are logged in, on battery too, and catches up after sleep."
    HOW_TO_PASTE = "Paste that line into a Command Prompt. Such a task does not run on battery."

    def __post_init__(self) -> None:
        super().__post_init__()
        self._name = f"campaign {self.log.folder.name}"
        self._start = f"{self.hour:02}:{self.minute:02}"

    def task(self) -> bytes:
        """The task as XML, since nothing else can set what a laptop needs."""
        # A task cannot set a variable, so the home folder is an argument.
        python, *words = self.command("--home", str(home.folder()))
        arguments, yesterday = subprocess.list2cmdline(words), date.today() - timedelta(days=1)
        for name in re.findall(r"%(?=([^%]+)%)", arguments):
            if name.upper() in os.environ:
                raise Unusable(
                    f"Task Scheduler would take %{name}% for a variable. "
                    "Rename the file or folder that has it in its name."
                )
        folder = Path(os.path.realpath(Path(python).parent))  # the Store's Python may divert it
        program = "pythonw.exe" if os.path.lexists(folder / "pythonw.exe") else Path(python).name
        texts = {
            "RegistrationInfo/Description": f"Runs the campaign in {self.book.place}",
            "Triggers/TimeTrigger/StartBoundary": f"{yesterday}T{self._start}:00",
            "Triggers/TimeTrigger/Repetition/Interval": f"PT{self.every}M",
            "Principals/Principal/LogonType": "InteractiveToken",
            "Principals/Principal/RunLevel": "LeastPrivilege",
            "Settings/DisallowStartIfOnBatteries": "false",
            "Settings/StopIfGoingOnBatteries": "false",
            "Settings/StartWhenAvailable": "true",
            "Settings/MultipleInstancesPolicy": "IgnoreNew",
            "Settings/ExecutionTimeLimit": "PT1H",
            "Actions/Exec/Command": subprocess.list2cmdline([folder / program]),
            "Actions/Exec/Arguments": arguments,
        }
        task = Element("Task", version="1.2", xmlns=_TASK_SCHEMA)
        for path, text in texts.items():
            _element(task, path).text = text
        _element(task, "Principals/Principal").set("id", "Organiser")
        _element(task, "Actions").set("Context", "Organiser")
        xml = tostring(task, encoding="unicode")
        return f'<?xml version="1.0" encoding="UTF-16"?>\n{xml}'.encode("utf-16")

    def line(self) -> str:
        """A schtasks command. That takes only 261 characters, so it runs a script."""
        words = (f"CAMPAIGN_HOME={home.folder()}", str(self.log.file), *self.command())
        variable, log, *command = ('"' + word.replace("%", "%%") + '"' for word in words)
        lines = ("@chcp 65001 > nul", f"@set {variable}", f"@{' '.join(command)} >> {log} 2>&1")
        script = self.log.folder / "run.cmd"
        home.write(script, "".join(f"{line}\r\n" for line in lines).encode())
        hours = self.every // 60
        periods = {0: f"MINUTE /MO {self.every}", 1: "HOURLY", 24: "DAILY"}
        when = f"/SC {periods.get(hours, f'HOURLY /MO {hours}')} /ST {self._start}"
        return f'schtasks /Create /F {when} /TN "{self._name}" /TR "\\"{script}\\""'

    def install(self) -> None:
        file = self.log.folder / "task.xml"
        home.write(file, self.task())
        self._change("/Create", "/XML", str(file))

    def remove(self) -> None:
        self._change("/Delete")

    def is_installed(self) -> bool:
        return _call("schtasks", "/Query", "/TN", self._name).returncode == 0

    def _change(self, how: str, *more: str) -> None:
        task = f'the task "{self._name}"'
        remedy = f"Open Task Scheduler, delete {task} if it is there, and try again."
        _require(_call("schtasks", how, "/F", "/TN", self._name, *more), remedy)


Scheduler = Cron | WindowsTask


def for_this_system() -> type[Scheduler]:
    by_system: dict[str, type[Scheduler]] = {"win32": WindowsTask, "darwin": Launchd}
    return by_system.get(sys.platform, Cron)


def _element(parent: Element, path: str) -> Element:
    """The element at this path, which is made if need be."""
    for tag in path.split("/"):
        found = parent.find(tag)
        parent = SubElement(parent, tag) if found is None else found
    return parent


def _call(program: str, *arguments: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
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


def _require(result: subprocess.CompletedProcess[bytes], remedy: str) -> None:
    """Stop with the program's own words, if it failed."""
    if result.returncode:
        words = (result.stderr or result.stdout).decode(errors="replace")
        raise Unusable(f'{result.args[0]} failed, and said "{" ".join(words.split())}". {remedy}')
