"""Everything that people have typed into a workbook, read in one go."""

from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

from rules.problems import Problem, Source
from rules.words import listed
from sheets_sync import rulesets
from sheets_sync.base.command_text import quote
from sheets_sync.books.book import Book
from sheets_sync.reading.contacts import Contacts
from sheets_sync.reading.dispatches import read_dispatches
from sheets_sync.reading.doubts import Doubt, find_doubts
from sheets_sync.reading.input_tabs import InputTab, InputTabs
from sheets_sync.reading.rows import RawRow
from sheets_sync.reading.settings import setting_in
from sheets_sync.reading.setup import ParsedSetup
from sheets_sync.reading.turns import ParsedRow, TurnReader
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.common_settings import RULES, SETTINGS_TAB
from sheets_sync.schema.declarations import TabSchema
from sheets_sync.schema.text import Unreadable, as_text, quoted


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

    def read_as(self, tab: TabSchema) -> list[InputTab]:
        """The book's tabs that were taken for this one."""
        return [each for each in self.tabs_read.values() if each.tab.row is tab.row]


def read_workbook(
    tabs: InputTabs, history: History, contacts: Contacts
) -> ParsedWorkbook | list[Problem]:
    """The workbook's rows; or only its problems, if it does not say which rules are played."""
    settings_rows, problems = tabs.rows(SETTINGS_TAB)
    ruleset, top = history.ruleset, Source(tabs.title_of(SETTINGS_TAB), 1)
    if misnamed := list(tabs.misnamed(SETTINGS_TAB)):
        problems += misnamed
    elif not tabs.find(SETTINGS_TAB.title):
        remedy = "Put the tab back." if ruleset else _how_to_begin(tabs.book)
        problems.append(top.error("", "This workbook has no Settings tab.", remedy))
    elif not tabs.unreadable:
        filled = (row for row in settings_rows if "value" in row.cells)
        row = next((row for row in filled if setting_in(row, [RULES])), None)
        try:
            ruleset = _named_ruleset(row, ruleset)
        except Unreadable as fault:
            source = row.source if row else top
            problems.append(source.error("value", fault.message, fault.remedy))
    if ruleset is None:
        return problems

    today = ParsedSetup(tabs, settings_rows, ruleset, history, contacts)
    # C20: the club's rules may read columns of its own, or have done so in a closed turn.
    kinds = [tab.row for tab in ruleset.rule_tabs]
    earlier = (row for closed in history.closings for kind in kinds for row in closed.rows_of(kind))
    ruleset = ruleset.with_columns(ruleset.own_columns(chain(earlier, today.setup.rows)))
    reader = TurnReader(today, history)
    rows = [row for tab in ruleset.turn_tabs for row in reader.read(tabs, tab)]
    unreadable = tabs.unreadable  # before Dispatches, which may be a tab of the club's own
    dispatches, dispatch_warnings = read_dispatches(tabs, today.context, history.state.turn)
    problems += [*today.problems, *reader.problems, *dispatch_warnings]
    for tab in ruleset.tabs_by_row.values():
        problems += tabs.misnamed(tab)
    doubts = find_doubts(tabs, ruleset.turn_tabs, rows, reader)
    return ParsedWorkbook(ruleset, today, rows, problems, unreadable, dispatches, tabs.read, doubts)


def _how_to_begin(book: Book) -> str:
    """The advice for a workbook of the club's own, which `new` would not write over."""
    names = (f"{Path(book.name).with_suffix('')}-campaign{n or ''}.xlsx" for n in count())
    name = "club.xlsx" if book.link else next(name for name in names if not Path(name).exists())
    return (
        "So it is not a campaign's, and has been left as it is. Make one beside it, and copy your "
        f"players in: `campaign new joura {quote(name)}`. For other rules: `campaign setup`."
    )


def _named_ruleset(row: RawRow | None, recorded: AnyRuleSet | None) -> AnyRuleSet:
    choices = recorded.title if recorded else listed(rulesets.TITLES.values(), "or")
    if row is None:
        message = "Settings does not say which Rules are played."
        raise Unreadable(message, f"Add the setting Rules: {choices}.")
    typed = row.cells["value"]
    key = rulesets.key_for(as_text(typed))
    if key is None:
        raise Unreadable(f"There are no Rules called {quoted(typed)}.", f"Type {choices}.")
    if recorded and key != recorded.key:
        raise Unreadable("The Rules were fixed at set-up.", f"Type {choices} again.")
    return rulesets.load(key)
