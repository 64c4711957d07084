import os
import re
import subprocess
import sys

import pytest

from sheets_sync.books import open_book
from sheets_sync.cli.computer import run_log
from sheets_sync.cli.terminal import Call
from tests.club import call
from tests.clubs import EVERYONE, TABS, FileClub, recipients


@pytest.mark.skipif(os.name == "nt", reason="needs sh")
def test_the_line_closes_a_turn_from_crons_bare_environment(smtp, tmp_path, monkeypatch):
    folder = tmp_path / 'Bob\'s "100%" $club \\%'
    (folder / "home").mkdir(parents=True)
    monkeypatch.setenv("CAMPAIGN_HOME", str(folder / "home"))
    monkeypatch.chdir(folder)
    club = FileClub("50% off.xlsx", TABS["joura"])
    club.set("First deadline", "2020-01-05 20:00")
    club.run("--now", "2020-01-01T12:00Z")
    club.play(1, "Ann | Eve | Ann")
    assert "CAMPAIGN_SMTP_PASSWORD" in club.call("schedule").stderr
    names = ["CAMPAIGN_SMTP_URL", "CAMPAIGN_SMTP_PASSWORD", "CAMPAIGN_MAIL_FROM"]
    saved = "\n".join(f"{name}={os.environ[name]}" for name in names)
    (folder / "home" / "campaign.env").write_text(saved)

    result = club.call("schedule")
    assert "CAMPAIGN_SMTP_PASSWORD" not in result.stderr
    *_, command = result.stdout.strip().split(" ", 5)
    assert not re.search(r"(?<!\\)%", command)
    (tmp_path / "elsewhere" / "rules").mkdir(parents=True)
    (tmp_path / "elsewhere" / "rules" / "__init__.py").write_text("raise SystemExit(9)")
    # The test's certificate and its guard against the network are all that is let through.
    bare = [
        "env",
        "-i",
        *(f"{name}={os.environ[name]}" for name in ("SSL_CERT_FILE", "PYTHONPATH")),
    ]
    for line in (command.replace("\\%", "%"), command):  # as cron has it, and as it is pasted
        subprocess.run([*bare, "/bin/sh", "-c", line], cwd=tmp_path / "elsewhere", check=True)

    assert (club.status()["turn"], recipients(smtp.messages)) == (2, EVERYONE)
    log = (club.book_folder.path / "campaign.log").read_text()
    assert (log.count("--- "), log.count("Turn 1 is closed")) == (2, 1)
    assert smtp.password not in log + result.output


def test_only_a_running_campaign_with_a_deadline_is_scheduled(tmp_path):
    club = FileClub(tmp_path / "joura.xlsx", TABS["joura"])
    for turn, remedy in ((0, "--through 0"), (9, "First deadline"), (9, "over")):
        result = club.call("schedule")
        assert (result.exit_code > 0, result.stdout) == (True, "")
        assert remedy in result.stderr
        club.run("--through", turn)


def test_installing_twice_leaves_one_entry_and_removing_leaves_none(timed, any_system):
    for flags in ((), ("--every", 15)):
        result = timed.call("schedule", "--install", *flags)
        assert (result.exit_code, any_system.entries()) == (0, 1), result.output
    assert "every 15 minutes" in result.stdout
    timed.path.unlink()
    assert "is removed" in timed.call("schedule", "--remove").stdout
    assert any_system.entries() == 0
    again = timed.call("schedule", "--remove")
    assert (again.exit_code, "Nothing is scheduled" in again.stdout) == (0, True)


def test_printing_installs_nothing(timed, any_system):
    result = timed.call("schedule", "--every", 30)
    assert (result.exit_code, len(result.stdout.splitlines()), any_system.entries()) == (0, 1, 0)


def test_the_book_of_orders_is_passed_on_and_kept(timed, linux, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert timed.call("schedule", "--install", "--orders", "orders.xlsx").exit_code == 2
    FileClub("orders.xlsx", {"Orders": "Turn | Player"})
    timed.call("schedule", "--install", "--orders", "orders.xlsx")
    timed.call("schedule", "--install", "--every", 30)
    assert f" --orders {tmp_path / 'orders.xlsx'} " in linux.crontab.read_text()
    timed.call("schedule", "--install", "--orders", "none")
    assert " --orders none " in linux.crontab.read_text()


@pytest.mark.parametrize("flags", [("--every", 45), ("--every", 0), ("--install", "--remove")])
def test_a_wrong_call_is_refused(flags):
    assert call("schedule", "joura.xlsx", *flags).exit_code == 2


def test_a_webhook_is_to_be_saved_for_this_workbook_alone(timed, linux, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_DISCORD_URL", "https://discord.example/api/webhooks/1/token")
    advice = f"CAMPAIGN_DISCORD_URL into {timed.book_folder.path / 'campaign.env'}"
    assert advice in timed.call("schedule", "--install").stdout


def test_under_pythonw_a_run_writes_its_own_log(timed, monkeypatch):
    book = open_book(str(timed.path))
    with monkeypatch.context() as pythonw:
        pythonw.setattr(sys, "stdout", None)
        pythonw.setattr(sys, "stderr", None)
        with pytest.raises(SystemExit), run_log.scheduled_run(Call(book.place), now=5):
            print("--- today\nGoogle is down.", file=sys.stderr)
            sys.exit(3)
        sys.stdout.close()
    notes = run_log.RunLog(book).notes()
    assert (notes.ran_at, notes.exit_status) == (5, 3)
    assert run_log.RunLog(book).last_words() == ["Google is down."]


def test_the_home_folder_can_be_given_as_an_argument(joura, tmp_path):
    assert call("--home", tmp_path / "other", "run", joura.path).exit_code == 0
    assert (tmp_path / "other" / "secrets").exists()


def test_no_advice_replaces_a_saved_secret(timed, linux, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_SECRET", "this terminal's")
    file = timed.book_folder.path / "campaign.env"
    assert f"CAMPAIGN_SECRET into {file}" in timed.call("schedule").stderr
    file.write_text("CAMPAIGN_SECRET=saved")
    assert "CAMPAIGN_SECRET" not in timed.call("schedule").stderr


def test_a_campaign_that_has_used_secret_orders_is_not_scheduled_without(timed, linux, tmp_path):
    orders = FileClub(
        tmp_path / "orders.xlsx", {"Orders": "Turn | Player | Targets \n 1 | Ann | A3"}
    )
    timed.call("schedule", "--install")
    timed.run("--through", 1, "--orders", orders.path)
    for refusal in (timed.call("doctor"), timed.call("schedule", "--install")):
        assert (refusal.exit_code, "--install --orders FILE" in refusal.output) == (2, True)
    timed.call("schedule", "--install", "--orders", orders.path)
    assert timed.call("doctor").exit_code == 0
