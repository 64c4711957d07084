import pytest

from rules.joura.inputs import Settings
from rules.territory.pairings import bonus
from sheets_sync.rulesets.joura.views import MERCENARIES
from tests.rules.joura.positions import before_setup, draw, order, position, win
from tests.rules.play import saying, table_roll

RANKED = "Ann Ann Ann Ann Bob Bob Bob . Eve Eve . Fay"
"""The order is Ann, Bob, Eve, Fay, and nobody borders an opponent."""
ALTERNATING = "Ann Ann Ann Ann . Eve Eve Eve . Bob Bob . Fay"


def pairs(campaign):
    return [" ".join(pairing.players) for pairing in campaign.state.pairings]


def test_j3_most_tiles_challenge_first():
    assert position(RANKED).state.order == ["Ann", "Bob", "Eve", "Fay"]


def test_j3_or_fewest_tiles():
    campaign = position(RANKED, challenge_order="fewest tiles")
    assert campaign.state.order == ["Fay", "Eve", "Bob", "Ann"]


def test_j3_ties_roll_two_dice_in_turn_one_and_one_die_later():
    dice = table_roll("challenge order", "Ann", 6, 1), table_roll("challenge order", "Eve", 4, 4)
    campaign = before_setup("Ann Eve", "Ann Eve").close(*dice)
    assert "Eve is 1st in the order, with 1 tile; rolled 4+4 (table dice) = 8." in campaign.log
    assert campaign.close(*dice).state.order == ["Ann", "Eve"]


def test_j4_everyone_gets_two_games_against_different_opponents():
    assert pairs(position(RANKED)) == ["Ann Eve", "Bob Eve", "Fay Ann", "Bob Fay"]


@pytest.mark.parametrize("games", [1, 3])
def test_j4_games_per_turn(games):
    assert len(pairs(position(RANKED, games_per_turn=games))) == 2 * games


def test_j4_wishes_come_first_and_each_serves_once():
    campaign = before_setup(RANKED).close(order("Ann", challenge_next=("Bob", "Fay")))
    assert pairs(campaign) == ["Ann Fay", "Bob Eve", "Eve Ann", "Fay Bob"]
    assert [e.by_job for e in campaign.events if "challenges" in e.wording] == [False, *[True] * 3]
    assert saying("same side", campaign.problems) == [("warning", 1, "challenge_next")]


def test_j4_two_who_ask_for_each_other_meet_twice():
    wishes = order("Ann", challenge_next=("Eve",)), order("Eve", challenge_next=("Ann",))
    made = pairs(before_setup(ALTERNATING).close(*wishes))
    assert made == ["Ann Eve", "Eve Ann", "Bob Fay", "Fay Bob"]


def test_j4_the_job_does_not_choose_a_game_that_a_later_wish_would_repeat():
    made = pairs(before_setup(ALTERNATING).close(order("Eve", challenge_next=("Ann",))))
    assert made == ["Ann Fay", "Eve Ann", "Bob Eve", "Fay Bob"]


def test_j4_a_wish_for_someone_who_is_leaving_gets_a_warning():
    campaign = position(RANKED).edit("Fay", last_turn=1)
    problems = campaign.check(order("Ann", challenge_next=("Fay",)))
    assert saying("leaves after turn 1", problems) == [("warning", 1, "challenge_next")]


def test_j4_with_uneven_sides_whoever_went_short_is_next():
    campaign = position("Ann Ann Ann Eve Eve . Fay", "Ann Eve Fay", games_per_turn=1)
    assert pairs(campaign) == ["Ann Eve"]
    assert pairs(campaign.close(draw("Ann", "Fay"))) == ["Ann Fay"]


def test_j4_between_equals_the_last_in_the_order_is_not_shut_out():
    campaign = position("Ann Ann Ann . Eve Eve . Fay", "Ann Eve Fay", games_per_turn=1)
    assert pairs(campaign) == ["Ann Fay"]


def test_j4_then_the_opponent_played_least_and_then_one_in_reach():
    campaign = position("Fay Ann Ann Ann Ann . Bob Bob Bob . Eve Eve", games_per_turn=1)
    assert pairs(campaign)[0] == "Ann Fay"
    assert pairs(campaign.close(draw("Ann", "Fay")))[0] == "Ann Eve"


def test_j4_a_side_that_has_all_left_leaves_no_pairings():
    assert pairs(position("Ann Eve", "Ann Eve").edit("Eve", last_turn=1).close()) == []


def test_j4_a_correction_keeps_the_pairings_that_were_issued():
    first = position("Ann Eve Eve Bob Fay").close(win("Ann", "Eve", 6, 6))
    again = position("Ann Eve Eve Bob Fay").close(win("Eve", "Ann", 6, 6), issued=first.events)
    assert again.state.owners != first.state.owners
    assert (again.state.order, again.state.pairings) == (first.state.order, first.state.pairings)


def test_j5_the_player_with_fewer_tiles_gets_the_bonus():
    campaign = position("Ann Eve:Spaceport Eve Eve Eve", "Ann Eve", games_per_turn=1)
    assert campaign.state.pairings[0].points == (2000, 2300)
    assert campaign.log[-2:] == [
        "Eve challenges Ann: 2000 points against 2300; Ann is 3 tiles behind and gets +15%.",
        MERCENARIES,
    ]


def test_j5_equals_get_no_bonus():
    campaign = position("Ann Eve", "Ann Eve", game_points=750)
    assert campaign.state.pairings[0].points == (750, 750)
    assert MERCENARIES not in campaign.log


@pytest.mark.parametrize(
    ("tiles", "settings", "points", "terms"),
    [
        (1, {"game_points": 1250}, 187, "+15%"),
        (1, {"bonus_percent_per_tile": 0.7, "game_points": 1000}, 21, "+2.1%"),
        (1, {"bonus_points_per_tile": 25}, 375, "+15% and +75 points"),
        (1, {"bonus_percent_per_tile": 0}, 0, ""),
        (5, {}, 0, ""),
        (0, {}, 200, "+10%, the most for a nomad"),
        (0, {"nomad_bonus_cap": 50}, 400, "+20%"),
        (0, {"nomad_bonus_cap": 0}, 0, ""),
        (
            0,
            {"bonus_percent_per_tile": 0, "bonus_points_per_tile": 100},
            200,
            "+400 points, at most 10% for a nomad",
        ),
    ],
)
def test_j5_the_bonus_against_four_tiles(tiles, settings, points, terms):
    rules = Settings(**settings)
    extra = bonus(4 - tiles, rules, None if tiles else rules.nomad_bonus_cap)
    assert (int(extra.points), extra.terms) == (points, terms)


def test_j6_allies_cannot_play_each_other():
    assert saying("allies", position(RANKED).check(win("Ann", "Bob"))) == [("error", 1, "opponent")]


def test_j6_the_game_that_goes_over_the_limit_is_the_error():
    rows = win("Ann", "Eve"), draw("Ann", "Fay"), win("Eve", "Ann", game=2), win("Bob", "Eve")
    assert saying("over the limit", position(RANKED).errors(*rows)) == [("error", 3, "opponent")]


def test_j6_a_game_that_was_not_paired_counts_with_a_warning():
    campaign = position(RANKED).close(draw("Ann", "Eve"), draw("Ann", "Eve", game=2))
    assert len(campaign.state.games) == 2
    assert saying("not paired", campaign.problems) == [("warning", 2, "opponent")]
