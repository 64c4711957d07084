"""C3, C4, C7, C8, C13–C15: the start, army sizes, earnings, building and victory."""

import pytest

from rules.conquest.tables import Amount
from rules.conquest.terrain import Ground
from rules.hexagons import hexagon, steps_between
from rules.rows import EVERY_TURN, BoardTile
from tests.rules.conquest.positions import (
    before_setup,
    claim,
    draw,
    earning,
    feature,
    from_turn,
    game,
    order,
    position,
    quantity,
    stake,
    stocks,
    tries,
    win,
)
from tests.rules.play import adjustment, saying, table_roll

THREE = "Ann Eve Kim"


def features(campaign, tile):
    return " ".join(Ground(campaign.state, campaign.inputs()).sites[tile].features)


def build(who, what, tile, **cells):
    return order(who, build=what, build_on=tile, **cells)


def test_c3_each_drafts_starting_tiles_and_the_first_is_a_capital():
    picks = order("Ann", draft_picks="A5 A4"), order("Eve", draft_picks="A1 A2")
    campaign = position(". . . . .", orders=picks, starting_tiles=2, capitals=True)
    assert list(campaign.state.owners.values()) == ["Eve", "Eve", None, "Ann", "Ann"]
    assert campaign.state.capitals == {"A1", "A5"}


def test_c3_on_a_mostly_open_map_the_job_spreads_the_players():
    tiles = [BoardTile(tile=tile) for tile in hexagon(3)]
    campaign = position(tiles, players=THREE, starting_tiles=1)
    one, two, three = (tile for tile, owner in campaign.state.owners.items() if owner)
    assert min(steps_between(one, two), steps_between(two, three), steps_between(one, three)) >= 3


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, "Ann Bob Eve"),
        ({"challenge_order": "most tiles"}, "Eve Bob Ann"),
        ({"sides_share_land": True}, "Eve Ann Bob"),
    ],
)
def test_c4_the_order_goes_by_size_of_land(settings, expected):
    campaign = position("Ann Ann Bob Bob Bob Eve Eve Eve Eve", players="Ann Bob Eve", **settings)
    assert campaign.state.order == expected.split()


def test_c7_army_points_and_the_bonus_are_added_up_and_rounded_down_once():
    tables = (
        earning("tile", "army points", Amount(0.25, is_percent=True)),
        earning("turn", "army points", 10),
    )
    settings = {"game_points": 1100, "bonus_percent_per_tile": 0.25, "pairings": "challenges"}
    campaign = position("Ann Eve Eve", *tables, **settings)
    assert campaign.state.army_points == {"Ann": 1112, "Eve": 1115}
    assert campaign.state.pairings[0].sizes == {"Ann": 1115, "Eve": 1115}
    assert "Ann 1115 (1100 + 12.75 for earnings + 2.75 for being 1 tile behind)" in campaign.log[-1]


@pytest.mark.parametrize(
    ("own", "theirs", "times"),
    [(0, 0, 0), (2, 2, 0), (1, 0, 1), (2, 0, 2), (3, 0, 3), (3, 2, 1), (4, 2, 2), (9, 2, 3)],
)
def test_c7_the_output_bonus_is_paid_up_to_three_times(own, theirs, times):
    tables = feature("Mill", output=own), feature("Farm", output=theirs)
    campaign = position("Ann:Mill Eve:Farm", *tables, output_bonus=50, pairings="challenges")
    assert campaign.state.pairings[0].sizes == {"Ann": 2000 + 50 * times, "Eve": 2000}


def test_c7_a_lone_attacker_gets_neither_bonus():
    attack = order("Ann", attack_next="A1"), order("Eve", attack_next="pass")
    settings = {"pairings": "attacks", "bonus_points_per_tile": 50}
    campaign = position(". Ann Eve Eve", stake("open"), orders=attack, **settings)
    assert campaign.state.pairings[0].points == (2000,)


def test_c8_every_row_that_applies_is_paid():
    amounts = {
        "win": 1,
        "win by 5": 10,
        "win by 6": 100,
        "loss": -3,
        "draw": 1000,
        "capture": 10000,
    }
    campaign = position("Ann Eve", *(earning(why, "gold", n) for why, n in amounts.items()))
    campaign.close(game("Ann", "Eve", score=6, opponent_score=1), draw("Ann", "Eve", game=2))
    assert stocks(campaign, "gold") == {"Ann": 11011, "Eve": 997}


def test_c8_the_log_tells_gains_and_losses_apart():
    campaign = position("Ann Eve", earning("tile", "gold", -2), earning("turn", "gold", 1)).close()
    assert (
        "Ann earned 1 gold for the turn, and lost 2 gold for 1 tile, making −1 gold."
        in campaign.log
    )


