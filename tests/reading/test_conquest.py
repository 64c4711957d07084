"""Conquest's tabs, as people type them."""

import pytest

from rules.conquest.inputs import FORTIFY, HOLD
from rules.conquest.tables import Amount, Claim, Earning, Terrain
from rules.rows import DRAW, PASS, BoardTile, Player, Quantity
from sheets_sync.books.table import Percent
from tests.club import Club, cells, table
from tests.reading.typist import CONQUEST, problems, read, said, sound_rows

USUAL = {
    "Earnings": {"For": "turn", "Gives": "gold", "Amount": 1},
    "Claims": {"Take": "open", "Where": "adjacent"},
    "Terrain": {"Feature": "Mine"},
    "Results": {"Turn": 1, "Player": "Ann, Bob", "Opponent": "Eve", "Winner": "Eve"},
    "Orders": {"Turn": 1, "Player": "Ann"},
    "Adjustments": {"Turn": 1, "Player": "Ann", "Change": "add"},
}
SETUP_ROWS = {"Earnings": Earning, "Claims": Claim, "Terrain": Terrain}


def with_row(tab, title, value, beside):
    """A campaign with one row on this tab, and the cell of the value."""
    row = USUAL[tab] | beside | {title: value}
    rows = [list(row), list(row.values())]
    if tab == "Earnings":
        rows.append(["turn", "gold", 1])
    return read(CONQUEST, **{tab: rows}), f"{tab}!{'ABCDEF'[list(row).index(title)]}2"


