"""Each kind of cell: the right value, or a refusal that names the cause."""

from datetime import datetime, time

import pytest

from rules.rows import DRAW, EVERY_TURN, OUTSIDER, PASS
from sheets_sync.books.table import Broken, Percent
from sheets_sync.rulesets.audaan.definition import CORNER, FACE, ROUTE
from sheets_sync.rulesets.joura import definition as joura
from sheets_sync.schema import kinds, people, places
from tests.reading.typist import reading, refusal

TURN = kinds.turn(lowest=0, standing=True)
NUMBER = kinds.whole(-20, 1_000_000)
PERCENT = kinds.percent()
WINNER = joura.RESULTS.column("winner").kind
MASSACRE, TARGETS, DICE = (joura.RESULTS.column(f).kind for f in ("massacre", "targets", "dice"))

UNDERSTOOD = [
    (TURN, 2, [2, "2", " ２ ", "2.", "2.0", "#2", "Turn 2", "turn2", "T2", "wk.2", "Week two"]),
    (TURN, 2, ["2nd", "second turn", "Round II", "2 of 5", "Turn 2 (play-off)", "Turn - 2"]),
    (TURN, 0, [0, "Turn 0", "set-up", "Setup", "draft"]),
    (TURN, EVERY_TURN, ["all", "ALL", "every turn", "all weeks", "*"]),
    (kinds.OPTIONAL_TURN, None, ["none", "no", "all"]),
    (NUMBER, 1500, [1500, "1,500", "1.500", "1\u202f500", "1,500.00", "1.5k", "1500pts."]),
    (NUMBER, 1100, ["1.1k"]),
    (NUMBER, -1, [-1, "−1", "– 1", "(1)", "minus 1"]),
    (NUMBER, 4, ["4+", "+4", "four", "4 turns"]),
    (NUMBER, 0, ["none", "0"]),
    (PERCENT, 5, [5, "5", "5%", "5 %", "5 per cent", "five percent", Percent(5)]),
    (PERCENT, 0.5, ["0,5%", ".5%", Percent(0.5)]),
    (kinds.percent_cap(1000), 1000, ["1,000%"]),
    (MASSACRE, True, [True, 1, "Yes!", "y", "x", "✔️", "👍🏽", "TRUE", "Massacre"]),
    (MASSACRE, False, ["No.", "n", "✗", "☐"]),
    (DICE, (3, 4), ["3 4", "3,4", "3 & 4", "3+4=7", "7 (3+4)", "3 4 (7)", "2D6: 3, 4", "⚂⚃"]),
    (DICE, (3, 4), [34, 3.4, "¾", time(3, 4), datetime(2027, 3, 4), datetime(2027, 4, 3)]),
    (DICE, (3, 3), ["6 (3+3)", "double 3"]),
    (DICE, (1, 1), ["1 1", 1.1]),
    (FACE, (5,), [5, "5", "⚄"]),
    (people.PLAYER, "Chloé", ["chloé", "CHLOE\u0301", "\u200bChloé\xa0", "“Chloé”", "@Chloé"]),
    (people.PLAYER, "O'Neil", ["O’Neil", "o`neil"]),
    (people.PLAYER, "Jean-Luc", ["jean–luc"]),
    (people.PLAYER, "7", [7, "7"]),
    (people.PLAYERS, ("Ann B", "Bob"), ["Ann B, Bob", "ann b bob", "Ann B\nBob", "Ann B > Bob"]),
    (people.PLAYERS, ("Ann", "Bob"), ["Ann Bob", "Ann, then Bob", "1. Ann 2. Bob", "Ann & Bob."]),
    (people.PLAYERS, ("Tom (Orks)", "J.R.", "Jean-Luc", "7"), ["Tom (Orks) J.R. Jean-Luc or 7"]),
    (people.PLAYERS, None, ["nobody", "no"]),
    (WINNER, DRAW, ["Draw", "tie", "D", "drew", "½", "="]),
    (WINNER, "X", ["x"]),
    (WINNER, None, ["not played", "Postponed"]),
    (people.PLAYER_OR_OUTSIDER, OUTSIDER, ["outsider", "Outsider."]),
    (people.PLAYER_OR_OUTSIDER, f"{OUTSIDER} Tim", ["Outsider Tim", "outsider (Tim)"]),
    (people.ALIASES, ("Annie", "Lady A"), ["Annie, Lady A", "Annie\nLady A", "Annie / Lady A;"]),
    (people.COLOUR, "8B0000", ["Dark red", "#8b0000", "8B0000"]),
    (people.EMAIL, "a@club.example", ["mailto:a@club.example", "Ann <a@club.example>"]),
    (places.TILE, "C4", ["c4", "C 4", "C-04", "tile C4", "Ｃ４", "С4", "cinder  gate"]),
    (TARGETS, ("C4", "C5"), ["C4 C5", "c4,c5", "C4/C5", "C4-C5", "C4.C5", "Cinder Gate or C 5"]),
    (TARGETS, ("C4", PASS), ["C4, else pass", "1) C4 2) no roll"]),
    (places.FEATURES, ("Mountains", "River"), ["rivers; mountain", "River and Mountains"]),
    (places.FEATURES, ("Shield generator",), ["shield-generator", "Shield Generators"]),
    (places.FEATURES, (), ["plain"]),
    (CORNER, 15, [15, "Corner 15", "#15"]),
    (ROUTE, (15, 14), ["15 14", "15→14", "15 to 14", "15-14", 15.14, time(15, 14)]),
    (ROUTE, (5, 15, 14), ["5, 15, 14", time(5, 15, 14)]),
    (ROUTE, (29, 30), [29.3]),
    (ROUTE, "stay", ["Stay put", "HOLD", "don’t move"]),
]

