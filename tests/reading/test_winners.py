"""What Winner may say, and the rows of Results that are not games."""

import pytest

from rules.rows import DRAW
from tests.club import AUDAAN, JOURA
from tests.reading.typist import CONQUEST, games, names, problems, read, said, sound_rows

HEADER = "Turn | Player | Opponent | Winner"
SCORES = "Score | Opponent score"


def game_with(opponent, winner):
    players = f"Player | Side \n Ann | North \n {opponent} | South \n Bob | North"
    return read(Players=players, Board=None, Results=f"{HEADER} \n 1 | Ann | {opponent} | {winner}")


@pytest.mark.parametrize(
    ("winner", "wordings"),
    [
        ("Ann", ["won", "W", "Win!", "victory", "I won", "me", "major victory", "Sieg", "gagné"]),
        ("Ann", ["North", "the North", "north won", "Ann wins", "Player 1"]),
        ("Eve", ["lost", "L", "loss", "Defeat", "I lost", "them", "derrota", "South", "Eve won"]),
        (DRAW, ["Unentschieden", "empate", "we drew"]),
    ],
)
def test_a_result_is_read_as_the_rows_player_sees_it(winner, wordings):
    for wording in wordings:
        typed = game_with("Eve", wording)
        assert (games(typed), problems(typed)) == ([(1, "Ann", "Eve", winner)], {}), wording


@pytest.mark.parametrize(
    ("opponent", "wording"),
    [("Will", "W"), ("Mel", "me"), ("Tom Wong", "won"), ("North Sam", "North")],
)
def test_a_word_that_could_be_the_other_player_is_refused(opponent, wording):
    typed = game_with(opponent, wording)
    assert problems(typed) == {"Results!D2": "error"}
    assert f"a win for Ann, or short for {opponent}" in said(typed)


@pytest.mark.parametrize(("opponent", "wording"), [("Lee", "L"), ("Won", "won")])
def test_a_word_that_can_only_mean_the_opponent_is_read(opponent, wording):
    assert games(game_with(opponent, wording)) == [(1, "Ann", opponent, opponent)]


def test_an_outsider_can_beat_a_member():
    typed = read(AUDAAN, Results=f"{HEADER} \n 1 | Ann | Outsider Tim | lost")
    assert games(typed) == [(1, "Ann", " Outsider Tim", " Outsider Tim")]


@pytest.mark.parametrize(
    "wording", ["yes", "Eve lost", "the dice gods", "Zebedee", "North and South"]
)
def test_an_unknown_winner_is_never_sent_to_aliases(wording):
    assert said(game_with("Eve", wording)).endswith("Type Ann, Eve or draw.")


@pytest.mark.parametrize(
    "wording", ["forfeit", "No-show", "Eve didn't show", "w/o", "Eve conceded"]
)
def test_a_forfeit_must_name_its_winner(wording):
    typed = game_with("Eve", wording)
    assert problems(typed) == {"Results!D2": "error"}
    assert said(typed).endswith("Type the winner's name here, and yes under Conceded.")


def test_a_race_has_no_conceded_column_to_fill_in():
    assert "Conceded" not in said(read(AUDAAN, Results=f"{HEADER} \n 1 | Ann | Eve | forfeit"))


@pytest.mark.parametrize(
    "row", ["Ann | BYE | Ann", "Ann | (bye)", "Ann | nobody", "Ann | - | bye", "Freilos | Ann"]
)
def test_a_bye_is_a_warning_and_no_game(row):
    typed = read(Results=f"{HEADER} \n 1 | {row}")
    assert (games(typed), list(problems(typed).values())) == ([], ["warning"])


def test_somebody_may_be_called_bye():
    assert games(game_with("Bye", "Bye")) == [(1, "Ann", "Bye", "Bye")]


@pytest.mark.parametrize(
    "total", ["Total | | | | 2000", "| Grand total: | 1", "Week 1 total | 4", "Summe | | | 3 games"]
)
def test_a_total_is_no_game(total):
    typed = read(Results=f"{HEADER} | Points \n 1 | Ann | Eve | Ann \n {total}")
    assert (len(games(typed)), problems(typed)) == (1, {})


