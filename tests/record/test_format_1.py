"""Workbooks that format 1 wrote in mid-campaign. They are never made again: clubs have theirs.

If a test here fails, the change would break a campaign in progress.
"""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from rules.rows import Row
from sheets_sync.record.entries import Closing, store_event, store_row
from sheets_sync.record.history import Closed
from tests.job.clubs import TABS, FileClub, standing
from tests.record.forging import as_json

FROZEN = Path(__file__).parent / "format-1"


@pytest.fixture(params=TABS)
def club(request, tmp_path, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_SECRET", (FROZEN / "secret").read_text())
    return FileClub(shutil.copy(FROZEN / f"{request.param}.xlsx", tmp_path))


def expected(club):
    return json.loads((FROZEN / club.path.name).with_suffix(".json").read_text())


def as_stored(value):
    return json.loads(msgspec.json.encode(value))


def test_it_opens_as_it_was_and_verifies_without_the_secret(club, monkeypatch):
    monkeypatch.delenv("CAMPAIGN_SECRET")
    frozen, report = expected(club), club.status()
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
        assert raw.items() <= as_stored(entry).items()
    for closed in (Closed(entry) for entry in record.entries if isinstance(entry, Closing)):
        assert closed.entry.settings.keys() <= closed.ruleset.default_settings().keys()
        for then, now in zip(closed.entry.events, map(store_event, closed.events), strict=True):
            assert (then.outcome or {}).items() <= as_stored(now.outcome or {}).items()
            outcomes.add(then.kind)
        rows = [as_stored(store_row(row)) for row in closed.rows_of(Row)]
        assert all(row in rows for tab in closed.entry.rows.values() for row in tab)
        tabs.update(closed.entry.rows)
    assert (sorted(outcomes - {""}), sorted(tabs)) == (
        expected(club)["outcomes"],
        expected(club)["tabs"],
    )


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
    assert club.call("verify").exit_code == 0
