"""What the job asks of a workbook, wherever it is kept."""

from collections.abc import Sequence
from typing import Protocol

from sheets_sync.books.grid import Page
from sheets_sync.books.table import Table


class Book(Protocol):
    """A workbook: an .xlsx file or a Google Sheet.

    Making one touches nothing. Every failure is a `Stop` that carries its remedy.
    """

    name: str
    """How to name it on a command line."""
    place: str
    """The same however it was named: the resolved path, or the sheet's canonical URL."""
    link: str | None = None
    """Where players open it, if it is on the web."""
    suffix: str = ".xlsx"
    """Of the file that `export` makes: ".xlsx" or ".xlsm"."""
    titles: list[str]
    """Of the snapshot's tabs."""

    def read(self) -> list[str]:
        """Take the snapshot that the other methods work from, and return its tabs' titles."""

    @property
    def fingerprint(self) -> str:
        """A hash of the snapshot. If two are equal, nothing on any tab has changed between them."""

    def table(self, title: str, last_row: int | None = None) -> Table:
        """One tab of the snapshot. `last_row` makes a look at its top cheap."""

    def time_zone(self) -> str:
        """The name of a Google Sheet's zone, or else of this computer's. Empty if there is none."""

    def link_to(self, title: str) -> str | None:
        """The link that opens one tab of the snapshot, if there is such a tab on the web."""
        return None

    def export(self, pages: Sequence[Page] = ()) -> bytes:
        """The snapshot as a file, with these pages in place of the tabs that have their titles."""

    def write(self, record: Page, views: Sequence[Page]) -> None:
        """Replace or add these tabs and touch no other. The Record lands whole or not at all.

        Raises `TryLater` if someone else has written since `read`.
        """

    def create(self, pages: Sequence[Page]) -> None:
        """Build a template from these pages, in this order. Never overwrites; needs no `read`."""

    def conflicted_copies(self) -> Sequence["Book"]:
        """The copies that a sync program left beside it when two people saved at once, all read.

        They are known by their names alone, so one may yet hold another campaign.
        """
        return []