def test_c8_land_gives_claims_as_the_turn_opened_and_stocks_as_it_ends():
    tables = claim("open"), earning("Mine", "claims"), earning("Mine", "gold", 5)
    campaign = position("Ann:Mine .:Mine .:Mine . Eve", *tables)
    assert stocks(campaign, "gold") == {}
    campaign.close(adjustment("give tile", "Eve", "A3"))
    assert tries(campaign) == ["A2"]
    assert stocks(campaign, "gold") == {"Ann": 10, "Eve": 5}


def test_c8_only_a_players_own_tiles_pay_even_where_land_is_shared():
    campaign = position(
        "Ann Bob Eve", earning("tile", "gold"), players="Ann Bob Eve", sides_share_land=True
    )
    assert stocks(campaign.close(), "gold") == {"Ann": 1, "Bob": 1, "Eve": 1}


def test_c8_rows_hold_from_one_turn_until_another():
    campaign = position("Ann Eve", earning("turn", "gold", from_turn=2, until_turn=3))
    assert [stocks(campaign.close(), "gold").get("Ann", 0) for _ in range(4)] == [0, 1, 2, 2]


def test_c8_dice_are_rolled_for_each_tile_whatever_the_order_of_rows():
    rows = [
        earning("tile", "gold", Amount(10, dice=2)),
        earning("tile", "gold", Amount(1, dice=1, sides=3)),
    ]
    one, other = (position("Ann Ann Ann Eve", *each).close() for each in (rows, rows[::-1]))
    assert stocks(one, "gold") == stocks(other, "gold")
    [paid] = [event for event in one.events if event.rule == "C8" and event.players == ("Ann",)]
    tens, ones = paid.rolls[:3], paid.rolls[3:]
    assert stocks(one, "gold")["Ann"] == sum(10 * r.total for r in tens) + sum(
        r.total for r in ones
    )


WORKS = (
    feature("Hill", group="works"),
    feature("Camp", "1 claims", group="works"),
    feature("Fort", "50 gold", group="works", modifier=-2),
    feature("Well", "0 gold"),
    earning("win", "gold", 60),
)


def test_c13_a_building_replaces_those_of_its_group_that_have_a_price():
    campaign = position("Ann:Camp+Hill+Well Eve", *WORKS)
    campaign.close(win("Ann", "Eve"), build("Ann", "Fort", "A1"))
    assert (features(campaign, "A1"), stocks(campaign, "gold")) == ("Fort Hill Well", {"Ann": 10})


@pytest.mark.parametrize(
    ("what", "tile", "why"),
    [
        ("Hill", "A2", "it has no Price"),
        ("Fort", "A3", "Ann does not hold A3"),
        ("Well", "A2", "A2 has it already"),
        ("Fort", "A2", "it costs 50 gold, and Ann has 10 gold"),
    ],
)
def test_c13_what_cannot_be_built_is_refused_whole(what, tile, why):
    campaign = position("Ann Ann:Well Eve", *WORKS)
    campaign.close(win("Ann", "Eve"), build("Ann", "Fort", "A1"), build("Ann", what, tile))
    assert saying(why, campaign.problems) == [("warning", 3, "build")]
    assert stocks(campaign, "gold") == {"Ann": 10}


def test_c13_claims_that_build_take_no_tile():
    rows = win("Ann", "Eve"), build("Ann", "Camp", "A1"), build("Ann", "Camp", "A2")
    campaign = position("Ann Ann Eve", *WORKS).close(*rows)
    assert (features(campaign, "A1"), features(campaign, "A2"), tries(campaign)) == ("Camp", "", [])


def test_c13_what_costs_nothing_can_be_built_in_debt():
    campaign = position("Ann Eve", *WORKS, earning("loss", "gold", -5))
    assert (
        features(
            campaign.close(win("Eve", "Ann", targets="pass"), build("Ann", "Well", "A1")), "A1"
        )
        == "Well"
    )


@pytest.mark.parametrize(
    "rows",
    [
        [win("Ann", "Eve", stake="A2"), build("Ann", "Fort", "A2")],
        [win("Ann", "Eve"), build("Ann", "Fort", "A1"), build("Ann", "Camp", "A1")],
    ],
)
def test_c13_a_building_that_the_turn_makes_possible_is_not_foreseen_to_fail(rows):
    campaign = position("Ann:Camp Eve", *WORKS, stake(), earning("win", "claims"))
    assert saying("not built", campaign.check(*rows)) == []
    assert saying("not built", campaign.close(*rows).problems) == []


def test_c13_a_building_on_anothers_tile_is_foreseen_to_fail():
    problems = position("Ann Eve", *WORKS).check(build("Ann", "Fort", "A2"))
    assert saying("does not hold", problems) == [("warning", 1, "build")]


