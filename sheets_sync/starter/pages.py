"""The tabs of a new workbook, with the two that explain it: Start here and More options."""

from collections.abc import Iterator, Sequence
from typing import cast

from sheets_sync.base import limits
from sheets_sync.books import own_tabs
from sheets_sync.books.book import Book
from sheets_sync.books.grid import DropDown, Formula, Listed, Page, Span, Style
from sheets_sync.books.table import Table
from sheets_sync.drawing import colours
from sheets_sync.drawing.blocks import Block
from sheets_sync.drawing.layout import fit_row, lay_out, new_page, waiting_page
from sheets_sync.news.pages import rules_page_for_template
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.workbook import ParsedWorkbook, read_workbook
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.common_settings import RULES_HELP, SETTINGS_TAB
from sheets_sync.schema.declarations import Column, Kind, Setting, TabSchema, show
from sheets_sync.starter.contents import Contents, TypedValue

_MORE_OPTIONS = "More options"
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
    shown = contents.tabs
    players, *others = [_input_page(contents, tab) for tab in shown if not tab.for_players]
    setup_pages = [players, _settings_page(contents), *others]
    turn_pages = [_input_page(contents, tab) for tab in shown if tab.for_players]
    rules = _rules_tab(contents.ruleset, [*setup_pages, *turn_pages])
    return [
        _start_here(contents),
        *turn_pages,
        *(rules if title == own_tabs.RULES else waiting_page(title) for title in own_tabs.VIEWS),
        *setup_pages,
        _more_options(contents),
        _lists_page(),
    ]


def _start_here(contents: Contents) -> Page:
    """Enough to play and to organise without the manual."""
    for_players = [
        ("1. Look", "The This turn tab shows the turn's number, its deadline and your part in it."),
        (
            "2. Report",
            "After a game, add one row on Results: Turn, Player, Opponent and Winner (a name, or "
            "draw). It is fine if you both report it.",
        ),
        *(("Good to know", text) for text in contents.style.for_players),
        (
            "3. Check",
            "When the turn ends, Map and Standings change, and Log says why. If a row of yours "
            "cannot be understood, Problems names its cell.",
        ),
    ]
    addresses = "Fill in Email for those who want mail."
    if not contents.has_contacts:
        addresses = (
            "Everyone can open this sheet, so give addresses in a terminal: campaign contact "
            "WORKBOOK NAME ADDRESS"
        )
    for_organiser = [
        ("1. Players", f"Type one name a row on Players. {addresses}"),
        (
            "2. Settings",
            "They work as they are. Fill in First deadline if turns should end by themselves.",
        ),
        *(("Good to know", text) for text in contents.style.for_organiser),
        (
            "3. Start",
            "Save and close this workbook. Then type this in a terminal, with the workbook's file "
            "name or link in place of WORKBOOK: campaign run WORKBOOK",
        ),
        (
            "4. Each week",
            "Run that again. It ends the turn if it is due, or says what is missing. To look "
            "without changing anything: campaign check WORKBOOK",
        ),
    ]
    about_tabs = [
        (
            "Green tabs",
            "Results and Orders are for everyone. Fill in the columns that have a dark header; "
            "the rest are optional. Every header has a note that explains it.",
        ),
        (
            "Dark tabs",
            "The campaign program writes This turn, Map, Standings, Rules, Log and Problems, so "
            "anything typed on them is lost.",
        ),
        ("Gold tabs", "Settings and those below are the organiser's."),
        *((tab.title, tab.help) for tab in contents.tabs if not tab.for_players),
        (_MORE_OPTIONS, "The settings and columns that you can add, to change rules."),
        ("Your own", "Add any tabs and columns. They are left alone, and never mailed."),
    ]
    blocks = [
        Block(notes=[f"{contents.style.introduction} The Rules tab has the details."]),
        Block("If you play", rows=for_players),
        Block("If you organise", rows=for_organiser),
        Block("The tabs", rows=about_tabs),
    ]
    return lay_out(_guide_page("Start here", contents), blocks, [105, 400])


def _more_options(contents: Contents) -> Page:
    """The settings, tabs and columns that the workbook leaves out, and how to add them."""
    defaults = contents.ruleset.default_settings()
    settings = [
        (setting.title, _about_setting(setting, defaults[setting.field]))
        for setting in contents.ruleset.all_settings
        if not contents.shows_setting(setting)
    ]
    blocks = [
        Block(notes=["This campaign uses none of these. Nothing that you type here is read."]),
        Block(
            "More settings",
            ["To use one, type its name and a Value in an empty row of Settings."],
            rows=settings,
        ),
        *(_more_columns(contents, tab) for tab in contents.all_tabs),
    ]
    page = _guide_page(_MORE_OPTIONS, contents)
    return lay_out(page, [block for block in blocks if block.rows or not block.heading], [190, 460])


def _guide_page(title: str, contents: Contents) -> Page:
    page = new_page(title, f"{contents.ruleset.title}: {title.lower()}")
    page.tab_colour = None
    page.heights[2] = 4
    return page


def _about_setting(setting: Setting, default: object) -> str:
    usual = f" Without it: {show(default)}." if show(default) else ""
    return f"{setting.help} It takes {setting.kind.takes}.{usual}"


def _more_columns(contents: Contents, tab: TabSchema) -> Block:
    if tab not in contents.tabs:
        how = f"{tab.help} To use it, add a tab called {tab.title}, with these titles in row 1."
        rows = [(column.title, column.help) for column in tab.columns]
        return Block(f"One more tab: {tab.title}", [how], rows=rows)
    how = f"To use one, type its title in an empty cell of row 1 on {tab.title}."
    left_out = [column for column in tab.columns if not contents.shows_column(tab, column)]
    rows = [(column.title, column.help) for column in left_out]
    return Block(f"More columns for {tab.title}", [how], rows=rows)


def _input_page(contents: Contents, tab: TabSchema) -> Page:
    columns = [column for column in tab.columns if contents.shows_column(tab, column)]
    rows = contents.style.rows.get(tab.title, ())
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
        yield setting, contents.style.settings.get(setting.title), None
        for title, value, from_turn in contents.style.later_settings:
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
