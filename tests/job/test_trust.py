"""The Record's signature, stale copies, and the secret."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from sheets_sync.record.entries import Postponement
from tests.clubs import FileClub, assert_settled, secret_file, standing
from tests.record.forging import write_record
from tests.servers.smtp_fixtures import text_of


def append_an_entry(club, **seal):
    record = club.campaign.record.with_entry(Postponement(turn=2, at=0, text="Forged."))
    write_record(club, replace(record, **seal))


TAMPERING = {
    "garbled": lambda club: club.type("Record", "A6", "entry:AAAA"),
    "scribbled on": lambda club: club.type("Record", "C9", "hello"),
    "cut short": lambda club: club.delete_row("Record", 6),
    "deleted": lambda club: club.delete_tab("Record"),
    "emptied": lambda club: write_record(club, type(club.campaign.record)()),
    "forged": append_an_entry,
    "forged and unsigned": lambda club: append_an_entry(club, secret_mark="", signature=""),
}


def refusal(club, *flags, status=1):
    before = club.snapshot()
    result = club.call("run", "--no-mail", *flags)
    assert (result.exit_code, club.snapshot()) == (status, before), result.output
    return result.output


def named_backup(message):
    return Path(re.search(r"backup (.*?\.xlsx)", message)[1])


@pytest.mark.long
@pytest.mark.parametrize("how", TAMPERING)
def test_a_record_that_was_tampered_with_stops_the_run(club, home, how):
    club.through(1)
    before = club.status()
    TAMPERING[how](club)
    assert FileClub(named_backup(refusal(club))).status() == before
    shutil.rmtree(home / "books")  # as on a computer that has only the secret
    assert "--accept-record" in refusal(club)


def test_the_refusal_is_in_the_json_and_stops_amendments_too(joura):
    joura.through(1)
    append_an_entry(joura)
    assert [problem["cell"] for problem in joura.run(status=1)["problems"]] == ["Record!A1"]
    for command in (["check"], ["reopen", "--yes"], ["correct", "--from", 1, "--yes"]):
        assert joura.call(*command).exit_code == 1


def test_a_stale_copy_is_noticed_and_the_backup_mends_it(joura):
    joura.run()
    stale = joura.snapshot()
    before = joura.through(1)
    joura.restore(stale)
    message = refusal(joura)
    assert "stale" in message
    shutil.copy(named_backup(message), joura.path)
    assert joura.run() == before


def test_some_other_workbook_saved_over_the_campaign_is_noticed(joura):
    joura.run()
    FileClub(joura.path, {"Shopping": "Dice | 12"})
    assert named_backup(refusal(joura)).is_file()
    refusal(joura, "--accept-record")


def test_accepting_a_record_is_public_and_rerolls_nothing(club, smtp):
    before = club.through(1)
    club.delete_row("Record", 6)
    assert standing(club.run("--accept-record", mail=True)) == standing(before)
    for told in (club.text("Log"), text_of(smtp.messages[0]), club.call("verify").output):
        assert "failed its check" in told
    assert_settled(club)


def test_the_overrides_log_nothing_when_nothing_is_wrong(joura):
    joura.run()
    assert_settled(joura, "--accept-record", "--new-secret")


@pytest.mark.parametrize("other", [None, "another secret"])
def test_a_missing_or_different_secret_stops_the_run_until_overridden(club, home, other):
    club.through(1)
    secret_file(home).unlink()
    if other:
        (home / "secret").write_text(other)
    assert "--add FILE" in refusal(club, "--accept-record", status=2)
    assert list(home.glob("secrets/*")) == []
    assert club.run("--through", 2, "--new-secret")["turn"] == 3
    assert "new secret" in club.text("Log")
    assert club.call("verify").exit_code == 0
    assert_settled(club)


def test_a_new_secret_while_a_turn_is_reopened_keeps_its_dice(joura, home):
    before = joura.through(1)
    joura.call("reopen", "--yes", "--no-mail")
    secret_file(home).unlink()
    assert standing(joura.run("--through", 1, "--new-secret")) == standing(before)
    joura.through(2)
    assert joura.call("verify").exit_code == 0


def test_the_workbook_and_the_secret_are_all_that_another_computer_needs(
    joura, home, tmp_path, monkeypatch
):
    joura.through(1)
    monkeypatch.setenv("CAMPAIGN_SECRET", secret_file(home).read_text())
    monkeypatch.setenv("CAMPAIGN_HOME", str(tmp_path / "elsewhere"))
    assert joura.through(2)["turn"] == 3
    monkeypatch.setenv("CAMPAIGN_HOME", str(home))
    assert_settled(joura)


def test_a_player_needs_no_secret_and_no_home_folder(club, tmp_path, monkeypatch):
    club.through(1)
    report = club.status()
    monkeypatch.setenv("CAMPAIGN_HOME", str(tmp_path / "player"))
    assert club.status() == report
    assert club.call("export", tmp_path / "copy.xlsx").exit_code == 0
    assert club.call("verify").exit_code == 0
    assert not (tmp_path / "player").exists()


def test_a_newer_format_asks_for_an_upgrade(joura):
    joura.run()
    joura.type("Record", "A3", "format:4")
    assert "upgrade" in refusal(joura, "--accept-record", status=2)
    assert [joura.call(command).exit_code for command in ("status", "verify")] == [2, 2]