@pytest.mark.parametrize(("dice", "expected"), [((4, 4), "Fort"), ((4, 3), "")])
def test_c13_a_build_roll_is_paid_for_whatever_it_shows(dice, expected):
    campaign = position("Ann Eve", *WORKS, build_roll=8)
    campaign.close(win("Ann", "Eve"), build("Ann", "Fort", "A1"), table_roll("build", "Ann", *dice))
    assert (features(campaign, "A1"), stocks(campaign, "gold")) == (expected, {"Ann": 10})


@pytest.mark.parametrize(("setting", "expected"), [("stay", "Fort Well"), ("razed", "Well")])
def test_c13_a_building_counts_at_once_and_may_be_razed(setting, expected):
    tables = *WORKS, claim(needs=5), earning("win", "claims"), earning("loss", "gold", 50)
    campaign = position("Ann Ann Eve:Camp+Well", *tables, captured_buildings=setting)
    campaign.close(win("Ann", "Eve", 4, 3), build("Eve", "Fort", "A3"))
    assert tries(campaign, "modifier", "captured") == [(-2, True)]
    assert features(campaign, "A3") == expected


def test_c13_a_tile_that_is_given_keeps_its_buildings():
    campaign = position("Ann Eve", *WORKS, captured_buildings="razed")
    campaign.close(build("Eve", "Well", "A2"), adjustment("give tile", "Ann", "A2"))
    assert features(campaign, "A2") == "Well"


def test_c13_build_and_spend_cannot_be_standing_orders():
    rows = (
        build("Ann", "Well", "A1", turn=EVERY_TURN),
        order("Ann", EVERY_TURN, spend=quantity("1 gold")),
    )
    assert len(saying("Turn all", position("Ann Eve", *WORKS).errors(*rows))) == 2


def test_c14_income_and_adjustments_come_too_late_to_build_with_but_not_to_spend():
    campaign = position("Ann Eve", *WORKS, earning("turn", "gold", 50)).close(
        order("Ann", spend=quantity("70 gold"), spend_on="spies"),
        order("Ann", spend=quantity("1 gold")),
        build("Ann", "Fort", "A1"),
        adjustment("add", "Ann", quantity("20 gold")),
    )
    assert (features(campaign, "A1"), stocks(campaign, "gold")["Ann"]) == ("", 0)
    assert saying("purchase is refused", campaign.problems) == [("warning", 2, "spend")]


def test_c2_someone_who_has_left_neither_builds_nor_spends():
    campaign = position("Ann Eve Kim", *WORKS, earning("tile", "gold"), players=THREE)
    campaign.edit("Kim", last_turn=1).close()
    campaign.close(build("Kim", "Well", "A3"), order("Kim", spend=quantity("1 gold")))
    assert (features(campaign, "A3"), stocks(campaign, "gold")["Kim"]) == ("", 2)
    assert len(saying("is not playing", campaign.problems)) == 2


def test_c15_a_score_is_score_stocks_and_the_highest_worth_of_each_tile():
    tables = feature("City", worth=5), feature("Waste", worth=0), earning("turn", "score", 100)
    campaign = position(
        "Ann:City+Waste Bob:Waste Eve", *tables, players="Ann Bob Eve", tile_worth=2
    )
    assert campaign.close().state.tallies[-1].scores == {"Red": 205, "Blue": 102}


def test_c15_win_at_ends_the_campaign_but_not_at_set_up():
    campaign = position("Ann Ann Eve Eve Eve Kim", players=THREE, win_at=2)
    assert campaign.state.phase == "open"
    assert campaign.close().state.winners == ("Blue",)


def test_c15_a_side_may_have_to_have_played_everyone_who_is_left():
    settings = {"win_at": 2, "must_have_played_everyone": True}
    campaign = position("Ann Ann Eve Eve Eve Kim Lee", players=f"{THREE} Lee", **settings)
    campaign.edit("Lee", last_turn=1)
    assert campaign.close(draw("Ann", "Eve")).state.phase == "open"
    assert campaign.close(draw("Ann", "Kim")).state.winners == ("Red",)


def test_c15_after_the_last_turn_ties_are_shared_among_sides_that_are_left():
    campaign = position("Ann Eve Kim Kim", players=THREE, turns=2).edit("Kim", last_turn=1)
    assert campaign.close().close().state.winners == ("Red", "Blue")


def test_g5_a_dated_setting_holds_for_a_turns_opening_and_its_closing():
    dated = from_turn(2, game_points=500), from_turn(2, tile_worth=3)
    campaign = before_setup("Ann Eve", *dated).close().close()
    assert (campaign.state.army_points["Ann"], campaign.state.tallies[-1].scores["Red"]) == (500, 1)
    assert campaign.close().state.tallies[-1].scores["Red"] == 3
