"""C9–C12: stakes, claims and capture rolls."""

import pytest

from rules.conquest.play import OpenTurn
from rules.conquest.reach import Taker
from tests.rules.conquest.positions import (
    STAKES,
    claim,
    draw,
    earning,
    feature,
    order,
    position,
    stake,
    targets_in,
    territory,
    tries,
    win,
)
from tests.rules.play import saying, table_roll

FIVE = "Ann Bob Eve Fay Kim"


def reach_of(campaign):
    inputs = campaign.inputs()
    return OpenTurn(campaign.state, inputs).reach


def in_range(campaign, claims=1):
    """What Ann could take after beating Eve."""
    return targets_in(reach_of(campaign).offers(Taker("Ann", frozenset(["Eve"])), claims))


def claims(number):
    return earning("win", "claims", number)


@pytest.mark.parametrize(
    ("take", "where", "alone", "sharing"),
    [
        ("open", "anywhere", "A1 A8", "A1 A8"),
        ("enemy's", "anywhere", "A3 A4 A5 A7", "A3 A4 A5 A7"),
        ("loser's", "anywhere", "A4", "A4 A5"),
        ("open", "adjacent", "A1", "A1"),
        ("enemy's", "adjacent", "A3", "A3 A5 A7"),
        ("enemy's", "beside an ally", "A5 A7", "A5 A7"),
        ("enemy's", "within 2", "A3 A4", "A3 A4 A5 A7"),
        ("loser's", "nearest", "A4", "A5"),
        ("open", "nearest", "A1", "A1"),
    ],
)
def test_c9_take_and_where(take, where, alone, sharing):
    for shares, expected in ((False, alone), (True, sharing)):
        campaign = position(
            ". Ann Kim Eve Fay Bob Kim .", claim(take, where), players=FIVE, sides_share_land=shares
        )
        assert sorted(in_range(campaign)) == expected.split()


@pytest.mark.parametrize("where", ["adjacent", "beside an ally", "within 1", "nearest"])
def test_c9_every_where_holds_for_a_player_with_no_land(where):
    assert sorted(in_range(position("Eve . . Eve", claim(where=where)))) == ["A1", "A4"]


def test_c9_a_safe_tile_is_neither_taken_nor_the_nearest():
    tables = claim(where="nearest"), feature("Keep", safe=True)
    assert list(in_range(position("Ann Eve:Keep Eve Eve", *tables))) == ["A3"]


def test_c1_a_tile_with_no_way_to_it_is_never_the_nearest():
    tiles = territory("Port", "Ann", "Moor"), territory("Moor"), territory("Isle", "Eve")
    assert in_range(position(tiles, claim(where="nearest"), map="territories")) == {}


def test_c1_in_a_plain_list_all_tiles_border_each_other_and_row_order_is_board_order():
    tiles = territory("Zoo", "Eve"), territory("Bar", "Eve"), territory("Pit", "Ann")
    assert tries(position(tiles, map="territories").close(win("Ann", "Eve"))) == ["Zoo"]


@pytest.mark.parametrize(("shares", "expected"), [(False, []), (True, ["A3"])])
def test_c9_holding_needs_the_feature_in_the_takers_land(shares, expected):
    row = claim(where="anywhere", holding="Port")
    campaign = position("Ann Bob:Port Eve", row, players=FIVE, sides_share_land=shares)
    assert list(in_range(campaign)) == expected


def test_c9_the_cheapest_row_applies_then_one_with_no_roll_then_the_lowest():
    tables = (
        *(claim(where="anywhere", cost=2), claim(where="within 2", needs=9)),
        *(claim(needs=5), feature("Road", cost=-3), feature("Wall", cost=2)),
    )
    targets = in_range(position("Eve:Wall Ann Eve Eve Eve Eve:Road", *tables), claims=3)
    assert {tile: (target.cost, target.needs) for tile, target in targets.items()} == {
        "A1": (3, 5),
        "A3": (1, 5),
        "A4": (1, 9),
        "A5": (2, None),
        "A6": (1, None),
    }


