"""A spreadsheet's state. Indexes count from 0, and stored messages are replaced, never changed."""

from copy import copy
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from tests.servers.sheets.errors import Refused, require

OWNER = "organiser@example.org"


class Area(NamedTuple):
    """A rectangle of cells."""

    rows: range
    columns: range

    def places(self):
        return product(self.rows, self.columns)

    def holds(self, other):
        return all(
            a.start <= b.start and b.stop <= a.stop for a, b in zip(self, other, strict=True)
        )

    def meets(self, other):
        return all(a.start < b.stop and b.start < a.stop for a, b in zip(self, other, strict=True))


@dataclass
class Protection:
    """A protected range."""

    id: int
    range: dict
    editors: list
    description: str | None = None
    warning_only: bool = False

    def lets_in(self, user):
        return self.warning_only or user == OWNER or user in self.editors


@dataclass
class TabState:
    """All that the server holds of one tab."""

    properties: dict
    cells: dict = field(default_factory=dict)
    columns: dict = field(default_factory=dict)
    """What each column's untouched cells hold, so that formatting a whole tab costs little."""
    merged: dict = field(default_factory=dict)
    """The merge that each merged place is part of."""
    lines: dict = field(default_factory=dict)
    """Sizes and hiding, by ("ROWS" or "COLUMNS", index)."""
    rules: list = field(default_factory=list)
    protections: list = field(default_factory=list)
    filtered: bool = False
    tables: list = field(default_factory=list)
    """The ids of its Tables, each taken to cover the whole tab."""

    @property
    def id(self):
        return self.properties["sheetId"]

    @property
    def title(self):
        return self.properties["title"]

    @property
    def grid(self):
        return self.properties.get("gridProperties", {})

    @property
    def whole(self):
        return Area(range(self.grid.get("rowCount", 0)), range(self.grid.get("columnCount", 0)))

    @property
    def merges(self):
        return list(dict.fromkeys(self.merged.values()))

    def cell(self, place):
        return self.cells.get(place, self.columns.get(place[1], {}))

    def area(self, grid_range):
        rows, columns = self.whole
        area = Area(
            range(grid_range.get("startRowIndex", 0), grid_range.get("endRowIndex", len(rows))),
            range(
                grid_range.get("startColumnIndex", 0),
                grid_range.get("endColumnIndex", len(columns)),
            ),
        )
        require(
            self.whole.holds(area),
            f"Range exceeds grid limits. Max rows: {len(rows)}, max columns: {len(columns)}",
        )
        require(area.rows and area.columns, "The range is empty.")
        return area

    def allow(self, user, area):
        for protection in self.protections:
            require(
                protection.lets_in(user) or not self.area(protection.range).meets(area),
                "You are trying to edit a protected cell or object. Please contact the "
                "spreadsheet owner to remove protection if you need to edit.",
            )

    def draft(self):
        return TabState(**{name: copy(value) for name, value in vars(self).items()})


@dataclass
class Spreadsheet:
    """All that the server holds of one spreadsheet."""

    key: str
    tabs: list
    roles: dict
    """By address: "writer" or "reader"."""
    locale: str = "en_GB"
    time_zone: str = "Etc/GMT"
    converted: bool = True
    clashes: dict = field(default_factory=dict)
    """Titles whose next new tab arrives renamed, each with the rival tab that got there, if any."""

    def with_id(self, tab_id):
        for tab in self.tabs:
            if tab.id == tab_id:
                return tab
        raise Refused(f"No sheet with id: {tab_id}")

    def titled(self, title):
        return next((tab for tab in self.tabs if tab.title.lower() == title.lower()), None)


def new_tab(tab_id, title, rows=1000, columns=26):
    grid = {"rowCount": rows, "columnCount": columns}
    return TabState(
        {"sheetId": tab_id, "title": title, "sheetType": "GRID", "gridProperties": grid}
    )
