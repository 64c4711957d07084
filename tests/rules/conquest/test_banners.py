"""M1–M7: banners."""

import pytest

from rules.conquest.inputs import FORTIFY, HOLD
from rules.rows import EVERY_TURN
from tests.rules.conquest.positions import (
    STAKES,
    claim,
    draw,
    earning,
    feature,
    from_turn,
    issued,
    order,
    pairings,
    position,
    stake,
    tries,
    win,
)
from tests.rules.play import saying, table_roll

TERRAIN = feature("Keep", safe=True), feature("Ford", entry=3), feature("Bog", entry=5)
PEAK = feature("Peak", entry=7)


def moves(**goals):
    """Each player's goals, for banner 1, banner 2 and so on."""
    words = {"hold": HOLD, "fortify": FORTIFY}
    return [
        order(who, banner=number, move_to=words.get(goal, goal))
        for who, theirs in goals.items()
        for number, goal in enumerate(theirs.split(), 1)
    ]


def field(picture, orders=(), *tables, **settings):
    """Turn 1, after its march."""
    return position(
        picture, *STAKES, *TERRAIN, *tables, orders=orders, pairings="banners", **settings
    )


def standing(campaign):
    """Where each player's banners are, by number."""
    tiles = {}
    for (player, _), banner in sorted(campaign.state.banners.items()):
        tiles[player] = f"{tiles.get(player, '')} {banner.tile}".strip()
    return tiles


def test_m1_the_allowance_counts_own_tiles_and_earnings():
    campaign = field("Ann Ann Ann Eve:Camp", (), earning("Camp", "banners", 2), tiles_per_banner=2)
    assert standing(campaign) == {"Ann": "A1 A1", "Eve": "A4 A4 A4"}


@pytest.mark.parametrize(
    ("picture", "home"),
    [
        ("Eve Ann Ann:Capital", "A3"),
        ("Eve . Ann Ann", "A3"),
        ("Eve Eve . .", "A3"),
        ("Eve Eve Eve:Keep", "A2"),
    ],
)
def test_m1_home(picture, home):
    assert standing(field(picture))["Ann"] == home


@pytest.mark.parametrize(
    ("picture", "home"),
    [
        ("Eve . Bob Bob:Capital", "A4"),
        ("Eve . Bob:Peak Bob", "A4"),
        ("Ann:Peak .:Peak . Eve", "A3"),
    ],
)
def test_m1_the_landless_are_at_home_with_their_side_and_nobody_on_an_entry_of_7(picture, home):
    assert standing(field(picture, (), PEAK, players="Ann Bob Eve"))["Ann"] == home


def test_m3_a_way_goes_round_an_entry_of_7_and_advance_never_heads_for_one():
    picture = "Ann .:Peak . Eve\n Ann Ann Ann Eve"
    assert standing(field(picture, moves(Ann="A3"), PEAK, move=3))["Ann"] == "A3"
    assert standing(field(picture, moves(Ann="A2"), PEAK, move=3))["Ann"] == "A1"
    assert standing(field(picture, (), PEAK, without_an_order="advance"))["Ann"] == "B1"


@pytest.mark.parametrize(("revision", "refuge"), [(None, "A4"), (1, "A2")])
def test_m7_nobody_falls_back_to_an_entry_of_7_unless_the_turn_first_closed_so(revision, refuge):
    picture = "Eve Eve:Peak Eve Eve Eve:Capital\n Eve Eve Ann Eve"
    campaign = field(picture, moves(Ann="A3", Eve="A3"), PEAK, move=2)
    campaign.close(win("Ann", "Eve"), order("Eve", retreat_to="A2"), revision=revision)
    assert standing(campaign)["Eve"] == refuge


def test_m1_those_with_too_many_lose_their_highest_numbered():
    campaign = field("Ann Ann Ann Eve", moves(Ann="A2 hold"), from_turn(2, banners=1), banners=2)
    assert standing(campaign.close())["Ann"] == "A2"


def test_m1_leavers_and_the_benched_have_no_banners():
    campaign = field("Ann Eve Kim Lee", players="Ann Eve Kim Lee", idle_turns=1)
    campaign.edit("Eve", last_turn=1).close(draw("Ann", "Eve"), draw("Ann", "Kim"))
    assert list(standing(campaign)) == ["Ann", "Kim"]