def test_c9_a_dearer_row_does_not_stand_in_for_a_cheaper_one_that_the_dice_cannot_meet():
    assert in_range(position("Ann Eve", claim(needs=13), claim(cost=2)), claims=2) == {}


@pytest.mark.parametrize(("reach", "expected"), [("live", ["A2", "A3"]), ("turn start", ["A2"])])
def test_c9_reach_goes_by_the_moment_or_by_the_turns_start(reach, expected):
    campaign = position("Ann Eve Eve", claims(2), reach=reach)
    assert tries(campaign.close(win("Ann", "Eve"))) == expected


def test_c9_no_tile_is_taken_twice_in_a_turn():
    campaign = position("Ann Eve Eve").close(win("Ann", "Eve"), win("Eve", "Ann", game=2))
    assert tries(campaign, "player", "tile") == [("Ann", "A2")]


@pytest.mark.parametrize(
    ("tile", "owner", "warning"),
    [
        ("A2", "Ann", ""),
        ("B1", "Ann", ""),
        ("A4", "Bob", ""),
        ("A3", "Eve", "no stake row"),
        ("A5", "Fay", "Fay, who did not lose"),
        ("B2", "Eve", "it is Safe"),
    ],
)
def test_c10_the_first_winner_takes_the_stake_or_is_told_why_not(tile, owner, warning):
    tables = *STAKES, feature("Keep", safe=True)
    campaign = position("Ann Eve Eve Bob Fay\n. Eve:Keep", *tables, players=FIVE)
    row = win("Ann", "Eve", stake=tile)
    for problems in (campaign.check(row), campaign.close(row).problems):
        assert [warning in p.text for p in problems if p.column == "stake"] == [True] * bool(
            warning
        )
    assert campaign.state.owners[tile] == owner


def test_c10_stakes_reach_only_as_the_turn_opened_and_come_before_claims():
    rows = win("Ann", "Eve", stake="A2"), win("Ann", "Eve", stake="A3")
    campaign = position("Ann Eve Eve", stake(), claim(), claims(1)).close(*rows)
    assert tries(campaign, "tile", "cost") == [("A2", 0), ("A3", 1)]


def test_c10_a_stake_that_an_earlier_one_may_make_the_nearest_is_not_foreseen_to_fail():
    rows = win("Ann", "Eve", stake="A2"), win("Ann", "Eve", stake="A3")
    campaign = position("Ann Eve Eve", stake(where="nearest"))
    assert saying("Nothing happens", campaign.check(*rows)) == []
    assert saying("Nothing happens", campaign.check(rows[1])) == [("warning", 1, "stake")]
    assert tries(campaign.close(*rows)) == ["A2", "A3"]


@pytest.mark.parametrize(
    ("setting", "tile", "owner"),
    [("stays", "A2", "Eve"), ("opens", "A2", None), ("opens", "A3", "Kim")],
)
def test_c10_a_drawn_stake_stays_or_opens(setting, tile, owner):
    tables = stake(), claim("open"), earning("draw", "claims")
    campaign = position("Ann Eve Kim", *tables, players=FIVE, drawn_stake=setting)
    assert campaign.close(draw("Ann", "Eve", stake=tile)).state.owners[tile] == owner


def test_c10_targets_that_name_the_stake_are_not_said_to_be_untried():
    campaign = position("Ann Eve", stake()).close(win("Ann", "Eve", stake="A2", targets="A2"))
    assert saying("Targets", campaign.problems) == []


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["A4", "A2", "A3"]),
        ({"claims_are_spent": "pooled"}, ["A2", "A3", "A4"]),
        ({"claims_are_spent": "pooled", "most_claims": 2}, ["A2", "A3"]),
    ],
)
def test_c11_a_games_purse_is_for_its_own_losers_and_the_last_for_any(settings, expected):
    tables = claim(where="anywhere"), claims(1), earning("turn", "claims")
    campaign = position("Ann Kim Kim Eve Eve", *tables, players="Ann Eve Kim", **settings)
    assert tries(campaign.close(win("Ann", "Eve"), win("Ann", "Kim"))) == expected


