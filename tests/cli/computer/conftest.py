"""Stand-ins for crontab, launchctl and schtasks. They are all that is on PATH in these tests."""

import os

import pytest

from sheets_sync.cli.computer import schedulers

PROGRAMS = {
    "crontab": """
        case "$*" in
        -l) [ -e "$STATE/crontab" ] || { echo "no crontab for bob" >&2; exit 1; }
            cat "$STATE/crontab";;
        -)  cat > "$STATE/crontab";;
        *)  exit 64;;
        esac""",
    "launchctl": """
        case "$1 $2" in
        "enable gui/"*/*) ;;
        "bootout gui/"*/*) rm "$STATE/jobs/${2##*/}.plist";;
        "bootstrap gui/"*) [ ! -e "$STATE/jobs/${3##*/}" ] && cp "$3" "$STATE/jobs/";;
        *) exit 64;;
        esac""",
    "schtasks": """
        case "$*" in
        "/Create /F /TN "*" /XML "*) cp "$6" "$STATE/jobs/$4";;
        "/Delete /F /TN "*) rm "$STATE/jobs/$4";;
        "/Query /TN "*) [ -e "$STATE/jobs/$3" ];;
        *) exit 64;;
        esac""",
}


class System:
    def __init__(self, folder):
        self.folder, self.crontab, self.jobs = folder, folder / "crontab", folder / "jobs"
        self.jobs.mkdir(parents=True)
        (folder / "bin").mkdir()
        for name, script in PROGRAMS.items():
            self.put_program(name, script)

    def put_program(self, name, script):
        program = self.folder / "bin" / name
        program.write_text(f"#!/bin/sh\nPATH={os.defpath} STATE='{self.folder}'\n{script}\n")
        program.chmod(0o755)

    def entries(self):
        lines = self.crontab.read_bytes().splitlines() if self.crontab.exists() else []
        return len(lines) + len(list(self.jobs.iterdir()))


@pytest.fixture
def start_system(tmp_path, monkeypatch):
    if os.name == "nt":
        pytest.skip("the stand-ins need sh")

    def start(scheduler):
        system = System(tmp_path / "system")
        monkeypatch.setenv("PATH", str(system.folder / "bin"))
        monkeypatch.setenv("HOME", str(tmp_path / "user"))
        monkeypatch.setattr(schedulers, "for_this_system", lambda: scheduler)
        monkeypatch.setattr(schedulers.Launchd, "SECONDS_TO_UNLOAD", 0)
        return system

    return start


@pytest.fixture
def linux(start_system):
    return start_system(schedulers.Cron)


@pytest.fixture(params=["Cron", "Launchd", "WindowsTask"])
def any_system(request, start_system):
    return start_system(getattr(schedulers, request.param))
