"""Workbooks and a home folder that format 1 wrote in mid-campaign.

They are never made again: clubs have theirs. If a test here fails, the change would break a
campaign in progress.
"""

import hashlib
import json
import shutil
from pathlib import Path

import msgspec
import pytest

from rules.rows import Row
from sheets_sync.job.amend import Corrector
from sheets_sync.record.entries import ClosingEntry, store_events, store_rows
from sheets_sync.record.history import ClosedTurn
from tests.clubs import MONDAY, TABS, FileClub, recipients, standing
from tests.record.forging import as_json
from tests.servers.smtp_fixtures import files_of

FROZEN = Path(__file__).parent / "format-1"


@pytest.fixture(params=TABS)
def club(request, tmp_path, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_SECRET", (FROZEN / "secret").read_text())
    return FileClub(shutil.copy(FROZEN / f"{request.param}.xlsx", tmp_path))


def expected(club):
    return json.loads((FROZEN / club.path.name).with_suffix(".json").read_text())


def as_stored(value):
    return json.loads(msgspec.json.encode(value))


def holds(whole, part):
    """Whether the first has all that the second has, at every depth."""
    if isinstance(part, dict):
        return all(key in whole and holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        added = whole[len(part) :]  # an event's later fields
        return len(whole) >= len(part) and not any(added) and all(map(holds, whole, part))
    return whole == part


def test_it_opens_as_it_was_and_verifies_without_the_secret(club, monkeypatch):
    monkeypatch.delenv("CAMPAIGN_SECRET")
    frozen, report = expected(club), club.status()
    # Both had a trial taken back, after which format 1's version wrongly gave no turn a deadline.
    del frozen["status"]["deadline"]
    assert frozen["status"].items() <= report.items()
    assert not any("closed" in problem["message"] for problem in report["problems"])
    verified = club.call("verify")
    assert (verified.exit_code, frozen["digest"] in verified.output) == (0, True)


def test_every_kind_of_entry_outcome_row_and_setting_is_read_whole(club):
    record, outcomes, tabs = club.campaign.record, set(), set()
    stored = as_json(record)
    kinds = {"closing", "reopening", "correction", "postponement", "override"}
    assert {entry["type"] for entry in stored} == kinds
    for entry, raw in zip(record.entries, stored, strict=True):
        assert holds(as_stored(entry), raw)
    for closed in (
        ClosedTurn(entry) for entry in record.entries if isinstance(entry, ClosingEntry)
    ):
        assert closed.entry.settings.keys() <= closed.ruleset.default_settings().keys()
        for then, now in zip(closed.entry.events, store_events(closed.events), strict=True):
            filled = {k: v for k, v in (then.outcome or {}).items() if (k, v) != ("winners", [])}
            assert (then.kind, filled) == (now.kind, as_stored(now.outcome or {}))
            outcomes.add(then.kind)
        assert as_stored(store_rows(closed.rows_of(Row))) == closed.entry.rows
        tabs.update(closed.entry.rows)
    assert (sorted(outcomes - {""}), sorted(tabs)) == (
        expected(club)["outcomes"],
        expected(club)["tabs"],
    )


def test_its_turns_replay_as_they_were_published(club):
    corrector = Corrector(club.campaign, b"")
    assert not any(map(corrector.drift, corrector.history.closings))


def test_it_can_be_corrected_and_carried_on_to_the_end(club):
    before = club.status()
    assert standing(club.run("--through", 0)) == standing(before)
    club.type("Results", "D2", "draw")
    assert club.call("correct", "--from", 1, "--yes", "--no-mail").exit_code == 0
    club.type("Results", "D2", "Ann")
    assert club.call("correct", "--from", 1, "--yes", "--no-mail").exit_code == 0
    assert standing(club.status()) == standing(before)
    report = club.run("--through", 6)
    assert (report["phase"], report["winners"]) == ("finished", expected(club)["winners"])
    finished = json.loads((FROZEN / f"{club.path.stem}-finished.json").read_text())
    assert finished.items() <= report.items()
    assert club.call("verify").exit_code == 0


AT_HOME = json.loads((FROZEN / "club" / "club.json").read_text())


@pytest.fixture
def at_home(tmp_path, home):
    """Joura with turn 1 closed, its secret in the home folder, and Eve's mail still owed."""
    club = FileClub(shutil.copy(FROZEN / "club" / "club.xlsx", tmp_path))
    shutil.copytree(FROZEN / "club" / "home", home)
    # A workbook's folder is named after its path, which differs on every computer.
    (folder,) = (home / "books").iterdir()
    place = hashlib.sha256(bytes(club.path.resolve())).hexdigest()[:10]
    folder.rename(folder.with_name(f"club-{place}"))
    return club


def test_the_home_folder_sends_just_the_mail_that_it_owes(smtp, at_home):
    report = at_home.run("--now", MONDAY, "--through", 1, mail=True)
    assert AT_HOME["status"].items() <= report.items()
    (message,) = smtp.take()
    assert (message.recipient, len(files_of(message))) == ("eve@club.example", 2)
    at_home.run("--now", MONDAY, "--through", 1, mail=True)
    assert recipients(smtp.take()) == []


def test_the_home_folder_still_notices_a_stale_copy(at_home, home):
    stale = min(home.glob("books/*/backups/*-turn-1.xlsx"))
    shutil.copy(stale, at_home.path)
    assert "older" in at_home.run(status=1)["problems"][0]["message"]


def test_the_home_folder_corrects_carries_on_and_verifies_with_the_same_dice(at_home):
    for winner in ("draw", "Ann"):
        at_home.type("Results", "D2", winner)
        assert at_home.call("correct", "--from", 1, "--yes", "--no-mail").exit_code == 0
    assert AT_HOME["status"].items() <= at_home.status().items()
    assert AT_HOME["next turn"].items() <= at_home.run("--through", 2, "--now", MONDAY).items()
    assert at_home.call("verify").exit_code == 0


def test_a_column_that_format_1_did_not_read_changes_no_roll_that_it_published(at_home):
    at_home.type("Results", "F1", "Dice rolled")
    at_home.type("Results", "F2", "1 2")
    at_home.add("Orders", "1 | Fay | | | B1")
    assert "is made" in at_home.call("correct", "--from", 1, "--yes", "--no-mail").output
    assert at_home.status()["conquests"][:2] == AT_HOME["status"]["conquests"]
