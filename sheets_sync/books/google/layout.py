"""Requests that make, empty, size and protect a tab, and that put a page's values into it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from sheets_sync.books.google.painting import colour_style
from sheets_sync.books.google.tabs import TabInfo
from sheets_sync.books.google.wire import Json, grid_range
from sheets_sync.books.grid import Formula, Page

_USUAL_WIDTH = 100
_FEWEST_COLUMNS = 26  # text spills over into empty cells, but not past the edge of the grid
_PROTECTION_NOTE = "Only the organiser and campaign change this tab."
_CELL_CHARACTERS = 50_000
_BLOCK_BYTES = 100_000
"""Roughly. Blocks are small so that a long page can be shared out among several batches."""


def extent(page: Page) -> tuple[int, int]:
    """The last row and the last column that the page uses."""
    places = [*page.cells, *page.notes, *((merge.bottom, merge.right) for merge in page.merges)]
    rows = [page.frozen_rows, *page.heights, *(row for row, _ in places)]
    columns = [0, *page.widths, *page.column_styles, *(column for _, column in places)]
    return max(rows), max(columns)


def properties(tab_id: int, page: Page, fewest_rows: int = 0, fewest_columns: int = 0) -> Json:
    """The title, size and look of a tab for this page."""
    rows, columns = extent(page)
    # Excel lets a merge straddle the frozen line. Google would refuse the whole write.
    straddled = any(merge.top <= page.frozen_rows < merge.bottom for merge in page.merges)
    grid = {
        "rowCount": max(rows + 1, fewest_rows),  # one more, as not every row may be frozen
        "columnCount": max(columns, fewest_columns, _FEWEST_COLUMNS),
        "frozenRowCount": 0 if straddled else page.frozen_rows,
        "frozenColumnCount": 0,
        "hideGridlines": not page.gridlines,
    }
    wanted = {"sheetId": tab_id, "title": page.title, "hidden": page.hidden, "gridProperties": grid}
    if page.tab_colour:
        wanted["tabColorStyle"] = colour_style(page.tab_colour)
    return wanted


def clear(tab: TabInfo, page: Page) -> Iterator[Json]:
    """Make a tab as good as new for this page.

    The grid never shrinks: that would turn people's formulas that point into it into #REF!.
    """
    everything = {"sheetId": tab.id}
    if tab.filtered:
        yield {"clearBasicFilter": everything}
    for table_id in tab.table_ids:  # its typed columns would refuse formats, and fail the batch
        yield {"deleteTable": {"tableId": table_id}}
    yield {"unmergeCells": {"range": everything}}
    yield {"updateCells": {"range": everything, "fields": "userEnteredValue,userEnteredFormat"}}
    wanted = properties(tab.id, page, tab.row_count, tab.column_count)
    grid = wanted["gridProperties"]
    fields = ",".join(["title", "hidden", "tabColorStyle", *(f"gridProperties.{n}" for n in grid)])
    yield {"updateSheetProperties": {"properties": wanted, "fields": fields}}
    shown = {"hiddenByUser": False}
    yield _resize(tab.id, "ROWS", 1, grid["rowCount"], shown)
    yield {"autoResizeDimensions": {"dimensions": _lines(tab.id, "ROWS", 1, grid["rowCount"])}}
    yield _resize(tab.id, "COLUMNS", 1, grid["columnCount"], shown | {"pixelSize": _USUAL_WIDTH})


def sizes_and_merges(tab_id: int, page: Page) -> Iterator[Json]:
    """Requests that set the page's widths and heights, and merge its cells."""
    for dimension, sizes in (("COLUMNS", page.widths), ("ROWS", page.heights)):
        for first, last, pixels in _runs(sizes):
            yield _resize(tab_id, dimension, first, last, {"pixelSize": pixels})
    for merge in page.merges:
        yield {"mergeCells": {"range": grid_range(tab_id, merge), "mergeType": "MERGE_ALL"}}


def protect(tab_id: int, editors: Iterable[str | None]) -> Json:
    """A request that keeps a tab for these editors, the sheet's owner and whoever is asking."""
    protection = {
        "range": {"sheetId": tab_id},
        "description": _PROTECTION_NOTE,
        "editors": {"users": sorted({editor for editor in editors if editor})},
    }
    return {"addProtectedRange": {"protectedRange": protection}}


def _runs(sizes: Mapping[int, int]) -> Iterator[tuple[int, int, int]]:
    """First, last and size of each stretch of neighbours that are the same size."""
    for first in sorted(sizes):
        size = sizes[first]
        if sizes.get(first - 1) == size:
            continue
        last = first
        while sizes.get(last + 1) == size:
            last += 1
        yield first, last, size


def _lines(tab_id: int, dimension: str, first: int, last: int) -> Json:
    return {"sheetId": tab_id, "dimension": dimension, "startIndex": first - 1, "endIndex": last}


def _resize(tab_id: int, dimension: str, first: int, last: int, wanted: Json) -> Json:
    lines = _lines(tab_id, dimension, first, last)
    change = {"range": lines, "properties": wanted, "fields": ",".join(wanted)}
    return {"updateDimensionProperties": change}


def fill(tab_id: int, page: Page, *, formulas: bool = False) -> list[Json]:
    """One request for each block of rows, from the top down."""
    rows: dict[int, dict[int, Json]] = defaultdict(dict)
    for (row, column), cell in page.cells.items():
        if cell.value is not None and cell.value != "":
            rows[row][column] = {"userEnteredValue": _entered(cell.value, formulas)}
    return [
        update_cells(tab_id, top, 1, [_row(rows.get(row, {})) for row in range(top, bottom + 1)])
        for top, bottom in _blocks(rows)
    ]


def update_cells(
    tab_id: int, row: int, column: int, rows: list[list[Json]], fields: str = "userEnteredValue"
) -> Json:
    """A request that sets these fields of a block of cells, from its top left."""
    start = {"sheetId": tab_id, "rowIndex": row - 1, "columnIndex": column - 1}
    row_data = [{"values": cells} if cells else {} for cells in rows]
    return {"updateCells": {"start": start, "rows": row_data, "fields": fields}}


def _entered(value: str | float, formulas: bool) -> Json:
    if formulas and isinstance(value, Formula):
        return {"formulaValue": value}
    if isinstance(value, str):
        return {"stringValue": value[:_CELL_CHARACTERS]}
    return {"numberValue": value}


def _row(cells: dict[int, Json]) -> list[Json]:
    return [cells.get(column, {}) for column in range(1, max(cells, default=0) + 1)]


def _blocks(rows: dict[int, dict[int, Json]]) -> Iterator[tuple[int, int]]:
    top, weight, last = 1, 0, max(rows, default=0)
    for row in sorted(rows):
        weight += len(str(rows[row])) + 3 * max(rows[row])
        # Rows 1 and 2 stay together: they say whose tab this is, and that it is complete.
        if row == last or (row > 1 and weight > _BLOCK_BYTES):
            yield top, row
            top, weight = row + 1, 0
