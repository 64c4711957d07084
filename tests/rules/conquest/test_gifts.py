"""C16 to C20: occasions, conditions, places, roll tables, tallies and awards."""

from copy import copy

import pytest

from rules.conquest.play import OpenTurn
from rules.conquest.roll_tables import RolledOn, RollTable, dice_for
from rules.conquest.tables import Amount, Condition
from rules.conquest.tallies import Award, title_holders
from tests.rules.conquest.positions import (
    STAKES,
    attacks,
    before_setup,
    claim,
    draw,
    earning,
    faces_for,
    feature,
    game,
    issued,
    order,
    position,
    result,
    rolls_on,
    stake,
    stocks,
    tries,
    win,
)
from tests.rules.play import saying

LINE = "Ann Ann . Eve Eve Eve"
TAKE_ANY = (claim("open", "anywhere"), claim("loser's", "anywhere"))


def only_if(test, word="", **bounds):
    return {"conditions": (Condition(test, word, **bounds),)}


def names(campaign):
    return [(" ".join(roll.players), roll.name) for roll in campaign.outcomes(RolledOn)]


def test_c16_what_a_game_gives_in_army_points_counts_in_the_next_turn_alone():
    campaign = position(LINE, earning("loss", "army points", Amount(2.5, is_percent=True)))
    assert campaign.close(win("Ann", "Eve")).state.army_points == {"Ann": 2000, "Eve": 2050}
    assert campaign.close().state.army_points == {"Ann": 2000, "Eve": 2000}


def test_c16_claims_for_a_capture_are_spent_in_the_next_turn():
    rules = earning("win", "claims"), earning("capture", "claims", most=1), *TAKE_ANY
    campaign = position("Ann . . . Eve", *rules)
    assert tries(campaign.close(win("Ann", "Eve"))) == ["A2"]
    assert tries(campaign.close()) == ["A3"]


@pytest.mark.parametrize(
    ("per", "most", "gold"), [(1, None, 12), (5, None, 2), (4, None, 3), (2, 4, 4), (13, 1, 0)]
)
def test_c16_per_and_most_count_on_from_game_to_game(per, most, gold):
    campaign = position(LINE, earning("Kills", "gold", tally_on="Results", per=per, most=most))
    games = [
        draw("Ann", "Eve", game=number, tallies=(("Kills", kills),))
        for number, kills in enumerate((3, 0, 4, 5), 1)
    ]
    assert campaign.close(*games).state.stock("Ann", "gold") == gold
    assert campaign.close(*games).state.stock("Ann", "gold") == 2 * gold


def test_c16_claims_from_a_games_table_are_good_against_its_loser_alone():
    rules = rolls_on("win", "Spoils"), result("Spoils", gives="claims"), claim(where="anywhere")
    campaign = position("Ann Eve Fay", *rules, players="Ann Eve Fay")
    campaign.close(win("Ann", "Fay"), win("Ann", "Eve"), order("Ann", targets="A2 A3"))
    assert tries(campaign) == ["A3", "A2"]


def test_c16_a_pairings_army_points_are_rounded_with_the_rest_and_stay_in_that_game():
    half_a_point = Amount(0.025, is_percent=True)
    rules = rolls_on("pairing", "Mission"), result("Mission", "Raid", "army points", half_a_point)
    rules += (earning("turn", "army points", half_a_point),)
    campaign = position("Ann Eve", *rules, pairings="challenges")
    assert [pairing.points for pairing in campaign.state.pairings] == [(2001, 2001)]
    assert campaign.state.army_points == {"Ann": 2000, "Eve": 2000}


def test_c16_an_opening_that_a_correction_keeps_adds_to_the_corrected_stocks():
    rules = rolls_on("everyone", "Boon"), result("Boon", gives="score"), earning("win", "score", 5)
    before = position("Ann Eve", *rules, *STAKES)
    first = copy(before).close(win("Ann", "Eve"))
    corrected = before.close(win("Eve", "Ann"), issued=issued(first))
    assert stocks(corrected, "score") == {"Ann": 2, "Eve": 7}
    assert corrected.state.tallies[-1].scores == {"Red": 3, "Blue": 8}


def test_c17_a_stock_is_judged_as_it_was_before_the_openings_gifts():
    rules = rolls_on("turn", "Tithe"), result("Tithe", gives="gold", amount=10)
    campaign = position(
        LINE, *rules, earning("turn", "glory", **only_if("stock", "gold", least=10))
    )
    assert stocks(campaign.close(), "glory") == {}
    assert stocks(campaign.close(), "glory") == {"Ann": 1, "Eve": 1}


@pytest.mark.parametrize(
    ("condition", "cells", "paid"),
    [
        (only_if("defender"), {"stake": "A4"}, {"Eve"}),
        (only_if("attacker"), {"stake": "A3"}, {"Ann", "Eve"}),
        (only_if("attacker"), {}, set()),
        (only_if("open"), {"stake": "A3"}, {"Ann", "Eve"}),
        (only_if("open", is_negated=True), {}, {"Ann", "Eve"}),
        (only_if("underdog"), {}, {"Ann"}),
        (only_if("against tiles", least=3), {}, {"Ann"}),
        (only_if("against side", "Red"), {}, {"Eve"}),
        (only_if("massacre"), {"massacre": True}, {"Ann", "Eve"}),
        (only_if("tiles", most=2), {}, {"Ann"}),
    ],
)
def test_c17_conditions_of_a_game(condition, cells, paid):
    campaign = position(LINE, earning("game", "gold", **condition), *STAKES)
    assert stocks(campaign.close(win("Ann", "Eve", **cells)), "gold").keys() == paid


