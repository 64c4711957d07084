from dataclasses import fields, replace

import pytest

from rules.conquest.inputs import Settings
from rules.conquest.tables import Amount, Claim, Earning, Terrain
from rules.inputs import Inputs
from rules.rows import BoardTile, DatedSetting, Quantity
from sheets_sync import rulesets
from sheets_sync.rulesets.rulebook import rule_blocks
from sheets_sync.schema.common_settings import JobSettings

WIN = Earning(paid_for="win", gives="claims", amount=Amount(3))
OPEN_LAND = Claim(take="open", where="adjacent", cost=2)


def sentences(*rows, rules="conquest", job_settings=None, is_set_up=False, **settings):
    inputs = Inputs(rulesets.load(rules).settings_class(**settings), rows)
    blocks = rule_blocks(
        rulesets.load(rules), inputs, job_settings or JobSettings(), is_set_up=is_set_up
    )
    return [note for block in blocks for note in block.notes]


def test_the_tables_are_read_back_and_what_is_not_in_use_is_left_out():
    unused = Terrain(feature="Volcano", cost=1)
    told = sentences(WIN, OPEN_LAND, unused, doubles_decide=True, support_points=100)
    assert "Win a game: 3 claims." in told
    assert "An open tile next to your land costs 2 claims." in told
    for word in ("Volcano", "banner", "sixes", "modifier", "Stake", "Build", "Output", "benched"):
        assert word not in " ".join(told)


def test_an_entry_that_no_die_shows_is_told_as_a_barrier():
    lake = Terrain(feature="Lake", entry=7), BoardTile(tile="A1", features=("Lake",))
    assert "Lake: no banner can enter." in sentences(OPEN_LAND, *lake, pairings="banners")


@pytest.mark.parametrize(
    ("row", "sentence"),
    [
        (
            Claim(take="loser's", where="within 2", holding="Port", needs=7),
            "A beaten enemy's tile within 2 steps of your land costs 1 claim and needs 7+ on 2D6, "
            "if your land has Port.",
        ),
        (
            Claim(take="enemy's", where="nearest", cost="stake"),
            "You can play for the enemy tile that is nearest to your land.",
        ),
        (
            Earning(paid_for="Mine", gives="gold", amount=Amount(10, dice=2)),
            "Income, for each Mine that you hold: 2D6×10 gold.",
        ),
        (
            Earning(paid_for="tile", gives="army points", amount=Amount(2.5, is_percent=True)),
            "For each tile that you hold: 2.5% more army points.",
        ),
        (
            Earning(paid_for="win by 10", gives="claims", amount=Amount(1)),
            "Win by 10 or more, on top of that: 1 claim.",
        ),
        (Terrain(feature="Fort", price=Quantity(1, "claims")), "Fort costs 1 claim to build."),
    ],
)
def test_each_kind_of_row_has_its_sentence(row, sentence):
    assert sentence in sentences(WIN, OPEN_LAND, row)


def test_a_rule_that_does_not_always_hold_says_when_it_does():
    sizes = [(2, 1000), (3, 500), (6, 1500)]
    dated = [DatedSetting(setting="game_points", value=v, from_turn=turn) for turn, v in sizes]
    told = sentences(replace(WIN, until_turn=3), OPEN_LAND, *dated, game_points=500, turns=7)
    assert [sentence for sentence in told if "Armies are" in sentence] == [
        "In turns 1 and 3 to 5 – Armies are 500 points.",
        "In turn 2 only – Armies are 1000 points.",
        "From turn 6 – Armies are 1500 points.",
    ]
    assert "In turns 1 to 3 – Win a game: 3 claims." in told
    assert "An open tile next to your land costs 2 claims." in told


def test_rows_that_give_the_same_for_the_same_are_added_up():
    score = Earning(paid_for="turn", gives="score", amount=Amount(1))
    gold = Earning(paid_for="win", gives="gold", amount=Amount(10, dice=1))
    told = sentences(score, replace(score, from_turn=4, until_turn=4), gold, gold, OPEN_LAND)
    assert "In turns 1 to 3 and 5 – Income: 1 score." in told
    assert "In turn 4 only – Income: 2 score." in told
    assert "Win a game: 2D6×10 gold." in told


def test_the_draft_is_left_out_once_it_is_over():
    assert "Draft picks" in " ".join(sentences(rules="joura"))
    assert "Draft picks" not in " ".join(sentences(rules="joura", is_set_up=True))


def test_deadlines_and_grace_are_told_where_they_apply():
    weekly = JobSettings(first_deadline="2027-01-10", grace_hours=12)
    assert "up to 12 hours longer" in " ".join(sentences(rules="joura", job_settings=weekly))
    race = " ".join(sentences(rules="audaan", job_settings=weekly))
    assert "A turn lasts 7 days." in race
    assert "12 hours" not in race


EVERYTHING = (
    BoardTile(tile="A1", features=("Spaceport",)),
    WIN,
    replace(OPEN_LAND, needs=5),
    replace(OPEN_LAND, cost="stake"),
    Terrain(feature="Fort", price=Quantity(1, "claims")),
)
LIVE = {"drafting": "live", "challenges": "live"}


def other_values(field):
    if isinstance(field.default, bool):
        return [not field.default]
    if field.name == "challenge_order":
        return ["most wins", "fewest gold"]
    if field.name == "move":
        return [4, "D3"]
    if isinstance(field.default, str):
        return [choice for choice in field.type.__args__ if choice != field.default]
    return [(field.default or 0) + 3]


@pytest.mark.parametrize("rules", rulesets.TITLES)
def test_every_setting_shows_in_the_rules(rules):
    kind = rulesets.load(rules).settings_class
    contexts = [{}] if rules == "audaan" else [LIVE]
    if kind is Settings:
        contexts = [LIVE | {"pairings": "challenges", "win_at": 9}, {"pairings": "banners"}]
    silent = [
        (field.name, value)
        for field in fields(kind)
        if field.name != "different_words"  # which is about spelling, and no rule of play
        for value in other_values(field)
        if all(
            sentences(*EVERYTHING, rules=rules, **context | {field.name: value})
            == sentences(*EVERYTHING, rules=rules, **context | {field.name: field.default})
            for context in contexts
        )
    ]
    # In Au'daan only the organiser types dice.
    assert silent == ([("table_dice", False)] if rules == "audaan" else [])
