"""Rows of closed turns, `reopen` and `correct`."""

import pytest

from tests.club import cells
from tests.clubs import EVERYONE, MONDAY, problem_at, recipients, standing
from tests.servers.smtp_fixtures import text_of

MISHAPS = {
    "late": (lambda club: club.play(1, "Bob | Eve | Bob"), "Results!A6"),
    "changed": (lambda club: club.type("Results", "D2", "Eve"), "Results!A2"),
    "deleted": (lambda club: club.delete_row("Results", 3), "Results!A1"),
    "garbled": (lambda club: club.type("Results", "D2", "Anne-Marie"), "Results!D2"),
}


def correct(club, first, *flags, status=0):
    result = club.call("correct", "--from", first, "--no-mail", *flags)
    assert result.exit_code == status, result.output
    return result.output


@pytest.mark.parametrize("mishap", MISHAPS)
def test_a_closed_row_changes_nothing_and_is_flagged_with_the_command(club, mishap):
    before = club.through(2)
    happen, cell = MISHAPS[mishap]
    happen(club)
    after = club.run()
    assert standing(after) == standing(before)
    assert cells(after, "warning") == [cell]
    assert "--from 1" in problem_at(after, cell)
    assert "reopen" not in problem_at(after, cell)


def test_a_changed_row_is_quoted_with_its_scores_as_they_were_typed(make_club):
    club = make_club(
        Settings="Setting | Value \n Rules | Conquest",
        Claims="Take | Where \n open | adjacent",
        Players="Player \n Ann \n Bob",
        Board="Tile \n A1 \n A2 \n A3",
        Results="Turn | Player | Opponent | Score | Opponent score \n 1 | Ann | Bob | 44 | 7.5",
    )
    club.run("--through", 1)
    club.type("Results", "D2", 4)
    assert "Score 44; Opponent score 7.5" in problem_at(club.status(), "Results!A2")


def test_the_latest_turn_can_also_be_reopened(club):
    club.through(1)
    club.type("Results", "D2", "Eve")
    message = problem_at(club.status(), "Results!A2")
    assert all(words in message for words in ("--from 1", "reopen", "--through 1", "Winner Ann"))


def test_sorting_and_respelling_closed_rows_is_no_change(club):
    club.through(2)
    rows = club.rows("Results")[1:]
    for _ in rows:
        club.delete_row("Results", 2)
    club.add("Results", *([f"Turn {turn}", *map(str.upper, rest)] for turn, *rest in rows[::-1]))
    assert club.run()["problems"] == []
    before = club.snapshot()
    correct(club, 0, "--yes")
    assert club.snapshot() == before


@pytest.mark.parametrize("command", [["reopen"], ["correct", "--from", 1]])
def test_nothing_is_amended_without_a_yes(club, smtp, command):
    club.through(1)
    club.type("Results", "D2", "Eve")
    before = club.snapshot()
    said = club.call(*command, input="y\n").output
    assert all(words in said for words in ("Winner Ann", "Winner Eve", "--yes"))
    assert (club.snapshot(), smtp.messages) == (before, [])


@pytest.mark.parametrize("command", [["reopen"], ["correct", "--from", 1]])
def test_an_amendment_adds_to_the_record_and_is_told_once(club, smtp, command):
    club.through(1)
    texts = club.campaign.record.texts
    club.type("Results", "D2", "Eve")
    assert club.call(*command, "--yes").exit_code == 0
    club.run(mail=True)
    assert club.campaign.record.texts[:-1] == texts
    assert recipients(smtp.messages) == EVERYONE
    for told in (club.text("Log"), *map(text_of, smtp.messages)):
        assert "Winner Ann] became" in told
    assert club.call("verify").exit_code == 0


def test_closing_again_with_the_same_rows_gives_the_same_campaign(club):
    before = club.through(2)
    for turn in (2, 1, 0):
        club.call("reopen", "--yes", "--no-mail")
        assert club.run()["turn"] == turn
    assert club.status()["phase"] == "setup"
    assert club.call("reopen", "--yes").exit_code == 2
    assert standing(club.run("--through", 2)) == standing(before)


def test_a_row_changed_after_the_reopening_is_announced_at_the_closing(club, smtp):
    club.through(1)
    club.call("reopen", "--yes", "--no-mail")
    club.type("Results", "D2", "Eve")
    club.run("--through", 1, mail=True)
    for told in (club.text("Log"), text_of(smtp.messages[0])):
        assert "Winner Ann] became" in told


def test_reopening_set_up_frees_the_sides_and_the_board(joura):
    joura.run()
    joura.type("Players", "B3", "South")
    joura.add("Board", "C1 | Bob")
    assert len(cells(joura.run(status=1), "error")) == 2
    joura.call("reopen", "--yes", "--no-mail")
    assert joura.run("--through", 0)["scores"] == {"North": 3, "South": 6}


