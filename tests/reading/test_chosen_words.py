"""R5, R7: words of the club's own choosing, slips for them, and renaming."""

import pytest

from rules.conquest.inputs import HOLD
from rules.conquest.tables import Amount, Earning
from tests.club import Club
from tests.reading.typist import CONQUEST, problems, read, said, sound_rows

EARNINGS = "For | Gives | Amount \n win | claims | 1 \n Mine | gold | 5"


def with_words(words):
    return f"{CONQUEST['Settings']} \n Different words | {words}"


@pytest.mark.parametrize(
    ("tabs", "word", "cell"),
    [
        ({"Earnings": f"{EARNINGS} \n win | glod | 1"}, "glod", "Earnings!B4"),
        ({"Earnings": f"{EARNINGS} \n win | scroe | 1"}, "scroe", "Earnings!B4"),
        ({"Earnings": f"{EARNINGS} \n win | Points | 1"}, "points", "Earnings!B4"),
        ({"Earnings": f"{EARNINGS} \n win | hexes | 1"}, "hexes", "Earnings!B4"),
        (
            {"Players": "Player | Side \n Ann | Crwon \n Bob | Crown \n Eve | Crown \n Kim"},
            "Crwon",
            "Players!B2",
        ),
        (
            {
                "Players": "Player | Army \n Ann | Orks \n Eve | Orcs \n Kim | Orks",
                "Terrain": "Feature | Army | Modifier \n Mine \n Mine | Orks | -1",
            },
            "Orcs",
            "Players!B3",
        ),
    ],
)
def test_r5_a_near_miss_is_an_error_until_different_words_lists_it(tabs, word, cell):
    typed = read(CONQUEST, **tabs)
    assert problems(typed) == {cell: "error"}
    assert f"add {word} to the setting Different words" in said(typed)
    assert problems(read(CONQUEST, Settings=with_words(f"fog, {word}"), **tabs)) == {}


@pytest.mark.parametrize("sides", [("Team A", "Team B"), ("TeamA", "TeamB"), ("Host1", "Host2")])
def test_r5_sides_that_differ_in_a_lone_letter_or_a_numeral_are_no_slips(sides):
    players = "Player | Side \n Ann | {0} \n Bob | {0} \n Eve | {1} \n Kim | {1}".format(*sides)
    assert problems(read(CONQUEST, Players=players)) == {}


@pytest.mark.parametrize(
    ("armies", "warned"), [("Orks Elves Dwarfs", False), ("Orks Dwarfs", True), ("Orks", False)]
)
def test_r5_an_army_that_nobody_plays(armies, warned):
    shields = "".join(f"\n {army} | -1" for army in armies.split())
    players = "Player | Side | Army \n Ann | North | Orks \n Eve | South | Elves"
    typed = read(Players=players, Board=None, Shields=f"Army | Modifier {shields}")
    assert problems(typed) == ({"Shields!A3": "warning"} if warned else {})


def test_r5_vp_is_score_and_d66_is_tens_and_units():
    typed = read(
        CONQUEST,
        Earnings=f"{EARNINGS} \n win | Victory Points | D66x10",
        Orders="Turn | Player | Spend \n 1 | Ann | 3 VP",
    )
    row = typed.today.setup.of(Earning)[-1]
    assert (row.gives, str(row.amount), row.amount.rolled([3, 5])) == ("score", "D66×10", 350)
    assert Amount(10, dice=2).rolled([3, 5]) == 80
    assert str(sound_rows(typed)[0].spend) == "3 score"


@pytest.mark.parametrize(
    ("title", "typed", "meant"),
    [
        ("Targets", "Keep, Pass", None),
        ("Targets", "Keep, (Pass)", ("Keep", "pass")),
        ("Targets", 'the pass, "Pass"', ("The Pass", "The Pass")),
        ("Move to", "Hold", None),
        ("Move to", "(hold)", HOLD),
        ("Move to", "\u201cHold\u201d", "Hold"),
    ],
)
def test_r5_a_tile_that_is_named_as_an_order(title, typed, meant):
    orders = [["Turn", "Player", title], [1, "Ann", typed]]
    parsed = read(CONQUEST, Board="Tile \n Keep \n The Pass \n Hold", Orders=orders)
    field = title.lower().replace(" ", "_")
    assert [getattr(row, field) for row in sound_rows(parsed)] == ([meant] if meant else [])


@pytest.fixture
def club(tmp_path):
    """After turn 2, Ann has a Fort on Port beside its Mine, and 100 gold."""
    earnings = "For | Gives | Amount | Was \n turn | gold | 100 \n win | claims | 1"
    tabs = {
        "Earnings": earnings,
        "Terrain": "Feature | Price | Was \n Mine \n Fort | 100 gold",
        "Orders": "Turn | Player | Build | Build on \n 2 | Ann | Fort | Port",
    }
    club = Club(tmp_path / "club.xlsx", CONQUEST | tabs)
    assert club.run("--through", 2)["stocks"]["Ann"] == {"gold": 100}
    return club


@pytest.mark.parametrize(
    ("tab", "cell", "old", "new", "stocks", "features"),
    [
        ("Earnings", "B2", "gold", "crowns", {"crowns": 200}, ["Fort", "Mine"]),
        ("Terrain", "A3", "Fort", "Castle", {"gold": 200}, ["Castle", "Mine"]),
        ("Terrain", "A2", "Mine", "Pit", {"gold": 200}, ["Fort", "Pit"]),
    ],
)
def test_r7_a_new_name_takes_over_once_was_says_so(club, tab, cell, old, new, stocks, features):
    club.type(tab, cell, new)
    [error] = [p for p in club.run("--through", 3, status=1)["problems"] if p["level"] == "error"]
    assert f"type {old} beside that" in error["message"]
    club.type(tab, f"{'D' if tab == 'Earnings' else 'C'}{cell[1]}", old.upper())
    assert club.status()["features"]["Port"] == features
    report = club.run("--through", 3)
    assert (report["stocks"]["Ann"], report["features"]["Port"]) == (stocks, features)
    assert club.call("correct", "--from", 2, "--yes").exit_code == 0
    assert club.status()["stocks"]["Ann"] == stocks


def test_r7_what_is_said_to_be_gone_is_dropped(club):
    club.type("Earnings", "B2", "fame")
    club.edit(lambda workbook: workbook["Terrain"].delete_rows(2, 2))
    club.set("Different words", "gold: gone, forts: gone, Mine:gone")
    report = club.run("--through", 3)
    assert (report["stocks"]["Ann"], report["features"]["Port"]) == ({"fame": 100}, [])
    assert "The stock gold is gone." in club.text("Log")


def test_r7_an_old_name_that_is_still_in_the_rules_is_an_error():
    earnings = "For | Gives | Amount | Was \n win | crowns | 1 | gold \n turn | gold | 1"
    assert problems(read(CONQUEST, Earnings=earnings)) == {"Earnings!D2": "error"}


def test_r7_joura_knows_a_feature_by_its_old_name_too():
    typed = read(
        Terrain="Feature | Modifier | Was \n Bog | -1 | Swamp",
        Board="Tile | Features \n A1 | swamp",
    )
    assert (problems(typed), typed.today.setup.rows[-1].features) == ({}, ("Bog",))
