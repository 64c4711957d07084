import re
import time
from datetime import UTC, datetime

import pytest

from sheets_sync.base import variables
from sheets_sync.books import open_book
from sheets_sync.cli.computer.run_log import RunLog
from tests.club import call
from tests.clubs import secret_file

pytestmark = pytest.mark.usefixtures("linux")


def examine(*arguments, status=0):
    """Each part's level and words."""
    result = call("doctor", *arguments)
    assert result.exit_code == status, result.output
    found = re.findall(r"^(\w+) +(.+?): (.*(?:\n {8}.*)*)", result.stdout, re.MULTILINE)
    return {part: f"{level} {words}" for level, part, words in found}


def failed(parts):
    return [part for part, words in parts.items() if words.startswith("FAILED")]


def test_a_computer_with_nothing_set_up_has_no_failure_and_is_left_so(home):
    parts = examine()
    off = [part for part, words in parts.items() if words.startswith("off")]
    assert off == ["Secret", "Google", "Mail", "Replies", "Discord", "Schedule"]
    assert not home.exists()


def test_every_part_is_tried_and_nothing_is_sent_written_or_given_away(
    make_club, smtp, imap, discord, home
):
    club = make_club("joura", "google")
    club.run()
    before = club.snapshot()
    parts = examine(club.path)
    assert [part for part, words in parts.items() if not words.startswith("ok")] == ["Schedule"]
    assert (smtp.messages, discord.posts, club.snapshot()) == ([], [], before)
    for credential in (smtp.password, discord.token, secret_file(home).read_text().strip()):
        assert credential not in str(parts)


def test_each_failure_has_its_remedy_and_hides_no_other(joura, smtp, discord, home, monkeypatch):
    joura.run()
    secret_file(home).unlink()
    smtp.password = "changed"
    discord.failures.append((404, {"code": 10015}))
    monkeypatch.setenv(variables.KEY_FILE, str(home / "gone.json"))
    parts = examine(joura.path, status=2)
    assert failed(parts) == ["Secret", "Google", "Mail", "Discord"]
    assert "--add" in parts["Secret"]


def test_a_mailbox_that_refuses_the_password_fails(imap, monkeypatch):
    monkeypatch.setenv(variables.IMAP_PASSWORD, "mistyped")
    assert failed(examine(status=2)) == ["Replies"]


def test_a_workbook_that_is_missing_or_damaged_fails_but_a_typo_does_not(joura):
    joura.run()
    joura.play(1, "Ann | Nobody | Ann")
    assert "campaign check" in examine(joura.path)["Workbook"]
    joura.type("Record", "A6", "entry:AAAA")
    assert "Restore the backup" in examine(joura.path, status=2)["Workbook"]
    joura.path.unlink()
    assert failed(examine(joura.path, status=2)) == ["Workbook"]


def test_a_home_folder_that_cannot_be_used_fails(home):
    home.touch()
    assert "CAMPAIGN_HOME" in examine(status=2)["Home folder"]


def test_a_password_that_others_can_read_is_noted(home):
    variables.save(variables.env_file(), {variables.SMTP_PASSWORD: "hunter2"})
    home.chmod(0o755)
    assert examine()["Home folder"].startswith("ok")
    variables.env_file().chmod(0o644)
    assert f"chmod 600 {variables.env_file()}" in examine()["Home folder"]


def test_the_schedule_tells_when_it_last_ran_and_how_that_ended(timed):
    book = open_book(str(timed.path))
    timed.call("schedule", "--install")
    assert "has not run yet" in examine(timed.path)["Schedule"]

    now = datetime.now(UTC)
    timed.call("run", "--timestamp", "--now", now.isoformat())
    assert f"{now.astimezone():%Y at %H:%M}, ended well" in examine(timed.path)["Schedule"]

    timed.path.rename(timed.path.with_name("moved.xlsx"))
    RunLog(book).file.write_text(timed.call("run", "--timestamp").output)
    finding = examine(status=2)[f"Schedule of {book.place}"]
    assert finding.startswith("FAILED")
    assert RunLog(book).last_words()[-1] in finding
    timed.call("schedule", "--remove")
    assert examine()["Schedule"].startswith("off")


def test_a_schedule_that_has_stopped_running_is_noticed(timed):
    book = open_book(str(timed.path))
    timed.call("schedule", "--install")
    RunLog(book).note(installed_at=int(time.time()) - 3 * 3600)
    assert "missed runs" in examine(timed.path)["Schedule"]
    RunLog(book).note(python="/an/old/python")
    assert f"schedule {timed.path} --install" in examine(timed.path, status=2)["Schedule"]


def test_a_scheduler_that_refuses_fails_only_a_campaign_that_was_scheduled(timed, linux):
    linux.put_program("crontab", "echo 'You are not allowed' >&2; exit 1")
    assert "not allowed" in examine(timed.path)["Schedule"]
    RunLog(open_book(str(timed.path))).note(installed_at=1)
    assert failed(examine(timed.path, status=2)) == ["Schedule"]
