"""Writing the Record and the views, and building the template in a new sheet.

Google has no compare-and-swap, so every write begins by deleting the Record tab by the id that
was read and adding it under a new one. A write from a stale reading then fails whole.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sheets_sync.base.errors import Stop, TryLater, Unusable
from sheets_sync.books.google import layout
from sheets_sync.books.google.connection import BadRequest, Connection
from sheets_sync.books.google.layout import fill, update_cells
from sheets_sync.books.google.painting import paint_template, paint_view
from sheets_sync.books.google.tabs import NotApplied, TabInfo, fresh_ids, land, list_tabs, titled
from sheets_sync.books.google.wire import Json, encode, grid_range, quoted
from sheets_sync.books.grid import Listed, Page
from sheets_sync.books.table import column_letters

BATCH_BYTES = 1_990_000
"""Google asks for requests under 2 MB."""

_MARK_CELL = (2, 1)
_MARK_LENGTH = 20
_ROWS_TO_TYPE_IN = 1000


@dataclass(eq=False)
class _Destination:
    """A page, and the tab that it goes in."""

    page: Page
    id: int
    old: TabInfo | None

    def prepare(self, editors: Sequence[str | None]) -> Iterator[Json]:
        """Requests that leave the tab there, empty and protected."""
        if self.old:
            yield from layout.clear(self.old, self.page)
        else:
            yield {"addSheet": {"properties": layout.properties(self.id, self.page)}}
        if self.page.protected and not (self.old and self.old.protected):
            yield layout.protect(self.id, editors)

    def draw(self) -> Iterator[Json]:
        """Repeatable requests that draw the page. The top comes last, to vouch for the rest."""
        yield from paint_view(self.id, self.page)
        yield from layout.sizes_and_merges(self.id, self.page)
        yield from reversed(fill(self.id, self.page))

    def claim(self) -> list[Json]:
        """Keep the tab known as the job's, and as unfinished, until it is drawn."""
        if _MARK_CELL not in self.page.cells:
            return []
        mark = str(self.page.cells[_MARK_CELL].value)[:_MARK_LENGTH]
        notice = Page(self.page.title)
        notice.put(*_MARK_CELL, f"{mark}… This tab is being drawn. If it stays empty: campaign run")
        return fill(self.id, notice)


def commit(
    connection: Connection, tabs: list[TabInfo], record: Page, views: Sequence[Page]
) -> None:
    """Write the Record and the views, given the tabs as they were read."""
    ids = fresh_ids(tabs)
    old_record = titled(tabs, record.title)
    new_record = _Destination(record, next(ids), old=None)
    targets = []
    for page in views:
        old = titled(tabs, page.title)
        targets.append(_Destination(page, old.id if old else next(ids), old))
    # Whoever the organiser has let in, such as a second computer's account, stays in.
    editors = [connection.account.email, *(old_record.editors if old_record else [])]

    batch: list[Json] = [{"deleteSheet": {"sheetId": old_record.id}}] if old_record else []
    batch += [*new_record.prepare(editors), *new_record.draw()]
    batch += [request for target in targets for request in target.prepare(editors)]
    drawing = [request for target in targets for request in target.draw()]
    fits = len(encode({"requests": batch + drawing})) <= BATCH_BYTES
    batch += drawing if fits else [request for target in targets for request in target.claim()]

    try:
        given_titles = land(connection, batch, new_record.id)
    except NotApplied as failure:
        titles = [record.title, *(page.title for page in views)]
        raise _why_not(connection, failure, tabs, titles) from None
    added = [target for target in (new_record, *targets) if not target.old]
    renamed = [tab for tab in added if given_titles.get(tab.id, tab.page.title) != tab.page.title]
    if renamed:
        _settle_clash(connection, renamed, new_record)
    if not fits:
        _draw_in_batches(connection, new_record, drawing)


def _settle_clash(
    connection: Connection, renamed: list[_Destination], record: _Destination
) -> None:
    """Deal with new tabs that arrived as Record_conflict123 or the like.

    Google does that to the second of two writes at the same instant. The tab with the proper title
    stands, so the second writer takes its own away before it has told anyone what was in them.
    """
    tabs = list_tabs(connection)
    beaten = [target for target in renamed if titled(tabs, target.page.title)]
    mending: list[Json] = []
    for target in renamed:
        if target in beaten:
            mending.append({"deleteSheet": {"sheetId": target.id}})
        else:
            properties = {"sheetId": target.id, "title": target.page.title}
            mending.append({"updateSheetProperties": {"properties": properties, "fields": "title"}})
    with suppress(Stop):  # the next reading notices any tab that is left
        connection.update(mending)
    if record in beaten:
        raise _overtaken(connection)


def _overtaken(connection: Connection) -> Stop:
    return TryLater(
        f"{connection.link}: someone else changed campaign's tabs after this run read them, "
        "probably another run. Run the same command again to see if anything is left to do."
    )


