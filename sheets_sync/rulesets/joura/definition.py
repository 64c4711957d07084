"""Joura as a rule set."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from rules.joura import turn
from rules.joura.inputs import Settings
from rules.joura.state import OUTCOMES, JouraState
from rules.joura.terrain import SHIELD_GENERATOR, STANDARD_FEATURES, features_for
from sheets_sync.rulesets.contract import RuleSet
from sheets_sync.rulesets.joura import tabs
from sheets_sync.rulesets.joura.news import JouraNarrator
from sheets_sync.rulesets.joura.rulebook import SETTINGS, chapters
from sheets_sync.rulesets.joura.views import JouraViews, report
from sheets_sync.rulesets.territory.briefing import draft_blocks
from sheets_sync.rulesets.territory.map import best_generals, chart_of, land_scene

if TYPE_CHECKING:
    from sheets_sync.rulesets.forecast import Forecaster
    from sheets_sync.rulesets.styles_contract import PlayStyle


def _styles() -> Sequence["PlayStyle"]:
    from sheets_sync.rulesets.joura.styles import STYLES

    return STYLES


def _forecaster() -> "Forecaster":
    from sheets_sync.rulesets.joura.forecast import FORECASTER

    return FORECASTER


RULE_SET = RuleSet(
    key="joura",
    title="Joura",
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
    draft_blocks=partial(draft_blocks, turn.LIVE),
    has_play_offs=False,
    rulebook=chapters,
    narrator=JouraNarrator,
    report=report,
    views=JouraViews,
    scene=partial(land_scene, live=turn.LIVE),
    chart=chart_of,
    best_generals=best_generals,
    styles=_styles,
    forecaster=_forecaster,
)