def test_a_total_is_no_player_but_a_player_may_be_called_total():
    typed = read(AUDAAN, Players="Player | Army \n Total | Orks \n Total Carnage \n TOTAL: | 2")
    assert (names(typed), problems(typed)) == (["Total", "Total Carnage"], {})


@pytest.mark.parametrize(
    ("typed_name", "meant"), [("Chris", "Chris Hale or Chris Ward"), ("Jon", "Jan or Jen")]
)
def test_a_name_that_could_be_either_of_two_names_both(typed_name, meant):
    players = "Player \n Chris Hale \n Chris Ward \n Jan \n Jen \n Eve"
    typed = read(AUDAAN, Players=players, Results=f"{HEADER} \n 1 | {typed_name} | Eve | Eve")
    assert f"Did you mean {meant}?" in said(typed)


def test_two_names_in_one_cell_are_not_sent_to_aliases():
    typed = read(Results=f"{HEADER} \n 1 | Ann & Bob | Eve | Eve")
    assert said(typed) == '"Ann & Bob" is more than one player. Only one can be named here.'


@pytest.mark.parametrize("base", [JOURA, AUDAAN], ids=["joura", "audaan"])
@pytest.mark.parametrize(
    ("scores", "winner"),
    [("45 | 72", "Eve"), ("1 | 0", "Ann"), ("12,5 | 12.5", DRAW), ("3", None), ("0 | 0", None)],
)
def test_scores_decide_when_there_is_no_winner(base, scores, winner):
    typed = read(base, Results=f"Turn | Player | Opponent | {SCORES} \n 1 | Ann | Eve | {scores}")
    assert (games(typed), problems(typed)) == ([(1, "Ann", "Eve", winner)], {})


def test_a_faulty_score_is_an_error_if_no_winner_is_named():
    typed = read(Results=f"Turn | Player | Opponent | {SCORES} \n 1 | Ann | Eve | lots | 3")
    assert problems(typed) == {"Results!D2": "error"}
    typed = read(Results=f"{HEADER} | {SCORES} \n 1 | Ann | Eve | | lots | 3")
    assert problems(typed) == {"Results!E2": "error"}


@pytest.mark.parametrize("base", [JOURA, CONQUEST], ids=["joura", "conquest"])
@pytest.mark.parametrize(
    ("cells", "scores"),
    [
        ("45-20", (45, 20)),
        ("45 : 20 | 20", (45, 20)),
        ("3 to 1", (3, 1)),
        ("-5", (-5, None)),
        ("45-20 | 30", None),
        ("@2027-03-01", None),
    ],
)
def test_r4_score_may_hold_both(base, cells, scores):
    typed = read(base, Results=f"{HEADER} | {SCORES} \n 1 | Ann | Eve | Ann | {cells}")
    assert [row.scores for row in sound_rows(typed)] == ([scores] if scores else [])
    assert scores or "Opponent score" in said(typed)


@pytest.mark.parametrize("winner", ["1. Kim 2. Ann", "1st Kim, 2nd Ann", "1) Kim; 2) Eve"])
def test_r4_an_order_of_finishing_names_no_winners(winner):
    typed = read(CONQUEST, Results=f"{HEADER} \n 1 | Ann | Eve, Kim | {winner}")
    assert "order of finishing" in said(typed)


@pytest.mark.parametrize(
    ("row", "winner"),
    [
        ("Ann | Eve | Victory", None),
        ('Ann | Eve | "Victory"', "Eve"),
        ("Ann | Eve | (victory)", "Ann"),
        ("Eve | Ann | Victory", "Eve"),
        ("Ann | Drew | Drew", "Drew"),
    ],
)
def test_r5_an_alias_that_is_also_a_result(row, winner):
    players = "Player | Aliases \n Ann \n Drew \n Eve | Victory"
    typed = read(AUDAAN, Players=players, Results=f"{HEADER} \n 1 | {row}")
    assert [game.winner for game in sound_rows(typed)] == ([winner] if winner else [])
