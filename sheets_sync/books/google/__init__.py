"""A campaign kept in a shared Google Sheet."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import takewhile

from sheets_sync.base import limits
from sheets_sync.base.errors import Unusable
from sheets_sync.books.copies import copy_of
from sheets_sync.books.google.commit import Write
from sheets_sync.books.google.connection import Connection
from sheets_sync.books.google.snapshot import read_tables
from sheets_sync.books.google.wire import TabInfo, key_in, link_to, titled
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
        self._tabs: list[TabInfo] = []
        self._tables: dict[str, Table] = {}

    @cached_property
    def _connection(self) -> Connection:
        return Connection(self._key)

    def read(self) -> list[str]:
        tabs = self._connection.tabs()
        self._tabs, self._tables = tabs, read_tables(self._connection, tabs)
        return self.titles

    @property
    def titles(self) -> list[str]:
        return list(self._tables)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(ascii(self._tables).encode()).hexdigest()

    def table(self, title: str, last_row: int | None = None) -> Table:
        """A copy, which the caller may change."""
        table = self._tables[title]
        numbers = takewhile(lambda row: last_row is None or row <= last_row, table.rows)
        rows = {row: dict(table.rows[row]) for row in numbers}
        if len(rows) > limits.FILLED_ROWS:
            raise Unusable(
                f"The {title} tab has more than {limits.FILLED_ROWS:,} filled rows, which is the "
                "most that campaign reads. Delete the rows that do not belong there."
            )
        return replace(
            table,
            rows=rows,
            merges=list(table.merges),
            struck={place for place in table.struck if place[0] in rows},
            addresses={place: to for place, to in table.addresses.items() if place[0] in rows},
        )

    def time_zone(self) -> str:
        return self._connection.time_zone()

    def link_to(self, title: str) -> str | None:
        tab = titled(self._tabs, title)
        return f"{self.place}/edit#gid={tab.id}" if tab else None

    def export(self, pages: Sequence[Page] = ()) -> bytes:
        """Build the file here, because Drive's own export needs a wider scope."""
        return copy_of(list(self._tables.values()), pages)

    def write(self, record: Page, views: Sequence[Page]) -> None:
        Write(self._connection, self._tabs).commit(record, views)

    def create(self, pages: Sequence[Page]) -> None:
        Write(self._connection, self._connection.tabs()).add_template(pages)

    def conflicted_copies(self) -> list["GoogleBook"]:
        """An empty list, since everyone edits the one sheet."""
        return []
