"""Advice is given where a figure is bad, and taking it mends the figure."""

from tests.club import AUDAAN, Club
from tests.simulation.positions import simulate


def advice(report):
    return " ".join(report["advice"])


def joura(path, sides="NSNS", tiles=8, turns=3):
    """Two rows of plain tiles."""
    board = [[f"{'AB'[number % 2]}{number // 2 + 1}"] for number in range(tiles)]
    tabs = {
        "Settings": f"Setting | Value \n Rules | Joura \n Turns | {turns}",
        "Players": [["Player", "Side"], *([f"Player {n}", side] for n, side in enumerate(sides))],
        "Board": [["Tile"], *board],
    }
    return Club(path / "joura.xlsx", tabs)


def test_uneven_sides_are_evened(tmp_path):
    before = simulate(joura(tmp_path, "NNNS", tiles=16), runs=40)
    assert "Even up Side on Players" in advice(before)
    after = simulate(joura(tmp_path, "NNSS", tiles=16), runs=40)
    assert after["sides"]["N"]["high"] < before["sides"]["N"]["low"]
    assert "Side on Players" not in advice(after)


def test_more_tiles_leave_fewer_landless(tmp_path):
    before = simulate(joura(tmp_path, tiles=4), runs=30)
    assert "Give everyone more tiles" in advice(before)
    after = simulate(joura(tmp_path, tiles=28), runs=30)
    assert after["someone_landless"]["high"] < before["someone_landless"]["low"]


def test_more_movement_lets_someone_arrive(tmp_path):
    club = Club(tmp_path / "race.xlsx", AUDAAN)
    before = simulate(club, "--games", 1)
    assert "Raise Movement per game to 2" in advice(before)
    club.set("Movement per game", 2)
    after = simulate(club, "--games", 1)
    assert after["nobody_arrives"]["high"] < before["nobody_arrives"]["low"]


def test_a_club_that_never_moves_is_told_why(tmp_path):
    club = Club(tmp_path / "race.xlsx", AUDAAN)
    club.set("Without a route", "stay")
    assert "Set Without a route to advance" in advice(simulate(club, runs=5))


def test_dearer_edges_harden_a_race_that_everyone_wins(tmp_path):
    club = Club(tmp_path / "race.xlsx", AUDAAN)
    before = simulate(club, "--games", 3)
    assert "raise Edge cost to 4" in advice(before)
    club.set("Edge cost", 4)
    after = simulate(club, "--games", 3)
    assert after["everyone_arrives"]["high"] < before["everyone_arrives"]["low"]


def test_a_far_start_is_pointed_out(tmp_path):
    club = Club(tmp_path / "race.xlsx", AUDAAN)
    club.type("Players", "B2", 1)
    assert "from corner 1. Under Start on Players" in advice(simulate(club))
    club.type("Players", "B2", 5)
    assert "unfair" not in advice(simulate(club))
