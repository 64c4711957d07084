"""Au'daan as a rule set."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rules.audaan import turn
from rules.audaan.course import features_for
from rules.audaan.inputs import Settings
from rules.audaan.state import OUTCOMES, AudaanState
from rules.rows import SPACEPORT
from sheets_sync.rulesets.audaan import tabs
from sheets_sync.rulesets.audaan.map import best_generals, chart_of, scene_of
from sheets_sync.rulesets.audaan.news import AudaanNarrator
from sheets_sync.rulesets.audaan.rulebook import SETTINGS, chapters
from sheets_sync.rulesets.audaan.views import AudaanViews, report
from sheets_sync.rulesets.contract import RuleSet

if TYPE_CHECKING:
    from sheets_sync.rulesets.forecast import Forecaster
    from sheets_sync.rulesets.styles_contract import PlayStyle


def _styles() -> Sequence["PlayStyle"]:
    from sheets_sync.rulesets.audaan.styles import STYLES

    return STYLES


def _forecaster() -> "Forecaster":
    from sheets_sync.rulesets.audaan.forecast import FORECASTER

    return FORECASTER


RULE_SET = RuleSet(
    key="audaan",
    title="Au'daan",
    settings_class=Settings,
    settings=SETTINGS,
    players=tabs.PLAYERS,
    board=tabs.BOARD,
    rule_tabs=(tabs.EFFECTS,),
    turn_tabs=(tabs.RESULTS, tabs.ORDERS, tabs.DICE, tabs.ADJUSTMENTS),
    features={SPACEPORT: SPACEPORT},
    board_of_radius=features_for,
    state_class=AudaanState,
    outcomes=OUTCOMES,
    validate=turn.validate,
    reported_games=turn.reported_games,
    close=turn.close,
    revision=turn.REVISION,
    has_play_offs=True,
    rulebook=chapters,
    narrator=AudaanNarrator,
    report=report,
    views=AudaanViews,
    scene=scene_of,
    chart=chart_of,
    best_generals=best_generals,
    styles=_styles,
    forecaster=_forecaster,
)
