from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from rules.audaan.course import Course, features_for
from rules.audaan.state import Move, PushedBack, Retreat
from rules.rows import DRAW
from tests.rules.audaan.positions import corners, game, marching, order, position, win
from tests.rules.play import adjustment

NAMES = ["Ann", "Bob", "Cat", "Dan", "Eve"]
names = st.sampled_from(NAMES)


def test_a1_a_closing_takes_its_steps_in_order():
    campaign = position({"Ann": 9, "Bob": 8, "Cat": 1}, apocalyptic_tiles_per_turn=1)
    campaign.close(*marching("Bob", (9,), 3), *marching("Cat", (2,), 3))
    campaign.close(
        order("Ann", spend_xp=3, push_back=("Cat",)),
        adjustment("add xp", "Ann", 1),
        win("Ann", "Bob"),
    )
    steps = [type(event.outcome).__name__ for event in campaign.events if event.outcome]
    assert " ".join(dict.fromkeys(steps)) == (
        "Played Experience Retreat PushedBack Move Purchase Progress Reached Apocalypse Weather"
    )
    assert campaign.state.xp["Ann"] == 0


@st.composite
def games(draw):
    pairs = draw(st.lists(st.lists(names, min_size=2, max_size=2, unique=True), max_size=8))
    return [
        game(
            *pair,
            draw(st.sampled_from([*pair, DRAW])),
            game=sum({*p} == {*pair} for p in pairs[:n]),
        )
        for n, pair in enumerate(pairs, 1)
    ]


def orders_of(name):
    routes = st.sampled_from([(), "sprint", "advance"]) | st.tuples(*[st.integers(1, 24)] * 2)
    return st.builds(
        order, st.just(name), route=routes, push_back=st.tuples(names), spend_xp=st.integers(0, 4)
    )


turns = st.lists(st.tuples(games(), st.tuples(*map(orders_of, NAMES))), min_size=4, max_size=4)


def race(players, key):
    """Small enough for lines to cross and contests to arise."""
    starts = dict.fromkeys(players)
    options = {"apocalyptic_tiles_per_turn": 1, "without_a_route": "advance", "turns": 4}
    return position(starts, board=features_for(1), key=key, **options)


@settings(max_examples=40)
@given(turns, st.integers())
def test_nobody_spends_more_than_they_earned(turns, key):
    campaign, xp = race(NAMES, key), dict.fromkeys(NAMES, 0)
    for played, orders in turns:
        campaign.close(*played, *orders)
        for move in campaign.outcomes(Move):
            who = move.player
            earned = sum((who in (g.player, g.opponent)) + (who == g.winner) for g in played)
            xp[who] += earned
            spent = sum(bought.cost for bought in campaign.state.purchases if bought.player == who)
            assert 2 * len(move.path) <= sum(move.costs) <= move.points == earned
            assert campaign.state.xp[who] == xp[who] - spent >= 0


@settings(max_examples=40)
@given(turns, st.integers())
def test_every_move_follows_edges(turns, key):
    campaign = race(NAMES, key)
    neighbours, at = Course(campaign.inputs()).corners.neighbours, corners(campaign)
    for played, orders in turns:
        for step in campaign.close(*played, *orders).outcomes((Move, Retreat, PushedBack)):
            way = at[step.player], *(step.way[-1:] if isinstance(step, PushedBack) else step.path)
            assert all(end in neighbours[start] for start, end in pairwise(way))
            at[step.player] = way[-1]
        assert corners(campaign) == at


@settings(max_examples=40)
@given(turns, st.integers(), st.permutations(NAMES), st.permutations(range(len(NAMES))))
def test_a11_the_order_of_players_and_of_their_orders_never_changes_a_move(
    turns, key, players, shuffle
):
    campaign, shuffled = race(NAMES, key), race(players, key)
    for played, orders in turns:
        campaign.close(*played, *orders)
        shuffled.close(*played, *(orders[place] for place in shuffle))
        assert set(shuffled.outcomes(Move)) == set(campaign.outcomes(Move))
        assert shuffled.state.trails == campaign.state.trails
