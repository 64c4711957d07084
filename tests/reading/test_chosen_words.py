"""R5, R7: words of the club's own choosing, slips for them, and renaming."""

import pytest

from rules.conquest.inputs import HOLD, Amount, Earning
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
