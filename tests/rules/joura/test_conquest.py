from itertools import product

import pytest

from rules.joura.conquest import ConquestAttempt
from rules.joura.inputs import Shield, Terrain
from rules.rows import PASS
from rules.territory.reach import Target
from tests.rules.joura.positions import before_setup, draw, order, position, win
from tests.rules.play import saying, table_roll

STRIKE = "Night planet-strike"


def rolls(campaign, *fields):
    """Of each roll in the latest closing, one field or a tuple of several."""
    found = [tuple(getattr(roll, f) for f in fields) for roll in campaign.outcomes(ConquestAttempt)]
    return found if len(fields) > 1 else [value for (value,) in found]


def test_j7_winners_roll_in_challenge_order_and_then_row_order():
    campaign = position("Eve Ann Ann Ann Ann Fay Bob Eve Eve").close(
        win("Bob", "Eve", 1, 2), win("Ann", "Fay", 1, 2), win("Ann", "Eve", 1, 2)
    )
    assert rolls(campaign, "player", "tile") == [("Ann", "A6"), ("Ann", "A1"), ("Bob", "A8")]


def test_j7_a_draw_earns_no_roll():
    campaign = position("Ann Eve").close(draw("Ann", "Eve", dice=(6, 6)))
    assert rolls(campaign, "tile") == []
    assert saying("A draw earns no", campaign.problems) == [("warning", 1, "dice")]


@pytest.mark.parametrize(
    ("picture", "mission", "settings", "needs"),
    [
        ("Ann Eve", "", {}, [4]),
        ("Ann Bob Eve", "", {}, [6]),
        ("Ann:Spaceport . Eve", STRIKE, {}, [8]),
        ("Ann:Spaceport Eve Bob", STRIKE, {}, [4]),
        ("Ann:Spaceport . Eve", "Ambush", {}, []),
        ("Ann Bob:Spaceport . Eve", STRIKE, {}, []),
        ("Ann Fay Eve", "", {}, []),
        ("Ann Eve", "", {"adjacent_roll": 7}, [7]),
        ("Ann Eve Bob", "", {"ally_roll": 3}, [3]),
        ("Ann:Spaceport Eve", STRIKE, {"strike_roll": 3}, [3]),
    ],
)
def test_j8_a_roll_needs_the_lowest_that_applies(picture, mission, settings, needs):
    campaign = position(picture, **settings).close(win("Ann", "Eve", 5, 5, mission=mission))
    assert rolls(campaign, "needs") == needs


@pytest.mark.parametrize(("reach", "tiles"), [("turn start", ["A2"]), ("live", ["A2", "A3"])])
def test_j8_a_capture_opens_new_borders_only_with_live_reach(reach, tiles):
    campaign = position("Ann Eve Fay", reach=reach)
    assert rolls(campaign.close(win("Ann", "Eve", 5, 5), win("Ann", "Fay", 5, 5)), "tile") == tiles


@pytest.mark.parametrize(("reach", "tiles"), [("turn start", ["A2", "A3"]), ("live", ["A2"])])
def test_j8_a_tile_lost_this_turn_still_gives_reach_from_the_turns_start(reach, tiles):
    campaign = position("Eve Ann Fay . Eve", reach=reach)
    assert rolls(campaign.close(win("Eve", "Ann", 5, 5), win("Ann", "Fay", 5, 5)), "tile") == tiles


@pytest.mark.parametrize(("reach", "tile"), [("turn start", "A4"), ("live", "A2")])
def test_j8_a_tile_just_taken_can_be_retaken_only_with_live_reach(reach, tile):
    campaign = position("Eve:Ruins Ann Bob Eve . Eve", reach=reach)
    campaign.close(win("Eve", "Ann", 5, 5), win("Bob", "Eve", 5, 5, targets=("A2",)))
    assert rolls(campaign, "tile") == ["A2", tile]


def test_j8_a_tile_that_an_ally_took_first_is_no_target():
    campaign = position("Ann Ann Eve Bob . Eve")
    campaign.close(win("Ann", "Eve", 5, 5), win("Bob", "Eve"))
    assert "Bob had no tile of Eve's in reach." in campaign.log


