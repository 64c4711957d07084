"""The requests that put a page in a tab.

Formats are set by rectangles, as one for every cell would be several times too large.
"""

import math
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, product
from typing import TypeVar

from sheets_sync.books.google.connection import Json
from sheets_sync.books.google.snapshot import TabInfo, Tabs
from sheets_sync.books.grid import FONT, PLAIN, Colour, Formula, Listed, Page, Span, Style
from sheets_sync.books.table import range_name

Paint = TypeVar("Paint")

_USUAL_WIDTH = 100
_FEWEST_COLUMNS = 26  # text spills over into empty cells, but not past the edge of the grid
_ROWS_TO_TYPE_IN = 1000
_MARK_CELL = (2, 1)
_MARK_LENGTH = 20
_BEING_DRAWN = "This tab is being drawn. If it stays empty: campaign run"
_CONTENTS = "userEnteredValue,userEnteredFormat"
_CELL_CHARACTERS = 50_000
_BLOCK_BYTES = 100_000
"""Roughly. Blocks are small so that a long page can be shared out among several batches."""


class Destination:
    """A page, and the tab that it goes in."""

    def __init__(self, page: Page, tabs: Tabs, *, afresh: bool = False) -> None:
        self.page, self.old = page, None if afresh else tabs.get(page.title.lower())
        # A new tab's id is random, so that finding it later proves whose write put it there.
        self.id = self.old.id if self.old else secrets.randbelow(2**31)
        while not self.old and any(tab.id == self.id for tab in tabs.values()):
            self.id = secrets.randbelow(2**31)
        self._whole = {"sheetId": self.id}

    def prepare(self, editors: Iterable[str | None]) -> Iterator[Json]:
        """Leave the tab there, empty and protected."""
        if self.old:
            yield from self._clear(self.old)
        else:
            yield {"addSheet": {"properties": self._properties()}}
        yield from self.protect(editors)

    def protect(self, editors: Iterable[str | None]) -> Iterator[Json]:
        """Keep a protected page for these editors, the sheet's owner and whoever is asking."""
        if self.page.protected and not (self.old and self.old.protected):
            protection = {
                "range": self._whole,
                "description": "Only the organiser and campaign change this tab.",
                "editors": {"users": sorted({editor for editor in editors if editor})},
            }
            yield {"addProtectedRange": {"protectedRange": protection}}

    def change(self, **properties: object) -> Json:
        change = {"properties": self._whole | properties, "fields": ",".join(properties)}
        return {"updateSheetProperties": change}

    def claim(self) -> Iterator[Json]:
        """Keep the tab known as the job's, and as unfinished, until it is drawn."""
        if mark := self.page.cells.get(_MARK_CELL):
            notice = f"{str(mark.value)[:_MARK_LENGTH]}… {_BEING_DRAWN}"
            yield self._update(*_MARK_CELL, [[_entered(notice)]])

    def draw_view(self) -> Iterator[Json]:
        """Repeatable requests that draw one of the job's tabs.

        Nobody types in a view, so the way that its empty cells would show text does not matter.
        """
        filled = (item for item in self.page.cells.items() if item[1].value not in (None, ""))
        lettering = {place: _lettering(cell.style) for place, cell in filled}
        [(usual, _)] = Counter(lettering.values()).most_common(1) or [(PLAIN, 0)]
        unusual = {place: style for place, style in _bridged(lettering).items() if style != usual}
        yield from self._format(usual, unusual)
        yield from reversed(self._fill())  # the top comes last, to vouch for the rest

    def add_for_typing(self, index: int) -> Json:
        """Add the tab of a template, with room to type in."""
        columns = max((drop_down.span.right for drop_down in self.page.drop_downs), default=0)
        properties = self._properties(self._extent()[0] + _ROWS_TO_TYPE_IN, columns)
        return {"addSheet": {"properties": properties | {"index": index}}}

    def draw_for_typing(self) -> Iterator[Json]:
        """Draw the tab of a template, whose empty cells matter as much as the others."""
        # Values first: in a cell that is already formatted as text, a formula would not work.
        yield from self._fill(formulas=True)
        own = {at: _lettering(style) for at, style in self._styles().items() if style != PLAIN}
        yield from self._format(PLAIN, own)
        for (row, column), note in self.page.notes.items():
            yield self._update(row, column, [[{"note": note}]], "note")
        row_count = self._extent()[0] + _ROWS_TO_TYPE_IN
        for span, choices in self.page.drop_downs:
            area = self._range(span._replace(bottom=min(span.bottom, row_count)))
            rule = {"condition": _condition(choices), "strict": False, "showCustomUi": True}
            yield {"setDataValidation": {"range": area, "rule": rule}}

    def _format(self, usual: Style, lettering: dict[tuple[int, int], Style]) -> Iterator[Json]:
        """Text, fills and borders are set separately, since each repeats in its own pattern."""
        yield _repeat(self._whole, _text_format(usual))
        for column, style in self.page.column_styles.items():
            all_the_way = self._whole | {"startColumnIndex": column - 1, "endColumnIndex": column}
            yield _repeat(all_the_way, _text_format(style))
        for span, style in rectangles(lettering):
            yield _repeat(self._range(span), _text_format(style))

        styles = self._styles().items()
        for span, fill in rectangles({place: style.fill for place, style in styles if style.fill}):
            shade = {"backgroundColorStyle": colour_style(fill)}
            yield _repeat(self._range(span), shade, ".backgroundColorStyle")
        borders = {place: (style.border, style.thick) for place, style in styles if style.border}
        for span, (ink, thick) in rectangles(borders):
            line = {"style": "SOLID_THICK" if thick else "SOLID", "colorStyle": colour_style(ink)}
            sides = dict.fromkeys(("top", "bottom", "left", "right"), line)
            yield _repeat(self._range(span), {"borders": sides}, ".borders")

        for dimension, sizes in (("COLUMNS", self.page.widths), ("ROWS", self.page.heights)):
            for run, pixels in rectangles({(1, line): size for line, size in sizes.items()}):
                yield _resize(self._lines(dimension, run.left, run.right), pixelSize=pixels)
        for merge in self.page.merges:
            yield {"mergeCells": {"range": self._range(merge), "mergeType": "MERGE_ALL"}}

    def _extent(self) -> tuple[int, int]:
        """The last row and the last column that the page uses."""
        page = self.page
        places = [*page.cells, *page.notes, *((merge.bottom, merge.right) for merge in page.merges)]
        rows = [page.frozen_rows, *page.heights, *(row for row, _ in places)]
        columns = [0, *page.widths, *page.column_styles, *(column for _, column in places)]
        return max(rows), max(columns)

    def _properties(self, fewest_rows: int = 0, fewest_columns: int = 0) -> Json:
        """The tab's title, size and look."""
        page, (rows, columns) = self.page, self._extent()
        # Excel lets a merge straddle the frozen line. Google would refuse the whole write.
        straddled = any(merge.top <= page.frozen_rows < merge.bottom for merge in page.merges)
        wanted: Json = {"sheetId": self.id, "title": page.title, "hidden": page.hidden}
        wanted["gridProperties"] = {
            "rowCount": max(rows + 1, fewest_rows),  # one more, as not every row may be frozen
            "columnCount": max(columns, fewest_columns, _FEWEST_COLUMNS),
            "frozenRowCount": 0 if straddled else page.frozen_rows,
            "frozenColumnCount": 0,
            "hideGridlines": not page.gridlines,
        }
        if page.tab_colour:
            wanted["tabColorStyle"] = colour_style(page.tab_colour)
        return wanted

    def _clear(self, old: TabInfo) -> Iterator[Json]:
        """Make the tab as good as new.

        The grid never shrinks: that would turn people's formulas that point into it into #REF!.
        """
        if old.filtered:
            yield {"clearBasicFilter": self._whole}
        for table_id in old.table_ids:  # its typed columns would refuse formats, and fail the batch
            yield {"deleteTable": {"tableId": table_id}}
        yield {"unmergeCells": {"range": self._whole}}
        yield {"updateCells": {"range": self._whole, "fields": _CONTENTS}}
        wanted = self._properties(old.row_count, old.column_count)
        grid = wanted["gridProperties"]
        fields = ["title", "hidden", "tabColorStyle", *(f"gridProperties.{name}" for name in grid)]
        yield {"updateSheetProperties": {"properties": wanted, "fields": ",".join(fields)}}
        rows = self._lines("ROWS", 1, grid["rowCount"])
        columns = self._lines("COLUMNS", 1, grid["columnCount"])
        yield _resize(rows, hiddenByUser=False)
        yield {"autoResizeDimensions": {"dimensions": rows}}
        yield _resize(columns, hiddenByUser=False, pixelSize=_USUAL_WIDTH)

    def _fill(self, *, formulas: bool = False) -> list[Json]:
        """The values: one request for each block of rows, from the top down."""
        rows: list[list[Json]] = []
        for (row, column), cell in self.page.cells.items():
            if cell.value is not None and cell.value != "":
                rows += [[] for _ in range(row - len(rows))]
                line = rows[row - 1]
                line += [{}] * (column - len(line))
                line[column - 1] = _entered(cell.value, formulas)
        blocks, top, weight = [], 1, 0
        for row, line in enumerate(rows, 1):
            weight += len(str(line))
            # Rows 1 and 2 stay together: they say whose tab this is, and that it is complete.
            if row == len(rows) or (row > 1 and weight > _BLOCK_BYTES):
                blocks.append(self._update(top, 1, rows[top - 1 : row]))
                top, weight = row + 1, 0
        return blocks

    def _update(
        self, row: int, column: int, rows: list[list[Json]], fields: str = "userEnteredValue"
    ) -> Json:
        """Set these fields of a block of cells, from its top left."""
        start = {"sheetId": self.id, "rowIndex": row - 1, "columnIndex": column - 1}
        row_data = [{"values": cells} if cells else {} for cells in rows]
        return {"updateCells": {"start": start, "rows": row_data, "fields": fields}}

    def _styles(self) -> dict[tuple[int, int], Style]:
        """By cell. A merge's is on all its cells, whose outer borders are the ones that show."""
        styles = {place: cell.style for place, cell in self.page.cells.items()}
        for merge in self.page.merges:
            if corner := self.page.cells.get((merge.top, merge.left)):
                styles |= dict.fromkeys(_places(merge), corner.style)
        return styles

    def _range(self, span: Span) -> Json:
        return {
            "sheetId": self.id,
            "startRowIndex": span.top - 1,
            "endRowIndex": span.bottom,
            "startColumnIndex": span.left - 1,
            "endColumnIndex": span.right,
        }

    def _lines(self, kind: str, first: int, last: int) -> Json:
        return {"sheetId": self.id, "dimension": kind, "startIndex": first - 1, "endIndex": last}


