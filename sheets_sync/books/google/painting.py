"""The requests that put a page in a tab.

Formats are set by rectangles, as one for every cell would be several times too large.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise, product
from typing import TypeVar

from sheets_sync.books.google.wire import Json, TabInfo, quoted
from sheets_sync.books.grid import FONT, PLAIN, Colour, Formula, Listed, Page, Span, Style
from sheets_sync.books.table import column_letters

Paint = TypeVar("Paint")

_USUAL_WIDTH = 100
_FEWEST_COLUMNS = 26  # text spills over into empty cells, but not past the edge of the grid
_ROWS_TO_TYPE_IN = 1000
_MARK_CELL = (2, 1)
_MARK_LENGTH = 20
_CELL_CHARACTERS = 50_000
_BLOCK_BYTES = 100_000
"""Roughly. Blocks are small so that a long page can be shared out among several batches."""


@dataclass(eq=False)
class Destination:
    """A page, and the tab that it goes in."""

    page: Page
    id: int
    old: TabInfo | None = None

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
                "range": {"sheetId": self.id},
                "description": "Only the organiser and campaign change this tab.",
                "editors": {"users": sorted({editor for editor in editors if editor})},
            }
            yield {"addProtectedRange": {"protectedRange": protection}}

    def claim(self) -> list[Json]:
        """Keep the tab known as the job's, and as unfinished, until it is drawn."""
        if _MARK_CELL not in self.page.cells:
            return []
        mark = str(self.page.cells[_MARK_CELL].value)[:_MARK_LENGTH]
        notice = Page(self.page.title)
        notice.put(*_MARK_CELL, f"{mark}… This tab is being drawn. If it stays empty: campaign run")
        return Destination(notice, self.id)._fill()

    def draw_view(self) -> Iterator[Json]:
        """Repeatable requests that draw one of the job's tabs.

        Text, fills and borders are set separately, since each repeats in its own pattern. Nobody
        types in a view, so the way that its empty cells would show text does not matter.
        """
        lettering = {
            place: cell.style._replace(fill=None, border=None, thick=False)
            for place, cell in self.page.cells.items()
            if cell.value not in (None, "")
        }
        [(usual, _)] = Counter(lettering.values()).most_common(1) or [(PLAIN, 0)]
        yield _repeat({"sheetId": self.id}, _text_format(usual))
        unusual = {place: style for place, style in _bridged(lettering).items() if style != usual}
        for span, style in rectangles(unusual):
            yield _repeat(self._range(span), _text_format(style))

        styles = self._styles().items()
        for span, fill in rectangles({place: style.fill for place, style in styles if style.fill}):
            yield _repeat(self._range(span), _fill_format(fill), ".backgroundColorStyle")
        borders = {place: (style.border, style.thick) for place, style in styles if style.border}
        for span, border in rectangles(borders):
            yield _repeat(self._range(span), _border_format(border), ".borders")
        yield from self._sizes_and_merges()
        yield from reversed(self._fill())  # the top comes last, to vouch for the rest

    def add_for_typing(self, index: int) -> Json:
        """Add the tab of a template, with room to type in."""
        columns = max((drop_down.span.right for drop_down in self.page.drop_downs), default=0)
        properties = self._properties(self._extent()[0] + _ROWS_TO_TYPE_IN, columns)
        return {"addSheet": {"properties": properties | {"index": index}}}

    def draw_for_typing(self) -> Iterator[Json]:
        """Draw the tab of a template. Every cell gets a whole format: its own, or its column's."""
        # Values first: in a cell that is already formatted as text, a formula would not work.
        yield from self._fill(formulas=True)
        everything = {"sheetId": self.id}
        yield _repeat(everything, _whole_format(PLAIN))
        for column, style in self.page.column_styles.items():
            all_the_way = everything | {"startColumnIndex": column - 1, "endColumnIndex": column}
            yield _repeat(all_the_way, _whole_format(style))
        own = {place: style for place, style in self._styles().items() if style != PLAIN}
        for span, style in rectangles(own):
            yield _repeat(self._range(span), _whole_format(style))
        yield from self._sizes_and_merges()
        for (row, column), note in self.page.notes.items():
            yield self._update(row, column, [[{"note": note}]], "note")
        row_count = self._extent()[0] + _ROWS_TO_TYPE_IN
        for span, choices in self.page.drop_downs:
            area = self._range(span._replace(bottom=min(span.bottom, row_count)))
            rule = {"condition": _condition(choices), "strict": False, "showCustomUi": True}
            yield {"setDataValidation": {"range": area, "rule": rule}}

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
        whole = {"sheetId": self.id}
        if old.filtered:
            yield {"clearBasicFilter": whole}
        for table_id in old.table_ids:  # its typed columns would refuse formats, and fail the batch
            yield {"deleteTable": {"tableId": table_id}}
        yield {"unmergeCells": {"range": whole}}
        yield {"updateCells": {"range": whole, "fields": "userEnteredValue,userEnteredFormat"}}
        wanted = self._properties(old.row_count, old.column_count)
        grid = wanted["gridProperties"]
        fields = ["title", "hidden", "tabColorStyle", *(f"gridProperties.{name}" for name in grid)]
        yield {"updateSheetProperties": {"properties": wanted, "fields": ",".join(fields)}}
        rows = self._lines("ROWS", 1, grid["rowCount"])
        columns = self._lines("COLUMNS", 1, grid["columnCount"])
        yield _resize(rows, hiddenByUser=False)
        yield {"autoResizeDimensions": {"dimensions": rows}}
        yield _resize(columns, hiddenByUser=False, pixelSize=_USUAL_WIDTH)

    def _sizes_and_merges(self) -> Iterator[Json]:
        for dimension, sizes in (("COLUMNS", self.page.widths), ("ROWS", self.page.heights)):
            for run, pixels in rectangles({(1, line): size for line, size in sizes.items()}):
                yield _resize(self._lines(dimension, run.left, run.right), pixelSize=pixels)
        for merge in self.page.merges:
            yield {"mergeCells": {"range": self._range(merge), "mergeType": "MERGE_ALL"}}

    def _fill(self, *, formulas: bool = False) -> list[Json]:
        """The values: one request for each block of rows, from the top down."""
        rows: dict[int, dict[int, Json]] = defaultdict(dict)
        for (row, column), cell in self.page.cells.items():
            if cell.value is not None and cell.value != "":
                rows[row][column] = {"userEnteredValue": _entered(cell.value, formulas)}
        return [
            self._update(top, 1, [_row(rows.get(row, {})) for row in range(top, bottom + 1)])
            for top, bottom in _blocks(rows)
        ]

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
    if not isinstance(choices, Listed):
        return {"type": "ONE_OF_LIST", "values": [{"userEnteredValue": one} for one in choices]}
    top, left, bottom, right = choices.span
    cells = f"${column_letters(left)}${top}:${column_letters(right)}${bottom}"
    source = f"={quoted(choices.title)}!{cells}"
    return {"type": "ONE_OF_RANGE", "values": [{"userEnteredValue": source}]}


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


def colour_style(colour: Colour) -> Json:
    """A colour in the API's words."""
    # Rounded up, three places give back the same byte whether Google rounds or truncates.
    levels = zip(("red", "green", "blue"), bytes.fromhex(colour), strict=True)
    return {"rgbColor": {name: math.ceil(byte * 1000 / 255) / 1000 for name, byte in levels}}


def _fill_format(fill: Colour) -> Json:
    return {"backgroundColorStyle": colour_style(fill)}


def _border_format(border: tuple[Colour, bool]) -> Json:
    colour, thick = border
    line = {"style": "SOLID_THICK" if thick else "SOLID", "colorStyle": colour_style(colour)}
    return {"borders": dict.fromkeys(("top", "bottom", "left", "right"), line)}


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


def _whole_format(style: Style) -> Json:
    fill = _fill_format(style.fill) if style.fill else {}
    border = _border_format((style.border, style.thick)) if style.border else {}
    return _text_format(style) | fill | border