@pytest.mark.parametrize(
    ("in_game", "on_orders", "tiles"),
    [
        (("A5", "A3"), ("A1",), ["A3"]),
        (("A5",), ("A3",), ["A3"]),
        ((), (), ["A1"]),
        (("A3", PASS), (), ["A3"]),
        (("A5", PASS), ("A3",), []),
        ((), (PASS, "A3"), []),
    ],
)
def test_j9_the_games_targets_come_before_orders(in_game, on_orders, tiles):
    campaign = position("Eve Ann Eve . Eve")
    campaign.close(win("Ann", "Eve", 5, 5, targets=in_game), order("Ann", targets=on_orders))
    assert rolls(campaign, "tile") == tiles


@pytest.mark.parametrize(
    ("picture", "tile"),
    [
        ("Eve:River Ann Eve", "A3"),
        ("Eve:Mountains+River Ann Eve:Spaceport", "A3"),
        ("Eve Ann Eve", "A1"),
        ("Eve Bob Ann Eve:River", "A4"),
    ],
)
def test_j9_the_job_takes_the_easiest_then_the_richest_then_the_first(picture, tile):
    campaign = position(picture).close(win("Ann", "Eve", 5, 5))
    [event] = [event for event in campaign.events if isinstance(event.outcome, ConquestAttempt)]
    assert (event.outcome.tile, event.by_job) == (tile, True)


@pytest.mark.parametrize(
    ("targets", "why"),
    [
        (("A3",), "A3 is open, not Eve's"),
        (("A5",), "A5 is Fay's, not Eve's"),
        (("A4",), "A4 borders no tile of Ann's side, and Ann holds no spaceport"),
        ((PASS, "A2"), "pass comes before A2 (J9). The winner passes instead."),
    ],
)
def test_j9_a_warning_says_why_no_target_is_used(targets, why):
    campaign, row = position("Ann Eve . Eve Fay"), win("Ann", "Eve", targets=targets)
    assert saying(why, campaign.check(row)) == [("warning", 1, "targets")]
    assert saying(why, campaign.close(row).problems) == [("warning", 1, "targets")]


@pytest.mark.parametrize(
    ("features", "modifier"),
    [
        ("River", -1),
        ("River+Ruins", -1),
        ("Mountains+Ruins", -3),
        ("Shield_generator", -1),
        ("Spaceport", -3),
        ("Spaceport+Mountains+Shield_generator", -3),
    ],
)
def test_j10_one_modifier_from_each_group_and_one_shield(features, modifier):
    campaign = position(f"Ann Eve:{features}").close(win("Ann", "Eve", 5, 5))
    assert rolls(campaign, "modifier") == [modifier]


@pytest.mark.parametrize(
    ("row", "modifier"),
    [
        (Terrain(feature="River", modifier=-4), -4),
        (Terrain(feature="River", group="wet"), -2),
        (Terrain(feature="Swamp", modifier=-2), -3),
        (Terrain(feature="Swamp", modifier=-2, group="Rough"), -2),
    ],
)
def test_j10_the_terrain_tab_replaces_only_its_filled_cells(row, modifier):
    features = "+".join({"River", "Ruins", row.feature})
    campaign = before_setup(f"Ann Eve:{features}").add(row).close()
    assert rolls(campaign.close(win("Ann", "Eve", 5, 5)), "modifier") == [modifier]


@pytest.mark.parametrize(("army", "modifier"), [("Orks", 0), ("Tau", -3), ("Eldar", -2)])
def test_j10_a_shield_is_the_holders_armys_or_else_the_setting(army, modifier):
    campaign = position("Ann Eve:Shield_generator", shield_modifier=-2)
    campaign.add(Shield(army="Orks", modifier=0), Shield(army="Tau", modifier=-3))
    campaign.edit("Ann", army="Tau").edit("Eve", army=army).close(win("Ann", "Eve", 5, 5))
    assert rolls(campaign, "modifier") == [modifier]


