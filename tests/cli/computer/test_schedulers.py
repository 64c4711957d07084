"""What each scheduler is given, held against crontab(5), launchd.plist(5) and the task schema."""

import plistlib
import sys
from datetime import datetime
from xml.etree import ElementTree

import pytest

from sheets_sync.base.errors import Unusable
from sheets_sync.books import open_book
from sheets_sync.cli.computer import schedulers
from sheets_sync.cli.computer.schedulers import Cron, Launchd, WindowsTask

TASK = {"": "http://schemas.microsoft.com/windows/2004/02/mit/task"}
# As the first release printed it, from another Python.
PASTED = (
    "1 * * * * CAMPAIGN_HOME=/home/bob/c /old/python -P -X utf8 -m sheets_sync run "
    "'/club/R&D 50'\\%' off.xlsx' --timestamp >> /home/bob/c/campaign.log 2>&1\n"
)
OTHERS = (
    b"MAILTO=bob\n# Bob's caf\xe9 \r\n\n0 3 * * * backup '/club/R&D 50'\\%' off.xlsx'\n"
    b"5 * * * * echo it's\n"
    + PASTED.replace("off.xlsx", "off.xlsx.xlsx").encode()
    + f"# {PASTED}".encode()
)


def plan_for(kind, name="/club/R&D 50% off.xlsx", every=60):
    return kind(open_book(name), every, deadline=datetime(2027, 1, 10, 20, 0).astimezone())


@pytest.fixture
def cron():
    return plan_for(Cron)


@pytest.fixture
def windows():
    return plan_for(WindowsTask)


@pytest.mark.parametrize(
    ("platform", "scheduler"), [("linux", Cron), ("darwin", Launchd), ("win32", WindowsTask)]
)
def test_each_system_has_its_own_scheduler(monkeypatch, platform, scheduler):
    monkeypatch.setattr(sys, "platform", platform)
    assert schedulers.for_this_system() is scheduler


@pytest.mark.parametrize(
    ("every", "fields", "calendar", "schtasks"),
    [
        (60, "1 *", [{"Minute": 1}], "HOURLY /ST 00:01"),
        (30, "1,31 *", [{"Minute": 1}, {"Minute": 31}], "MINUTE /MO 30 /ST 00:01"),
        (720, "1 8,20", [{"Hour": h, "Minute": 1} for h in (8, 20)], "HOURLY /MO 12 /ST 08:01"),
        (1440, "1 20", [{"Hour": 20, "Minute": 1}], "DAILY /ST 20:01"),
    ],
)
def test_one_run_falls_a_minute_after_the_deadline(every, fields, calendar, schtasks):
    cron, launchd, windows = (plan_for(kind, every=every) for kind in (Cron, Launchd, WindowsTask))
    assert cron.line().startswith(f"{fields} * * * CAMPAIGN_HOME=")
    assert plistlib.loads(launchd.agent())["StartCalendarInterval"] == calendar
    assert f" /SC {schtasks} " in windows.line()
    start, repetition = ElementTree.fromstring(windows.task()).find(".//TimeTrigger", TASK)
    assert datetime.fromisoformat(start.text) < datetime.now()
    assert start.text.endswith(f"T{schtasks[-5:]}:00")
    assert [each.text for each in repetition] == [f"PT{every}M"]  # with no Duration, for ever


def test_a_pasted_line_is_replaced_and_every_other_is_kept_byte_for_byte(cron, linux):
    linux.crontab.write_bytes(PASTED.encode() + OTHERS + PASTED.encode())
    assert cron.is_installed()
    cron.install()
    assert linux.crontab.read_bytes() == OTHERS + f"{cron.line()}\n".encode()
    cron.remove()
    assert linux.crontab.read_bytes() == OTHERS


def test_a_crontab_that_cannot_be_read_is_not_overwritten(cron, linux):
    linux.put_program("crontab", '[ "$1" = -l ] && echo "I/O error" >&2 && exit 1; >$STATE/crontab')
    with pytest.raises(Unusable, match="I/O error"):
        cron.install()
    assert not linux.crontab.exists()


