"""R8: which clock a campaign's deadlines go by."""

import pytest

from tests.club import cells
from tests.clubs import FIRST_DEADLINE, MONDAY, FileClub, problem_at


@pytest.fixture
def computer_in(monkeypatch):
    return lambda zone: monkeypatch.setattr("tzlocal.get_localzone_name", lambda: zone)


def deadline(club):
    return club.run("--now", MONDAY)["deadline"]


def test_r8_a_blank_zone_is_the_computers_at_set_up_and_stays(joura, computer_in):
    joura.set("First deadline", FIRST_DEADLINE)
    computer_in("America/New_York")
    assert deadline(joura) == "2027-01-10T20:00:00-05:00"
    computer_in("Asia/Tokyo")
    assert joura.through(1)["deadline"] == "2027-01-17T20:00:00-05:00"
    assert "Time zone" not in joura.text("Log")


def test_r8_a_google_sheet_has_a_zone_of_its_own(make_club, computer_in):
    club = make_club("joura", "google")
    club.set("First deadline", FIRST_DEADLINE)
    club.sheet.state.time_zone = "Europe/Berlin"
    computer_in("Asia/Tokyo")
    assert deadline(club) == "2027-01-10T20:00:00+01:00"


def test_r8_a_new_workbook_leaves_the_zone_blank(tmp_path, computer_in):
    computer_in("Asia/Tokyo")
    club = FileClub.from_template(tmp_path / "new.xlsx", "joura")
    assert "Tokyo" not in club.text("Settings")


@pytest.mark.parametrize(
    ("letters", "place"), [("EST", "America/New_York"), ("cet", "Paris"), ("GMT/BST", "London")]
)
def test_r8_an_abbreviation_is_an_error_once_there_is_a_deadline(joura, letters, place):
    joura.set("Time zone", letters)
    assert "Time zone" not in str(joura.run("--now", MONDAY)["problems"])
    joura.set("First deadline", FIRST_DEADLINE)
    assert place in problem_at(joura.run("--now", MONDAY, status=1), "Settings!B3")


def test_r8_a_campaign_that_goes_by_an_abbreviation_keeps_it(timed):
    timed.set("Time zone", "GMT")
    report = timed.run("--now", MONDAY)
    assert (report["deadline"], cells(report, "error")) == ("2027-01-10T20:00:00+00:00", [])


@pytest.mark.parametrize("offset", ["+05:30", "-03:00"])
def test_r8_an_offset_is_shown_as_people_write_it(timed, offset):
    timed.set("Time zone", f"UTC{offset}")
    assert deadline(timed) == f"2027-01-10T20:00:00{offset}"
    assert f"20:00 (UTC{offset})" in timed.text("This turn")
