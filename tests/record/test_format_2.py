"""Workbooks that format 2 wrote in mid-campaign. They are never made again: clubs have theirs.

One is Conquest with banners. The other is Joura with a live draft, live challenges, the bench,
secret orders and a renamed side.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.clubs import FileClub

FROZEN = Path(__file__).parent / "format-2"
NOW = "2027-01-09T14:00Z"


@pytest.fixture(params=["conquest", "joura"])
def club(request, tmp_path, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_SECRET", (FROZEN / "secret").read_text())
    return FileClub(shutil.copy(FROZEN / f"{request.param}.xlsx", tmp_path))


def expected(club, moment):
    return json.loads((FROZEN / club.path.name).with_suffix(".json").read_text())[moment]


def test_it_opens_as_it_was_and_verifies_without_the_secret(club, monkeypatch):
    monkeypatch.delenv("CAMPAIGN_SECRET")
    assert club.rows("Record")[2] == ["format:2"]
    assert expected(club, "status").items() <= club.status().items()
    assert club.call("verify").exit_code == 0


def test_it_can_be_corrected_and_carried_on_with_the_same_dice(club):
    flags = ["--now", NOW] + ["--orders", FROZEN / "orders.xlsx"] * (club.path.stem == "joura")
    for player in ("Ann", None):
        club.type("Orders", "A20", player and 1)
        club.type("Orders", "B20", player)
        club.type("Orders", "E20" if club.path.stem == "joura" else "H20", player and "pass")
        corrected = club.call("correct", "--from", 0, "--yes", "--no-mail", *flags)
        assert "The correction is made" in corrected.output
        assert "would move" not in corrected.output
    assert expected(club, "status").items() <= club.status().items()
    assert expected(club, "finished").items() <= club.run("--through", 9, *flags).items()
    assert club.call("verify").exit_code == 0


def test_a_correction_holds_its_closed_turns_to_the_rules_that_closed_them(club):
    """A second report from one player was then the same game, and is now asked about."""

    def report_again(workbook):
        results = workbook["Results"]
        cells = [cell.value for cell in results[2]]
        results.append([*cells, "sent twice"])

    flags = ["--now", NOW] + ["--orders", FROZEN / "orders.xlsx"] * (club.path.stem == "joura")
    club.edit(report_again)
    assert "The correction is made" in club.call("correct", "--from", 1, "--yes", *flags).output
    assert expected(club, "status").items() <= club.status().items()


def test_a_run_with_nothing_new_leaves_its_entries_as_they_were(club):
    flags = ["--now", NOW] + ["--orders", FROZEN / "orders.xlsx"] * (club.path.stem == "joura")
    before = club.rows("Record")[3:]
    club.run("--through", 0, *flags)
    assert club.rows("Record")[3:] == before
