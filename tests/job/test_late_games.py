"""G9: a game that comes after its turn has closed counts exactly once, or is named in a problem."""

import shutil

import pytest

from tests.club import cells
from tests.clubs import EVERYONE, JUST_AFTER, FileClub, problem_at, recipients
from tests.servers.smtp_fixtures import ORGANISER, text_of

ANN, BOB, EVE, FAY, _ = EVERYONE
CONQUEST = {
    "Settings": "Setting | Value \n Rules | Conquest \n Pairings | attacks",
    "Board": "Tile | Owner \n A1 | Ann \n A2 | Eve \n A3 | Eve \n C1 | Bob \n C2 | Fay \n C3 | Fay",
    "Claims": "Take | Where | Cost \n loser's | anywhere | stake",
    "Earnings": "For | Gives | Amount \n win | gold | 100",
    "Results": "Turn | Player | Opponent | Winner | Stake | Game",
    "Orders": "Turn | Player | Attack next \n 0 | Ann | A2",
}


def games(club):
    return [(game.turn, *sorted(game.players), *game.victors) for game in club.campaign.state.games]


def correct(club, turn):
    result = club.call("correct", "--from", turn, "--yes", "--no-mail")
    assert result.exit_code == 0, result.output


@pytest.fixture
def late(joura):
    """Turn 1 has closed with Bob's game, and then Ann reports hers, in row 3."""
    joura.play(1, "Bob | Fay | draw")
    joura.run("--through", 1)
    joura.play(1, "Ann | Eve | Ann")
    return joura


def test_g9_a_late_game_is_told_once_and_counts_once_as_the_open_turns_first(club, smtp):
    club.run("--through", 1)
    club.play(2, "Bob | Fay | Fay")
    club.play(1, "Ann | Eve | Ann")
    club.set("Quorum percent", 100)
    assert "count in turn 2" in problem_at(club.run(mail=True), "Results!A3")
    club.play(1, "Eve | Ann | Ann")
    club.run(mail=True)
    assert ["campaign correct" in text_of(each) for each in smtp.messages] == [False, False, True]
    assert recipients(smtp.take()) == [ANN, EVE, ORGANISER]

    assert club.run("--through", 2, mail=True)["problems"] == []
    assert "You beat Eve in a late game from turn 1" in text_of(smtp.to(ANN)[0])
    assert club.run("--through", 3)["problems"] == []
    assert games(club) == [(2, "Ann", "Eve", "Ann"), (2, "Bob", "Fay", "Fay")]
    assert club.call("verify").exit_code == 0


def test_g9_it_goes_against_its_own_turns_limit_and_moves_no_die(late, tmp_path):
    late.play(2, "Ann | Eve | Ann", "Ann | Fay | draw")
    without = FileClub(shutil.copy(late.path, tmp_path / "without.xlsx"))
    without.delete_row("Results", 3)
    first, second = late.run("--through", 2)["conquests"][:2]
    assert [first["turn"], second["turn"]] == [2, 2]
    assert second["dice"] == without.run("--through", 2)["conquests"][0]["dice"]
    assert len(games(late)) == 4


def test_g9_it_counts_towards_no_quorum_and_reports_no_pairing(timed):
    timed.set("Unplayed game", "lapses")
    timed.run("--through", 1, "--now", JUST_AFTER)
    timed.play(1, "Ann | Eve | Ann", "Bob | Fay | Bob")
    assert timed.run("--now", "2027-01-17T20:01Z")["turn"] == 2
    timed.set("Unplayed game", "draw")
    pairings = timed.status()["pairings"]
    timed.run("--through", 2)
    assert len(games(timed)) == 2 + len(pairings)


def test_g9_a_fixture_that_gets_its_winner_is_a_late_game(joura):
    joura.play(1, "Ann | Eve")
    joura.run("--through", 1)
    joura.type("Results", "D2", "Ann")
    assert joura.run("--through", 3)["problems"] == []
    assert games(joura) == [(2, "Ann", "Eve", "Ann")]


def test_g9_a_second_report_is_no_late_game_but_a_rematch_is(late, smtp):
    late.run("--through", 2)
    late.play(1, "Eve | Ann | Ann", "Fay | Bob | Fay", "Eve | Ann | Eve | | | | | 2")
    report = late.run("--through", 3, mail=True)
    assert cells(report, "warning") == ["Results!A4", "Results!A5"]
    assert games(late)[1:] == [(2, "Ann", "Eve", "Ann"), (3, "Ann", "Eve", "Eve")]
    assert ["disagree" in text_of(letter) for letter in smtp.to(BOB)] == [False, True]


