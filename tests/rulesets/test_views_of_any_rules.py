"""Whatever rules a club types, every player can be briefed and the rules can be read."""

import re
from dataclasses import replace
from random import Random

import pytest

from rules.conquest.inputs import Settings
from rules.conquest.state import ConquestState
from rules.conquest.tables import Amount, Claim, Earning, Terrain
from rules.dice import Dice
from rules.inputs import Inputs
from rules.rows import BoardTile, DatedSetting, Player, Quantity
from sheets_sync import rulesets
from sheets_sync.rulesets.conquest.forecast import pretend_results
from sheets_sync.rulesets.rulebook import rule_blocks
from sheets_sync.schema.common_settings import JobSettings

CONQUEST = rulesets.load("conquest")
METHODS = ("free", "challenges", "attacks", "banners")
CHOICES = {
    "pairings": METHODS,
    "map": ("hexes", "territories"),
    "challenges": ("ahead", "live"),
    "sides_share_land": (False, True),
    "starting_tiles": (None, 0, 1),
    "claims_are_spent": ("game by game", "pooled"),
    "open_tiles_first": (False, True),
    "capture_dice": ("2D6", "D6"),
    "bonus_percent_per_tile": (0, 2.5),
    "output_bonus": (0, 50),
    "own_neighbour_modifier": (0, 1),
    "tiles_defend_themselves": (False, True),
    "without_an_order": ("hold", "advance"),
    "idle_turns": (None, 1),
    "unplayed_game": ("lapses", "draw", "defender wins", "roll off"),
    "without_a_stake": ("nothing", "choose"),
    "move": (1, "D3"),
    "challenge_order": ("fewest tiles", "most wins"),
}
WHERE = ("adjacent", "beside an ally", "within 2", "nearest", "anywhere")


def any_rules(chance):
    pick = chance.choice
    rows = [
        *(Player(id=name, name=name, side=pick([name, "Red"])) for name in ("Ann", "Bob", "Cat")),
        *(Player(id=name, name=name, side=pick([name, "Blue"])) for name in ("Dan", "Eve")),
        *(
            BoardTile(tile=f"{row}{column}", features=pick([(), (), ("Fort",), ("Shrine",)]))
            for row in "ABC"
            for column in range(1, 6)
        ),
        Terrain(feature="Fort", modifier=-3, cost=1, price=Quantity(1, "claims"), entry=4),
        Terrain(feature="Shrine", safe=pick([False, True]), output=1, worth=2),
        Earning(paid_for="win", gives="claims", amount=Amount(pick([1, 3]))),
        Earning(paid_for="Fort", gives=pick(["gold", "army points", "claims"]), amount=Amount(2)),
        Earning(paid_for=pick(["loss", "turn"]), gives="tiles", amount=Amount(pick([0, -1]))),
        DatedSetting(setting="pairings", value=pick(METHODS), from_turn=3),
    ]
    for cost in (1, 2, "stake", "stake"):
        take, needs = pick(["open", "enemy's", "loser's"]), pick([None, 4, 6])
        rows.append(Claim(take=take, where=pick(WHERE), needs=needs, cost=cost))
    settings = {field: pick(values) for field, values in CHOICES.items()}
    return Inputs(Settings(turns=3, **settings), rows)


def with_a_leaver(inputs):
    rows = [
        replace(row, last_turn=1) if row == inputs.roster["Eve"] else row for row in inputs.rows
    ]
    return replace(inputs, rows=rows)


def assert_everyone_is_briefed(state, inputs):
    views = CONQUEST.views(state, inputs)
    active = inputs.roster.active(state, state.turn)
    told = [views.overview(), views.standings()]
    for fixture in views.fixtures():
        assert set(fixture.points) == set(fixture.players) <= set(active)
    for player in active:
        games = [each for each in views.fixtures() if player in each.players and each.players[1:]]
        briefing = views.briefing(player)
        assert sum(label.startswith("v ") for label, _ in briefing) == len(games)
        assert all(text for _, text in briefing)
        assert not re.search(r"None|\{|  ", str([briefing, views.unless_told(player)]))
    assert all(block.notes or block.rows for blocks in told for block in blocks)


@pytest.mark.parametrize("seed", range(24))
def test_any_rules_can_be_shown_all_through_a_campaign(seed):
    chance = Random(seed)
    inputs, dice = any_rules(chance), Dice(bytes([seed % 256]))
    for block in rule_blocks(CONQUEST, inputs, JobSettings(), is_set_up=False):
        assert all(re.fullmatch(r"[^{]+\.", note) and "None" not in note for note in block.notes)

    state = CONQUEST.close(ConquestState(), inputs, dice).state
    while state.is_running:
        today = (with_a_leaver(inputs) if state.turn > 1 else inputs).at(state.turn)
        rows = pretend_results(state, today, 1, chance)
        unplayed = [replace(row, winner=(), score=None) for row in rows[1:2]]
        today = today.with_rows([*rows[:1], *unplayed])
        assert_everyone_is_briefed(CONQUEST.live(state, today).arranged(), today)
        state = CONQUEST.close(state, today, dice).state
    assert CONQUEST.views(state, inputs).result()
