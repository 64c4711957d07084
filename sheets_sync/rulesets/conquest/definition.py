"""Conquest as a rule set."""

from rules.conquest import turn
from rules.conquest.inputs import CAPITAL, ConquestOrder, Settings
from rules.conquest.state import OUTCOMES, ConquestState
from rules.hexagons import hexagon
from sheets_sync.rulesets.conquest import adjustments, roll_tables, tabs, tallies, views
from sheets_sync.rulesets.conquest.games import ConquestNarrator
from sheets_sync.rulesets.contract import RuleSet
from sheets_sync.schema.common_tabs import orders_tab

_ORDERS = orders_tab(
    ConquestOrder,
    *(column for each in views.MECHANISMS for column in each.columns),
    says_nothing_alone="banner",
)


RULE_SET = RuleSet(
    key="conquest",
    settings_class=Settings,
    settings=tuple(setting for each in views.MECHANISMS for setting in each.settings),
    players=tabs.PLAYERS,
    board=tabs.BOARD,
    rule_tabs=(tabs.TERRAIN, tabs.EARNINGS, tabs.CLAIMS, roll_tables.ROLL_TABLES, tallies.AWARDS),
    turn_tabs=(tabs.RESULTS, _ORDERS, tabs.DICE, adjustments.ADJUSTMENTS),
    own_columns=tallies.tally_columns,
    setup_faults=lambda rows: (
        *roll_tables.table_faults(rows, tabs.ROLL_NAMES),
        *tallies.tally_faults(rows),
    ),
    features={CAPITAL: CAPITAL},
    board_of_radius=lambda radius: dict.fromkeys(hexagon(radius), ()),
    state_class=ConquestState,
    outcomes=OUTCOMES,
    validate=turn.validate,
    reported_games=turn.reported_games,
    close=turn.close,
    revision=turn.REVISION,
    has_pairings=True,
    live=turn.LIVE,
    narrator=ConquestNarrator,
    rulebook=views.chapters,
    views=views.ConquestViews,
)
