"""Writing the Record and the views, and building the template in a new sheet.

Google has no compare-and-swap, so every write begins by deleting the Record tab by the id that
was read and adding it under a new one. A write from a stale reading then fails whole.
"""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from sheets_sync.base.errors import Stop, TryLater, Unusable
from sheets_sync.books.google.connection import BadRequest, Connection
from sheets_sync.books.google.painting import Destination
from sheets_sync.books.google.wire import Json, TabInfo, encode, titled
from sheets_sync.books.grid import Page

BATCH_BYTES = 1_990_000
"""Google asks for requests under 2 MB."""


class Write:
    """One change to a sheet, given its tabs as they were read."""

    def __init__(self, connection: Connection, tabs: list[TabInfo]) -> None:
        self._connection, self._tabs = connection, tabs
        self._ids = {tab.id for tab in tabs}

    def commit(self, record: Page, views: Sequence[Page]) -> None:
        """Write the Record and the views."""
        old_record = titled(self._tabs, record.title)
        new_record = self._destination(record)
        targets = [self._destination(page, titled(self._tabs, page.title)) for page in views]
        # Whoever the organiser has let in, such as a second computer's account, stays in.
        editors = [self._connection.account.email, *(old_record.editors if old_record else [])]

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

    def add_template(self, pages: Sequence[Page]) -> None:
        """Add these pages as the sheet's first tabs, unless it has one of their titles already."""
        self._check_adding(pages, self._tabs)
        targets = [self._destination(page) for page in pages]
        # Every tab exists before any formula or drop-down points at it.
        batch = [target.add_for_typing(index) for index, target in enumerate(targets)]
        for target in targets:
            batch += [*target.draw_for_typing(), *target.protect([self._connection.account.email])]
        self._land(batch, targets[0].id, partial(self._check_adding, pages))

    def _destination(self, page: Page, old: TabInfo | None = None) -> Destination:
        """A new tab's id is random, so that finding it later proves whose write put it there."""
        if old:
            return Destination(page, old.id, old)
        while (tab_id := secrets.randbelow(2**31)) in self._ids:
            continue
        self._ids.add(tab_id)
        return Destination(page, tab_id)

    def _land(
        self, batch: list[Json], new_id: int, check: Callable[[list[TabInfo]], None]
    ) -> dict[int, str]:
        """Apply a batch that adds the tab `new_id`, and return its new tabs' titles by id.

        Google can apply a batch and still answer with an error, so a batch may be sent twice. As
        the id is new and random, the repeat fails whole, and the id shows what happened. If Google
        refuses the batch, `check` may raise a better reason, given the tabs as they are now.
        """
        try:
            replies = self._connection.update(batch)
        except (BadRequest, TryLater) as failure:
            now = self._connection.tabs()
            if any(tab.id == new_id for tab in now):
                return {tab.id: tab.title for tab in now}
            if isinstance(failure, BadRequest):
                check(now)
            raise
        added = (reply["addSheet"]["properties"] for reply in replies if "addSheet" in reply)
        return {tab.get("sheetId", 0): tab["title"] for tab in added}

    def _check_drawing(self, pages: Sequence[Page], now: list[TabInfo]) -> None:
        def ids(tabs: list[TabInfo]) -> list[int | None]:
            return [tab.id if (tab := titled(tabs, page.title)) else None for page in pages]

        if ids(now) != ids(self._tabs):
            raise self._overtaken()
        if locked := [p.title for p in pages if (tab := titled(now, p.title)) and tab.is_locked]:
            raise Unusable(
                f"{self._connection.link}: a protected range shuts campaign out of "
                f"{', '.join(locked)}, so nothing was written. In the sheet choose Data, Protect "
                "sheets and ranges, and for each such range either remove it or add "
                f"{self._connection.account} to its editors."
            )

    def _check_adding(self, pages: Sequence[Page], now: list[TabInfo]) -> None:
        if taken := [tab.title for page in pages if (tab := titled(now, page.title))]:
            raise Unusable(
                f"{self._connection.link}: this sheet already has "
                f"{'a tab' if len(taken) == 1 else 'tabs'} called {', '.join(taken)}, and campaign "
                "never overwrites. Use a new, empty sheet, or rename what is in the way."
            )

    def _settle_clash(self, renamed: list[Destination], record: Destination) -> None:
        """Deal with new tabs that arrived as Record_conflict123 or the like.

        Google does that to the second of two writes at the same instant. The tab with the proper
        title stands, so the second writer takes its own away before it has told anyone of them.
        """
        now = self._connection.tabs()
        beaten = [target for target in renamed if titled(now, target.page.title)]
        mending: list[Json] = []
        for target in renamed:
            if target in beaten:
                mending.append({"deleteSheet": {"sheetId": target.id}})
            else:
                mending.append(_set(target, "title", target.page.title))
        with suppress(Stop):  # the next reading notices any tab that is left
            self._connection.update(mending)
        if record in beaten:
            raise self._overtaken()

    def _overtaken(self) -> Stop:
        return TryLater(
            f"{self._connection.link}: someone else changed campaign's tabs after this run read "
            "them, probably another run. Run the same command again to see if anything is left to "
            "do."
        )

    def _draw_in_batches(self, record: Destination, drawing: list[Json]) -> None:
        # Changes nothing, but fails once a later run has replaced the Record and drawn newer views.
        guard = _set(record, "hidden", record.page.hidden)
        try:
            for batch in _batches(guard, drawing):
                self._connection.update(batch)
        except BadRequest:
            if any(tab.id == record.id for tab in self._connection.tabs()):
                raise
        except TryLater as failure:
            raise TryLater(
                f"The campaign is saved, but its tabs are not all drawn yet. {failure}"
            ) from None


def _set(tab: Destination, field: str, value: object) -> Json:
    properties = {"sheetId": tab.id, field: value}
    return {"updateSheetProperties": {"properties": properties, "fields": field}}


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
