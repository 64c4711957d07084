"""C21, C22: giving up land, and the organiser's Adjustments."""

from dataclasses import replace

import pytest

from rules.conquest.inputs import EVERYONE
from rules.conquest.terrain import Ground
from rules.rows import Quantity
from tests.rules.conquest.positions import (
    STAKES,
    earning,
    feature,
    order,
    position,
    stocks,
    tries,
    win,
)
from tests.rules.play import adjustment, saying

TERRAIN = feature("City", worth=3), feature("Shrine", safe=True)
FOUR = "Ann Bob Eve Kim"


def opened(campaign):
    return " ".join(tile for tile, owner in campaign.state.owners.items() if not owner)


def features(campaign, tile):
    return Ground(campaign.state, campaign.inputs()).sites[tile].features


def for_group(change, group, value):
    return replace(adjustment(change, None, value), group=group)


@pytest.mark.parametrize(
    ("owed", "named", "gone"),
    [
        (1, "", "A4"),
        (2, "", "A3 A4"),
        (1, "A1 A2 A6 A5", "A5"),
        (2, "A4", "A3 A4"),
        (9, "", "A3 A4 A5"),
    ],
)
def test_c21_the_named_go_first_then_the_least_worth_then_the_last(owed, named, gone):
    picture = "Ann Eve Eve Eve Eve:City Eve:Shrine"
    campaign = position(picture, *TERRAIN, earning("loss", "tiles", -owed))
    campaign.close(win("Ann", "Eve"), order("Eve", give_up=named))
    assert (campaign.state.owners["A2"], opened(campaign)) == ("Ann", gone)
    assert features(campaign, "A5") == ("City",)


def test_c21_a_tile_just_taken_is_kept_and_nothing_stays_owed():
    campaign = position("Ann:Shrine Eve Eve", *TERRAIN, earning("win", "tiles", -1))
    assert opened(campaign.close(win("Ann", "Eve"))) == ""
    assert "Ann owed 1 tile more, but had none that could be given up." in campaign.log
    assert opened(campaign.close()) == ""


@pytest.mark.parametrize(
    ("group", "paid"),
    [((EVERYONE,), "Ann Eve Kim"), (("Red",), "Ann"), (("Bob", "Blue"), "Bob Eve")],
)
def test_c22_a_side_or_all_are_their_active_players(group, paid):
    campaign = position(FOUR, players=FOUR).edit("Bob", last_turn=0)
    campaign.close(for_group("add", group, Quantity(5, "gold")))
    assert stocks(campaign, "gold") == dict.fromkeys(paid.split(), 5)


def test_c22_claims_army_points_and_banners_are_for_the_next_turn_alone():
    gifts = Quantity(1, "claims"), Quantity(100, "army points"), Quantity(1, "banners")
    tables = *STAKES, replace(STAKES[0], cost=1)
    campaign = position("Ann . . . Eve", *tables, pairings="banners")

    def ann():
        return tries(campaign), campaign.state.army_points["Ann"], len(campaign.state.banners)

    campaign.close(*(adjustment("add", "Ann", gift) for gift in gifts))
    assert ann() == ([], 2100, 3)
    campaign.close()
    assert ann() == (["A2"], 2000, 2)
    campaign.close()
    assert ann() == ([], 2000, 2)


def test_c22_a_feature_is_added_as_if_built_and_any_can_be_removed():
    works = [feature(name, "5 gold", group="works") for name in ("Fort", "Mine")]
    campaign = position("Ann:Fort Eve:Mine", *works, earning("Mine", "gold"))
    campaign.close(
        adjustment("add feature", None, ("Mine", "A1")),
        adjustment("remove feature", None, ("Mine", "A2")),
    )
    assert (features(campaign, "A1"), features(campaign, "A2")) == (("Mine",), ())
    assert stocks(campaign, "gold") == {"Ann": 1}
    campaign.close(adjustment("add feature", None, ("Mine", "A2")))
    assert features(campaign, "A2") == ("Mine",)


def test_c22_a_moved_banner_is_not_fortified_and_may_be_one_too_many():
    fortify = order("Ann", move_to=" fortify")
    campaign = position("Ann . . Eve", *STAKES, orders=[fortify], pairings="banners")
    campaign.close(*(adjustment("move banner", "Ann", (number, "A2")) for number in (1, 2)))
    theirs = [banner[1:4] for banner in campaign.state.banners.values() if banner.player == "Ann"]
    assert theirs == [(1, "A2", False)]


@pytest.mark.parametrize(
    ("row", "level", "words"),
    [
        (for_group("give tile", ("Red",), "A2"), "error", "only one player"),
        (adjustment("add", None, Quantity(1, "gold")), "error", "needs a Player"),
        (adjustment("add feature", "Ann", ("City", "A1")), "error", "takes no Player"),
        (adjustment("move banner", "Ann", (1, "A1")), "warning", "there are no banners"),
        (adjustment("add", "Ann", Quantity(1, "claims")), "warning", "there is none"),
    ],
)
def test_c22_a_row_that_cannot_be_carried_out_says_why(row, level, words):
    problems = position("Ann Eve", *TERRAIN, turns=1).check(row)
    assert [found[0] for found in saying(words, problems)] == [level]