POINTS = {"Gives": "army points"}
UNDERSTOOD = [
    ("Earnings", "For", {}, "win", ["Wins", "each win", "victory"]),
    ("Earnings", "For", {}, "win by 10", ["win by 10", "Win by 10+", "win by ten or more"]),
    ("Earnings", "For", {}, "Mine", ["mines", "per Mine"]),
    ("Earnings", "Gives", {}, "claims", ["Claim", "CLAIMS "]),
    ("Earnings", "Gives", {}, "army points", ["Army Point", "army-points"]),
    ("Earnings", "Gives", {}, "war glory", ["War  Glory"]),
    ("Earnings", "Amount", {}, Amount(-1500), [-1500, "−1,500", "-1500 gold"]),
    ("Earnings", "Amount", {}, Amount(0), [0]),
    ("Earnings", "Amount", {}, Amount(10, dice=2), ["2D6x10", "2d6 x 10", "10 × 2D6", "2d6*10"]),
    ("Earnings", "Amount", {}, Amount(-1, dice=1, sides=3), ["-D3", "- 1d3"]),
    ("Earnings", "Amount", POINTS, Amount(2.5, is_percent=True), ["2.5%", "+2,5 %", Percent(2.5)]),
    ("Earnings", "Amount", POINTS, Amount(50), ["+50 pts", "50 army points"]),
    ("Claims", "Take", {}, "loser's", ["losers", "Loser’s tiles", "loser"]),
    ("Claims", "Take", {}, "enemy's", ["enemies", "Enemy"]),
    ("Claims", "Where", {}, "adjacent", ["Adjacent ", "bordering", "next to"]),
    ("Claims", "Where", {}, "within 2", ["within 2", "Within two tiles", "within2"]),
    ("Claims", "Holding", {}, "Capital", ["capital"]),
    ("Claims", "Needs", {}, 4, [4, "4+"]),
    ("Claims", "Needs", {}, None, ["no roll", "-", 0]),
    ("Claims", "Cost", {}, "stake", ["Stakes"]),
    ("Claims", "Cost", {}, 2, ["2 claims"]),
    ("Terrain", "Price", {}, Quantity(1, "claims"), ["1 claim", "one Claim"]),
    (
        "Terrain",
        "Price",
        {},
        Quantity(1000, "gold"),
        ["1,000 Gold", "1000gold", "1k gold", "gold: 1000"],
    ),
    (
        "Results",
        "Opponent",
        {},
        ("Eve", "Kim"),
        ["Eve, Kim", "eve & kim", "Eve\nKim", "Eve Kim Eve"],
    ),
    ("Results", "Winner", {}, ("Ann", "Bob"), ["Ann and Bob", "Crown", "we won"]),
    ("Results", "Winner", {}, ("Ann",), ["me", "Ann"]),
    ("Results", "Winner", {}, ("Eve",), ["lost"]),
    ("Results", "Winner", {}, (DRAW,), ["tie"]),
    ("Results", "Score", {}, 0, [0, "0"]),
    ("Results", "Score", {}, 12.5, [12.5, "12.5"]),
    ("Results", "Stake", {}, "Old Ford", ["old  ford"]),
    ("Results", "Dice", {}, (1, 2, 1, 5), ["1 2 1 5", "1+2, 1+5"]),
    (
        "Orders",
        "Targets",
        {},
        ("Old Ford", "Keep"),
        ["Old Ford; keep", "Old Ford\nKeep", "Old Ford or Keep"],
    ),
    ("Orders", "Attack next", {}, ("Keep", PASS), ["Keep, pass"]),
    ("Orders", "Move to", {}, HOLD, ["Hold", "stay"]),
    ("Orders", "Move to", {}, FORTIFY, ["fortify"]),
    ("Orders", "Spend", {}, Quantity(50, "gold"), ["50 gold", 50]),
    ("Adjustments", "Value", {}, Quantity(-50, "gold"), ["-50 gold", "− 50 Gold"]),
]
REFUSED = [
    ("Earnings", "For", {}, "Did you mean capture?", ["captur"]),
    ("Earnings", "For", {}, "Did you mean Mine?", ["Mien"]),
    ("Earnings", "Gives", {"For": "pairing"}, "must give a roll table", ["claims", "gold"]),
    ("Earnings", "Gives", {}, "does not say what is given", [3]),
    ("Earnings", "Amount", {}, "Only army points", ["5%"]),
    ("Earnings", "Amount", {}, "a row of its own", ["D6+1", "2d6x2x2"]),
    ("Earnings", "Amount", {}, "1 to 20 dice", ["21d6", "D1", "D1000", "0d6"]),
    ("Earnings", "Amount", {}, "not a whole number", [1.5, "10 glory", 10**7]),
    ("Earnings", "Amount", POINTS, "Dice cannot decide", ["D6"]),
    ("Earnings", "Amount", {"Gives": "claims"}, "to 100", [101]),
    ("Earnings", "Until turn", {"From turn": 3}, "before it begins", [2]),
    ("Claims", "Take", {}, "Did you mean loser's?", ["loosers"]),
    ("Claims", "Where", {}, "Did you mean adjacent?", ["adjacant"]),
    ("Claims", "Where", {}, "how far", ["within", "within N", "within 0", "within 101"]),
    ("Claims", "Holding", {}, "no feature", ["Harbour"]),
    ("Claims", "Cost", {}, "Did you mean stake?", ["steak"]),
    ("Terrain", "Price", {}, "Did you mean gold?", ["100 gld", "100 glod"]),
    ("Terrain", "Price", {}, "You can use: gold or claims", [100]),
    ("Results", "Opponent", {}, 'no player "Kym"', ["Eve, Kym"]),
    (
        "Results",
        "Winner",
        {"Player": "Ann", "Opponent": "Eve, Kim"},
        "which of Eve and Kim",
        ["lost"],
    ),
    ("Results", "Score", {}, "not a number", ["lots"]),
    ("Results", "Dice", {}, "could be a total", [7, 4]),
    ("Orders", "Targets", {}, "Did you mean Old Ford?", ["Keep, Old Frod", "Ford"]),
    ("Orders", "Targets", {}, "There is no tile", ["Port Keep"]),
    ("Orders", "Build", {}, "Did you mean Fort?", ["Frot"]),
    ("Orders", "Spend", {}, 'Nothing on Earnings gives "glory"', ["5 glory"]),
    ("Orders", "Spend", {}, "not an amount of a stock", ["1 claim"]),
]


