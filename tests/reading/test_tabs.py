"""Headers, titles, leftovers and stray tabs: no row is lost in silence."""

import pytest

from rules.rows import BoardTile, Player
from sheets_sync.books.grid import Span
from sheets_sync.books.table import Broken
from tests.club import AUDAAN, JOURA
from tests.reading.typist import all_problems, as_table, games, names, problems, read

HEADER = "Turn | Player | Opponent | Winner"
COLUMNS = HEADER.split(" | ")
GAME = "1 | Ann | Eve | Ann"
ANN_WINS = (1, "Ann", "Eve", "Ann")
UNSAVED, FAILED = Broken(None), Broken("#N/A")


@pytest.mark.parametrize(
    "results",
    [
        f"TURN: | player. | Opponents | Winner (or draw) \n {GAME}",
        f"Week | Player 1 | Player 2 | Who won? \n {GAME}",
        "Beers | Winner | Opponent | Player | Turn \n 3 | Ann | Eve | Ann | 1",
        f"{HEADER} | Turns | Round | Name \n {GAME} | 6 | 3 | Big battle",
        f"Week 1 | Spring league \n Organiser: | Ann \n | \n {HEADER} \n Week 1 \n {GAME}",
        f"{HEADER} \n {HEADER} \n {GAME} \n {HEADER}",
        f"{HEADER} \n Winner | Opponent | Name | Week \n Ann | Eve | Ann | 1",
        f"{GAME} \n {HEADER}",
    ],
)
def test_ways_to_lay_out_one_game(results):
    typed = read(Results=results)
    assert (games(typed), problems(typed)) == ([ANN_WINS], {})


def test_a_header_that_was_sorted_far_down_is_found():
    assert games(read(Results=f"{GAME}\n" * 40 + HEADER)) == [ANN_WINS] * 40


def test_a_header_repeated_in_part_keeps_the_other_columns():
    [game] = read(Results=f"{HEADER} | Dice \n {HEADER} \n {GAME} | 3 4").rows
    assert game.row.dice == (3, 4)


def test_a_turn_merged_down_is_the_turn_of_each_game():
    rows = f"{HEADER} \n {GAME} \n | Bob | Fay | Fay"
    typed = read(Results=as_table("Results", rows, [Span(2, 1, 3, 1)]))
    assert games(typed) == [ANN_WINS, (1, "Bob", "Fay", "Fay")]


@pytest.mark.parametrize(
    ("header", "cell", "level", "says"),
    [
        ("Turn | Player | Oponent | Winner", "C1", "error", "Did you mean Opponent?"),
        ("Turn | Player | Opponent", "A1", "error", "no Winner column"),
        (GAME, "A1", "error", "no header row"),
    ],
)
def test_faulty_headers(header, cell, level, says):
    [problem] = read(Results=f"{header} \n {GAME}").problems
    assert (problem.cell, problem.level) == (f"Results!{cell}", level)
    assert says in problem.text


@pytest.mark.parametrize(
    "leftover",
    [
        [1],
        [None, None, None, None, False],
        [0, 0, 0, 0, 0],
        [2, "-", "n/a", "?", "no"],
        [UNSAVED, None, None, UNSAVED],
        [1, None, None, FAILED],
    ],
)
def test_leftovers_of_filling_down_are_passed_over(leftover):
    assert read(Results=[[*COLUMNS, "Massacre"], leftover]).rows == []


def test_noughts_filled_down_beside_an_amount_are_passed_over():
    assert read(AUDAAN, Adjustments="Turn | Change | Value \n 1 | | 0").rows == []
    assert problems(read(Terrain="Feature | Modifier \n | 0")) == {}


@pytest.mark.parametrize(
    ("row", "column", "level"),
    [
        ([None, "Ann", "Eve", "Ann"], "A", "error"),
        ([1, "Ann", "-", "Ann"], "C", "error"),
        ([1, "Ann", "Eve", UNSAVED], "D", "error"),
        ([1, UNSAVED, UNSAVED], "B", "error"),
        ([1, "Ann"], "C", "warning"),
        (["Ann beat Eve"], "A", "warning"),
        ([1, None, None, None, "Ann beat Eve"], "E", "error"),
    ],
)
def test_part_of_a_game_is_reported(row, column, level):
    typed = read(Results=[[*COLUMNS, "Notes"], row])
    assert games(typed) == []
    assert problems(typed)[f"Results!{column}2"] == level


