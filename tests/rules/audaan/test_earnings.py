import pytest

from rules.rows import EVERY_TURN
from tests.rules.audaan.positions import draw, move_of, order, outside, position, win
from tests.rules.play import adjustment, saying

TWO = {"Ann": 1, "Bob": 12}


@pytest.mark.parametrize(
    ("settings", "ann", "bob"), [({}, 3, 2), ({"xp_per_game": 3}, 7, 6), ({"xp_per_win": 0}, 2, 2)]
)
def test_a3_xp_comes_from_games_between_members(settings, ann, bob):
    campaign = position(TWO, **settings)
    campaign.close(win("Ann", "Bob"), draw("Ann", "Bob", game=2), outside("Bob", won=True))
    assert campaign.state.xp == {"Ann": ann, "Bob": bob}


def test_a3_purchases_go_in_row_order_and_one_too_dear_is_refused_whole():
    rows = [order("Ann", spend_xp=xp, spend_on=item) for xp, item in ((2, "a"), (2, "b"), (1, "c"))]
    rows.append(win("Ann", "Bob"))
    campaign = position(TWO, xp_per_win=2)
    assert saying("cannot afford", campaign.check(*rows)) == [("warning", 2, "spend_xp")]
    state = campaign.close(*rows).state
    assert ([purchase.item for purchase in state.purchases], state.xp["Ann"]) == (["a", "c"], 0)


def test_a3_spending_is_never_a_standing_order():
    campaign = position(TWO).close(win("Ann", "Bob"), order("Ann", EVERY_TURN, spend_xp=1))
    assert campaign.state.xp["Ann"] == 2
    assert saying("standing order", campaign.problems) == [("warning", 2, "spend_xp")]


@pytest.mark.parametrize(
    ("settings", "points"),
    [({}, [3, 2]), ({"movement_per_game": 2}, [5, 4]), ({"movement_per_win": 3}, [5, 2])],
)
def test_a6_points_for_each_game_and_each_win(settings, points):
    campaign = position(TWO, **settings).close(win("Ann", "Bob"), draw("Ann", "Bob", game=2))
    assert [move.points for move in campaign.state.moves] == points


@pytest.mark.parametrize(("limit", "points"), [(0, 0), (1, 2), (2, 3)])
def test_a6_only_so_many_outside_games_count_and_wins_first(limit, points):
    rows = outside("Ann", won=False), outside("Ann", won=False), outside("Ann", won=True)
    assert move_of(position(TWO, outside_games=limit).close(*rows), "Ann").points == points


def test_a6_points_never_carry_over():
    assert move_of(position(TWO).close(win("Ann", "Bob")).close(), "Ann").points == 0


def test_a6_the_log_says_where_points_came_from():
    rows = win("Ann", "Bob"), *[outside("Ann", won=False)] * 2, adjustment("add movement", "Ann", 1)
    assert (
        "Ann had 4 movement points from 2 games, 1 win and the organiser's +1 (not counting 1 game "
        "against outsiders), and stayed on corner 1."
    ) in position(TWO).close(*rows).log


def test_the_organiser_cannot_take_xp_or_points_below_nothing():
    cuts = adjustment("add xp", "Ann", -9), adjustment("add movement", "Ann", -9)
    campaign = position(TWO).close(win("Ann", "Bob"), *cuts)
    assert (campaign.state.xp["Ann"], move_of(campaign, "Ann").points) == (0, 0)