def test_a_correction_keeps_the_pairings_settings_and_other_dice(joura, same_dice):
    def eves_dice(report):
        return next(roll["dice"] for roll in report["conquests"] if roll["player"] == "Eve")

    joura.add("Results", "1 | Ann | Eve | Ann | A3 | 2 3", "1 | Bob | Fay | draw")
    joura.add("Results", "2 | Eve | Ann | Eve")
    before = joura.run("--through", 2)
    joura.set("Adjacent roll", 12)
    joura.type("Results", "E2", "B2")
    said = correct(joura, 1, "--yes")
    after = joura.status()
    assert "Before" in said
    assert "After" in said
    assert (after["order"], after["pairings"]) == (before["order"], before["pairings"])
    first = after["conquests"][0]
    assert (first["tile"], first["needs"], first["captured"]) == ("B2", 4, True)
    assert "Results!A2" not in cells(after, "warning")
    assert eves_dice(after) == eves_dice(before)


def test_a_correction_keeps_the_weather_and_the_standing_orders_of_the_time(audaan):
    audaan.add("Orders", "all | Ann | stay")
    audaan.add("Dice", "Turn | Roll | For | Dice", "2 | effect | A3 | 3")
    before = audaan.through(1)
    audaan.type("Orders", "C2", "sprint")
    audaan.type("Results", "D2", "Eve")
    correct(audaan, 1, "--yes")
    after = audaan.status()
    assert after["xp"] == {"Ann": 1, "Bob": 1, "Eve": 2, "Fay": 2}
    assert (after["effects"], after["positions"]["Ann"]) == (before["effects"], 5)
    assert audaan.campaign.history.closings[1].entry.warnings == []


def test_late_dice_for_the_weather_are_not_promised_a_correction(audaan):
    audaan.through(1)
    audaan.add("Dice", "Turn | Roll | For | Dice", "2 | effect | A3 | 3")
    message = problem_at(audaan.status(), "Dice!A2")
    assert "--from" not in message
    assert "--through 1" in message
    audaan.call("reopen", "--yes", "--no-mail")
    assert audaan.run("--through", 1)["effects"]["A3"] == "Dust Clouds"


def test_a_correction_stops_at_a_faulty_row_unless_told_to_skip_it(club):
    club.through(1)
    club.play(1, "Bbo | Eve | Eve")
    club.type("Results", "D2", "Eve")
    assert "Results!B4" in correct(club, 1, "--yes", status=1)
    correct(club, 1, "--yes", "--skip-errors")
    assert "Results!B4" in club.text("Log")
    assert "from 0 to 1" in correct(club, 2, "--yes", status=2)


def test_a_correction_does_not_let_in_a_player_who_joined_later(audaan):
    audaan.through(1)
    audaan.add("Players", "Gus")
    audaan.through(2)
    audaan.play(1, "Gus | Ann | Gus")
    assert "G4" in correct(audaan, 1, "--yes", status=1)


@pytest.mark.long
def test_a_play_off_that_a_correction_brings_on_gets_its_full_time(audaan):
    audaan.set("Turns", 1)
    audaan.set("First deadline", "2027-01-10 20:00")
    audaan.add("Adjustments", "Turn | Player | Change | Value", "1 | Ann | move to | 41")
    assert audaan.run("--through", 1, "--now", MONDAY)["winners"] == ["Ann"]
    audaan.add("Adjustments", "1 | Eve | move to | 41")
    correct(audaan, 1, "--yes", "--now", "2027-01-30T12:00Z")
    report = audaan.status()
    assert (report["phase"], report["deadline"]) == ("playoff", "2027-02-07T20:00:00+00:00")
    audaan.run("--through", 2)
    audaan.delete_row("Adjustments", 3)
    correct(audaan, 1, "--yes")
    assert (audaan.status()["turn"], audaan.status()["winners"]) == (1, ["Ann"])
    assert audaan.call("verify").exit_code == 0


def test_an_unplayed_game_may_be_carried_into_the_next_turn(joura):
    joura.play(1, "Ann | Eve | Ann", "Bob | Fay |")
    joura.run("--through", 1)
    joura.type("Results", "A3", 2)
    assert cells(joura.run(), "warning") == ["Results!D3"]


def test_a_late_roll_is_offered_the_turn_that_it_could_still_open(audaan):
    audaan.run("--through", 0)
    audaan.add("Dice", "Turn | Roll | For | Dice", "1 | effect | B3 | 4")
    assert problem_at(audaan.run(), "Dice!A2").endswith("Or give it Turn 2.")


def test_no_correction_is_offered_for_a_game_from_before_its_player_joined(audaan):
    audaan.add("Players", "Dan")
    audaan.run("--through", 0)
    audaan.add("Players", "Gus")
    audaan.run("--through", 1)
    audaan.play(1, "Dan | Bob | Dan", "Gus | Bob | Gus")
    report = audaan.run()
    assert "--from 1" in problem_at(report, "Results!A2")
    assert "correct" not in problem_at(report, "Results!A3")