@pytest.mark.parametrize(
    ("first_roll", "settings", "modifiers"),
    [
        ((5, 5), {}, [0, -1, -1]),
        ((1, 2), {}, [0, 0, -1]),
        ((1, 2), {"second_tile_follows": "attempt"}, [0, -1, -1]),
        ((5, 5), {"second_tile_modifier": -3}, [0, -3, -3]),
    ],
)
def test_j10_the_second_tile_modifier_applies_once(first_roll, settings, modifiers):
    campaign = position("Eve Ann Eve Ann Eve", games_per_turn=3, **settings)
    later = [win("Ann", "Eve", 5, 5, game=number) for number in (2, 3)]
    assert rolls(campaign.close(win("Ann", "Eve", *first_roll), *later), "modifier") == modifiers


@pytest.mark.parametrize(
    ("settings", "modifier"),
    [({}, 2), ({"massacre_modifier": 3}, 4), ({"concession_modifier": -1}, 0)],
)
def test_j10_massacre_and_concession_add_up(settings, modifier):
    row = win("Ann", "Eve", 5, 5, massacre=True, conceded=True)
    assert rolls(position("Ann Eve", **settings).close(row), "modifier") == [modifier]


@pytest.mark.parametrize(
    ("dice", "deed", "roll"),
    [
        ((2, 3), "took", "5 (2+3)"),
        ((2, 2), "failed to take", "4 (2+2)"),
    ],
)
def test_j10_the_tile_falls_to_the_needed_total_and_the_log_shows_the_sum(dice, deed, roll):
    campaign = position("Ann Eve:Mountains").close(win("Ann", "Eve", *dice, massacre=True))
    assert (
        f"Ann {deed} A2 from Eve (adjacent). It takes 4, with mountains −2 and massacre +1 on the "
        f"roll. Needed 5+ on 2D6, rolled {roll}. Rolled with table dice."
    ) in campaign.log


@pytest.mark.parametrize("needs", range(16))
def test_j10_the_odds_shown_are_exact(needs):
    target = Target("A1", "adjacent", needs)
    assert target.chances == sum(map(target.falls_to, product(range(1, 7), repeat=2)))


def test_j11_two_sixes_capture_against_any_odds():
    campaign = position("Ann Eve:Spaceport", adjacent_roll=20).close(win("Ann", "Eve", 6, 6))
    assert campaign.state.owners["A2"] == "Ann"


def test_j11_two_ones_fail_and_give_a_counter_roll_without_the_winners_modifiers():
    campaign = position("Ann Eve Ann", massacre_modifier=9).close(
        win("Ann", "Eve", 1, 1, massacre=True),
        order("Eve", targets=("A3",)),
        table_roll("counter", "Eve", 2, 2),
    )
    assert rolls(campaign, "player", "tile", "modifier", "captured", "counter") == [
        ("Ann", "A2", 9, False, False),
        ("Eve", "A3", 0, True, True),
    ]


def test_j11_two_ones_on_a_counter_roll_hand_it_back_in_the_same_mission():
    campaign = position("Ann:Spaceport . Eve:Spaceport").close(
        win("Ann", "Eve", 1, 1, mission=STRIKE, conceded=True),
        table_roll("counter", "Eve", 1, 1),
        table_roll("counter", "Ann", 5, 6),
    )
    expected = [("Ann", 8, -2), ("Eve", 8, -3), ("Ann", 8, -3)]
    assert rolls(campaign, "player", "needs", "modifier") == expected
    assert campaign.state.owners["A3"] == "Ann"


def test_j11_a_capture_by_counter_roll_makes_the_next_a_second_tile():
    campaign = position("Ann Ann Eve Bob").close(
        win("Ann", "Eve", 1, 1), win("Eve", "Bob", 5, 5), table_roll("counter", "Eve", 5, 5)
    )
    assert rolls(campaign, "player", "modifier") == [("Ann", 0), ("Eve", 0), ("Eve", -1)]


def test_j12_a_nomad_is_paired_but_has_nothing_to_lose():
    campaign = position("Ann Eve Fay")
    assert sum("Bob" in pairing.players for pairing in campaign.state.pairings) == 2
    assert "Eve found no tile of Bob's left to take." in campaign.close(win("Eve", "Bob")).log


def test_j12_a_nomad_comes_back_through_an_allys_border():
    campaign = position("Ann Eve Fay").close(win("Bob", "Eve", 3, 3))
    assert rolls(campaign, "player", "needs", "captured") == [("Bob", 6, True)]