def test_c11_players_spend_in_the_order_whatever_the_order_of_rows():
    campaign = position("Ann Ann . Kim Eve", claim("open"), claims(1), players="Ann Eve Kim")
    campaign.close(win("Ann", "Eve"), win("Kim", "Eve"))
    assert tries(campaign, "player") == ["Kim"]
    assert "Ann had nothing in range, so 1 claim lapsed." in campaign.log


@pytest.mark.parametrize(
    ("on_results", "on_orders", "expected"),
    [("A1 A5", "A4", ["A5", "A4", "A2"]), ("A4 pass", "A5", ["A4"]), ("", "A3 pass A4", ["A3"])],
)
def test_c11_targets_come_from_the_game_and_then_orders(on_results, on_orders, expected):
    campaign = position("Ann Eve Eve Eve Eve", claim(where="anywhere"), claims(3))
    campaign.close(win("Ann", "Eve", targets=on_results), order("Ann", targets=on_orders))
    assert tries(campaign) == expected


def test_c11_the_job_goes_by_cost_then_the_dice_then_worth_then_board_order():
    tables = (
        *(claim("open", "anywhere"), claim(where="anywhere", needs=7), claims(8)),
        *(feature("Wall", cost=1), feature("Bog", modifier=-1), feature("City", worth=2)),
    )
    campaign = position("Ann .:Wall Eve:Bog Eve Eve Eve:City .", *tables)
    assert tries(campaign.close(win("Ann", "Eve", *[6] * 8))) == [
        "A7",
        "A6",
        "A4",
        "A5",
        "A3",
        "A2",
    ]


def test_c11_open_tiles_come_first_only_while_one_is_in_range():
    tables = claim("open"), claim(), claims(3), feature("Wall", cost=5)
    campaign = position(".:Wall . Ann Eve Eve", *tables, open_tiles_first=True)
    assert not reach_of(campaign).offers(Taker("Ann", frozenset(["Eve"])), 3, {"A4"})
    assert tries(campaign.close(win("Ann", "Eve", targets="A4"))) == ["A2", "A4", "A5"]


def test_c11_a_failed_roll_is_paid_for_and_tried_again_while_the_dice_could_do_it():
    tables = claim(needs=5), claims(9)
    campaign = position("Ann Eve", *tables, capture_dice="D6", further_attempt_modifier=-1)
    assert tries(campaign.close(win("Ann", "Eve", 4, 5)), "modifier") == [0, -1]
    assert "Ann had nothing in range, so 7 claims lapsed." in campaign.log


def test_c11_a_target_that_further_attempts_bring_in_range_is_tried_at_once():
    tables = claim(needs=6), claims(2), feature("Bog", modifier=-1)
    campaign = position("Eve Ann Eve:Bog", *tables, capture_dice="D6", further_attempt_modifier=1)
    assert tries(campaign.close(win("Ann", "Eve", 1, 1, targets="A3"))) == ["A1", "A3"]


TERRAIN = (
    feature("Bog", modifier=-1, group="rough"),
    feature("Crag", modifier=-2, group="Rough"),
    feature("Road", modifier=1),
    feature("Fort", modifier=-3, nearby=-1),
    feature("Fort", army="Orks", nearby=-2),
)


