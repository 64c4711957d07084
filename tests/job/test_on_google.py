"""What is particular to running the whole job on a Google Sheet."""

import os
from datetime import datetime

import pytest

from sheets_sync.books import open_book
from sheets_sync.books.google import BATCH_BYTES
from sheets_sync.job.audience import settle_in
from tests.club import call, cells
from tests.clubs import (
    EVERYONE,
    JUST_AFTER,
    FileClub,
    SheetClub,
    assert_settled,
    recipients,
    secret_file,
    standing,
)
from tests.servers.smtp_fixtures import text_of


@pytest.fixture
def due(make_club):
    club = make_club("joura", "google")
    club.run()
    club.play(1, "Ann | Eve | Ann")
    return club


def test_every_command_takes_a_link(google, sheet, smtp, tmp_path):
    assert call("new", "audaan", sheet.url, "--example").exit_code == 0
    club = SheetClub(google, sheet)
    club.set("First deadline", "2199-01-10 20:00")
    assert club.run("--through", 1)["problems"] == []
    tab_ids = {title: sheet.tab(title).id for title in sheet.titles if title != "Record"}
    for command in (
        ["check"],
        ["status"],
        ["verify"],
        ["export", tmp_path / "map.png"],
        ["mail", "--to", "me@club.example"],
        ["schedule"],
        ["correct", "--from", 1],
        ["reopen", "--yes", "--no-mail"],
    ):
        result = call(command[0], sheet.key, *command[1:])
        assert result.exit_code == 0, result.output
    assert club.status()["turn"] == 1
    assert sheet.key in text_of(smtp.messages[0]).replace(" ", "")
    assert {title: sheet.tab(title).id for title in tab_ids} == tab_ids


def test_games_on_a_forms_own_tab_hold_the_turn(make_club):
    club, stamp = make_club("audaan", "google"), datetime(2027, 1, 5, 21, 30)
    club.add("Form Responses 1", "Timestamp | Week? | You | Your foe | On top?")
    club.add("Form Responses 1", [stamp, 1, "Ann", "Eve", "Ann"])
    assert cells(club.run("--through", 1, status=1), "error") == ["'Form Responses 1'!A2"]


def test_games_and_orders_arrive_by_form(make_club):
    club, stamp = make_club("audaan", "google"), datetime(2027, 1, 5, 21, 30)
    club.add("Results form", "Timestamp | Turn | Your name | Opponent | Who won?")
    club.add("Results form", [stamp, 1, "Ann", "Eve", "Ann"])
    club.add("Orders form", "Timestamp | Turn | Player | Route", [stamp, 1, "Ann", "15"])
    report = club.run()
    assert (report["xp"]["Ann"], report["positions"]["Ann"], report["problems"]) == (2, 15, [])
    assert_settled(club)


@pytest.mark.parametrize("fault", [500, "drop"])
def test_a_write_that_landed_but_failed_closes_the_turn_once(due, google, smtp, fault):
    google.fail("write", fault, landed=True)
    assert due.run(mail=True)["turn"] == 2
    assert (len(due.campaign.record.entries), recipients(smtp.messages)) == (2, EVERYONE)


def test_a_write_whose_fate_is_unknown_is_mailed_by_the_next_run(due, google, smtp):
    google.fail("write", 503, landed=True)
    google.fail("write", 503, times=20)
    google.before("write", lambda: google.fail("read", 503, times=20))
    assert (due.call("run").exit_code, smtp.messages) == (3, [])
    google.recover()
    due.run(mail=True)
    assert (len(due.campaign.record.entries), recipients(smtp.messages)) == (2, EVERYONE)


def test_two_computers_in_the_same_second_close_and_mail_once(due, google, smtp, home, tmp_path):
    elsewhere = {"CAMPAIGN_HOME": str(tmp_path), "CAMPAIGN_SECRET": secret_file(home).read_text()}

    def the_other_gets_there_first():
        due.start("run", "--now", JUST_AFTER, env=os.environ | elsewhere).communicate(timeout=60)

    google.before("write", the_other_gets_there_first)
    assert due.call("run", "--now", JUST_AFTER).exit_code == 3
    assert due.run(mail=True)["turn"] == 2
    assert (len(due.campaign.record.entries), recipients(smtp.messages)) == (2, EVERYONE)


def test_a_row_typed_during_the_run_is_flagged_by_the_next(due, google):
    google.before("write", lambda: due.play(1, "Bob | Fay | Bob"))
    assert due.run()["turn"] == 2
    assert cells(due.run(), "warning") == ["Results!A3"]


def test_the_export_and_the_backup_are_the_same_campaign(due, tmp_path):
    before = due.status()
    assert due.call("export", tmp_path / "copy.xlsx").exit_code == 0
    after = due.run()
    backup = max(due.book_folder.backups.glob("*-before.xlsx"))
    for copy in map(FileClub, (tmp_path / "copy.xlsx", backup)):
        assert copy.status() == before
        assert standing(copy.run()) == standing(after)


@pytest.mark.long
def test_a_late_turn_of_a_large_club_takes_three_reads_and_one_write(google, tmp_path):
    local = FileClub.from_template(tmp_path / "large.xlsx", "joura", "--radius", 11)
    names = [f"General {number:02}" for number in range(80)]
    players = [{"Player": name, "Email": f"{name[-2:]}@club.example"} for name in names]
    for number, player in enumerate(players):
        player["Side"] = "North" if number < 40 else "South"
    local.add("Players", *players)
    local.set("Turns", 6)  # so that This turn is drawn in full
    pairs = [
        (turn, names[one], names[40 + (one + 2 * turn + game) % 40])
        for turn in range(1, 6)
        for one in range(40)
        for game in range(2)
    ]
    local.add(
        "Results", *({"Turn": t, "Player": a, "Opponent": b, "Winner": a} for t, a, b in pairs)
    )
    assert local.call("run", "--through", 4, "--no-mail").exit_code == 0
    club = SheetClub(google, google.upload(local.path))
    settle_in(open_book(club.path), as_real=True)  # which takes one more look, once
    google.calls.clear()
    assert club.run()["turn"] == 6
    (write,) = google.writes
    assert write.size <= BATCH_BYTES < 2_000_000
    assert len(google.reads) <= 3
