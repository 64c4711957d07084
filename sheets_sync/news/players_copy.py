"""The players' copy of the workbook, built from a list of what may go.

That is the job's tabs, the Record, and the cells that are read, less anyone's address and what the
organiser has typed for turns to come. Each cell keeps its place, so Problems and the Log stay true.
"""

from collections.abc import Iterator, Sequence

from rules.problems import Problem
from rules.rows import Player, TurnRow
from sheets_sync.base.addresses import with_addresses_cut, without_addresses
from sheets_sync.books.copies import copy_of
from sheets_sync.books.grid import Page
from sheets_sync.books.table import Table, Value
from sheets_sync.campaign.campaign import Campaign
from sheets_sync.drawing.layout import mark
from sheets_sync.news.pages import problems_page
from sheets_sync.reading.input_tabs import InputTab
from sheets_sync.reading.rows import RawRow
from sheets_sync.schema.common_tabs import CONTACT_FIELDS, DISPATCHES
from sheets_sync.schema.dates import is_time_stamp
from sheets_sync.schema.declarations import TabSchema

_WITHHELD = "Something that only the organiser sees needs a look."


def players_copy(campaign: Campaign, own_pages: Sequence[Page]) -> bytes:
    """The copy as an .xlsx. `own_pages` are the job's tabs and the Record."""
    problems = dict.fromkeys(as_players_see(campaign.problems, campaign))
    redrawn = mark(problems_page(campaign, list(problems)), is_set_up=bool(campaign.record.entries))
    pages = {page.title: page for page in (*own_pages, redrawn)}
    tables = [Table(title) for title in pages]  # first, as a phone shows only a few tabs
    tables += (_table(title, read, campaign) for title, read in campaign.parsed.tabs_read.items())
    return copy_of(tables, list(pages.values()))


def as_players_see(problems: Sequence[Problem], campaign: Campaign) -> Iterator[Problem]:
    """Each problem, or a bare notice if it is about a cell that stays behind, and may quote it."""
    tabs_read = campaign.parsed.tabs_read.values() if problems else ()
    rows = (raw for read in tabs_read for raw in _rows_that_go(read, campaign))
    columns = {raw.source.place: raw.source.columns.values() for raw in rows}
    for problem in problems:
        is_in_the_copy = problem.column in columns.get(problem.place, ())
        if is_in_the_copy or problem.tab not in campaign.own_tabs.others:
            yield problem
        elif problem.tab in campaign.parsed.tabs_read:
            yield problem._replace(message=_WITHHELD, remedy="")
        else:  # even the tab's name is the organiser's own
            yield Problem(problem.level, "Organiser", 1, "A", _WITHHELD, "")


def _rows_that_go(read: InputTab, campaign: Campaign) -> Iterator[RawRow]:
    parsed, tab, open_turn = campaign.parsed, read.tab, len(campaign.history.closings)
    if tab is DISPATCHES:
        for raw in read.rows:
            turn = raw.parse(parsed.today.context).values.get("turn")
            if turn in parsed.dispatches and turn <= open_turn:
                yield raw
    elif issubclass(tab.row, TurnRow) and not tab.for_players:
        dated = (row for row in parsed.rows if row.closing is not None and row.closing < open_turn)
        past = {row.source.place for row in dated}
        yield from (raw for raw in read.rows if raw.source.place in past)
    else:
        counted = {row.source.place for row in parsed.rows}
        counted.update(row.source.place for row in parsed.today.setup.rows)
        counted.update(source.place for source in parsed.today.setting_sources.values())
        for raw in read.rows:
            if raw.source.place in counted or not raw.is_above_header:
                yield raw


def _table(title: str, read: InputTab, campaign: Campaign) -> Table:
    tab, rows = read.tab, list(_rows_that_go(read, campaign))
    titles = {c.field: c.title for c in tab.columns if c.kind and c.field not in CONTACT_FIELDS}
    table, stamps = Table(title), read.stamp_column
    for raw in rows:
        number, places = raw.source.row, raw.header.places
        places = {field: places[field] for field in titles if field in places}
        header = table.rows.setdefault(raw.header.row, {})
        line = table.rows.setdefault(number, {})
        for field, (column, *_) in places.items():
            header[column] = titles[field]
            if field in raw.cells:
                line[column] = _without_contacts(raw.cells[field], tab, field, campaign)
            if field in raw.struck:
                table.struck.add((number, column))
        if is_time_stamp(raw.line.get(stamps)):
            header[stamps], line[stamps] = "Timestamp", raw.line[stamps]
    if not rows:
        table.rows[1] = dict(enumerate((c.title for c in tab.columns if c.required), 1))
    table.rows = dict(sorted(table.rows.items()))
    return table


def _without_contacts(value: Value, tab: TabSchema, field: str, campaign: Campaign) -> Value:
    """A form may name its player by address, and the copy must still read as the original does."""
    if not isinstance(value, str):
        return value
    if tab.row is Player and field == "aliases":
        return with_addresses_cut(value)
    if tab.row is Player:
        is_published = field == "name" and value in campaign.state.seated
        return value if is_published else without_addresses(value)
    return without_addresses(campaign.parsed.today.context.players.without_contacts(value))