@pytest.mark.parametrize("turns_closed", [1, 2, 3])
def test_g9_a_correction_from_its_own_turn_counts_it_there_instead(late, turns_closed):
    late.run("--through", turns_closed)
    correct(late, 1)
    assert late.run("--through", 4)["problems"] == []
    assert games(late) == [(1, "Bob", "Fay"), (1, "Ann", "Eve", "Ann")]


def test_g9_a_later_correction_keeps_it_where_it_counted_with_its_dice(late):
    (roll,) = late.run("--through", 2)["conquests"][:1]
    late.play(2, "Ann | Eve | draw")
    late.type("Results", "G3", "yes")
    assert "--from 2" in problem_at(late.status(), "Results!A3")
    correct(late, 2)
    after = late.status()["conquests"][0]
    assert (after["dice"], after["modifier"]) == (roll["dice"], roll["modifier"] + 1)
    assert games(late)[1:] == [(2, "Ann", "Eve", "Ann"), (2, "Ann", "Eve")]


@pytest.mark.parametrize(("reopenings", "counted_in"), [(1, 2), (2, 1)])
def test_g9_a_reopening_takes_it_back(late, reopenings, counted_in):
    late.run("--through", 2)
    for _ in range(reopenings):
        late.call("reopen", "--yes", "--no-mail")
    assert cells(late.run("--through", 3), "error") == []
    assert games(late)[1:] == [(counted_in, "Ann", "Eve", "Ann")]


@pytest.mark.parametrize("why", ["unplayed", "limit", "name", "turn"])
def test_g9_one_that_may_count_twice_is_an_error_with_two_ways_out(joura, why):
    joura.set("Unplayed game", "draw" if why == "unplayed" else "lapses")
    joura.play(1, "Bob | Fay | Bob", *["Bob | Eve | Bob"] * (why == "limit"))
    joura.play(2, "Ann | Fay | Ann")
    joura.run("--through", 2)
    cell = {"name": "D2", "turn": "D3"}.get(why, f"D{len(joura.rows('Results')) + 1}")
    match why:
        case "unplayed":
            joura.play(1, "Ann | Eve | Ann")
        case "limit":
            joura.play(1, "Bob | Fay | Fay | | | | | 2")
        case "name":
            joura.type("Results", "C2", "Eve")
        case "turn":
            joura.type("Results", "A3", 1)
    counted, snapshot = games(joura), joura.snapshot()
    message = problem_at(joura.run("--through", 3, status=1), f"Results!{cell}")
    assert "campaign correct" in message
    assert f"clear Results!{cell}" in message
    if why != "limit":
        joura.restore(snapshot)
        shutil.rmtree(joura.book_folder.path)
        copy = FileClub(shutil.copy(joura.path, joura.path.with_name("other.xlsx")))
        correct(copy, 1)
        assert copy.status()["problems"] == []
    joura.type("Results", cell, None)
    assert cells(joura.status(), "error") == []
    assert games(joura) == counted


def test_g9_a_skipped_row_is_no_late_game_until_it_is_changed(joura):
    joura.play(1, "Ann | Evv | Ann", "Bob | Fay | Bob", "Fay | Bob | Fay")
    joura.run("--through", 1, "--skip-errors")
    joura.type("Players", "D4", "Evv")
    assert len(cells(joura.run("--through", 2), "warning")) == 3
    assert games(joura) == []
    joura.type("Results", "C2", "Eve")
    joura.type("Results", "D4", "Bob")
    assert joura.run("--through", 4)["problems"] == []
    assert games(joura) == [(3, "Ann", "Eve", "Ann"), (3, "Bob", "Fay", "Bob")]


@pytest.mark.parametrize("setting", [("Late games", "lapse"), ("Turns", 1)])
def test_g9_one_that_cannot_count_next_is_told_to_the_organiser_at_once(joura, smtp, setting):
    joura.set(*setting)
    joura.run("--through", 1)
    joura.play(1, "Ann | Eve | Ann")
    for _ in range(2):
        assert "counts for nothing" in problem_at(joura.run(mail=True), "Results!A2")
    assert ["campaign correct" in text_of(letter) for letter in smtp.to(ORGANISER)] == [True]
    joura.run("--through", 2)
    assert games(joura) == []
    correct(joura, 1)
    assert games(joura) == [(1, "Ann", "Eve", "Ann")]


