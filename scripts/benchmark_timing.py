"""Timing whole processes for the benchmarks, and printing the results."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import NamedTuple

BOOK = "book.xlsx"
CAMPAIGN = (sys.executable, "-m", "sheets_sync")


class Cost(NamedTuple):
    """What one process took."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    """The last two are 0 where the platform does not tell."""

    def ratio_to(self, other: "Cost") -> float:
        """By CPU time, which a busy computer upsets less, where that is known."""
        if other.cpu_seconds:
            return self.cpu_seconds / other.cpu_seconds
        return self.seconds / other.seconds


class Line(NamedTuple):
    """A row of a table, which ends with its target."""

    cells: Sequence[object]
    is_met: bool


def measure(command: Sequence[str], folder: Path) -> Cost:
    """One whole process, with a home in the folder and none of the developer's variables."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith("CAMPAIGN_")}
    environment["CAMPAIGN_HOME"] = str(folder / "home")
    # Installed programs have their bytecode. Without it, this would time Python's compiler.
    environment.pop("PYTHONDONTWRITEBYTECODE", None)
    environment["PYTHONPYCACHEPREFIX"] = str(folder.parent / "bytecode")
    with tempfile.TemporaryFile("w+") as output:
        started, cpu_seconds, megabytes = time.perf_counter(), 0.0, 0.0
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
        if sys.platform != "win32":
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            cpu_seconds = usage.ru_utime + usage.ru_stime
            megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
        if process.wait():
            output.seek(0)
            raise RuntimeError(f"{' '.join(command)} failed in {folder}:\n{output.read()}")
    return Cost(time.perf_counter() - started, cpu_seconds, megabytes)


def close_through(turn: int, folder: Path, program: Sequence[str] = CAMPAIGN) -> Cost:
    return measure((*program, "run", BOOK, "--through", str(turn), "--no-mail"), folder)


@contextmanager
def workplace(folder: Path) -> Iterator[Path]:
    """The folder that a run is timed in.

    Always the same path, since a home folder knows a workbook by where it is.
    """
    place = folder.with_suffix(".in-use")
    shutil.rmtree(place, ignore_errors=True)
    yield place
    shutil.rmtree(place, ignore_errors=True)


def middle(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


def print_table(header: str, lines: Sequence[Line]) -> None:
    if lines:
        print(f"\n| {header} | Target | Met |\n" + "|---" * (len(lines[0].cells) + 1) + "|")
    for line in lines:
        print(f"| {' | '.join(map(str, line.cells))} | {'yes' if line.is_met else '**no**'} |")


def machine() -> str:
    cpu_info = Path("/proc/cpuinfo")
    facts = cpu_info.read_text().splitlines() if cpu_info.exists() else []
    models = (fact.partition(":")[2].strip() for fact in facts if fact.startswith("model name"))
    return (
        f"{next(models, platform.processor() or platform.machine())}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, openpyxl {version('openpyxl')}"
    )
