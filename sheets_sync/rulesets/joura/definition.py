"""Joura as a rule set."""

from rules.joura import turn
from rules.joura.inputs import Settings
from rules.joura.state import OUTCOMES, JouraState
from rules.joura.terrain import SHIELD_GENERATOR, STANDARD_FEATURES, features_for
from sheets_sync.rulesets.contract import RuleSet
from sheets_sync.rulesets.joura import tabs
from sheets_sync.rulesets.joura.news import JouraNarrator
from sheets_sync.rulesets.joura.rulebook import SETTINGS, chapters
from sheets_sync.rulesets.joura.views import JouraViews

RULE_SET = RuleSet(
    key="joura",
    settings_class=Settings,
    settings=SETTINGS,
    players=tabs.PLAYERS,
    board=tabs.BOARD,
    rule_tabs=(tabs.TERRAIN, tabs.SHIELDS),
    turn_tabs=(tabs.RESULTS, tabs.ORDERS, tabs.DICE, tabs.ADJUSTMENTS),
    features={name: name for name in STANDARD_FEATURES} | {"Shield": SHIELD_GENERATOR},
    board_of_radius=features_for,
    state_class=JouraState,
    outcomes=OUTCOMES,
    validate=turn.validate,
    reported_games=turn.reported_games,
    close=turn.close,
    revision=turn.REVISION,
    has_pairings=True,
    live=turn.LIVE,
    rulebook=chapters,
    narrator=JouraNarrator,
    views=JouraViews,
)
