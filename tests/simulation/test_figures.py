"""Positions whose true chances are known."""

import pytest

from tests.club import AUDAAN, Club
from tests.simulation.positions import duel, is_near, last_dash, simulate

# The winner takes the tile on 4 or more. After two ones, the loser is in the winner's shoes.
TAKES, LOSES = (33 / 36) / (1 - 1 / 36**2), (33 / 36**2) / (1 - 1 / 36**2)


def test_an_even_duel_is_even(tmp_path):
    report = simulate(duel(tmp_path), runs=400)
    assert is_near(report["sides"]["North"], (TAKES + LOSES) / 2)
    assert is_near(report["tie"], 1 - TAKES - LOSES)
    assert is_near(report["someone_landless"], TAKES + LOSES)
    assert sum(side["times"] for side in report["sides"].values()) + report["tie"]["times"] == 400
    assert report["shared_best_general"] == report["tie"]
    assert report["landless"]["Eve"] == report["sides"]["North"]
    assert report["leading_side_wins"] is None


def test_a_reported_game_stands_and_is_not_played_again(tmp_path):
    club = duel(tmp_path)
    club.run()
    club.add("Results", "1 | Eve | Ann | Ann")
    assert is_near(simulate(club, runs=400)["sides"]["North"], TAKES)


def test_a_game_without_a_winner_is_still_to_play(tmp_path):
    club = duel(tmp_path)
    club.add("Results", "1 | Eve | Ann")
    assert is_near(simulate(club, runs=400)["someone_landless"], TAKES + LOSES)


def test_the_leader_after_turn_2_is_taken_from_turns_already_closed(tmp_path):
    club = duel(tmp_path)
    club.set("Turns", 4)
    club.add("Results", "1 | Ann | Eve | Ann | | 6 6")
    club.run("--through", 3)
    assert simulate(club)["leading_side_wins"]["chance"] == 1

    club.add("Adjustments", "Turn | Player | Change | Value")
    club.add("Adjustments", "4 | Eve | give tile | A1", "4 | Eve | give tile | A2")
    report = simulate(club)
    assert report["leading_side_wins"]["chance"] == report["leading_general_wins"]["chance"] == 0
    assert report["best_general"]["Eve"]["chance"] == 1


def test_only_a_win_pays_for_the_last_edge(tmp_path):
    report = simulate(last_dash(tmp_path, Ann=27, Bob=92), "--games", 1, runs=200)
    assert is_near(report["players"]["Ann"]["arrives"], 1 / 2)
    assert report["players"]["Bob"]["arrives"]["chance"] == 0
    assert report["nobody_arrives"]["times"] == 200 - report["players"]["Ann"]["arrives"]["times"]
    assert report["contest"]["chance"] == 0


@pytest.mark.parametrize("others", [{"Bob": 92}, {"Bob": 92, "Eve": 5}])
def test_everyone_gets_exactly_their_games_however_many_play(tmp_path, others):
    settings = ("Movement per win | 0", "Edge cost | 3", "Outside games | 3")
    club = last_dash(tmp_path, *settings, Ann=27, **others)
    club.add("Results", "1 | Ann | Outsider | Ann")
    assert simulate(club, "--games", 2)["players"]["Ann"]["arrives"]["chance"] == 0
    assert simulate(club, "--games", 3)["players"]["Ann"]["arrives"]["chance"] == 1


def test_a_standing_order_stands(tmp_path):
    club = last_dash(tmp_path, Ann=27, Bob=92)
    assert simulate(club)["nobody_arrives"]["chance"] == 0
    club.add("Orders", "all | Ann | stay")
    assert simulate(club)["nobody_arrives"]["chance"] == 1


def test_three_on_one_corner_play_off_on_equal_terms(tmp_path):
    settings = ("Loser may take a spaceport corner | no", "Line cost | 2")
    report = simulate(last_dash(tmp_path, *settings, Ann=27, Bob=27, Eve=27), runs=150)
    assert report["contest"]["chance"] == report["play_off"]["chance"] == 1
    arrivals = [player["arrives"] for player in report["players"].values()]
    assert sum(figure["times"] for figure in arrivals) == 150
    assert all(is_near(figure, 1 / 3) for figure in arrivals)


def test_a_contest_that_cannot_be_settled_is_given_up(tmp_path):
    club = last_dash(tmp_path, "Loser may take a spaceport corner | no", Ann=1, Bob=1)
    club.add("Board", "Tile | Features", "A1 | Spaceport")
    assert "never settled in 100%" in simulate(club, runs=2)["advice"][0]


def test_typed_starts_are_named_and_dealt_ones_are_drawn_afresh(tmp_path):
    players = "Player | Start | Last turn \n Ann | 5 \n Bob \n Eve \n Fay | 62 | 2"
    report = simulate(Club(tmp_path / "race.xlsx", AUDAAN | {"Players": players}))
    starts = {name: player["start"] for name, player in report["players"].items()}
    assert starts == {"Ann": 5, "Bob": None, "Eve": None}
    assert report["starts"]["5"] == {"edges": 5, "arrives": report["players"]["Ann"]["arrives"]}
    assert [start["arrives"]["out_of"] for start in report["starts"].values()] == [20, 20, 20]
