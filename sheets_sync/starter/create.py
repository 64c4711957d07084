"""Making a new workbook: in a style, or for the season after another's."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.hexagons import STANDARD_RADIUS
from rules.rows import DatedSetting, Player
from sheets_sync.base.addresses import with_addresses_cut
from sheets_sync.books.book import Book
from sheets_sync.books.folder import BookFolder, keep_private_files, private_files
from sheets_sync.books.table import Broken, Value
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.reading.contacts import Contact, Contacts, contact_of, load_contacts, save_contacts
from sheets_sync.schema.common_settings import SETTINGS_TAB
from sheets_sync.schema.declarations import Kind, TabSchema, show
from sheets_sync.schema.text import as_text
from sheets_sync.starter.contents import Contents, TypedRow, TypedValue, board_rows, styles_of
from sheets_sync.starter.pages import template_pages

# A Report link is left behind too, as its form would go on delivering to the old workbook.
_SETTINGS_OF_ONE_SEASON = ("first_deadline", "skip_deadlines", "report_link")
_COLUMNS_OF_ONE_SEASON = ("owner", "last_turn")


def create_book(book: Book, contents: Contents, contacts: Contacts | None = None) -> None:
    """Make the workbook, and keep these contacts for it. A Google Sheet's are all kept so."""
    if book.link:
        typed = {
            as_text(row["Player"]): Contact(str(row.get("Email", "")))
            for row in contents.style.rows["Players"]
        }
        contents, contacts = _for_all_eyes(contents), {**typed, **(contacts or {})}
    book.create(template_pages(contents))
    folder = BookFolder(book)
    folder.clear_for_a_new_campaign()
    if folder.others():  # it must not be taken for one of those, renamed
        folder.remember(place=book.place)
    if contacts:
        save_contacts(folder.path, contacts)


def _for_all_eyes(contents: Contents) -> Contents:
    """The contents with no address in any cell."""

    def cleared(row: TypedRow) -> TypedRow:
        texts = {title: value for title, value in row.items() if isinstance(value, str)}
        return {**row, **{title: with_addresses_cut(text) for title, text in texts.items()}}

    rows = {title: list(map(cleared, rows)) for title, rows in contents.style.rows.items()}
    style = replace(contents.style, rows=rows, settings=cleared(contents.style.settings))
    return Contents(contents.ruleset, style, has_contacts=False)


class NextSeason:
    """What carries over from a campaign. Cells are copied as they were typed."""

    def __init__(self, old: Campaign) -> None:
        self._ruleset, self._today = old.ruleset, old.parsed.today
        self._folder, self._read_as = old.own_folder, old.parsed.read_as

    def begin_in(self, book: Book) -> None:
        """Make the new workbook. An address that was out of the old one stays out of it."""
        contacts, kept = {}, load_contacts(self._folder)
        for player in self._today.setup.of(Player):
            old = contact_of(player, kept)
            if book.link or old != Contact():
                contacts[player.name] = Contact(player.email, player.discord, old.instead_of)
        files = private_files(self._folder)
        picture = {name: files[name] for name in files if name.startswith("picture/")}
        create_book(book, self._contents(), contacts)
        keep_private_files(BookFolder(book).path, picture)

    def _contents(self) -> Contents:
        ruleset = self._ruleset
        setup_tabs = (ruleset.players, ruleset.board, *ruleset.rule_tabs)
        rows = {tab.title: list(self._rows(tab)) for tab in setup_tabs}
        rows["Board"] = rows["Board"] or board_rows(ruleset.board_of_radius(STANDARD_RADIUS))
        style, *others = styles_of(ruleset.key).values()
        if others:  # which of several a club began with no longer says how it plays
            style.introduction, style.for_players = "A new season, by the same rules.", ()
            style.columns = dict(self._columns())
        settings = list(self._settings())
        undated = {title: value for title, value, from_turn in settings if not from_turn}
        style.settings = undated | {"Table dice": show(self._today.setup.settings["table_dice"])}
        style.later_settings = [setting for setting in settings if setting[2]]
        return Contents(ruleset, replace(style, rows=rows, for_organiser=()))

    def _rows(self, tab: TabSchema) -> Iterator[TypedRow]:
        """The rows that were understood, so no title or total among them."""
        understood = {row.source.row for row in self._today.setup.of(tab.row)}
        columns = [column for column in tab.columns if column.field not in _COLUMNS_OF_ONE_SEASON]
        for raw in (raw for found in self._read_as(tab) for raw in found.rows):
            if raw.source.row in understood:
                filled = (column for column in columns if column.field in raw.cells)
                yield {c.title: _retyped(raw.cells[c.field], c.kind) for c in filled}

    def _settings(self) -> Iterator[tuple[str, TypedValue, int]]:
        """Each with its value, and its From turn or 0."""
        raws = (raw for found in self._read_as(SETTINGS_TAB) for raw in found.rows)
        values = {raw.source.row: raw.cells.get("value") for raw in raws}
        typed = [(field, source, 0) for field, source in self._today.setting_sources.items()]
        typed += [(r.setting, r.source, r.from_turn) for r in self._today.setup.of(DatedSetting)]
        settings = {setting.field: setting for setting in self._ruleset.all_settings}
        for field, source, from_turn in typed:
            if field not in _SETTINGS_OF_ONE_SEASON:
                setting = settings[field]
                yield setting.title, _retyped(values[source.row], setting.kind), from_turn

    def _columns(self) -> Iterator[tuple[str, list[str]]]:
        """Each tab that is needed or that the old workbook has, with the columns that it had."""
        ruleset = self._ruleset
        for tab in ruleset.tabs_by_row.values():
            if self._read_as(tab) or tab.for_players or tab is ruleset.board:
                fields = {field for found in self._read_as(tab) for field in found.header.places}
                yield tab.title, [c.title for c in tab.columns if c.field in fields or not fields]


def _retyped(value: Value | None, kind: Kind | None) -> TypedValue:
    if value is None or isinstance(value, Broken):
        return ""
    if isinstance(value, bool):
        return show(value)
    if isinstance(value, str) or (isinstance(value, int | float) and not (kind and kind.as_text)):
        return value
    return as_text(value)