def test_r9_a_change_to_a_closed_game_is_told_to_the_organiser_once(joura, smtp, discord):
    joura.through(1)
    for change in (
        lambda: joura.type("Results", "D3", "Bob"),
        lambda: joura.delete_row("Results", 2),
    ):
        change()
        joura.run(mail=True)
        joura.run(mail=True)
        assert recipients(smtp.take()) == [ORGANISER]
    assert discord.posts == []


@pytest.mark.parametrize("pairings", ["attacks", "banners"])
def test_g9_it_keeps_its_pairings_stake(make_club, pairings):
    club = make_club(**CONQUEST)
    if pairings == "banners":
        club.set("Pairings", "banners")
        club.set("Tiles defend themselves", "yes")
        club.type("Orders", "C1", "Move to")
    club.run("--through", 1)
    club.play(1, "Eve | Ann | Ann")
    report = club.run("--through", 3)
    assert (report["owners"]["A2"], report["stocks"]["Ann"]["gold"]) == ("Ann", 100)
    assert [p for p in report["problems"] if p["cell"].startswith("Results")] == []


def test_g9_a_late_game_against_an_outsider_goes_by_its_own_turns_limit(audaan):
    audaan.play(1, "Ann | Outsider | Ann")
    audaan.run("--through", 1)
    audaan.play(1, "Ann | Outsider Zed | Ann", "Bob | Outsider | Bob")
    audaan.play(2, "Ann | Outsider | Ann", "Bob | Outsider | Bob")
    points = {
        m["player"]: m["points"] for m in audaan.run("--through", 2)["moves"] if m["turn"] == 2
    }
    assert (points["Ann"], points["Bob"]) == (2, 4)


def test_g9_a_late_game_of_someone_who_has_left_counts(late):
    late.type("Players", "E2", 1)
    assert cells(late.run("--through", 2), "error") == []
    assert games(late)[1:] == [(2, "Ann", "Eve", "Ann")]


def test_g4_a_run_gives_one_count_of_a_leavers_tiles(joura):
    joura.run()
    joura.type("Players", "E4", 1)
    joura.add("Adjustments", "Turn | Player | Change | Value", "1 | Fay | give tile | A3")
    assert "2 tiles" in problem_at(joura.run("--through", 1), "Players!E4")


def test_g9_a_faulty_late_game_holds_nothing_but_its_players_hear(late, smtp):
    late.type("Results", "C3", "Evv")
    late.run(mail=True)
    assert recipients(smtp.messages) == [ANN, ORGANISER]
    assert "Did you mean Eve?" in text_of(smtp.to(ANN)[0])


def test_g9_rows_that_format_2_skipped_hold_no_later_turn(joura, smtp, monkeypatch):
    joura.play(1, "Ann | Evv | Ann", "Bob | Fay | Bob", "Fay | Bob | Fay")
    with monkeypatch.context() as as_format_2:
        as_format_2.setattr("sheets_sync.campaign.late_games.LateGames.marks_of", lambda *_: [])
        joura.run("--through", 1, "--skip-errors")
    assert (len(cells(joura.run(mail=True), "warning")), smtp.messages) == (3, [])
    joura.type("Results", "D4", "Bob")
    joura.run("--through", 2)
    assert games(joura) == [(2, "Bob", "Fay", "Bob")]


def test_g9_a_row_that_format_2_skipped_does_not_count_once_it_can_be_read(joura, monkeypatch):
    joura.play(1, "Ann | Evv | Ann", "Bob | Fay | Bob")
    with monkeypatch.context() as as_format_2:
        as_format_2.setattr("sheets_sync.campaign.late_games.LateGames.marks_of", lambda *_: [])
        joura.run("--through", 1, "--skip-errors")
    joura.type("Players", "D4", "Evv")  # under Aliases
    assert "the organiser skipped" in joura.run()["problems"][0]["message"]
    joura.run("--through", 2)
    assert games(joura)[1:] == []
    joura.type("Results", "C2", "Eve")
    joura.run("--through", 3)
    assert games(joura)[1:] == [(3, "Ann", "Eve", "Ann")]


def test_g9_a_rematch_is_not_taken_for_a_counted_row_that_has_been_garbled(joura):
    joura.through(1)
    joura.type("Results", "C2", "Evv")
    joura.play(1, "Ann | Eve | Ann")
    assert cells(joura.run(status=1), "error") == ["Results!D4"]