REFUSED = [
    (TURN, "is not a turn", ["1-2", "1 2", -1, 1.5, "off", "Play-off 1", True, "1,000"]),
    (TURN, "date or time", [datetime(2027, 1, 2), time(1)]),
    (NUMBER, "whole number", [1.5, "1,50", "5%", "1e3", "1 2", "5 bananas", True, 1e300]),
    (PERCENT, "could mean 0.05% or 5%", [0.05, "0,05"]),
    (PERCENT, "from 0 to 100", [101, -5, Percent(500), "half"]),
    (kinds.percent_cap(1000), "no cap, or a cap of nothing", ["none", "Off"]),
    (MASSACRE, "neither yes nor no", ["conceded", "maybe", "Ann", 2]),
    (DICE, "could be a total", [7, 11, "12", "(6)", "rolled 11"]),
    (DICE, "does not add up", ["3+4=8", "8 (3+4)"]),
    (DICE, "not two dice", ["3 4 5", time(3, 4, 5)]),
    (DICE, "not dice", ["7 2", 0.75, "lots"]),
    (DICE, "into a date", [datetime(2005, 3, 4), datetime(2027, 7, 2)]),
    (FACE, "more than one die", ["3 4"]),
    (people.PLAYER, "Did you mean Chloé?", ["Chloe", "Cloé"]),
    (people.PLAYERS, "There is no player", ["Ann 2", "Bob S", "not Bob", "and"]),
    (people.PLAYER_OR_OUTSIDER, "type Outsider", ["Bbo", "Outsiders"]),
    (people.PLAYER, "shows #N/A", [Broken("#N/A")]),
    (people.PLAYER, "result is not saved", [Broken(None)]),
    (people.PLAYER, "limit of 4,000 characters", ["Ann" * 2000]),
    (people.COLOUR, "not a colour", ["tartan", "rgb(300,0,0)"]),
    (TARGETS, "There is no tile", ["C4 5", "C4/5", "C4, 5", "Z9", "C4 to C7"]),
    (TARGETS, "all those between", ["C4-C7", "C7 – C4", "B2-B3, C4-C7"]),
    (places.FEATURES, "Did you mean River?", ["Rivr"]),
    (CORNER, "no corner", [97, "C4"]),
    (ROUTE, "into a date", [datetime(2027, 11, 12)]),
    (ROUTE, "into the number", [1.77]),
    (ROUTE, "runs corners together", [151426]),
    (ROUTE, "not a Route", ["north", "15 C4"]),
]


def each(table):
    return [
        pytest.param(kind, outcome, value, id=f"{kind.takes}: {value!a:.30}")
        for kind, outcome, values in table
        for value in values
    ]


@pytest.mark.parametrize(("kind", "expected", "value"), each(UNDERSTOOD))
def test_understood(kind, expected, value):
    assert reading(kind, value) == expected


@pytest.mark.parametrize(("kind", "cause", "value"), each(REFUSED))
def test_refused(kind, cause, value):
    assert cause in refusal(kind, value)


@pytest.mark.parametrize("winner", ["Tim", "outsider", "Outsider tim"])
def test_an_outsider_wins_under_any_part_of_their_title(winner):
    assert reading(WINNER, winner, opponent=f"{OUTSIDER} Tim") == f"{OUTSIDER} Tim"


@pytest.mark.parametrize(("winner", "name"), [("D", "Dmitri"), ("Drew", "Andrew")])
def test_a_draw_that_could_be_short_for_a_player_in_the_game_is_refused(winner, name):
    assert f"short for {name}" in refusal(WINNER, winner, player="Ann", opponent=name)