def _resize(lines: Json, **wanted: object) -> Json:
    change = {"range": lines, "properties": wanted, "fields": ",".join(wanted)}
    return {"updateDimensionProperties": change}


def _repeat(area: Json, cell_format: Json, part: str = "") -> Json:
    cell = {"userEnteredFormat": cell_format}
    return {"repeatCell": {"range": area, "cell": cell, "fields": f"userEnteredFormat{part}"}}


def _condition(choices: tuple[str, ...] | Listed) -> Json:
    if isinstance(choices, Listed):
        source = f"={range_name(*choices)}"
        return {"type": "ONE_OF_RANGE", "values": [{"userEnteredValue": source}]}
    return {"type": "ONE_OF_LIST", "values": [{"userEnteredValue": one} for one in choices]}


def rectangles(cells: Mapping[tuple[int, int], Paint]) -> Iterator[tuple[Span, Paint]]:
    """Cover the cells exactly, growing each rectangle of equal ones rightwards, then downwards."""
    left_over = dict(cells)
    for top, left in sorted(cells):
        if (top, left) not in left_over:
            continue
        paint, bottom, right = left_over[top, left], top, left
        while left_over.get((top, right + 1)) == paint:
            right += 1
        while all(left_over.get((bottom + 1, at)) == paint for at in range(left, right + 1)):
            bottom += 1
        span = Span(top, left, bottom, right)
        for place in _places(span):
            del left_over[place]
        yield span, paint