def test_m1_a_correction_leaves_no_banner_in_a_turn_with_other_pairings():
    def battle():
        return field(
            "Ann . . . Eve", moves(Ann="A3", Eve="A3"), from_turn(2, pairings="free"), move=2
        )

    first_time = battle().close(draw("Ann", "Eve"))
    assert standing(battle().close(win("Ann", "Eve"), issued=issued(first_time))) == {}


def test_m2_an_order_serves_once_unless_it_is_a_standing_one():
    for_good = order("Eve", EVERY_TURN, move_to="A5")
    campaign = field("Ann Ann Ann . Eve Eve Eve:Capital", [*moves(Ann="A3"), for_good])
    assert standing(campaign.close(for_good)) == {"Ann": "A2", "Eve": "A5"}
    assert standing(campaign.close(*moves(Eve="A6"), for_good))["Eve"] == "A6"


def test_m8_the_log_does_not_give_away_where_a_standing_order_leads():
    campaign = field("Ann . . Eve", [order("Ann", EVERY_TURN, move_to="A3"), *moves(Eve="A2")])
    assert "Ann's banner 1 marched A1 → A2, on its way to its goal." in campaign.log
    assert "Eve's banner 1 marched A4 → A3, on its way to A2." in campaign.log


def test_m2_an_order_for_no_banner_gets_a_warning():
    campaign = field("Ann Eve", moves(Ann="hold A2"))
    assert saying("no banner 2", campaign.problems) == [("warning", 2, "banner")]


def test_m2_an_order_that_would_come_to_nothing_is_warned_of_before_the_closing():
    campaign = field("Ann .:Peak Eve", (), PEAK)
    problems = campaign.check(*moves(Ann="A2 hold", Eve="A1"))
    assert saying("No banner can enter A2", problems) == [("warning", 1, "move_to")]
    assert saying("no banner 2", problems) == [("warning", 2, "banner")]
    assert not campaign.check(*moves(Eve="A1"), order("Ann", EVERY_TURN, banner=2, move_to="A3"))


def test_c9_so_is_an_attack_on_safe_tiles_alone():
    campaign = position("Ann Eve:Keep Eve", *STAKES, *TERRAIN, pairings="attacks")
    problems = campaign.check(order("Ann", attack_next="A2"))
    assert saying("cannot be attacked", problems) == [("warning", 1, "attack_next")]
    assert not saying("attacked", campaign.check(order("Ann", attack_next="A2 A3")))


def test_m2_advance_spreads_banners_over_the_nearest_tiles_that_can_be_taken():
    campaign = field(
        ". Ann Ann:Capital .:Keep Ann Eve", moves(Eve="hold"), without_an_order="advance"
    )
    assert standing(campaign)["Ann"] == "A2"
    campaign = field(". Ann . Eve", moves(Eve="hold hold"), without_an_order="advance", banners=2)
    assert sorted(standing(campaign)["Ann"].split()) == ["A1", "A3"]


def test_m2_advance_favours_no_direction():
    ends = {
        standing(field(". Ann . . Eve", without_an_order="advance", key=str(key)))["Ann"]
        for key in range(12)
    }
    assert ends == {"A1", "A3"}


@pytest.mark.parametrize(
    ("picture", "goal", "end"),
    [
        ("Ann . . . Eve", "A4", "A3"),
        ("Ann . . Eve", "A2", "A2"),
        ("Ann Eve:Keep . Eve:Capital\n. .", "A3", "B2"),
        ("Ann Eve:Keep . Eve:Capital", "A3", "A1"),
        ("Ann .:Keep . Eve", "A3", "A3"),
        ("Ann Eve . .", "A4", "A2"),
    ],
)
def test_m3_a_march_of_two_steps(picture, goal, end):
    assert standing(field(picture, moves(Ann=goal), move=2))["Ann"] == end


def test_m3_among_equal_steps_board_order():
    assert standing(field("Ann . Eve\n. .", moves(Ann="B2")))["Ann"] == "A2"


def test_m3_entry_is_rolled_step_by_step_and_then_by_banner():
    orders = [*moves(Ann="A3 A3"), table_roll("entry", "Ann", 5, 4, 3)]
    campaign = field("Ann .:Bog+Ford .:Ford Eve", orders, banners=2, move=3)
    assert standing(campaign)["Ann"] == "A3 A1"
    assert any(
        "It rolled to enter A2. Needed 5+ on a D6, rolled 4." in line for line in campaign.log
    )


