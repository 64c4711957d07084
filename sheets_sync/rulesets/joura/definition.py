"""Joura as a rule set."""

from rules.joura import turn
from rules.joura.inputs import Settings
from rules.joura.state import OUTCOMES, JouraState
from rules.joura.terrain import SHIELD_GENERATOR, STANDARD_FEATURES, features_for
from sheets_sync.rulesets.contract import RuleSet
from sheets_sync.rulesets.joura import settings, tabs
from sheets_sync.rulesets.joura.news import JouraNarrator
from sheets_sync.rulesets.joura.report import report
from sheets_sync.rulesets.joura.rulebook import chapters

RULE_SET = RuleSet(
    key="joura",
    title="Joura",
    settings_class=Settings,
    settings=settings.SETTINGS,
    players=tabs.PLAYERS,
    board=tabs.BOARD,
    rule_tabs=(tabs.TERRAIN, tabs.SHIELDS),
    turn_tabs=(tabs.RESULTS, tabs.ORDERS, tabs.DICE, tabs.ADJUSTMENTS),
    features={name: name for name in STANDARD_FEATURES} | {"Shield": SHIELD_GENERATOR},
    board_of_radius=features_for,
    state_class=JouraState,
    outcomes=OUTCOMES,
    validate=turn.validate,
    close=turn.close,
    revision=turn.REVISION,
    live=turn.LIVE,
    has_play_offs=False,
    rulebook=chapters,
    narrator=JouraNarrator,
    report=report,
)
