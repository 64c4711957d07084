import openpyxl
import pytest

from tests.club import JOURA, Club


@pytest.fixture
def club(tmp_path):
    # Bob and Fay hold a tile each, and the pairings depend on who wins their roll-off.
    dice = """
        Turn | Roll            | For | Dice
        1    | challenge order | Bob | 6 6
        1    | challenge order | Fay | 1 1
    """
    club = Club(tmp_path / "club.xlsx", JOURA | {"Dice": dice})
    club.add(
        "Orders", "0 | Eve | | Ann Bob", "0 | Ann | | Fay", "0 | Bob | | Fay", "0 | Fay | | Bob"
    )
    club.run()
    return club


def test_this_turn_shows_sizes_bonus_and_what_is_reported(club):
    club.add("Results", "1 | Ann | Eve | Ann")
    club.set("Quorum percent", 100)
    club.run()
    text = club.text("This turn")
    assert "type 1 under Turn" in text
    assert "Eve v Ann | 2000 v 2100. Ann won." in text
    assert "Eve v Bob | 2000 v 2200. Not reported." in text
    assert "mercenaries" in text


def test_this_turn_gives_exact_odds_and_says_when_only_a_strike_reaches(club):
    lines = [line for line in club.briefing("Ann") if line[0] != "Bonus"]
    assert lines[1] == [
        "Targets",
        "A3 or B2: 4+ on 2D6, 33 in 36 (92%)\nB3: 8+ on 2D6, 15 in 36 (42%), by Planet Strike",
    ]
    assert lines[3] == [
        "Targets",
        "Only a Planet Strike gets you in reach.\nA4: 8+ on 2D6, 15 in 36 (42%), by Planet Strike",
    ]
    assert "you hold no spaceport" in str(club.briefing("Bob"))


def test_the_log_has_the_arithmetic_and_marks_the_job_s_choices(club):
    club.type("Board", "C4", "Ruins")
    club.add("Results", "1 | Ann | Eve | Ann | A3 | 3 4 | yes", "1 | Eve | Bob | Eve | | 1 2")
    club.run()
    log = [row[0] for row in club.rows("Log")]
    assert (
        "Ann took A3 from Eve (adjacent). It takes 4, with ruins −1 and massacre +1 on the roll. "
        "Needed 4+ on 2D6, rolled 7 (3+4). Rolled with table dice. (rules J8, J10)"
    ) in log
    assert next(
        line for line in log if line.startswith(("Eve took B1", "Eve failed to take B1"))
    ).endswith("[automatic]")
    assert "Board, A3: Features is now Ruins (was blank)." in log
    headings = ["Turn 2 opens", "Turn 1 closes", "Turn 1 opens", "Set-up"]
    assert [line for line in log if line in headings] == headings


def test_the_map_and_standings_show_what_changed_hands(club):
    club.add("Results", "1 | Ann | Eve | Ann | A3 | 3 4")
    club.run()
    assert "A3\n► from Eve" in club.text("Map")
    assert "Taken in turn 1" in club.text("Map")
    standings = club.rows("Standings")
    assert ["North", 1, 5, "+1 point", 1, 0, 0, "4 tiles"] in standings
    assert ["Ann", 1, 3, "+1 tile, ▲ 1 place", 1, 0, 0, "North"] in standings
    assert ["Eve", 3, 2] in standings


def test_a_game_that_players_arrange_shows_as_a_pairing_does(club):
    # The first two rows are of games that are paired already, so they add nothing.
    club.add("Results", "1 | Ann | Eve", "1 | Eve | Ann", ["1", "Ann", "Eve", *[None] * 5, 2])
    club.run()
    games = [row for row in club.rows("This turn") if row[0] in ("Eve v Ann", "Ann v Eve")]
    assert games == [
        ["Eve v Ann", "2000 v 2100. Not reported."],
        ["Ann v Eve", "2100 v 2000. Arranged, not yet played."],
    ]
    lines = club.briefing("Ann")
    assert lines[-3:] == lines[:3]
    assert lines[-3] == ["v Eve", "Your 2100 points against their 2000."]


def test_someone_who_has_left_has_no_games_and_their_opponents_are_told(club):
    club.type("Players", "E4", 0)
    club.run()
    assert "Eve" not in club.text("This turn").split("\nAnn\n")[0]
    lines = dict(club.briefing("Ann"))
    assert "v Eve" not in lines
    assert lines["Note"] == "Eve has left the campaign, so your game against them is off."


def test_a_late_joiner_is_new_on_standings(club):
    club.add("Players", "Gus | South")
    club.run("--through", 1)
    assert ["Gus", 5, 0, "new", 0, 0, 0, "South"] in club.rows("Standings")
    club.add("Adjustments", "Turn | Player | Change | Value", "2 | Gus | give tile | B4")
    club.run("--through", 2)
    assert ["Gus", 3, 1, "+1 tile, ▲ 2 places", 0, 0, 0, "South"] in club.rows("Standings")


def test_a_renamed_side_goes_by_its_new_name(club):
    for cell in ("B2", "B3"):
        club.type("Players", cell, "Imperium")
    club.run("--through", 1)
    for title in ("Standings", "Rules"):
        assert "Imperium" in club.text(title)
        assert "North" not in club.text(title)


def test_the_end_names_the_winners(club):
    club.set("Turns", 1)
    club.run("--through", 1)
    for title in ("Standings", "This turn"):
        assert "North and South shared the victory, with a score of 4!" in club.text(title)
    assert "Best general: Eve, with 3 tiles." in club.text("Standings")


def test_a_changed_colour_is_redrawn(tmp_path):
    players = "Player | Side | Colour \n Ann | N | red \n Bob | N \n Eve | S \n Fay | S"
    club = Club(tmp_path / "club.xlsx", JOURA | {"Players": players})
    club.run()
    club.type("Players", "C2", "#123456")
    club.run()
    sheet = openpyxl.load_workbook(club.path)["Map"]
    tile = next(cell for row in sheet for cell in row if str(cell.value).startswith("A1"))
    assert tile.fill.fgColor.rgb == "FF123456"


def test_a_name_that_looks_like_a_formula_stays_text(club):
    club.type("Players", "A2", " =SUM(1)")
    club.type("Players", "D2", "Ann")
    club.run()
    sheet = openpyxl.load_workbook(club.path)["Standings"]
    assert {cell.data_type for row in sheet for cell in row if cell.value == "=SUM(1)"} == {"s"}