def _why_not(
    connection: Connection, failure: NotApplied, tabs_read: list[TabInfo], titles: list[str]
) -> Stop:
    def ids(tabs: list[TabInfo]) -> list[int | None]:
        return [tab.id if (tab := titled(tabs, title)) else None for title in titles]

    if ids(failure.tabs) != ids(tabs_read):
        return _overtaken(connection)
    locked = [title for title in titles if (tab := titled(failure.tabs, title)) and tab.is_locked]
    if locked:
        return Unusable(
            f"{connection.link}: a protected range shuts campaign out of {', '.join(locked)}, so "
            "nothing was written. In the sheet choose Data, Protect sheets and ranges, and for "
            f"each such range either remove it or add {connection.account} to its editors."
        )
    return failure.refusal


def _draw_in_batches(connection: Connection, record: _Destination, drawing: list[Json]) -> None:
    # Changes nothing, but fails once a later run has replaced the Record and drawn newer views.
    unchanged = {"sheetId": record.id, "hidden": record.page.hidden}
    guard = {"updateSheetProperties": {"properties": unchanged, "fields": "hidden"}}
    try:
        for batch in _batches(guard, drawing):
            connection.update(batch)
    except BadRequest:
        if any(tab.id == record.id for tab in list_tabs(connection)):
            raise
    except TryLater as failure:
        raise TryLater(
            f"The campaign is saved, but its tabs are not all drawn yet. {failure}"
        ) from None


def _batches(first: Json, requests: list[Json]) -> Iterator[list[Json]]:
    empty = len(encode({"requests": [first]}))
    batch, size = [first], empty
    for request in requests:
        weight = len(encode(request)) + 1
        if size + weight > BATCH_BYTES and size > empty:
            yield batch
            batch, size = [first], empty
        batch.append(request)
        size += weight
    yield batch


def add_template(connection: Connection, pages: Sequence[Page]) -> None:
    """Add these pages as the sheet's first tabs, unless it has one of their titles already."""
    tabs = list_tabs(connection)
    _refuse_to_overwrite(connection.link, tabs, pages)
    ids = fresh_ids(tabs)
    added = [_properties(next(ids), index, page) for index, page in enumerate(pages)]
    # Every tab exists before any formula or drop-down points at it.
    batch: list[Json] = [{"addSheet": {"properties": properties}} for properties in added]
    for properties, page in zip(added, pages, strict=True):
        batch += _contents(properties["sheetId"], page, properties["gridProperties"]["rowCount"])
        if page.protected:
            batch.append(layout.protect(properties["sheetId"], [connection.account.email]))
    try:
        land(connection, batch, added[0]["sheetId"])
    except NotApplied as failure:
        _refuse_to_overwrite(connection.link, failure.tabs, pages)
        raise failure.refusal from None


def _refuse_to_overwrite(link: str, tabs: list[TabInfo], pages: Sequence[Page]) -> None:
    if taken := [tab.title for page in pages if (tab := titled(tabs, page.title))]:
        raise Unusable(
            f"{link}: this sheet already has {'a tab' if len(taken) == 1 else 'tabs'} called "
            f"{', '.join(taken)}, and campaign never overwrites. "
            "Use a new, empty sheet, or rename what is in the way."
        )


def _properties(tab_id: int, index: int, page: Page) -> Json:
    rows, _ = layout.extent(page)
    columns = max((drop_down.span.right for drop_down in page.drop_downs), default=0)
    return layout.properties(tab_id, page, rows + _ROWS_TO_TYPE_IN, columns) | {"index": index}


def _contents(tab_id: int, page: Page, row_count: int) -> Iterator[Json]:
    # Values first: in a cell that is already formatted as text, a formula would not work.
    yield from fill(tab_id, page, formulas=True)
    yield from paint_template(tab_id, page)
    yield from layout.sizes_and_merges(tab_id, page)
    for (row, column), note in page.notes.items():
        yield update_cells(tab_id, row, column, [[{"note": note}]], "note")
    for span, choices in page.drop_downs:
        area = grid_range(tab_id, span._replace(bottom=min(span.bottom, row_count)))
        rule = {"condition": _condition(choices), "strict": False, "showCustomUi": True}
        yield {"setDataValidation": {"range": area, "rule": rule}}


def _condition(choices: tuple[str, ...] | Listed) -> Json:
    if not isinstance(choices, Listed):
        return {"type": "ONE_OF_LIST", "values": [{"userEnteredValue": one} for one in choices]}
    top, left, bottom, right = choices.span
    cells = f"${column_letters(left)}${top}:${column_letters(right)}${bottom}"
    source = f"={quoted(choices.title)}!{cells}"
    return {"type": "ONE_OF_RANGE", "values": [{"userEnteredValue": source}]}
