"""Everything that people have typed into a workbook, read in one go."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from rules.problems import Place, Problem
from rules.rows import GameRow, PlayerId
from sheets_sync.reading.contacts import Contacts
from sheets_sync.reading.dispatches import read_dispatches
from sheets_sync.reading.doubts import Doubt, DoubtSearch
from sheets_sync.reading.input_tabs import InputTab, InputTabs
from sheets_sync.reading.settings import read_settings
from sheets_sync.reading.setup import ParsedSetup
from sheets_sync.reading.turns import ParsedRow, TurnReader
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.declarations import TabSchema


@dataclass
class ParsedWorkbook:
    """Everything that people have typed, understood as far as it can be."""

    ruleset: AnyRuleSet
    today: ParsedSetup
    rows: list[ParsedRow]
    problems: list[Problem]
    """Of the set-up tabs, and of other tabs as a whole. No error among them can be skipped."""
    unreadable_tabs: set[str]
    dispatches: dict[int, str]
    """The organiser's words for the news that opens each turn."""
    tabs_read: dict[str, InputTab]
    """By their titles in the book. No other tab or column bears on the campaign."""
    doubts: list[Doubt]
    has_orders_book: bool = False
    """Whether a second workbook was read, which later closings must then be given too (M8)."""

    @cached_property
    def by_place(self) -> dict[Place, ParsedRow]:
        return {row.source.place: row for row in self.rows}

    @property
    def games(self) -> list[GameRow]:
        """The sound rows of Results."""
        return [each.row for each in self.rows if isinstance(each.row, GameRow)]

    def named_at(self, place: Place) -> tuple[PlayerId, ...]:
        """The players whom a row names."""
        return tuple(sorted(self.by_place[place].mentioned)) if place in self.by_place else ()

    def read_as(self, tab: TabSchema) -> list[InputTab]:
        """The book's tabs that were taken for this one."""
        return [each for each in self.tabs_read.values() if each.tab.row is tab.row]


def read_workbook(
    tabs: InputTabs, history: History, contacts: Contacts
) -> ParsedWorkbook | list[Problem]:
    """The workbook's rows; or only its problems, if it does not say which rules are played."""
    settings = read_settings(tabs, history)
    if isinstance(settings, list):
        return settings
    today, ruleset = ParsedSetup(tabs, settings, history, contacts), settings.ruleset
    # C20: the club's rules may read columns of its own, or have done so in a closed turn.
    kinds = [tab.row for tab in ruleset.rule_tabs]
    earlier = (row for closed in history.closings for kind in kinds for row in closed.rows_of(kind))
    ruleset = ruleset.with_columns(ruleset.own_columns(chain(earlier, today.setup.rows)))
    reader = TurnReader(today, history)
    rows = [row for tab in ruleset.turn_tabs for row in reader.read(tabs, tab)]
    unreadable = tabs.unreadable  # before Dispatches, which may be a tab of the club's own
    dispatches, dispatch_warnings = read_dispatches(tabs, today.context, history.state.turn)
    problems = [*today.problems, *reader.problems, *dispatch_warnings]
    for tab in ruleset.tabs_by_row.values():
        problems += tabs.misnamed(tab)
    doubts = list(DoubtSearch(tabs, rows, reader).doubts(ruleset.turn_tabs))
    return ParsedWorkbook(ruleset, today, rows, problems, unreadable, dispatches, tabs.read, doubts)
