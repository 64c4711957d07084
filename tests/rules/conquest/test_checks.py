"""Rules that cannot work get a warning, and rules that can get none."""

from dataclasses import replace

import pytest

from rules.conquest.checks import MOST_CLAIM_ROWS
from rules.conquest.tables import Amount
from tests.rules.conquest.positions import (
    before_setup,
    claim,
    earning,
    feature,
    from_turn,
    stake,
    territory,
)
from tests.rules.play import adjustment

MAP = "Ann Eve"
WIN = earning("win", "claims")
DRAFT = ". . . ."
ISLE = territory("Port", "Ann", "Mill"), territory("Mill", "Eve"), territory("Isle")


def case(tiles, *tables, **settings):
    return tiles, tables, settings


def problems(tiles, tables, settings, *rows):
    found = before_setup(tiles, *tables, **settings).check(*rows)
    return [problem for problem in found if "unequal shares" not in problem.text]


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        ("nothing on Earnings gives any", case(MAP, claim())),
        ("no player can ever have any", case(MAP, most_claims=0)),
        ("can buy nothing", case(MAP, stake(), WIN)),
        ("no banners to give", case(MAP, earning("turn", "banners"))),
        ("never paid", case(MAP, earning("Mine", "gold"), feature("Mine"))),
        ("ends before turn 3", case(MAP, earning("win", "gold", from_turn=3, until_turn=2))),
        ("ends with turn 5", case(MAP, earning("win", "gold", from_turn=6))),
        ("no stake row, so", case(MAP, pairings="attacks")),
        ("no stake row for turns 4 and 5", case(MAP, stake(until_turn=3), pairings="banners")),
        ("no stake row, so", case(MAP, from_turn(4, pairings="attacks"))),
        ("no tile will be open", case(MAP, stake("open"))),
        ("no tile will be open", case(DRAFT, stake("open"))),
        ("no tile will be open", case("Ann Eve .:Keep", stake("open"), feature("Keep", safe=True))),
        ("every tile is Safe", case("Ann:Keep Eve:Keep", feature("Keep", safe=True))),
        ("no tile has Port", case(MAP, stake(holding="Port"), feature("Port"))),
        ("nobody has an ally", case(MAP, stake(where="beside an ally"))),
        ("can reach 7", case(MAP, stake(needs=7), capture_dice="D6", doubles_decide=True)),
        ("can reach 15", case(MAP, stake(needs=15), massacre_modifier=2)),
        ("a winner has no claims", case(MAP, claim(), earning("loss", "claims"))),
        (
            "a winner has no claims",
            case(MAP, claim(from_turn=3), earning("win", "claims", until_turn=2)),
        ),
        ("more than 1 claim for it", case(MAP, claim(), claim(where="anywhere", cost=2), WIN)),
        ("could ever afford A2", case("Ann Eve:Wall", feature("Wall", cost=1))),
        (
            "could ever afford A2",
            case("Ann Eve:Wall", stake(), claim(), WIN, feature("Wall", cost=1)),
        ),
        (
            "could ever afford A2",
            case(
                "Ann Eve:Wall .",
                claim("open"),
                claim(cost=2),
                earning("win", "claims", 2),
                feature("Wall", cost=1),
            ),
        ),
        ("afford a Capital", case(DRAFT, feature("Capital", cost=1), capitals=True)),
        ("can never be built", case(MAP, feature("Fort", "2 claims"))),
        ("can reach Build roll", case(MAP, feature("Fort", "1 claims"), build_roll=13)),
        ("only Modifier and Nearby", case(MAP, feature("Fort", army="Orks", worth=2))),
        ("no tile has any Output", case(MAP, output_bonus=50)),
        ("no capitals", case(MAP, capitals=True)),
        ("nobody has any", case(MAP, stake(), pairings="banners", banners=0)),
        ("Nothing borders Isle", case(ISLE, map="territories")),
        ("no more than 2", case(MAP, win_at=3)),
        ("no more than 2", case(MAP, from_turn(3, win_at=3))),
        ("no more than 12", case(MAP, earning("turn", "score"), win_at=13)),
        ("no more than 12", case(MAP, earning("win", "score"), most_games=1, win_at=13)),
    ],
)
def test_rules_that_cannot_work_get_one_warning(words, rules):
    [problem] = problems(*rules)
    assert (problem.level, words in problem.text) == ("warning", True), problem.text


@pytest.mark.parametrize(
    "rules",
    [
        case(MAP, earning("win", "glory"), earning("win", "ore"), earning("turn", "coins")),
        case(MAP, earning("Mine", "gold"), feature("Mine", "1 claims")),
        case(DRAFT, earning("Capital", "gold"), capitals=True),
        case(DRAFT, stake("open"), starting_tiles=1),
        case(MAP, stake("open"), from_turn(3, drawn_stake="opens")),
        case(MAP, stake(needs=13), doubles_decide=True),
        case(MAP, stake(needs=13), massacre_modifier=1),
        case(MAP, stake(needs=7), from_turn(2, capture_dice="2D6"), capture_dice="D6"),
        case(MAP, claim(), earning("loss", "claims"), claims_are_spent="pooled"),
        case(MAP, claim(), earning("turn", "claims")),
        case(MAP, claim(from_turn=2), WIN),
        case(MAP, claim(cost=2), WIN, earning("win by 5", "claims")),
        case(MAP, claim(cost=9), WIN, claims_are_spent="pooled"),
        case("Ann Eve:Wall", feature("Wall", "1 claims", cost=1, group="works")),
        case(ISLE, claim("open", "anywhere"), WIN, map="territories"),
        case(MAP, claim(needs=7), earning("tile", "claims", 100)),
        case("Ann Eve " * 150, claim(), earning("tile", "claims", 100)),
        case(MAP, win_at=2),
        case(MAP, earning("win", "score"), win_at=1000),
        case(MAP, earning("win", "score", 0), win_at=1000),
        case(MAP, feature("City", "1 claims", worth=3), win_at=6),
        case(MAP, from_turn(2, tile_worth=2), win_at=4),
    ],
)
def test_rules_that_can_work_get_no_warning(rules):
    assert problems(*rules) == []


def test_a_tile_that_the_organiser_opens_is_there_to_take():
    assert problems(*case(MAP, stake("open")), adjustment("give tile", None, "A1")) == []


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        ("no stake row", case(MAP, pairings="banners")),
        (
            "10,800 capture rolls",
            case("Ann Eve " * 150, claim(needs=7), earning("tile", "claims", 100)),
        ),
        ("rows of Claims", case(MAP, *[stake()] * (MOST_CLAIM_ROWS + 1))),
        (
            "could roll 120,000 dice",
            case("Ann Eve " * 30, *[earning("tile", "gold", Amount(1, dice=20))] * 100),
        ),
    ],
)
def test_tables_that_cannot_be_played_are_errors(words, rules):
    [problem] = problems(*rules)
    assert (problem.level, words in problem.text) == ("error", True), problem.text


def test_c9_claims_must_have_a_row():
    campaign = before_setup(MAP, claim())
    del campaign.setup[0]
    assert [problem.tab for problem in campaign.errors()] == ["Claims"]


def test_what_a_campaign_already_has_counts_though_the_tables_no_longer_give_it():
    tables = earning("Capital", "gold"), earning("turn", "score", 100)
    campaign = before_setup(DRAFT, *tables, capitals=True, win_at=104, turns=9)
    campaign.close().close()
    campaign.setup[1] = earning("turn", "score", 1)
    campaign.settings = replace(campaign.settings, capitals=False)
    assert campaign.check() == []
