"""Au'daan as a rule set."""

from rules.audaan import turn
from rules.audaan.course import features_for
from rules.audaan.inputs import Settings
from rules.audaan.state import OUTCOMES, AudaanState
from rules.rows import SPACEPORT
from sheets_sync.rulesets.audaan import settings, tabs
from sheets_sync.rulesets.audaan.news import AudaanNarrator
from sheets_sync.rulesets.audaan.report import report
from sheets_sync.rulesets.audaan.rulebook import chapters
from sheets_sync.rulesets.contract import RuleSet

RULE_SET = RuleSet(
    key="audaan",
    title="Au'daan",
    settings_class=Settings,
    settings=settings.SETTINGS,
    players=tabs.PLAYERS,
    board=tabs.BOARD,
    rule_tabs=(tabs.EFFECTS,),
    turn_tabs=(tabs.RESULTS, tabs.ORDERS, tabs.DICE, tabs.ADJUSTMENTS),
    features={SPACEPORT: SPACEPORT},
    board_of_radius=features_for,
    state_class=AudaanState,
    outcomes=OUTCOMES,
    validate=turn.validate,
    close=turn.close,
    revision=turn.REVISION,
    has_play_offs=True,
    rulebook=chapters,
    narrator=AudaanNarrator,
    report=report,
)
