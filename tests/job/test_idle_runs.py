"""A run with nothing new does not read the workbook's rows, and still misses nothing."""

import pytest

from sheets_sync.campaign.campaign import Campaign
from tests.clubs import (
    EVERYONE,
    FIRST_DEADLINE,
    JUST_AFTER,
    MONDAY,
    PLAYERS,
    recipients,
    secret_file,
)

TUESDAY = "2027-01-05T12:00Z"


@pytest.fixture
def readings(monkeypatch):
    """Grows each time that a workbook is made sense of."""
    readings, real = [], Campaign.from_snapshot

    def from_snapshot(*arguments):
        readings.append(arguments)
        return real(*arguments)

    monkeypatch.setattr(Campaign, "from_snapshot", from_snapshot)
    return readings


@pytest.mark.parametrize("row", [None, "Ann | Zed | Ann"])
def test_it_says_just_what_a_full_run_says(club, readings, row):
    def run():
        result = club.call("run", "--no-mail", "--now", TUESDAY, "--json")
        return result.exit_code, result.stdout, result.stderr

    club.set("First deadline", FIRST_DEADLINE)
    club.through(1)
    if row:
        club.play(2, row)
    run(), run()
    readings.clear()
    quick = run()
    assert readings == []
    (club.book_folder.path / "idle-run.json").unlink()
    assert run() == quick
    assert len(readings) == 1


def test_the_first_run_after_a_closing_is_quick_too(timed, readings):
    timed.through(1)
    readings.clear()
    assert timed.run("--now", TUESDAY)["turn"] == 2
    assert readings == []


def test_reminders_and_deadlines_are_not_missed(smtp, timed):
    timed.play(1, "Ann | Eve | Ann")
    timed.run("--now", TUESDAY, mail=True)
    timed.run("--now", "2027-01-09T19:59Z", mail=True)
    assert smtp.messages == []
    timed.run("--now", "2027-01-09T20:00Z", mail=True)
    assert recipients(smtp.messages) == PLAYERS
    assert timed.run("--now", JUST_AFTER, mail=True)["turn"] == 2


def test_owed_mail_is_still_sent(smtp, joura, monkeypatch):
    with monkeypatch.context() as down:
        down.setattr("smtplib.SMTP.connect", refuse)
        joura.run("--now", MONDAY, mail=True, status=3)
    joura.run("--now", MONDAY, mail=True)
    assert recipients(smtp.messages) == EVERYONE


def refuse(*_):
    raise ConnectionRefusedError


def test_a_lost_secret_is_still_noticed(timed, home):
    timed.run("--now", TUESDAY)
    secret_file(home).unlink()
    assert timed.call("run", "--no-mail", "--now", TUESDAY).exit_code == 2
