"""R3, R4: one game or two, one purchase or two, and games that were played but cannot count."""

import pytest

from tests.rules.audaan import positions as audaan
from tests.rules.conquest.positions import (
    claim,
    earning,
    feature,
    game,
    order,
    position,
    quantity,
    win,
)
from tests.rules.joura import positions as joura
from tests.rules.play import saying


def teams(*rows):
    return position("Ann Eve Bob Fay", *rows, players="Ann Bob Eve Fay")


def outcome(campaign, rows):
    """The rows with errors, or else how many games count."""
    errors = campaign.errors(*rows)
    return [error.row for error in errors] or len(campaign.close(*rows).state.games)


def theirs(**cells):
    return game("Eve", "Ann", "Ann", **cells)


def numbered(number, *names):
    return game(*names, names[0], game=number, is_numbered=True)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([win("Ann", "Eve", stake="A2"), theirs()], 1),
        ([theirs(), win("Ann", "Eve", stake="A2")], 1),
        ([win("Ann", "Eve", stake="A2"), win("Ann", "Eve", stake="A1")], 2),
        ([win("Ann", "Eve", stake="A2"), win("Ann", "Eve", stake="A1"), theirs()], [3]),
        ([win("Ann", "Eve"), theirs(game=2)], 2),
        ([win("Ann", "Eve", game=2), theirs(game=3)], [2]),
        ([numbered(1, "Ann", "Eve"), numbered(2, "Eve", "Ann")], 2),
        ([numbered(1, "Ann", "Eve"), numbered(2, "Eve", "Ann"), numbered(3, "Bob", "Fay")], [2]),
        ([numbered(1, "Ann", "Eve"), numbered(2, "Eve", "Ann"), numbered(1, "Bob", "Fay")], 3),
        ([win("Ann Bob", "Eve Fay"), theirs()], [2]),
        ([win("Ann Bob", "Eve Fay"), theirs(game=2)], 2),
        ([win("Ann Bob", "Eve Fay"), win("Eve", "Ann")], 2),
        ([win("Ann", "Eve Fay"), win("Bob", "Eve Fay")], [2]),
        ([win("Ann", "Eve"), win("Bob", "Eve")], 2),
        ([win("Ann", "Eve", sent=1), win("Ann", "Eve", sent=601)], 1),
        ([win("Ann", "Eve", sent=1), win("Ann", "Eve", sent=602)], [2]),
        ([win("Ann", "Eve", sent=1), game("Ann", "Eve", "Eve", sent=2)], [2]),
        ([win("Ann", "Eve"), win("Ann", "Eve", is_a_copy=True)], 1),
        ([win("Ann", "Eve"), theirs(), win("Ann", "Eve")], [3]),
        ([game("Ann", "Eve"), win("Ann", "Eve"), game("Ann", "Eve")], 1),
    ],
)
def test_r3_one_game_or_two(rows, expected):
    assert outcome(teams(), rows) == expected


def paired_twice():
    campaign = joura.position("Ann Eve Ann Eve", players="Ann Eve")
    assert [{*pairing.players} for pairing in campaign.state.pairings] == [{"Ann", "Eve"}] * 2
    return campaign


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        ("Ann", 1),
        ("Ann Eve", 1),
        ("Ann Ann", 2),
        ("Ann Eve Eve Ann", 2),
        ("Ann Ann Ann", [3]),
        ("ann Ann Eve", 1),
    ],
)
def test_r3_a_pair_that_was_paired_twice(reports, expected):
    """Each name reports a win for Ann; one in lower case types a bare fixture."""
    rows = [
        joura.game(
            name.title(), "Ann" if name == "Eve" else "Eve", None if name.islower() else "Ann"
        )
        for name in reports.split()
    ]
    assert outcome(paired_twice(), rows) == expected


def test_r3_a_turn_that_closed_before_keeps_its_one_game():
    rows = [joura.win("Ann", "Eve")] * 2
    assert len(paired_twice().close(*rows, revision=1).state.games) == 1


def rich():
    fort = feature("Fort", price="50 gold")
    return position("Ann Eve", claim(), earning("turn", "gold", 200), fort).close()


def spend(item="", **cells):
    return order("Ann", spend=quantity("50 gold"), spend_on=item, **cells)


FORT = {"build": "Fort", "build_on": "A1"}


@pytest.mark.parametrize(
    ("orders", "paid"),
    [
        ([spend("Medic", sent=1), spend("medic", sent=9)], 50),
        ([spend("Medic"), spend("Second medic")], 100),
        ([spend(**FORT)], 50),
        ([spend("a fort", **FORT)], 50),
        ([spend("Medic", **FORT)], 100),
        ([order("Ann", **FORT), spend("The fort")], 50),
        ([spend("Fort")], 50),
    ],
)
def test_r3_a_purchase_is_paid_once(orders, paid):
    assert rich().close(*orders).state.stock("Ann", "gold") == 400 - paid


def test_r3_the_same_purchase_again_is_asked_about():
    assert saying("Second Medic", rich().errors(spend("Medic"), spend("Medic"))) == [
        ("error", 2, "spend_on")
    ]
    twice = [audaan.order("Ann", spend_xp=1, spend_on="Banner", sent=at) for at in (0, 900)]
    assert [error.row for error in audaan.position({"Ann": 1}).errors(*twice)] == [2]


@pytest.mark.parametrize(
    ("cells", "is_an_error"),
    [
        ({"dice": (3, 4)}, True),
        ({"massacre": True}, True),
        ({"conceded": True}, True),
        ({"opponent_score": 7}, True),
        ({"score": 0, "massacre": False}, False),
    ],
)
def test_r4_a_row_that_shows_play_needs_a_result(cells, is_an_error):
    for campaign, row in (
        (teams(), game("Ann", "Eve", **cells)),
        (joura.position("Ann Eve"), joura.game("Ann", "Eve", None, **cells)),
    ):
        assert bool(saying("(R4)", campaign.errors(row))) == is_an_error


def test_r4_a_win_with_one_score_is_an_error_only_where_the_margin_is_paid():
    row = win("Ann", "Eve", score=45)
    assert teams().errors(row) == []
    paid = teams(claim(), earning("win by 10", "gold"))
    assert saying("one score", paid.errors(row)) == [("error", 1, "opponent_score")]
    assert paid.errors(row, theirs(score=20)) == []


def test_c5_scores_hold_between_two_players_too():
    race = audaan.position({"Ann": 1, "Bob": 12})
    assert saying("lower score", race.errors(audaan.win("Ann", "Bob", score=1, opponent_score=2)))
    race.close(audaan.game("Ann", "Bob", None, score=4), audaan.game("Bob", "Ann", None, score=9))
    assert [played.winner for played in race.state.games] == ["Bob"]
    massacre = joura.win("Ann", "Eve", score=1, opponent_score=2, massacre=True)
    assert joura.position("Ann Eve").errors(massacre) == []


@pytest.mark.parametrize(
    ("earlier", "is_an_error"),
    [
        (claim(needs=5), True),
        (claim(), True),
        (claim(needs=5, until_turn=3), False),
        (claim(needs=10), False),
        (claim(needs=5, cost=2), False),
    ],
)
def test_r5_a_later_row_of_claims_that_could_never_apply(earlier, is_an_error):
    campaign = position("Ann Eve", claim(needs=11)).add(earlier, claim(needs=9, from_turn=2))
    assert bool(saying("could never apply", campaign.errors())) == is_an_error
