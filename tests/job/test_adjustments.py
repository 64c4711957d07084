"""C4, C10, C21, C22, G6 and M3, from the cells that people type to what they are told."""

import pytest

from tests.club import cells
from tests.clubs import MONDAY, FileClub, problem_at

TABS = {
    "Settings": """
        Setting         | Value
        Rules           | Conquest
        Map             | territories
        Pairings        | banners
        Move            | d3
        Challenge order | Most Gold first
        Unplayed game   | Roll-off
    """,
    "Players": "Player | Side \n Ann | North \n Bob | North \n Eve | South",
    "Board": """
        Tile         | Owner | Features
        Stow on Wold | Ann
        Mill         | Bob   | Fort
        Ford         | Eve
        Moor         | Eve
    """,
    "Terrain": "Feature \n Fort",
    "Earnings": "For | Gives | Amount \n win | gold | 5 \n loss | tiles | -1",
    "Claims": "Take | Where | Cost \n loser's | anywhere | stake",
    "Results": "Turn | Player | Opponent | Winner | Stake",
    "Orders": "Turn | Player | Move to | Give up",
    "Dice": "Turn | Roll | For | Dice",
    "Adjustments": "Turn | Player | Change | Value | Reason",
}


@pytest.fixture
def club(tmp_path):
    return FileClub(tmp_path / "club.xlsx", TABS)


def test_adjustments_are_read_as_people_type_them_and_each_is_told(club):
    club.add(
        "Adjustments",
        "0 | north       | add            | 10 Gold              | a head start",
        "0 | Ann and Eve | add            | +100 army points",
        "0 | Everyone    | add            | 1",
        "0 |             | Add feature    | fort on Stow on Wold",
        "0 |             | remove feature | Fort from Mill",
        "0 | Eve         | move banner    | banner 1 to moor",
    )
    report = club.run("--now", MONDAY)
    assert cells(report, "warning") == ["Board!B2"]  # the shares are unequal
    assert {name: its["gold"] for name, its in report["stocks"].items()} == {
        "Ann": 11,
        "Bob": 11,
        "Eve": 1,
    }
    assert report["army_points"] == {"Ann": 2100, "Bob": 2000, "Eve": 2100}
    assert (report["features"]["Stow on Wold"], report["features"]["Mill"]) == (["Fort"], [])
    assert (report["banners"][-1]["tile"], report["order"][-1]) == ("Moor", "Eve")
    log = club.text("Log")
    assert "gave 10 gold each to Ann and Bob: a head start." in log
    assert "Eve is 3rd in the order, with 1 gold." in log
    assert club.run("--through", 0)["problems"] == []


@pytest.mark.parametrize(
    ("tab", "row", "cell", "words"),
    [
        ("Adjustments", "0 | Nrth | add | 5 gold", "B2", "Did you mean North?"),
        ("Adjustments", "0 | North | give tile | Ford", "B2", "only one player"),
        ("Adjustments", "0 | | add feature | Frt on Mill", "D2", "Did you mean Fort?"),
        ("Adjustments", "0 | | add feature | Fort", "D2", "Fort on C4"),
        ("Adjustments", "0 | Ann | move banner | 2 to Mil", "D2", "Did you mean Mill?"),
        ("Adjustments", "0 | Ann | add | 500 claims", "D2", "100"),
        ("Dice", "1 | move | Ann | 5", "D2", "1 to 3"),
    ],
)
def test_a_faulty_cell_is_named_with_what_would_do(club, tab, row, cell, words):
    club.add(tab, row)
    assert words in problem_at(club.run(status=1), f"{tab}!{cell}")


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("Move", "D20", "D3, D6 or 2D6"),
        ("Challenge order", "most glod", "Did you mean most gold?"),
        ("Challenge order", "richest", "such as most gold"),
    ],
)
def test_a_faulty_setting_says_what_would_do(club, setting, value, words):
    club.set(setting, value)
    report = club.run(status=1)
    (cell,) = cells(report, "error")
    assert cell.startswith("Settings!B") and words in problem_at(report, cell)


def test_this_turn_says_which_tile_a_loser_gives_up_and_the_closing_agrees(club):
    club.run("--now", MONDAY)
    club.add("Results", "1 | Ann | Eve | Ann")
    club.add("Orders", "1 | Eve | | ford")
    club.run("--through", 0)
    assert "You owe 1 tile. As the map stands, you give up Ford." in club.text("This turn")
    assert "Give up on Orders" in club.text("Rules")
    assert club.run("--through", 1, "--now", MONDAY)["owners"]["Ford"] is None
    assert "Eve gave up Ford, which is now open." in club.text("Log")
