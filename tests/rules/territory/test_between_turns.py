"""The rules for late and absent players, and for playing live, as Joura puts them together."""

from rules.dice import Dice
from rules.joura.turn import LiveJoura
from rules.rows import EVERY_TURN, DatedSetting
from tests.rules.joura.positions import before_setup, draw, game, order, position, win
from tests.rules.play import saying, table_roll

LINE = "Ann Bob Eve Fay"
ORDER_DICE = [
    table_roll("draft order", who, face, face)
    for who, face in (("Ann", 6), ("Eve", 5), ("Bob", 4), ("Fay", 3))
]


def pairs(state):
    return [" ".join(pairing.players) for pairing in state.pairings]


def step(campaign, *rows, is_overdue=False):
    inputs = campaign.inputs(*rows)
    dice = Dice(f"{campaign.key} {campaign.state.turn}".encode())
    if journal := LiveJoura(campaign.state, inputs).step(dice, is_overdue=is_overdue):
        campaign.state = journal.state
    return LiveJoura(campaign.state, inputs).next_pick()


def held(campaign):
    return {tile: owner for tile, owner in campaign.state.owners.items() if owner}


def test_g5_the_latest_from_turn_that_has_been_reached_applies():
    campaign = before_setup(LINE, game_points=1000)
    for turn, points in ((3, 3000), (2, 2000)):
        campaign.add(DatedSetting(setting="game_points", value=points, from_turn=turn))
    assert [campaign.close().state.pairings[0].points[0] for _ in range(4)] == [
        1000,
        2000,
        3000,
        3000,
    ]


def test_g6_a_pairing_that_was_never_played_leaves_a_line():
    campaign = position("Ann Eve", "Ann Eve", games_per_turn=1)
    (paired,) = pairs(campaign.state)
    players = paired.replace(" ", " and ")
    assert f"{players} reported no game, so that pairing lapsed." in campaign.close().log


def test_g6_unplayed_games_count_and_each_has_dice_of_its_own():
    campaign = position("Ann Ann Eve Eve", "Ann Eve", unplayed_game="defender wins")
    campaign.close(order("Ann", targets=("pass",)), order("Eve", targets=("pass",)))
    assert [(g.unplayed, g.winner == g.opponent) for g in campaign.state.games] == [
        (True, True)
    ] * 2
    assert sum("the Unplayed game setting" in line for line in campaign.log) == 2


def test_g6_a_pairing_with_someone_who_has_left_lapses():
    campaign = position("Ann Eve", "Ann Eve", unplayed_game="draw").edit("Eve", last_turn=0)
    assert campaign.close().state.games == []


def test_g8_an_idle_player_is_benched_until_a_game_or_an_order():
    campaign = position(LINE, idle_turns=2, turns=9, unplayed_game="draw")
    others = draw("Ann", "Eve"), draw("Ann", "Fay")
    assert campaign.close(*others).state.benched == set()
    assert campaign.close(*others).state.benched == {"Bob"}
    assert not any("Bob" in pair for pair in pairs(campaign.state))
    assert campaign.close(*others, order("Bob", EVERY_TURN, targets=("A3",))).state.benched == {
        "Bob"
    }
    assert campaign.close(*others, order("Bob")).state.benched == set()
    assert campaign.close(*others).state.benched == set()
    assert campaign.close(*others).state.benched == {"Bob"}
    assert campaign.close(*others, draw("Bob", "Eve")).state.benched == set()


def test_j4_a_wish_that_could_not_be_granted_leaves_a_line():
    campaign = before_setup("Ann Ann Ann Bob Bob Eve Fay", games_per_turn=1)
    campaign.close(order("Ann", challenge_next=("Eve",)), order("Bob", challenge_next=("Eve",)))
    assert "Bob asked to challenge Eve, but Eve was fully booked by then." in campaign.log


def live_turn():
    """The order is Ann, Eve, Bob, Fay."""
    return position("Ann Ann Ann Ann Eve Eve Eve Bob Bob Fay", challenges="live")


def test_j14_each_game_on_results_is_a_pairing_and_the_least_challenger_is_next():
    campaign = live_turn()
    assert campaign.state.pairings == []
    assert LiveJoura(campaign.state, campaign.inputs()).next_challenger() == "Ann"
    rows = game("Eve", "Bob", None), game("Bob", "Eve", "Eve"), game("Ann", "Fay", None)
    state = LiveJoura(campaign.state, campaign.inputs(*rows)).arranged()
    assert [p.sizes for p in state.pairings] == [
        {"Eve": 2000, "Bob": 2100},
        {"Ann": 2000, "Fay": 2300},
    ]
    assert LiveJoura(state, campaign.inputs(*rows)).next_challenger() == "Bob"


def test_j14_the_warning_for_a_game_with_no_winner_waits_for_the_closing():
    campaign, row = live_turn(), game("Ann", "Fay", None)
    assert campaign.check(row, win("Bob", "Eve")) == []
    assert saying("has no Winner", campaign.close(row).problems) == [("warning", 1, "winner")]


def test_j14_when_the_time_is_up_the_rest_are_paired_around_those_made():
    campaign, row = live_turn(), game("Fay", "Ann", None)
    step(campaign, row)
    assert campaign.state.pairings == []
    step(campaign, row, is_overdue=True)
    assert pairs(campaign.state) == ["Fay Ann", "Ann Eve", "Eve Bob", "Bob Fay"]
    assert LiveJoura(campaign.state, campaign.inputs()).next_challenger() is None


def test_j15_picks_are_made_in_order_until_someone_has_none_and_then_stay():
    campaign = before_setup(". . . . . . . .", drafting="live")
    picks = order("Ann", draft_picks=("A8", "A1")), order("Bob", draft_picks=("A2",))
    assert step(campaign, *ORDER_DICE, *picks) == "Eve"
    assert (campaign.state.order, held(campaign)) == (["Ann", "Eve", "Bob", "Fay"], {"A8": "Ann"})
    assert step(campaign, picks[1], order("Eve", draft_picks=("A8", "A3"))) == "Fay"
    assert held(campaign) == {"A2": "Bob", "A3": "Eve", "A8": "Ann"}


def test_j15_the_job_picks_once_for_a_player_it_has_waited_for_and_closing_makes_the_rest():
    campaign = before_setup(". . . . . . . .", drafting="live")
    step(campaign, *ORDER_DICE)
    assert step(campaign, order("Eve", draft_picks=("A8",)), is_overdue=True) == "Bob"
    made = held(campaign)
    campaign.close(*ORDER_DICE)
    assert made.items() < held(campaign).items()
    assert (set(campaign.state.tile_counts().values()), campaign.problems) == ({2}, [])


def test_j15_a_live_draft_left_to_the_job_is_the_draft_made_ahead():
    live = before_setup(". . . . .\n. . . . .", drafting="live", draft="snake")
    while step(live, is_overdue=True):
        pass
    assert held(live.close()) == held(position(". . . . .\n. . . . .", draft="snake"))


def test_j14_a_challenge_to_a_benched_player_is_one_of_the_challengers_games():
    campaign, row = live_turn(), game("Ann", "Fay", None)
    campaign.state.benched.add("Fay")
    step(campaign, row, is_overdue=True)
    assert sum("Ann" in pair for pair in pairs(campaign.state)) == 2