def test_c17_nearest_goes_by_take_and_the_if_then_rules_tiles_out():
    row = claim("open", "nearest", **only_if("feature", "Coast"))
    campaign = position("Ann . .:Coast Eve", row, earning("turn", "claims"), feature("Coast"))
    assert tries(campaign.close(), "player", "tile") == [("Eve", "A3")]


def test_c17_income_is_connected_through_the_land_as_it_then_stands():
    rules = earning("tile", "gold", **only_if("connected")), earning("win", "claims"), *TAKE_ANY
    campaign = position("Ann:Capital Ann Ann Eve", *rules)
    assert stocks(campaign.close(win("Eve", "Ann", targets="A2")), "gold") == {"Ann": 1}


def test_c18_defender_points_go_to_the_holders_side_and_to_no_lone_attacker():
    rules = feature("Fort", defender_points=Amount(100)), stake("open"), stake()
    orders = attacks(Ann="A2", Eve="A3")
    campaign = position("Ann Eve:Fort .:Fort", *rules, pairings="attacks", orders=orders)
    assert [p.sizes for p in campaign.state.pairings] == [{"Ann": 2000, "Eve": 2100}, {"Eve": 2000}]


@pytest.mark.parametrize(
    ("lowest", "highest", "dice"),
    [(1, 3, "D3"), (2, 12, "2D6"), (11, 66, "D66"), (2, 6, "D6"), (2, 8, "2D4"), (3, 17, "3D6")],
)
def test_c19_the_dice_follow_from_the_lowest_and_highest_roll(lowest, highest, dice):
    assert str(dice_for(lowest, highest)) == dice


def test_c19_every_total_needs_a_row_and_a_d66_has_only_those_that_it_can_show():
    def faults(*spans):
        return [p.message for p in RollTable([result("Luck", roll=s) for s in spans]).faults()]

    assert faults((11, 36), (41, 66)) == faults((4, 4)) == []
    assert "2D6, but has no row for 7 or 12" in faults((2, 6), (8, 11))[0]
    assert "has no Roll" in faults((1, 2), None)[0]


def test_c19_a_feature_found_as_income_pays_on_the_rows_below_and_not_on_those_above():
    rules = earning("Mine", "gold", 1), rolls_on("tile", "Dig"), earning("Mine", "gold", 10)
    found = result("Dig", gives="Mine", is_a_feature=True)
    campaign = position("Ann Eve", *rules, found, feature("Mine"))
    assert stocks(campaign.close(), "gold") == {"Ann": 10, "Eve": 10}
    assert stocks(campaign.close(), "gold") == {"Ann": 21, "Eve": 21}


def test_c19_a_leaver_gets_their_tiles_stocks_and_no_roll():
    rules = earning("tile", "gold"), rolls_on("tile", "Dig"), result("Dig", "Dust")
    campaign = position("Ann Eve Kim", *rules, players="Ann Eve Kim").edit("Kim", last_turn=0)
    assert names(campaign.close()) == [("Ann", "Dust"), ("Eve", "Dust")]
    assert campaign.state.stock("Kim", "gold") == 1


def test_c19_faces_that_an_opening_leaves_serve_the_same_table_at_the_closing():
    rows = [result("Luck", name) for name in ("One", "Two", "Three", "Four", "Five", "Six")]
    campaign = before_setup("Ann Eve", rolls_on("turn", "Luck"), rolls_on("win", "Luck"), *rows)
    campaign.close(faces_for("Luck", "Ann", 2, 5, opens=True, also_closes=True))
    assert ("Ann", "Two") in names(campaign)
    assert campaign.problems == []
    assert names(campaign.close(win("Ann", "Eve")))[0] == ("Ann", "Five")


def test_c19_figures_that_would_call_for_too_many_rolls_are_an_error_until_there_is_a_most():
    def errors(**cells):
        rules = rolls_on("Kills", "Wounds", 2, tally_on="Results", **cells), result("Wounds")
        return position(LINE, *rules).errors(draw("Ann", "Eve", tallies=(("Kills", 5001),)))

    assert saying("10,002 times on tables", errors()) == saying("Most", errors()) != []
    assert errors(most=3) == []


def test_c20_equal_figures_count_once_and_different_ones_are_an_error():
    campaign = position(LINE, earning("Kills", "gold", tally_on="Results"))
    anns = win("Ann", "Eve", tallies=(("Kills", 3),))

    def eves(figure):
        return game("Eve", "Ann", "Ann", opponent_tallies=(("Kills", figure),))

    assert [row for _, row, _ in saying("3 and 4", campaign.errors(anns, eves(4)))] == [1, 2]
    assert stocks(campaign.close(anns, eves(3)), "gold") == {"Ann": 3}


def test_c20_titles_go_to_all_who_have_most_and_stay_as_they_were_won():
    awards = [Award(title=most, most=most) for most in ("tiles", "games", "wins", "gold")]
    campaign = position("Ann Eve Eve", *awards, *STAKES, turns=1).close(win("Ann", "Eve"))
    campaign.setup = [row for row in campaign.setup if not isinstance(row, Award)]
    turn = OpenTurn(campaign.state, campaign.inputs())
    won = {each.title: each.players for each in title_holders(turn)}
    assert won == {"tiles": ("Eve",), "games": ("Ann", "Eve"), "wins": ("Ann",), "gold": ()}
