"""The two tabs that explain a new workbook: Start here and More options."""

from sheets_sync.books.grid import Page
from sheets_sync.drawing.blocks import Block
from sheets_sync.drawing.layout import lay_out, new_page
from sheets_sync.schema.declarations import Setting, TabSchema, show
from sheets_sync.starter.contents import Contents

_MORE_OPTIONS = "More options"


def start_here(contents: Contents) -> Page:
    """Enough to play and to organise without the manual."""
    for_players = [
        ("1. Look", "The This turn tab shows the turn's number, its deadline and your part in it."),
        (
            "2. Report",
            "After a game, add one row on Results: Turn, Player, Opponent and Winner (a name, or "
            "draw). It is fine if you both report it.",
        ),
        *(("Good to know", text) for text in contents.for_players),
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
        *(("Good to know", text) for text in contents.for_organiser),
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
    shown = [tab for tab in contents.all_tabs if contents.shows_tab(tab)]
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
        *((tab.title, tab.help) for tab in shown if not tab.for_players),
        (_MORE_OPTIONS, "The settings and columns that you can add, to change rules."),
        ("Your own", "Add any tabs and columns. They are left alone, and never mailed."),
    ]
    blocks = [
        Block(notes=[f"{contents.introduction} The Rules tab has the details."]),
        Block("If you play", rows=for_players),
        Block("If you organise", rows=for_organiser),
        Block("The tabs", rows=about_tabs),
    ]
    return lay_out(_page("Start here", contents), blocks, [105, 400])


def more_options(contents: Contents) -> Page:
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
    page = _page(_MORE_OPTIONS, contents)
    return lay_out(page, [block for block in blocks if block.rows or not block.heading], [190, 460])


def _page(title: str, contents: Contents) -> Page:
    page = new_page(title, f"{contents.ruleset.title}: {title.lower()}")
    page.tab_colour = None
    page.heights[2] = 4
    return page


def _about_setting(setting: Setting, default: object) -> str:
    usual = f" Without it: {show(default)}." if show(default) else ""
    return f"{setting.help} It takes {setting.kind.takes}.{usual}"


def _more_columns(contents: Contents, tab: TabSchema) -> Block:
    if not contents.shows_tab(tab):
        how = f"{tab.help} To use it, add a tab called {tab.title}, with these titles in row 1."
        rows = [(column.title, column.help) for column in tab.columns]
        return Block(f"One more tab: {tab.title}", [how], rows=rows)
    how = f"To use one, type its title in an empty cell of row 1 on {tab.title}."
    left_out = [column for column in tab.columns if not contents.shows_column(tab, column)]
    rows = [(column.title, column.help) for column in left_out]
    return Block(f"More columns for {tab.title}", [how], rows=rows)