def test_an_order_that_is_a_failed_formula_is_an_error():
    typed = read(Orders=[["Turn", "Player", "Targets"], [1, "Ann", FAILED]])
    assert problems(typed) == {"Orders!C2": "error"}


def test_an_adjustment_written_as_its_reason_is_reported():
    typed = read(Adjustments="Turn | Change | Value | Reason \n 1 | | | Give Ann B4")
    assert problems(typed) == {"Adjustments!D2": "warning"}


def test_faulty_rows_above_a_header_are_reported():
    assert problems(read(Results=f"| Ann | Eve | Ann \n {HEADER}")) == {"Results!A1": "error"}
    typed = read(Board="A1 | Rivr \n Tile | Features \n A2")
    assert problems(typed) == {"Board!B1": "error"}
    assert [row.tile for row in typed.today.setup.of(BoardTile)] == ["A1", "A2"]


def test_a_tab_of_the_organisers_has_each_column_once_and_a_misspelt_email_is_named():
    typed = read(Players="Player | Side | Emial \n Ann | North \n Eve | South", Board="Tile | tile")
    assert problems(typed) == {"Players!C1": "warning", "Board!B1": "error"}


def test_players_above_the_header_are_read_or_reported():
    players = "Club roster \n Ann | North \n Player | Side \n Tom | North \n Zoe | South"
    typed = read(Players=players, Board=None)
    assert (names(typed), problems(typed)) == (["Ann", "Tom", "Zoe"], {})
    typed = read(AUDAAN, Players="Ann \n Player \n Tom \n Zoe")
    assert (names(typed), problems(typed)) == (["Tom", "Zoe"], {"Players!A1": "error"})
    typed = read(AUDAAN, Players="Roster \n Player \n Tom \n Zoe")
    assert (names(typed), problems(typed)) == (["Tom", "Zoe"], {})


@pytest.mark.parametrize("name", ["Nil", "Blank", "D", "X", "Tie", "General", "Commander", 7])
def test_a_player_may_be_called_almost_anything(name):
    typed = read(
        Players=f"Player | Side \n {name} | Alliance \n Eve | South",
        Board=None,
        Results=f"{HEADER} | Conceded \n 1 | Eve | {name} | {name} | nil",
    )
    assert (games(typed), problems(typed)) == ([(1, "Eve", str(name), str(name))], {})


def test_a_placeholder_is_neither_a_player_nor_the_name_of_a_tile():
    typed = read(AUDAAN, Players="Player \n Ann \n TBC \n Eve", Board="Tile | Name \n A1 | none")
    assert names(typed) == ["Ann", "Eve"]
    assert typed.today.setup.of(BoardTile)[0].name == ""


def test_sides_may_be_numbers():
    typed = read(Players="Player | Side \n Ann | 0 \n Eve | 1", Board=None)
    assert [player.side for player in typed.today.setup.of(Player)] == ["0", "1"]


@pytest.mark.parametrize("title", ["RESULTS ", "Result", "Results form", "🎲 Results"])
def test_tabs_may_be_named_loosely(title):
    assert games(read(Results=None, **{title: f"{HEADER} \n {GAME}"})) == [ANN_WINS]


@pytest.mark.parametrize(
    ("title", "rows"),
    [
        ("Form responses 1", f"{HEADER} \n {GAME}"),
        ("Result", f"{HEADER} \n {GAME}"),
        ("Results 2", GAME),
        ("Reslts", GAME),
        ("Adjustmnts", "Turn | Change | Value \n 1 | give tile | B4"),
        ("Board (new)", JOURA["Board"]),
    ],
)
def test_a_tab_that_looks_as_if_it_should_be_read_is_an_error(title, rows):
    typed = read(Board=None, **{title: rows})
    [problem] = all_problems(typed)
    assert (problem.tab, problem.level, games(typed)) == (title, "error", [])


@pytest.mark.parametrize(
    ("title", "rows"),
    [("Pizza", "Name | Topping \n Ann | Ham"), ("Results 2", HEADER), ("Old players", "Tom")],
)
def test_peoples_own_tabs_are_left_in_peace(title, rows):
    assert problems(read(**{title: rows})) == {}