def test_a_computer_without_cron_is_told_what_to_install(cron, linux):
    (linux.folder / "bin" / "crontab").unlink()
    assert not cron.is_installed()
    with pytest.raises(Unusable, match="cronie"):
        cron.install()


def test_a_path_that_a_scheduler_would_garble_is_refused():
    with pytest.raises(Unusable, match="line break"):
        plan_for(Cron, "/a\nb.xlsx").line()
    with pytest.raises(Unusable, match="%Path%"):
        plan_for(WindowsTask, "/50% %Path%.xlsx").task()


def test_an_agent_takes_the_place_of_a_pasted_crontab_line(start_system, home, tmp_path):
    mac, launchd = start_system(Launchd), plan_for(Launchd)
    mac.crontab.write_bytes(OTHERS + PASTED.encode())
    assert launchd.is_installed()
    launchd.install()
    assert mac.crontab.read_bytes() == OTHERS
    (file,) = (tmp_path / "user" / "Library" / "LaunchAgents").iterdir()
    agent = plistlib.loads((mac.jobs / file.name).read_bytes())
    assert f"{agent['Label']}.plist" == file.name
    assert agent["ProgramArguments"][0] == sys.executable
    assert agent["ProgramArguments"][-3:] == ["run", "/club/R&D 50% off.xlsx", "--timestamp"]
    assert agent["EnvironmentVariables"] == {"CAMPAIGN_HOME": str(home)}
    assert agent["MaterializeDatalessFiles"] is True
    assert agent["StandardOutPath"] == agent["StandardErrorPath"] == str(launchd.log.file)
    launchd.remove()
    assert not file.exists()


def test_an_agent_that_will_not_load_leaves_the_pasted_line_at_work(start_system):
    mac, launchd = start_system(Launchd), plan_for(Launchd)
    mac.crontab.write_text(PASTED)
    mac.put_program("launchctl", "echo 'Bootstrap failed: 125' >&2; exit 125")
    with pytest.raises(Unusable, match="Bootstrap failed"):
        launchd.install()
    assert mac.crontab.read_text() == PASTED
    mac.crontab.unlink()
    assert not launchd.is_installed()


def test_the_task_suits_a_laptop_and_opens_no_window(windows, home, tmp_path, monkeypatch):
    scripts = tmp_path / "my venv"
    scripts.mkdir()
    (scripts / "pythonw.exe").touch()
    monkeypatch.setattr(sys, "executable", str(scripts / "python.exe"))
    xml = windows.task()
    assert xml.startswith(b"\xff\xfe")
    task = ElementTree.fromstring(xml)
    expected = {
        "Settings/DisallowStartIfOnBatteries": "false",
        "Settings/StopIfGoingOnBatteries": "false",
        "Settings/StartWhenAvailable": "true",
        "Principals/Principal/LogonType": "InteractiveToken",
        "Actions/Exec/Command": f'"{scripts / "pythonw.exe"}"',
        "Actions/Exec/Arguments": (
            f'-P -X utf8 -m sheets_sync --home {home} run "{windows.book.place}" --timestamp'
        ),
    }
    assert {path: task.findtext(path, namespaces=TASK) for path in expected} == expected


def test_the_task_replaces_one_that_was_pasted(windows, start_system):
    pc = start_system(WindowsTask)
    windows.install()
    (task,) = pc.jobs.iterdir()
    assert task.name == f"campaign {windows.log.folder.name}"  # as the first release named it
    assert f'/TN "{task.name}"' in windows.line()


def test_the_batch_file_quotes_paths_and_doubles_percent_signs(windows):
    windows.line()
    script = (windows.log.folder / "run.cmd").read_bytes().decode()
    assert 'R&D 50%% off.xlsx" "--timestamp"' in script
    assert script.endswith(f'>> "{windows.log.file}" 2>&1\r\n')