@pytest.mark.parametrize(("players", "tile"), [("Ann Eve", "A2"), ("Eve Ann", "A1")])
def test_m3_of_enemies_who_cross_one_border_the_earlier_moves(players, tile):
    campaign = field("Ann Eve", moves(Ann="A2", Eve="A1"), players=players)
    assert standing(campaign) == {"Ann": tile, "Eve": tile}


def test_m3_allies_pass_each_other():
    campaign = field("Ann Bob Eve", moves(Ann="A2", Bob="A1"), players="Ann Bob Eve")
    assert standing(campaign) == {"Ann": "A2", "Bob": "A1", "Eve": "A3"}


def test_m3_a_banner_that_fails_to_enter_stops_nobody_at_the_border():
    orders = [*moves(Ann="A2", Eve="A1"), table_roll("entry", "Ann", 2)]
    assert standing(field("Ann Eve:Ford", orders)) == {"Ann": "A1", "Eve": "A1"}


@pytest.mark.parametrize(
    ("goals", "settings", "expected"),
    [
        ({"Ann": "A2", "Eve": "A3"}, {}, [("A2", "Ann"), ("A3", "Eve Bob")]),
        ({"Ann": "A2", "Bob": "A2"}, {}, [("A2", "Ann")]),
        ({"Bob": "A2", "Eve": "A3"}, {}, [("A2", "Bob"), ("A3", "Eve")]),
        (
            {"Bob": "A2", "Eve": "A3"},
            {"tiles_defend_themselves": True},
            [("A2", "Bob"), ("A3", "Eve Bob")],
        ),
    ],
)
def test_m4_battles_and_lone_attackers(goals, settings, expected):
    campaign = field("Ann . Bob Eve", moves(**goals), players="Ann Bob Eve", **settings)
    assert pairings(campaign) == expected


def test_m4_a_report_that_leaves_out_a_side_gets_a_warning_and_settles_the_battle():
    campaign = field("Ann Eve Kim", moves(Ann="A2", Kim="A2"), players="Ann Eve Kim")
    campaign.close(win("Ann", "Eve"))
    assert saying("leaves out Kim", campaign.problems) == [("warning", 1, "opponent")]
    assert standing(campaign)["Kim"] == "A3"


def test_m5_support_and_fortifying():
    settings = {"banners": 3, "support_points": 100, "fortify_points": 30}
    campaign = field("Ann Eve Eve", moves(Eve="fortify fortify A3"), **settings)
    campaign.close(*moves(Ann="A2"))
    assert campaign.state.pairings[0].sizes == {"Ann": 2200, "Eve": 2230}


def test_m5_a_banner_fortifies_only_without_a_battle_and_until_it_leaves():
    assert not field("Ann Eve", moves(Ann="A2", Eve="fortify")).state.banners["Eve", 1].fortified
    campaign = field("Ann Eve Eve", moves(Eve="fortify"))
    assert campaign.close().state.banners["Eve", 1].fortified
    assert not campaign.close(*moves(Eve="A3")).state.banners["Eve", 1].fortified


def test_m6_every_where_holds_and_an_absent_holder_loses_the_stake_but_no_more():
    tables = claim(where="anywhere"), earning("win", "claims")
    orders = moves(Ann="A3", Kim="A3")
    campaign = field("Ann . Eve Kim Eve:Capital", orders, *tables, players="Ann Eve Kim", move=2)
    campaign.close(win("Ann", "Kim", targets="A5"))
    assert tries(campaign, "tile", "holder") == [("A3", "Eve"), ("A4", "Kim")]


def test_m6_a_rematch_earns_but_settles_nothing():
    campaign = field("Ann Eve Eve", moves(Ann="A2"))
    campaign.close(win("Eve", "Ann"), win("Ann", "Eve", game=2))
    assert (tries(campaign), standing(campaign)["Ann"]) == ([], "A1")
    assert saying("first game of a battle", campaign.problems) == [("warning", 2, "stake")]


def test_m6_holding_and_needs_still_apply():
    tables = stake(holding="Port"), stake(needs=9)
    campaign = position("Ann Eve Eve", *tables, orders=moves(Ann="A2"), pairings="banners")
    assert tries(campaign.close(win("Ann", "Eve", 4, 4)), "needs", "captured") == [(9, False)]


