import pytest

from rules.audaan.state import Move, Retreat
from rules.rows import SPACEPORT
from tests.rules.audaan.positions import corners, draw, marching, move_of, order, position, win
from tests.rules.play import adjustment, saying


def placed(settings=None, **where):
    """Everyone is moved to their corner at the close of turn 1."""
    campaign = position({name: start for start, name in enumerate(where, 1)}, **settings or {})
    return campaign.close(*(adjustment("move to", name, at) for name, at in where.items()))


def test_a7_the_loser_goes_to_the_nearest_free_corner_a_spaceport_corner_first():
    campaign = placed(Ann=9, Bob=9).close(win("Ann", "Bob"))
    assert (
        "Ann won the contest for corner 9, and drove Bob back to corner 10 (9 → 10)."
        in campaign.log
    )
    assert campaign.state.xp == {"Ann": 2, "Bob": 1}


@pytest.mark.parametrize(("wish", "corner", "warnings"), [(8, 8, 0), (20, 20, 0), (7, 10, 1)])
def test_a7_retreat_to_chooses_only_among_the_nearest(wish, corner, warnings):
    campaign = placed(Ann=9, Bob=9).close(win("Ann", "Bob"), order("Bob", retreat_to=wish))
    assert corners(campaign)["Bob"] == corner
    assert len(saying("The choice is 8, 10 or 20", campaign.problems)) == warnings


def test_a7_the_loser_may_be_kept_off_the_spaceport_and_does_not_forfeit():
    campaign = placed({"loser_may_take_a_spaceport_corner": False}, Ann=22, Bob=22)
    campaign.close(win("Ann", "Bob"))
    assert campaign.outcomes(Retreat) == [Retreat("Bob", (21, 20, 19))]
    assert campaign.state.resting == set()


def test_a7_the_loser_walks_past_those_who_stand_in_the_way():
    campaign = placed(Ann=11, Bob=11, Cat=10, Dan=22).close(win("Bob", "Ann"))
    assert campaign.outcomes(Retreat) == [Retreat("Ann", (10, 9))]


def test_a7_the_loser_may_still_move():
    campaign = placed(Ann=9, Bob=9).close(win("Ann", "Bob"), *marching("Bob", (11,), 1))
    assert move_of(campaign, "Bob").path == (11,)


def test_a7_only_decisive_games_between_those_still_there_count():
    campaign = placed(Ann=9, Bob=9, Cat=9)
    campaign.close(draw("Ann", "Cat"), win("Ann", "Bob"), win("Bob", "Cat"))
    assert corners(campaign) == {"Ann": 9, "Bob": 10, "Cat": 9}


def test_a7_other_corners_may_be_shared():
    assert corners(placed(Ann=8, Bob=8).close(win("Ann", "Bob"))) == {"Ann": 8, "Bob": 8}


def test_a7_a_loser_with_nowhere_to_go_stays():
    only_tile = {"board": {"A1": (SPACEPORT,)}, "loser_may_take_a_spaceport_corner": False}
    campaign = placed(only_tile, Ann=1, Bob=1).close(win("Ann", "Bob"))
    assert "Ann won the contest for corner 1, but Bob had nowhere to go." in campaign.log


@pytest.mark.parametrize(
    ("where", "winners", "verdict"),
    [
        ((9, 22), ("Ann", "Bob"), "Ann and Bob reached the spaceport and won the campaign!"),
        ((8, 22), ("Bob",), "Bob reached the spaceport and won the campaign!"),
        ((8, 8), (), "Nobody reached the spaceport, so nobody won."),
    ],
)
def test_a13_everyone_on_the_spaceport_wins(where, winners, verdict):
    campaign = placed({"turns": 1}, Ann=where[0], Bob=where[1])
    assert (campaign.state.phase, campaign.state.winners) == ("finished", winners)
    assert campaign.log[-1] == verdict


def test_a13_play_offs_go_on_until_every_contest_is_settled():
    campaign = placed({"turns": 1}, Ann=9, Bob=9).close(draw("Ann", "Bob"))
    assert (campaign.state.phase, campaign.state.turn) == ("playoff", 3)
    campaign.close(win("Bob", "Ann"), order("Ann", retreat_to=8))
    assert (campaign.state.phase, campaign.state.winners) == ("finished", ("Bob",))


def test_a13_nothing_is_earned_spent_moved_or_rolled_in_a_play_off():
    campaign = placed({"turns": 1}, Ann=9, Bob=9, Cat=8)
    effects = campaign.state.effects
    campaign.close(
        win("Cat", "Ann"), adjustment("add xp", "Cat", 5), order("Cat", route=(7,), spend_xp=1)
    )
    assert campaign.state.xp == {"Ann": 0, "Bob": 0, "Cat": 5}
    assert (campaign.outcomes(Move), campaign.state.effects) == ([], effects)
    assert not any(event.rolls for event in campaign.events)


@pytest.mark.parametrize(("last_turn", "winners"), [(None, ("Ann",)), (2, ("Ann", "Bob"))])
def test_a13_a_leaver_gives_up_a_shared_corner_to_anyone_who_stays(last_turn, winners):
    campaign = placed({"turns": 2}, Ann=9, Bob=9)
    campaign.edit("Ann", last_turn=last_turn).edit("Bob", last_turn=2).close()
    assert (campaign.state.phase, campaign.state.winners) == ("finished", winners)


def test_a13_a_leaver_keeps_their_corner_through_a_play_off_between_others():
    campaign = placed({"turns": 2}, Ann=9, Bob=9, Cat=10).edit("Cat", last_turn=2).close()
    campaign.close(win("Bob", "Ann"), order("Ann", retreat_to=8))
    assert (campaign.state.phase, campaign.state.winners) == ("finished", ("Bob", "Cat"))
