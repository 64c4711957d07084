"""A new workbook's Rules tab, written from its other tabs just as a run would write it."""

from collections.abc import Sequence
from typing import cast

from sheets_sync import rulesets
from sheets_sync.books.book import Book
from sheets_sync.books.grid import Page
from sheets_sync.books.table import Table
from sheets_sync.news.pages import rules_page_for_template
from sheets_sync.reading.input_tabs import InputTabs
from sheets_sync.reading.setup import read_setup
from sheets_sync.record.history import History
from sheets_sync.rulesets.contract import AnyRuleSet
from sheets_sync.schema.common_settings import SETTINGS_TAB


class _UnsavedPages:
    """As much of a Book as it takes to read tabs."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = {page.title: page for page in pages}

    def table(self, title: str, last_row: int | None = None) -> Table:
        table = Table(title)
        for (row, column), cell in sorted(self._pages[title].cells.items()):
            if cell.value is not None and cell.value != "":
                table.rows.setdefault(row, {})[column] = cell.value
        return table


def rules_tab(ruleset: AnyRuleSet, pages: Sequence[Page]) -> Page:
    tabs = InputTabs(cast("Book", _UnsavedPages(pages)), [page.title for page in pages])
    settings_rows, _ = tabs.rows(SETTINGS_TAB)
    parsed = read_setup(tabs, settings_rows, rulesets.load(ruleset.key), History(()), {})
    return rules_page_for_template(ruleset, parsed.setup)