@pytest.mark.parametrize(("tab", "title", "beside", "expected", "values"), UNDERSTOOD)
def test_understood(tab, title, beside, expected, values):
    field = "paid_for" if title == "For" else title.lower().replace(" ", "_")
    for value in values:
        typed, _ = with_row(tab, title, value, beside)
        assert said(typed) == ""
        rows = typed.today.setup.of(SETUP_ROWS[tab]) if tab in SETUP_ROWS else sound_rows(typed)
        assert getattr(rows[0], field) == expected, value


@pytest.mark.parametrize(("tab", "title", "beside", "says", "values"), REFUSED)
def test_refused(tab, title, beside, says, values):
    for value in values:
        typed, cell = with_row(tab, title, value, beside)
        assert problems(typed) == {cell: "error"}, value
        assert says in said(typed)


def test_a_player_with_no_side_is_a_side_of_their_own():
    sides = [player.side for player in read(CONQUEST).today.setup.of(Player)]
    assert sides == ["Crown", "Crown", "Eve", "Kim"]


def test_earnings_may_repeat_but_terrain_has_one_row_for_a_feature_and_army():
    terrain = "Feature | Modifier | Army \n Mine | 1 \n mines | 2 | Orks \n Mine | 3 | orks"
    earnings = "For | Gives | Amount \n win | claims | 1 \n win | claims | 1"
    typed = read(CONQUEST, Terrain=terrain, Earnings=earnings)
    assert len(typed.today.setup.of(Earning)) == 2
    assert problems(typed) == {"Terrain!A4": "error", "Terrain!C3": "warning"}


def test_a_feature_cannot_be_called_what_earnings_are_paid_for():
    assert problems(read(CONQUEST, Terrain="Feature \n Mine \n Tiles")) == {"Terrain!A3": "error"}


def test_borders_may_name_a_later_row_by_its_tile_or_its_name():
    board = "Tile | Name | Borders | X | Y \n 1 | | 2, The Keep | 0 | -1.5 \n 2 \n 3 | The Keep"
    first = read(CONQUEST, Board=board).today.setup.of(BoardTile)[0]
    assert (first.tile, first.borders, first.x, first.y) == ("1", ("2", "3"), 0, -1.5)


@pytest.mark.parametrize(
    ("tabs", "cell", "says"),
    [
        ({"Board": None}, "Board!A1", "Board lists none"),
        ({"Board": "Tile \n Port \n Keep, Upper"}, "Board!A3", "taken for two"),
        ({"Board": "Tile | Borders \n Port | Kepe \n Keep"}, "Board!B2", "Did you mean Keep?"),
        (
            {"Settings": "Setting | Value \n Rules | Conquest", "Board": "Tile \n Port"},
            "Board!A2",
            "set Map to territories",
        ),
    ],
)
def test_faults_on_the_board(tabs, cell, says):
    typed = read(CONQUEST, **tabs)
    assert problems(typed) == {cell: "error"}
    assert says in said(typed)


def test_one_die_is_enough_in_a_turn_whose_capture_dice_are_a_d6():
    typed = read(
        CONQUEST,
        Settings=f"{CONQUEST['Settings']} \n Capture dice | d6 | 2",
        Dice="Turn | Roll | For | Dice \n 1 | capture | Ann | 4 \n 2 | capture | Ann | 4",
    )
    assert problems(typed) == {"Dice!D2": "error"}
    assert sound_rows(typed)[0].dice == (4,)


def test_set_up_fixes_the_map_and_the_territories_order_and_spelling(tmp_path):
    club = Club(tmp_path / "club.xlsx", CONQUEST)
    club.run("--through", 0)
    club.edit(lambda workbook: workbook["Board"].delete_rows(2))
    club.add("Board", *table("PORT | Ann | Mine | Old Ford"))
    report = club.run("--through", 1)
    assert (list(report["owners"]), cells(report, "error")) == (["Port", "Old Ford", "Keep"], [])
    club.set("Map", "hexes")
    assert cells(club.status(), "error") == ["Settings!B3"]
