"""The tabs of a new workbook."""

from collections.abc import Iterator, Sequence
from typing import cast

from sheets_sync.base import limits
from sheets_sync.books import own_tabs
from sheets_sync.books.book import Book
from sheets_sync.books.grid import DropDown, Formula, Listed, Page, Span, Style
from sheets_sync.books.table import Table
from sheets_sync.drawing import colours
from sheets_sync.drawing.layout import fit_row, waiting_page
from sheets_sync.news.pages import rules_page_for_template
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.workbook import ParsedWorkbook, read_workbook
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.rulesets.styles_contract import TypedValue
from sheets_sync.schema.common_settings import RULES_HELP, SETTINGS_TAB
from sheets_sync.schema.declarations import Column, Kind, Setting, TabSchema, show
from sheets_sync.starter.contents import Contents
from sheets_sync.starter.guide import more_options, start_here

_LAST_ROW = 1000
_LISTED_NAMES = 100
_HELP_WIDTH = 520
_TURNS = tuple(map(str, range(1, 13)))
_FOR_PLAYERS, _FOR_ORGANISER = "2E7D32", "B8860B"
_HEADER = Style(fill=colours.SLATE, ink=colours.WHITE, bold=True, valign="middle")
_OPTIONAL_HEADER = _HEADER._replace(fill="DDE3E9", ink=colours.SLATE)
_HELP = Style(ink=colours.GREY, wrap=True)
_VALUE = Style(fill="FFF9E5", border=colours.RULED)
_ABOUT_SETTINGS = (
    Column("Default", None, "What a blank Value means.", width=90),
    Column("What it does", None, "This column is only for you to read.", width=_HELP_WIDTH),
    Column(
        "Rule",
        None,
        "The rule's number. A ruling settles what the original rules leave open.",
        width=100,
    ),
)


def template_pages(contents: Contents) -> list[Page]:
    """The tabs in order. What players use comes first, since a phone shows only a few."""
    shown = [tab for tab in contents.all_tabs if contents.shows_tab(tab)]
    players, *others = [_input_page(contents, tab) for tab in shown if not tab.for_players]
    setup_pages = [players, _settings_page(contents), *others]
    turn_pages = [_input_page(contents, tab) for tab in shown if tab.for_players]
    rules = _rules_tab(contents.ruleset, [*setup_pages, *turn_pages])
    return [
        start_here(contents),
        *turn_pages,
        *(rules if title == own_tabs.RULES else waiting_page(title) for title in own_tabs.VIEWS),
        *setup_pages,
        more_options(contents),
        _lists_page(),
    ]


def _input_page(contents: Contents, tab: TabSchema) -> Page:
    columns = [column for column in tab.columns if contents.shows_column(tab, column)]
    rows = contents.rows.get(tab.title, ())
    page = _with_header(tab, columns)
    for place, column in enumerate(columns, 1):
        style = Style(as_text=bool(column.kind and column.kind.as_text), wrap=column.width > 300)
        page.column_styles[place] = style
        page.drop_downs += _drop_down(column.kind, Span(2, place, _LAST_ROW, place))
        for row, values in enumerate(rows, 2):
            if values.get(column.title, "") != "":
                page.put(row, place, values[column.title], style)
                if style.wrap:
                    fit_row(page, row, str(values[column.title]), column.width, style)
    return page


def _with_header(tab: TabSchema, columns: Sequence[Column]) -> Page:
    page = Page(
        tab.title,
        frozen_rows=1,
        gridlines=True,
        heights={1: 26},
        protected=not tab.for_players,
        tab_colour=_FOR_PLAYERS if tab.for_players else _FOR_ORGANISER,
    )
    for place, column in enumerate(columns, 1):
        page.put(1, place, column.title, _HEADER if column.required else _OPTIONAL_HEADER)
        page.notes[1, place] = column.help
        page.widths[place] = column.width
    return page


def _settings_page(contents: Contents) -> Page:
    ruleset = contents.ruleset
    page = _with_header(SETTINGS_TAB, (*SETTINGS_TAB.columns, *_ABOUT_SETTINGS))
    page.put(2, 1, "Rules", Style(bold=True))
    page.put(2, 2, ruleset.title)
    page.put(2, 5, RULES_HELP, _HELP)
    defaults = ruleset.default_settings()
    for row, (setting, typed, from_turn) in enumerate(_setting_rows(contents), 3):
        default = defaults[setting.field]
        usual = default if type(default) in (int, float) else show(default)
        page.put(row, 1, setting.title, Style(bold=setting.is_common))
        value_style = _VALUE._replace(as_text=setting.kind.as_text)
        page.put(row, 2, usual if typed is None else typed, value_style)
        page.put(row, 3, from_turn)
        for column, text in enumerate((usual, setting.help, setting.citation), 4):
            page.put(row, column, text, _HELP)
        fit_row(page, row, setting.help, _HELP_WIDTH, _HELP)
        page.drop_downs += _drop_down(setting.kind, Span(row, 2, row, 2))
    return page


def _setting_rows(contents: Contents) -> Iterator[tuple[Setting, TypedValue | None, int | None]]:
    """Each setting that is shown, with any value and From turn. The common ones come first."""
    shown = filter(contents.shows_setting, contents.ruleset.all_settings)
    for setting in sorted(shown, key=lambda setting: not setting.is_common):
        yield setting, contents.settings.get(setting.title), None
        for title, value, from_turn in contents.later_settings:
            if title == setting.title:
                yield setting, value, from_turn


def _drop_down(kind: Kind | None, span: Span) -> Iterator[DropDown]:
    listings: dict[str, tuple[str, ...] | Listed] = {
        "players": Listed("Players", Span(2, 1, limits.PLAYERS + 1, 1)),
        "tiles": Listed("Board", Span(2, 1, _LAST_ROW, 1)),
        "winners": Listed("Lists", Span(1, 1, _LISTED_NAMES + 1, 1)),
        "opponents": Listed("Lists", Span(1, 2, _LISTED_NAMES + 1, 2)),
        "turns": _TURNS,
        "setup turns": ("0", *_TURNS),
        "all turns": ("all", "0", *_TURNS),
    }
    if kind and kind.choices:
        yield DropDown(
            span, listings[kind.choices] if isinstance(kind.choices, str) else kind.choices
        )


def _lists_page() -> Page:
    """A drop-down takes one range, so these put a word in front of the players' names."""
    page = Page("Lists", hidden=True)
    # INDIRECT outlives deleted rows, and needs no argument separator, which differs by country.
    name = Formula('=INDIRECT("Players!A"&ROW())&""')
    for column, word in enumerate(("draw", "Outsider"), 1):
        page.put(1, column, word)
        for row in range(2, _LISTED_NAMES + 2):
            page.put(row, column, name)
    return page


class _UnsavedPages:
    """As much of a Book as it takes to read tabs."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = {page.title: page for page in pages}

    def table(self, title: str, last_row: int | None = None) -> Table:
        table = Table(title)
        for (row, column), cell in sorted(self._pages[title].cells.items()):
            if cell.value is not None and cell.value != "":
                table.rows.setdefault(row, {})[column] = cell.value
        return table


def _rules_tab(ruleset: AnyRuleSet, pages: Sequence[Page]) -> Page:
    """The Rules tab, written from the other tabs just as a run would write it."""
    tabs = InputTabs(cast("Book", _UnsavedPages(pages)), [page.title for page in pages])
    parsed = read_workbook(tabs, History(()), {})
    assert isinstance(parsed, ParsedWorkbook)
    return rules_page_for_template(ruleset, parsed.today.setup)
