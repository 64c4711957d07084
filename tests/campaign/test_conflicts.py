"""Two writers at once: a sync program's conflicted copies, and Google's spare tabs."""

import shutil

import pytest

from tests.club import call, cells
from tests.clubs import JUST_AFTER, MONDAY, FileClub


def copy_of(club):
    name = f"{club.path.stem} (Bob's conflicted copy 2027-01-05).xlsx"
    return FileClub(shutil.copy(club.path, club.path.with_name(name)))


@pytest.fixture
def copy(timed):
    """The only game of the turn is in the copy alone."""
    copy = copy_of(timed)
    copy.play(1, "Ann | Eve | Ann")
    return copy


def test_a_row_that_only_a_copy_has_holds_the_turn_open_until_it_is_copied_over(timed, copy):
    report = timed.run("--now", JUST_AFTER, status=1)
    (problem,) = report["problems"]
    assert copy.path.name in problem["message"]
    assert "row 2 of Results" in problem["message"]
    assert report["deadline"].startswith("2027-01-10")  # it is not taken for a holiday
    timed.play(1, "Eve | Ann | Ann | A3")
    assert timed.run("--now", JUST_AFTER)["turn"] == 2


def test_moving_the_copy_away_lets_the_turn_close(timed, copy):
    timed.play(1, "Bob | Fay | Bob")
    timed.run("--now", JUST_AFTER, status=1)
    copy.path.unlink()
    assert timed.run("--now", JUST_AFTER)["turn"] == 2


def test_skipping_the_row_is_logged(timed, copy):
    assert timed.run("--through", 1, "--skip-errors")["turn"] == 2
    assert copy.path.name in timed.text("Log")


def test_a_copy_that_turns_up_is_noticed_though_the_workbook_has_not_changed(timed):
    timed.run("--now", MONDAY)
    copy_of(timed).play(1, "Ann | Zed | Ann")
    timed.run("--now", MONDAY, status=1)


def test_a_copy_that_is_only_behind_holds_nothing_up(timed):
    timed.play(1, "Ann | Eve")
    copy_of(timed)
    timed.type("Results", "D2", "Ann")
    assert timed.run("--through", 1)["turn"] == 2


def test_another_campaign_with_such_a_name_is_no_copy(joura):
    other = copy_of(joura)
    other.run()
    other.play(1, "Ann | Eve | Ann")
    assert cells(joura.run(), "error") == []


def test_a_spare_record_holds_the_turn_only_if_it_has_something_more(make_club):
    club = make_club("joura", "google")
    club.run()
    earlier = club.sheet.rows("Record")
    club.through(1)
    club.sheet.add_tab("Record_conflict123456", earlier)
    assert cells(club.run(), "warning") == ["'Record_conflict123456'!A1"]

    club.delete_tab("Record_conflict123456")
    club.sheet.add_tab("Record_conflict7", [*earlier, earlier[-1]])
    report = club.run("--through", 2, status=1)
    assert cells(report, "error") == ["'Record_conflict7'!A1"]


@pytest.mark.parametrize("way_out", ["copy over", "skip"])
def test_a_copy_that_turns_up_after_the_closing_has_late_games(joura, tmp_path, way_out):
    joura.run()
    joura.play(1, "Bob | Fay | Bob")
    copy = copy_of(joura)
    copy.play(1, "Ann | Eve | Ann")
    on_its_way = copy.path.rename(tmp_path / "on its way")
    joura.type("Results", "D2", "Fay")
    joura.run("--through", 1)
    on_its_way.rename(copy.path)

    (problem,) = joura.run(status=1)["problems"]
    assert "row 3 of Results" in problem["message"]
    if way_out == "skip":
        joura.run("--through", 2, "--skip-errors")
    else:
        joura.play(1, "Ann | Eve | Ann")
    assert joura.run("--through", 3)["problems"] == []
    assert len(joura.campaign.state.games) == (1 if way_out == "skip" else 2)


def test_a_sister_that_is_not_set_up_is_no_copy(joura):
    joura.run()
    sister = FileClub(joura.path.with_stem(f"{joura.path.stem}-AOS"))
    assert call("new", "joura", sister.path, "--like", joura.path).exit_code == 0
    sister.add("Results", {"Turn": 1, "Player": "Ann", "Opponent": "Eve", "Winner": "Ann"})
    assert cells(joura.run(), "error") == []
