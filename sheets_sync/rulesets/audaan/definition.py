"""Au'daan as a rule set."""

from rules.audaan import turn
from rules.audaan.course import features_for
from rules.audaan.inputs import Settings
from rules.audaan.state import OUTCOMES, AudaanState
from rules.rows import SPACEPORT
from sheets_sync.rulesets.audaan import tabs
from sheets_sync.rulesets.audaan.news import AudaanNarrator
from sheets_sync.rulesets.audaan.rulebook import SETTINGS, chapters
from sheets_sync.rulesets.audaan.views import AudaanViews
from sheets_sync.rulesets.contract import RuleSet

RULE_SET = RuleSet(
    key="audaan",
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
    views=AudaanViews,
)
