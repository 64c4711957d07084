"""A campaign kept in an .xlsx or .xlsm file."""

import hashlib
import operator
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from sheets_sync.base.errors import Stop, Unusable
from sheets_sync.books.grid import Page
from sheets_sync.books.table import Table
from sheets_sync.books.xlsx.archive import RefusedWorkbook
from sheets_sync.books.xlsx.cells import CellReader
from sheets_sync.books.xlsx.contents import WorkbookIndex
from sheets_sync.books.xlsx.disk import WorkbookFile, copies_beside
from sheets_sync.books.xlsx.reading import read_table


class XlsxBook:
    """An .xlsx or .xlsm file."""

    _contents: WorkbookIndex
    _cells: CellReader
    _last_export: tuple[Sequence[Page], bytes]

    def __init__(self, name: str) -> None:
        self._file = WorkbookFile(name)
        self.name = name
        self.place = str(self._file.path)
        self.link: str | None = None
        self.suffix = ".xlsm" if name.lower().endswith(".xlsm") else ".xlsx"

    def read(self) -> list[str]:
        self._take_snapshot(self._file.load())
        return self.titles

    @property
    def titles(self) -> list[str]:
        return [tab.title for tab in self._contents.tabs]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self._contents.archive.data).hexdigest()

    def table(self, title: str, last_row: int | None = None) -> Table:
        tab = self._contents.find(title)
        if tab is None:
            raise KeyError(title)
        with self._named_in_refusals():
            return read_table(tab, self._cells, last_row)

    def time_zone(self) -> str:
        from tzlocal import get_localzone_name

        try:
            return get_localzone_name() or ""
        except (LookupError, OSError, ValueError):
            return ""

    def link_to(self, title: str) -> str | None:
        return None

    def export(self, pages: Sequence[Page] = ()) -> bytes:
        """Splice the pages in. Asked again for the very same ones, it gives the same file."""
        if not pages:
            return self._contents.archive.data
        last_pages, data = self._last_export
        if len(pages) != len(last_pages) or not all(map(operator.is_, pages, last_pages)):
            from sheets_sync.books.xlsx.splice import Splice

            with self._named_in_refusals():
                data = Splice(self._contents).with_pages(pages)
            self._last_export = tuple(pages), data
        return data

    def write(self, record: Page, views: Sequence[Page]) -> None:
        """Save the file, which then becomes the snapshot."""
        old, new = self.export(), self.export([*views, record])
        self._file.replace(old, new)
        self._take_snapshot(new)
        self._last_export = (*views, record), new

    def create(self, pages: Sequence[Page]) -> None:
        from sheets_sync.books.xlsx.build import build  # openpyxl is slow to import

        if not self.name.lower().endswith(".xlsx"):
            stem = Path(self.name).stem or "campaign"
            raise Unusable(f"{self.name}: a new workbook's name must end in .xlsx, as {stem}.xlsx.")
        self._file.create(build(pages))

    def conflicted_copies(self) -> list["XlsxBook"]:
        copies = []
        for path in copies_beside(self._file.path):
            copy = XlsxBook(str(path))
            with suppress(Stop):  # it may be only half synchronised, or no workbook at all
                copy.read()
                copies.append(copy)
        return copies

    def _take_snapshot(self, data: bytes) -> None:
        with self._named_in_refusals():
            self._contents = WorkbookIndex(data)
        self._cells = CellReader(self._contents)
        self._last_export = (), data
        self.suffix = ".xlsm" if self._contents.has_macros else ".xlsx"

    @contextmanager
    def _named_in_refusals(self) -> Iterator[None]:
        try:
            yield
        except RefusedWorkbook as refusal:
            raise Unusable(f"{self.name} {refusal}") from None
