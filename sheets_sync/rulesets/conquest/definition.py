"""Conquest as a rule set: its own tabs, with all that its mechanisms add to them."""

from collections.abc import Iterator, Sequence

from rules.conquest import turn
from rules.conquest.inputs import CAPITAL, ConquestOrder, ConquestRoll, Settings
from rules.conquest.state import ConquestState
from rules.conquest.tables import Terrain
from rules.hexagons import hexagon
from rules.problems import Problem
from rules.rows import Row, TurnRow
from sheets_sync.rulesets.conquest import earnings, games, land, reach, roll_tables, tallies, views
from sheets_sync.rulesets.contract import RuleSet
from sheets_sync.rulesets.territory.tabs import ROLL_SYNONYMS
from sheets_sync.schema import common_tabs, kinds, people
from sheets_sync.schema.declarations import Column, TabSchema

_SCHEMAS = [mechanism.schema for mechanism in views.MECHANISMS]
_TABS = [tab for each in _SCHEMAS for tab in each.tabs]
_ROLLS = {roll: faces for each in _SCHEMAS for roll, faces in each.rolls.items()}


def _columns_on(title: str) -> list[Column]:
    return [column for each in _SCHEMAS for column in each.columns.get(title, ())]


def _whole(*tabs: TabSchema) -> tuple[TabSchema, ...]:
    return tuple(tab.with_columns(_columns_on(tab.title)) for tab in tabs)


def _faults(rows: Sequence[Row]) -> Iterator[Problem]:
    yield from roll_tables.table_faults(rows, _ROLLS)
    yield from (fault for each in _SCHEMAS for fault in each.faults(rows))


def _place_on_terrain(column: Column) -> int:
    """Figures come first, with like beside like."""
    first = "Feature Modifier Group Nearby Army Worth Cost Safe Price Output Entry"
    return [*first.split(), column.title].index(column.title)


_TERRAIN = TabSchema(
    "Terrain",
    Terrain,
    "What each feature does. Every feature but Capital must be here.",
    tuple(sorted(_columns_on("Terrain"), key=_place_on_terrain)),
    keyed_by=("feature", "army"),
)
_ORDERS = common_tabs.orders_tab(ConquestOrder, *_columns_on("Orders"), says_nothing_alone="banner")
_DICE = common_tabs.dice_tab(
    ConquestRoll,
    kinds.choice(*_ROLLS, **ROLL_SYNONYMS, **{f"{roll} roll": roll for roll in _ROLLS}),
    dict.fromkeys(_ROLLS, people.PLAYER),
    _ROLLS,
    f"draft order (Turn 0), {', '.join(list(_ROLLS)[1:])} or a roll table. For is a player. The "
    "faces of all their rolls follow in the same Dice cell.",
)
_PLAYERS, _BOARD, _RESULTS = _whole(land.PLAYERS, land.BOARD, games.RESULTS)
_RULE_TABS = [tab for tab in _TABS if not issubclass(tab.row, TurnRow)]
_TURN_TABS = [tab for tab in _TABS if issubclass(tab.row, TurnRow)]

RULE_SET = RuleSet(
    key="conquest",
    settings_class=Settings,
    settings=tuple(setting for each in _SCHEMAS for setting in each.settings),
    players=_PLAYERS,
    board=_BOARD,
    rule_tabs=(_TERRAIN, *_whole(earnings.EARNINGS, reach.CLAIMS_TAB, *_RULE_TABS)),
    turn_tabs=(_RESULTS, _ORDERS, *_whole(roll_tables.with_table_rolls(_DICE), *_TURN_TABS)),
    own_columns=tallies.own_columns,
    tally_columns=tallies.columns_for_tally,
    setup_faults=_faults,
    features={CAPITAL: CAPITAL},
    board_of_radius=lambda radius: dict.fromkeys(hexagon(radius), ()),
    state_class=ConquestState,
    outcomes=turn.OUTCOMES,
    validate=turn.validate,
    reported_games=turn.reported_games,
    close=turn.close,
    revision=turn.REVISION,
    has_pairings=True,
    live=turn.LiveConquest,
    narrator=games.ConquestNarrator,
    rulebook=views.chapters,
    views=views.ConquestViews,
)
