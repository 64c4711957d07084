import email
import email.policy
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from sheets_sync import __version__, cli, rulesets
from sheets_sync.base.command_text import spell_out
from tests.club import JOURA, Club, call


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path / "club.xlsx", JOURA)
    club.run()
    return club


@pytest.mark.parametrize("name", cli.campaign.commands)
def test_each_help_has_an_example(name):
    assert f"Example:\n    campaign {name}" in call(name, "--help").output


def test_version():
    assert call("--version").output == f"campaign {__version__}\n"


@pytest.mark.parametrize("command", ["check", "run", "status", "verify", "mail", "schedule"])
def test_a_missing_file_is_a_wrong_call(tmp_path, command):
    result = call(command, tmp_path / "nowhere.xlsx")
    assert (result.exit_code, "nowhere.xlsx" in result.stderr) == (2, True)


def test_a_workbook_that_is_no_campaign_is_left_alone(tmp_path):
    club = Club(tmp_path / "budget.xlsx", {"Budget": "Rent | 500"})
    before = club.path.read_bytes()
    assert "no Settings tab" in club.run(status=1)["problems"][0]["message"]
    assert club.path.read_bytes() == before


def test_check_and_status_write_nothing(club):
    club.add("Results", "1 | Ann | Eev | Ann")
    before = club.path.read_bytes()
    check, status = club.call("check"), club.call("status")
    assert (check.exit_code, status.exit_code) == (1, 0)
    assert 'Results!C2: There is no player "Eev". Did you mean Eve?' in check.output
    assert "Generals" in status.output
    assert club.path.read_bytes() == before


def test_status_shows_names_that_look_like_markup(club):
    club.type("Players", "A2", "[red]Ann[/]")
    club.type("Players", "D2", "Ann")
    assert "[red]Ann[/]" in club.call("status").output


def test_export_makes_a_picture_and_the_same_campaign(club, tmp_path):
    assert club.call("export", tmp_path / "map.png").exit_code == 0
    with Image.open(tmp_path / "map.png") as picture:
        assert (picture.format, picture.width > 600) == ("PNG", True)
    assert club.call("export", tmp_path / "copy.xlsx").exit_code == 0
    assert Club(tmp_path / "copy.xlsx").status() == club.status()


@pytest.mark.parametrize("name", ["club.xlsx", "other.xlsx", "map.pdf"])
def test_export_overwrites_no_workbook_and_knows_its_formats(club, tmp_path, name):
    (tmp_path / "other.xlsx").write_bytes(b"precious")
    before = {path: path.read_bytes() for path in tmp_path.glob("*.*")}
    assert club.call("export", tmp_path / name).exit_code == 2
    assert {path: path.read_bytes() for path in tmp_path.glob("*.*")} == before


def test_mail_lists_resends_and_sends_a_trial(club, smtp):
    assert "Ann <ann@club.example>" in club.call("mail", "--dry-run").output
    assert smtp.messages == []
    assert club.call("mail", "--to", "me@club.example").exit_code == 0
    assert [message.recipient for message in smtp.take()] == ["me@club.example"]
    assert club.call("mail").exit_code == 0
    assert len(smtp.take()) == 5
    smtp.outage = True
    assert club.call("mail").exit_code == 3


@pytest.mark.long
def test_demo_plays_every_rule_set_to_its_end_and_sends_nothing(tmp_path, smtp):
    folder = tmp_path / "demo"
    result = call("demo", folder)
    assert result.exit_code == 0
    assert all(text in result.output for text in ("> Winner: ", "> Joura: your reply is in"))
    assert "counts" in Club(folder / "joura.xlsx").text("Replies").lower()
    for rules in rulesets.TITLES:
        club = Club(folder / f"{rules}.xlsx")
        assert club.status()["phase"] == "finished"
        assert club.call("verify").exit_code == 0
        assert (folder / f"{rules}.png").exists()
        letters = (folder / "mail" / rules).glob("*/01-Ann.eml")
        messages = [
            email.message_from_bytes(f.read_bytes(), policy=email.policy.default) for f in letters
        ]
        assert sum("the campaign is over" in message["Subject"] for message in messages) == 1
    assert smtp.connections == 0
    assert call("demo", folder).exit_code == 2


@pytest.mark.skipif(sys.platform == "win32", reason="quoting differs there")
def test_a_command_in_a_message_is_ready_to_paste():
    text = spell_out("Next: `campaign run BOOK`, for BOOK club.", "Bob's club.xlsx", "py run.py")
    assert text == "Next: `py run.py run 'Bob'\"'\"'s club.xlsx'`, for BOOK club."


def test_a_fault_of_the_program_s_own_is_no_traceback(club, monkeypatch, capsys):
    monkeypatch.setattr("sheets_sync.campaign.campaign.Campaign.read", lambda book: 1 / 0)
    monkeypatch.setattr("sys.argv", ["campaign", "status", str(club.path)])
    with pytest.raises(SystemExit) as stop:
        cli.main()
    assert stop.value.code == 2
    assert "ZeroDivisionError" in capsys.readouterr().err


def test_a_run_on_a_file_loads_no_library_that_it_does_not_use(club):
    arguments = [
        "-X",
        "importtime",
        "-m",
        "sheets_sync",
        "run",
        club.path,
        "--through",
        "1",
        "--no-mail",
    ]
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "rules.joura.turn" in loaded
    assert not loaded & {"gspread", "google", "jinja2", "PIL", "rich", "smtplib", "rules.audaan"}


def start(*arguments, **options):
    command = [sys.executable, "-m", "sheets_sync", *map(str, arguments)]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


def test_status_prints_json_even_when_it_cannot_read_the_campaign(club, tmp_path):
    club.edit(lambda workbook: workbook.remove(workbook["Record"]))
    misspelt = Club(
        tmp_path / "other.xlsx", JOURA | {"Settings": "Setting | Value \n Rules | Jura"}
    )
    for book, cell in ((club, "Record!A1"), (misspelt, "Settings!B2")):
        result = book.call("status", "--json")
        assert (result.exit_code, json.loads(result.stdout)["problems"][0]["cell"]) == (1, cell)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_stops_no_turn(club):
    with Path("/dev/full").open("w") as full:
        done = start("run", club.path, "--through", 1, "--no-mail", "--timestamp", stdout=full)
    assert (done.returncode, club.status()["turn"]) == (3, 2)
    assert done.stderr == "The output cannot be written: No space left on device.\n"


@pytest.mark.skipif(sys.platform == "win32", reason="pipes fail differently there")
def test_a_reader_that_has_left_is_no_fault(club):
    reading, writing = os.pipe()
    os.close(reading)
    done = start("status", club.path, stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, "")


def test_mail_is_saved_in_a_locale_that_cannot_spell_a_player(club, tmp_path):
    club.type("Players", "A2", "Łucja")
    club.type("Players", "D2", "Ann")
    old_locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = start("mail", club.path, "--out", tmp_path / "mail", env=old_locale)
    assert (done.returncode, len(list(tmp_path.glob("mail/*/*.eml")))) == (0, 5)