@pytest.mark.parametrize(
    ("rows", "settings", "expected"),
    [
        ([win("Ann", "Eve")], {}, {"Ann": "A2", "Eve": "A3"}),
        ([win("Ann", "Eve"), order("Eve", retreat_to="A1 A4 B2")], {}, {"Ann": "A2", "Eve": "B2"}),
        ([win("Ann", "Eve", massacre=True)], {}, {"Ann": "A2"}),
        ([win("Eve", "Ann")], {"beaten_banners": "scatter"}, {"Eve": "A2"}),
        ([draw("Ann", "Eve")], {"beaten_banners": "scatter"}, {"Ann": "A1", "Eve": "A2"}),
        ([draw("Ann", "Eve")], {"drawn_stake": "opens"}, {"Ann": "A1", "Eve": "A3"}),
        ([], {}, {"Ann": "A2", "Eve": "A2"}),
        ([], {"unplayed_game": "defender wins"}, {"Ann": "A1", "Eve": "A2"}),
    ],
)
def test_m7_falling_back(rows, settings, expected):
    campaign = field("Ann Eve Eve Eve\n. Eve", moves(Ann="A2"), turns=1, **settings)
    assert standing(campaign.close(*rows)) == expected


@pytest.mark.parametrize(("kims_goal", "refuge"), [("hold", "A3"), ("A3", "A1")])
def test_m7_the_beaten_go_towards_home_but_not_where_an_enemy_stands(kims_goal, refuge):
    tables = [stake(needs=13)]
    orders = moves(Ann="A2", Eve="A2", Kim=kims_goal)
    settings = {"players": "Ann Eve Kim", "pairings": "banners", "turns": 1}
    campaign = position("Eve Eve Eve:Capital Kim\nAnn", *tables, orders=orders, **settings)
    assert standing(campaign.close(win("Ann", "Eve")))["Eve"] == refuge


def test_m7_with_nowhere_to_go_a_banner_is_raised_again_at_home():
    campaign = field("Ann Eve . Eve", moves(Ann="A2")).close(win("Ann", "Eve"))
    assert standing(campaign)["Eve"] == "A4"


def test_m7_a_battle_that_lapses_twice_ends_as_a_draw():
    campaign = field("Ann Eve", moves(Ann="A2")).close(*moves(Ann="A1"))
    assert pairings(campaign) == [("A2", "Ann Eve")]
    assert standing(campaign.close()) == {"Ann": "A1", "Eve": "A2"}


def test_m3_move_is_rolled_by_banner_number_for_those_with_a_way_to_go():
    orders = [*moves(Ann="A5 A1 A5"), table_roll("move", "Ann", 1, 3)]
    campaign = field("Ann . . . . Eve", orders, banners=3, move="D3")
    assert standing(campaign)["Ann"] == "A2 A1 A4"
    assert sum(len(event.rolls) for event in campaign.events if event.rule == "M3") == 2


def test_m3_move_is_rolled_even_if_an_enemy_stops_the_banner_at_once():
    campaign = field("Ann Eve .", moves(Ann="A2"), move="2D6").close(*moves(Ann="A3"))
    (rolls,) = (event.rolls for event in campaign.events if event.rule == "M3" and event.rolls)
    assert (standing(campaign)["Ann"], len(rolls[0].faces)) == ("A2", 2)


@pytest.mark.parametrize(("cells", "tile"), [({}, "A3"), ({"massacre": True}, "A4")])
def test_m7_a_correction_moves_a_beaten_banner_and_it_is_not_paired_there_again(cells, tile):
    def battle():
        return field("Ann . Eve Eve:Capital", moves(Ann="A2", Eve="A2"), move=2)

    unfought = battle().close()
    corrected = battle().close(win("Ann", "Eve", **cells), issued=issued(unfought))
    assert standing(corrected) == {"Ann": "A2", "Eve": tile}
    assert pairings(corrected) == pairings(unfought) != []
    assert battle().close(issued=issued(corrected)).state == unfought.state
    assert pairings(corrected.close()) == []


def test_m7_a_correction_leaves_a_march_that_was_announced_and_says_so():
    def battle():
        return field("Ann . Eve .", moves(Ann="A2", Eve="A2"))

    first_time = battle().close(win("Eve", "Ann"), *moves(Eve="A1"))
    corrected = battle().close(win("Ann", "Eve"), issued=issued(first_time))
    assert standing(corrected) == {"Ann": "A2", "Eve": "A1"}
    assert (
        "Eve's banner 1 is on A1 all the same, as that march had been announced." in corrected.log
    )