@pytest.mark.parametrize(
    ("picture", "settings", "cells", "modifier"),
    [
        ("Ann Eve:Bog+Crag+Road", {}, {}, -1),
        ("Ann Eve Eve:Fort\n. Eve:Fort", {}, {}, -1),
        ("Ann Eve:Fort Eve:Fort", {}, {}, -3),
        ("Ann Eve Fay:Fort", {}, {}, 0),
        ("Ann Eve Fay:Fort", {"sides_share_land": True}, {}, -1),
        ("Ann Eve Bob\nAnn", {"own_neighbour_modifier": 2}, {}, 4),
        ("Ann Eve Eve\n. Fay", {"holder_neighbour_modifier": -2}, {}, -2),
        ("Ann Eve", {"massacre_modifier": 2}, {"massacre": True}, 2),
        ("Ann Fay", {"massacre_modifier": 2}, {"massacre": True}, 0),
        ("Ann Eve", {"concession_modifier": 1, "massacre_modifier": 2}, {"conceded": True}, 1),
    ],
)
def test_c12_modifiers_add_up(picture, settings, cells, modifier):
    tables = claim("enemy's", needs=4), claims(1), *TERRAIN
    campaign = position(picture, *tables, players=FIVE, **settings)
    assert tries(campaign.close(win("Ann", "Eve", targets="A2", **cells)), "modifier") == [modifier]


def test_c12_a_row_for_the_holders_army_replaces_what_it_fills_in():
    campaign = position("Eve:Fort Ann Eve Eve:Fort", claim(needs=4), *TERRAIN).edit(
        "Eve", army="Orks"
    )
    assert {tile: target.modifier for tile, target in in_range(campaign).items()} == {
        "A1": -3,
        "A3": -2,
    }


@pytest.mark.parametrize(("reach", "modifiers"), [("live", [-3, 0]), ("turn start", [-3, -1])])
def test_c12_nearby_goes_by_the_map_that_reach_uses(reach, modifiers):
    tables = claim(where="anywhere", needs=4), claims(2), *TERRAIN
    campaign = position("Ann Eve:Fort Eve", *tables, reach=reach)
    assert tries(campaign.close(win("Ann", "Eve", 6, 6, targets="A2")), "modifier") == modifiers


def test_c12_a_stakes_roll_counts_as_an_attempt_and_table_dice_are_one_stream():
    tables = stake(needs=9), claim(needs=9), claims(1)
    campaign = position("Ann Eve", *tables, further_attempt_modifier=-1)
    campaign.close(win("Ann", "Eve", 1, 2, 4, stake="A2"), table_roll("capture", "Ann", 6, 3))
    assert tries(campaign, "dice", "modifier", "captured") == [
        ((1, 2), 0, False),
        ((4, 6), -1, True),
    ]
    assert saying("these dice: 3", campaign.problems) == [("warning", 2, "dice")]


@pytest.mark.parametrize(("needs", "face", "captured"), [(20, 6, True), (2, 1, False)])
def test_c12_doubles_decide(needs, face, captured):
    campaign = position("Ann Eve", claim(needs=needs), claims(1), doubles_decide=True)
    assert tries(campaign.close(win("Ann", "Eve", face, face)), "captured") == [captured]


def test_c12_the_log_says_what_had_to_show_on_the_dice():
    campaign = position("Ann Eve:Bog", claim(needs=6), claims(1), *TERRAIN).close(
        win("Ann", "Eve", 3, 4)
    )
    [line] = [line for line in campaign.log if line.startswith("Ann took A2")]
    assert "Bog −1" in line
    assert "Needed 7+ on 2D6, rolled 7 (3+4)" in line


def test_d1_a_tile_taken_without_a_roll_moves_no_die():
    def rolls(targets):
        campaign = position(". Ann Eve", claim("open"), claim(needs=2), claims(2))
        return set(tries(campaign.close(win("Ann", "Eve", targets=targets)), "dice"))

    assert rolls("A1 A3") == rolls("A3 A1")


def test_d1_the_stake_that_is_named_moves_no_die():
    def dice(tile):
        campaign = position("Eve Ann Eve", stake(needs=7))
        return tries(campaign.close(win("Ann", "Eve", stake=tile)), "dice")

    assert dice("A1") == dice("A3")
