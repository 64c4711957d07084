"""A campaign kept in a shared Google Sheet.

Google has no compare-and-swap, so every write begins by deleting the Record tab by the id that
was read and adding it under a new one. A write from a stale reading then fails whole.
"""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import takewhile

from sheets_sync.base.errors import Stop, TryLater, Unusable
from sheets_sync.books.book import Book
from sheets_sync.books.copies import copy_of
from sheets_sync.books.google.connection import HOW_TO_COPY, BadRequest, Connection, Json, encode
from sheets_sync.books.google.painting import Destination
from sheets_sync.books.google.snapshot import TabInfo, Tabs, read_tables, read_tabs
from sheets_sync.books.grid import Page
from sheets_sync.books.table import Table, check_length

BATCH_BYTES = 1_990_000
"""Google asks for requests under 2 MB."""
_KEY = r"([A-Za-z0-9_-]{25,})"
_IN_LINK = re.compile(rf"(?:/(?:spreadsheets|file)(?:/u/\d+)?/d/|[?&](?:id|key)=){_KEY}")


class GoogleBook(Book):
    """A shared Google Sheet. Of a link only the key is used, and never the host."""

    _tabs: Tabs
    _tables: dict[str, Table]

    def __init__(self, name: str) -> None:
        self._key = _key_in(name)
        # Not the link as it was pasted, whose ? and # would need quoting in a shell.
        self.name = self.place = self.link = f"https://docs.google.com/spreadsheets/d/{self._key}"

    @cached_property
    def connection(self) -> Connection:
        return Connection(self._key, self.place)

    def read(self) -> list[str]:
        tabs = read_tabs(self.connection)
        self._tabs, self._tables = tabs, read_tables(self.connection, tabs)
        self.titles = list(self._tables)
        return self.titles

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii(self._tables).encode()).hexdigest()

    def table(self, title: str, last_row: int | None = None) -> Table:
        """A copy, which the caller may change."""
        table = self._tables[title]
        numbers = takewhile(lambda row: last_row is None or row <= last_row, table.rows)
        rows = {row: dict(table.rows[row]) for row in numbers}
        check_length(len(rows), title, self.name)
        struck = {place for place in table.struck if place[0] in rows}
        addresses = {place: to for place, to in table.addresses.items() if place[0] in rows}
        return replace(table, rows=rows, merges=[*table.merges], struck=struck, addresses=addresses)

    def time_zone(self) -> str:
        reply = self.connection.get(fields="properties.timeZone")
        return str(reply.get("properties", {}).get("timeZone", ""))

    def link_to(self, title: str) -> str | None:
        tab = self._tabs.get(title.lower())
        return f"{self.place}/edit#gid={tab.id}" if tab else None

    def export(self, pages: Sequence[Page] = ()) -> bytes:
        """Build the file here, because Drive's own export needs a wider scope."""
        return copy_of(list(self._tables.values()), pages)

    def write(self, record: Page, views: Sequence[Page]) -> None:
        old_record = self._tabs.get(record.title.lower())
        new_record = Destination(record, self._tabs, afresh=True)
        targets = [Destination(page, self._tabs) for page in views]
        # Whoever the organiser has let in, such as a second computer's account, stays in.
        editors = [self.connection.account.email, *(old_record.editors if old_record else [])]

        batch: list[Json] = [{"deleteSheet": {"sheetId": old_record.id}}] if old_record else []
        batch += [*new_record.prepare(editors), *new_record.draw_view()]
        batch += [request for target in targets for request in target.prepare(editors)]
        drawing = [request for target in targets for request in target.draw_view()]
        fits = len(encode({"requests": batch + drawing})) <= BATCH_BYTES
        batch += drawing if fits else [request for target in targets for request in target.claim()]

        given = self._land(batch, new_record.id, partial(self._check_drawing, [record, *views]))
        added = [target for target in (new_record, *targets) if not target.old]
        if renamed := [tab for tab in added if given.get(tab.id, tab.page.title) != tab.page.title]:
            self._settle_clash(renamed, new_record)
        if not fits:
            self._draw_in_batches(new_record, drawing)

    def create(self, pages: Sequence[Page]) -> None:
        """Add these pages as the sheet's first tabs, unless it has one of their titles already."""
        tabs = read_tabs(self.connection)
        self._check_adding(pages, tabs)
        targets = [Destination(page, tabs) for page in pages]
        # Every tab exists before any formula or drop-down points at it.
        batch = [target.add_for_typing(index) for index, target in enumerate(targets)]
        for target in targets:
            batch += [*target.draw_for_typing(), *target.protect([self.connection.account.email])]
        self._land(batch, targets[0].id, partial(self._check_adding, pages))

    def _land(
        self, batch: list[Json], new_id: int, check: Callable[[Tabs], None]
    ) -> dict[int, str]:
        """Apply a batch that adds the tab `new_id`, and return its new tabs' titles by id.

        Google can apply a batch and still answer with an error, so a batch may be sent twice. As
        the id is new and random, the repeat fails whole, and the id shows what happened. If Google
        refuses the batch, `check` may raise a better reason, given the tabs as they are now.
        """
        try:
            replies = self.connection.update(batch)
        except (BadRequest, TryLater) as failure:
            now = read_tabs(self.connection)
            titles = {tab.id: tab.title for tab in now.values()}
            if new_id in titles:
                return titles
            if isinstance(failure, BadRequest):
                check(now)
            raise
        added = (reply["addSheet"]["properties"] for reply in replies if "addSheet" in reply)
        return {tab.get("sheetId", 0): tab["title"] for tab in added}

    def _check_drawing(self, pages: Sequence[Page], now: Tabs) -> None:
        tabs, as_read = _tabs_for(pages, now), _tabs_for(pages, self._tabs)
        if [tab.id for tab in tabs] != [tab.id for tab in as_read]:
            raise self._overtaken()
        if locked := [tab.title for tab in tabs if tab.is_locked]:
            raise Unusable(
                f"{self.link}: a protected range shuts campaign out of {', '.join(locked)}, so "
                "nothing was written. In the sheet choose Data, Protect sheets and ranges, and for "
                f"each such range either remove it or add {self.connection.account} to its editors."
            )

    def _check_adding(self, pages: Sequence[Page], now: Tabs) -> None:
        if taken := [tab.title for tab in _tabs_for(pages, now)]:
            raise Unusable(
                f"{self.link}: this sheet already has {'a tab' if len(taken) == 1 else 'tabs'} "
                f"called {', '.join(taken)}, and campaign never overwrites. "
                "Use a new, empty sheet, or rename what is in the way."
            )

    def _settle_clash(self, renamed: list[Destination], record: Destination) -> None:
        """Deal with new tabs that arrived as Record_conflict123 or the like.

        Google does that to the second of two writes at the same instant. The tab with the proper
        title stands, so the second writer takes its own away before it has told anyone of them.
        """
        now = read_tabs(self.connection)
        beaten = [target for target in renamed if target.page.title.lower() in now]
        mending: list[Json] = [{"deleteSheet": {"sheetId": target.id}} for target in beaten]
        mending += [each.change(title=each.page.title) for each in renamed if each not in beaten]
        with suppress(Stop):  # the next reading notices any tab that is left
            self.connection.update(mending)
        if record in beaten:
            raise self._overtaken()

    def _overtaken(self) -> Stop:
        return TryLater(
            f"{self.link}: someone else changed campaign's tabs after this run read them, "
            "probably another run. Run the same command again to see if anything is left to do."
        )

    def _draw_in_batches(self, record: Destination, drawing: list[Json]) -> None:
        # Changes nothing, but fails once a later run has replaced the Record and drawn newer views.
        guard = record.change(hidden=record.page.hidden)
        try:
            for batch in _batches(guard, drawing):
                self.connection.update(batch)
        except BadRequest:
            if any(tab.id == record.id for tab in read_tabs(self.connection).values()):
                raise
        except TryLater as failure:
            raise TryLater(
                f"The campaign is saved, but its tabs are not all drawn yet. {failure}"
            ) from None


def _key_in(name: str) -> str:
    """The key in a sheet's link, or the key itself."""
    if found := re.fullmatch(_KEY, name) or _IN_LINK.search(name):
        return found[1]
    if "/forms/" in name or "forms.gle/" in name:
        what = "a link to a Google Form, not to the sheet that it delivers to"
    elif "/d/e/" in name:
        what = "a link to a published copy, not to the sheet itself"
    else:
        what = "not the link of a Google Sheet"
    raise Unusable(f"{name} is {what}. {HOW_TO_COPY}")


def _tabs_for(pages: Sequence[Page], tabs: Tabs) -> list[TabInfo]:
    return [tabs[page.title.lower()] for page in pages if page.title.lower() in tabs]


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