def _bridged(lettering: dict[tuple[int, int], Style]) -> dict[tuple[int, int], Style]:
    """Carry a style across the empty cells between two that share it, to make one rectangle."""
    bridges: dict[tuple[int, int], Style] = {}
    for (row, left), (next_row, right) in pairwise(sorted(lettering)):
        if row == next_row and (style := lettering[row, left]) == lettering[row, right]:
            bridges |= {(row, column): style for column in range(left + 1, right)}
    return lettering | bridges


def _places(span: Span) -> Iterator[tuple[int, int]]:
    return product(range(span.top, span.bottom + 1), range(span.left, span.right + 1))


def _entered(value: str | float, formulas: bool = False) -> Json:
    if formulas and isinstance(value, Formula):
        return {"userEnteredValue": {"formulaValue": value}}
    if isinstance(value, str):
        return {"userEnteredValue": {"stringValue": value[:_CELL_CHARACTERS]}}
    return {"userEnteredValue": {"numberValue": value}}


def colour_style(colour: Colour) -> Json:
    """A colour in the API's words."""
    # Rounded up, three places give back the same byte whether Google rounds or truncates.
    levels = zip(("red", "green", "blue"), bytes.fromhex(colour), strict=True)
    return {"rgbColor": {name: math.ceil(byte * 1000 / 255) / 1000 for name, byte in levels}}


def _lettering(style: Style) -> Style:
    return style._replace(fill=None, border=None, thick=False)


def _text_format(style: Style) -> Json:
    """A style without its fill and border. Whatever is left out is Google's default."""
    font: Json = {"fontFamily": FONT, "fontSize": style.size}
    if style.ink != "000000":
        font["foregroundColorStyle"] = colour_style(style.ink)
    if style.bold:
        font["bold"] = True
    if style.italic:
        font["italic"] = True
    text: Json = {
        "textFormat": font,
        "horizontalAlignment": style.align.upper(),
        "verticalAlignment": style.valign.upper(),
    }
    if style.wrap:
        text["wrapStrategy"] = "WRAP"
    if style.as_text:
        text["numberFormat"] = {"type": "TEXT"}
    return text
