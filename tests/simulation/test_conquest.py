"""Conquest positions whose true chances are known."""

from tests.club import Club
from tests.simulation.positions import duel, is_near, simulate

STAKES = "Take | Where | Cost \n loser's | anywhere | stake \n open | anywhere | stake"


def conquest(path, *settings, **tabs):
    """One turn, in which Ann and Eve have a tile each and a win takes the loser's."""
    usual = {
        "Settings": "\n".join(["Setting | Value | From turn", "Rules | Conquest", *settings]),
        "Players": "Player \n Ann \n Eve",
        "Board": "Tile | Owner \n A1 | Ann \n A2 | Eve",
        "Earnings": "For | Gives | Amount \n win | claims | 1",
        "Claims": "Take | Where \n loser's | anywhere",
        "Results": "Turn | Player | Opponent | Winner | Stake",
        "Orders": "Turn | Player | Draft picks",
    }
    club = Club(path / "club.xlsx", usual | tabs)
    if not any(setting.startswith("Turns") for setting in settings):
        club.set("Turns", 1)
    return club


def games_by_turn(report):
    return [turn["games_each"] for turn in report["turns"].values()]


def test_free_games_are_as_many_as_asked_for_and_allowed(tmp_path):
    club = conquest(tmp_path, "Turns | 2", "Most games | 2 | 2")
    assert games_by_turn(simulate(club, "--games", 3)) == [3, 2]


def test_each_turn_is_paired_by_its_own_settings(tmp_path):
    club = conquest(tmp_path, "Turns | 2", "Pairings | challenges | 2")
    assert games_by_turn(simulate(club, "--games", 3)) == [3, 1]


def test_a_third_of_wins_are_by_the_largest_margin(tmp_path):
    club = conquest(tmp_path, Earnings="For | Gives | Amount \n win by 20 | claims | 1")
    assert is_near(simulate(club, "--games", 1, runs=300)["war"], 11 / 30)


def test_a_free_game_is_played_for_one_player_s_tile(tmp_path):
    club = conquest(tmp_path, Claims=STAKES, Earnings="For | Gives | Amount")
    report = simulate(club, "--games", 1, runs=200)
    assert is_near(report["tie"], 1 / 2)
    assert is_near(report["sides"]["Ann"], 1 / 4)


def test_each_side_of_a_battle_is_as_likely_to_win(tmp_path):
    club = conquest(
        tmp_path,
        "Pairings | banners",
        "Without an order | advance",
        Players="Player \n Ann \n Bob \n Eve",
        Board="Tile | Owner | Features \n A2 | Ann | Capital \n B1 | Bob | Capital \n B2 \n"
        "B3 | Eve | Capital",
        Terrain="Feature | Safe \n Capital | yes",
        Claims=STAKES,
    )
    report = simulate(club, runs=150)
    assert all(is_near(side, 1 / 3) for side in report["sides"].values())
    assert (report["has_a_game"]["chance"], report["games"]) == (1, None)


def test_banners_that_never_march_are_pointed_out(tmp_path):
    report = simulate(conquest(tmp_path, "Pairings | banners", Claims=STAKES), runs=50)
    assert report["has_a_game"]["chance"] == 0
    assert "set Without an order to advance" in " ".join(report["advice"])


def test_a_seat_that_gets_the_prize_is_pointed_out(tmp_path):
    board, terrain = (
        "Tile | Features \n A1 \n A2 | Throne",
        "Feature | Worth | Safe \n Throne | 5 | y",
    )
    report = simulate(conquest(tmp_path, Board=board, Terrain=terrain))
    seats = {seat: (s["tile"], s["wins"]["chance"]) for seat, s in report["seats"].items()}
    assert seats == {"1": ("A2", 1), "2": ("A1", 0)}
    assert "The seats are unfair" in " ".join(report["advice"])


def test_win_at_that_is_met_at_once_is_pointed_out(tmp_path):
    report = simulate(conquest(tmp_path, "Turns | 3", "Win at | 2"), "--games", 1)
    assert report["win_at_reached"]["chance"] == 1
    assert "over after one turn 100%" in " ".join(report["advice"])


def test_live_challenges_stand_and_the_rest_are_paired(tmp_path):
    players = "Player \n Ann \n Bob \n Eve \n Fay"
    board = "Tile | Owner \n A1 | Ann \n A2 | Bob \n A3 | Eve \n A4 | Fay"
    settings = ("Pairings | challenges", "Challenges | live")
    club = conquest(tmp_path, *settings, Players=players, Board=board)
    club.run()
    club.add("Results", "1 | Ann | Fay")
    report = simulate(club)
    assert games_by_turn(report) == [1]
    assert sum(report["landless"][name]["times"] for name in ("Ann", "Fay")) == 20


def test_joura_s_live_challenges_are_played_too(tmp_path):
    assert games_by_turn(simulate(duel(tmp_path, "Challenges | live"))) == [1]


def test_a_live_draft_goes_on_from_the_picks_so_far(tmp_path):
    club = conquest(tmp_path, "Drafting | live", Board="Tile \n A1 \n A2 \n A3 \n A4")
    club.add("Orders", "0 | Ann | A4", "0 | Eve | A4")
    assert club.run()["phase"] == "setup"
    club.edit(lambda workbook: workbook["Orders"].delete_rows(2, 2))
    report = simulate(club)
    assert report["seats"]["1"]["tile"] == "A4"
    assert games_by_turn(report) == [2]


def test_no_pretend_game_is_taken_for_a_typed_one(tmp_path):
    """Each of Ann's against Eve could be the doubles game with a partner left out (R3)."""
    players = "Player | Side \n Ann | Red \n Bob | Red \n Eve | Blue"
    club = conquest(tmp_path, Players=players, Board="Tile \n A1 \n A2 \n A3")
    club.run()
    club.add("Results", "1 | Ann, Bob | Eve | Ann")
    assert games_by_turn(simulate(club, "--games", 5)) == [round((3 + 2 * 4) / 3, 3)]


def test_a_pretend_game_with_no_stake_is_no_second_report_of_one_that_had_one(tmp_path):
    club = conquest(tmp_path, "Without a stake | choose", Claims=STAKES)
    club.run()
    club.add("Results", "1 | Ann | Eve | Ann | A2")
    assert games_by_turn(simulate(club, "--games", 3)) == [3]


def test_a_pretend_game_is_played_for_the_stake_of_its_fixture(tmp_path):
    board = "Tile | Owner \n A1 | Ann \n A2 | Eve \n A3"
    tabs = {"Board": board, "Claims": STAKES, "Earnings": "For | Gives | Amount"}
    club = conquest(tmp_path, "Without a stake | choose", **tabs)
    club.run()
    club.add("Results", "1 | Ann | Eve | | A3")
    assert simulate(club, "--games", 1)["war"]["times"] == 0
