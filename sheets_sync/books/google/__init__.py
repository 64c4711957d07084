"""A campaign kept in a shared Google Sheet."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

from sheets_sync.books.copies import copy_of
from sheets_sync.books.google.commit import add_template, commit
from sheets_sync.books.google.connection import Connection
from sheets_sync.books.google.snapshot import Snapshot, take_snapshot
from sheets_sync.books.google.tabs import titled
from sheets_sync.books.google.wire import key_in, link_to
from sheets_sync.books.grid import Page
from sheets_sync.books.table import Table


class GoogleBook:
    """A shared Google Sheet."""

    suffix = ".xlsx"

    def __init__(self, name: str) -> None:
        self._key = key_in(name)
        # Not the link as it was pasted, whose ? and # would need quoting in a shell.
        self.name = self.place = link_to(self._key)
        self.link: str | None = self.place
        self._snapshot = Snapshot()

    @cached_property
    def _connection(self) -> Connection:
        return Connection(self._key)

    def read(self) -> list[str]:
        self._snapshot = take_snapshot(self._connection)
        return self.titles

    @property
    def titles(self) -> list[str]:
        return list(self._snapshot.tables)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii(self._snapshot.tables).encode()).hexdigest()

    def table(self, title: str, last_row: int | None = None) -> Table:
        return self._snapshot.table(title, last_row)

    def time_zone(self) -> str:
        return self._connection.time_zone()

    def link_to(self, title: str) -> str | None:
        tab = titled(self._snapshot.tabs, title)
        return f"{self.place}/edit#gid={tab.id}" if tab else None

    def export(self, pages: Sequence[Page] = ()) -> bytes:
        """Build the file here, because Drive's own export needs a wider scope."""
        return copy_of(list(self._snapshot.tables.values()), pages)

    def write(self, record: Page, views: Sequence[Page]) -> None:
        commit(self._connection, self._snapshot.tabs, record, views)

    def create(self, pages: Sequence[Page]) -> None:
        add_template(self._connection, pages)

    def conflicted_copies(self) -> list["GoogleBook"]:
        """An empty list, since everyone edits the one sheet."""
        return []
