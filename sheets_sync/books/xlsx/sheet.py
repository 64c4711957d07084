"""A page as a worksheet part.

In someone's workbook its texts are inline, so that their shared ones never change. In a new file
they are shared, since a phone's previewer may show an inline text as an empty cell.
"""

import math
from collections import defaultdict
from functools import lru_cache
from urllib.parse import quote
from xml.etree.ElementTree import Element

from sheets_sync.books.grid import PLAIN, Cell, ErrorCode, Formula, Page, Span
from sheets_sync.books.xlsx.contents import is_true
from sheets_sync.books.xlsx.editing import DECLARATION, element, escape
from sheets_sync.books.xlsx.notation import encoded, letters, opaque, reference
from sheets_sync.books.xlsx.parsing import LINKS, MAIN
from sheets_sync.books.xlsx.styles import Stylesheet

SharedTexts = dict[str, int]
"""The texts of a whole workbook, each with its number."""
_USUAL_COLUMN_PIXELS = 64
_DIGIT_PIXELS = 7  # a width is in digits of the default font
_POINTS_PER_PIXEL = 0.75
_PROTECTION = '<sheetProtection sheet="1" formatColumns="0" formatRows="0"/>'  # 0 allows it
_MARGINS = '<pageMargins left="0.5" right="0.5" top="0.5" bottom="0.5" header="0.3" footer="0.3"/>'
_ON_ONE_PAGE = '<pageSetup fitToHeight="1" orientation="landscape"/>'
_ONE_PAGE_WIDE = '<pageSetup fitToHeight="0"/>'
_FROZEN = '<pane ySplit="{}" topLeftCell="A{}" activePane="bottomLeft" state="frozen"/>'
# In the order that a sheet must list them. Notes and buttons are "legacy" drawings.
_DRAWINGS = ("drawing", "legacyDrawing", "legacyDrawingHF", "picture")


class SheetWriter:
    """Writes one page. Any style or text that it needs is added to `styles` and `texts`.

    From `old`, the tab that it replaces, it keeps people's pictures and notes, how they view it,
    and what macros call it.
    """

    def __init__(
        self, page: Page, old: Element | None, styles: Stylesheet, texts: SharedTexts | None
    ) -> None:
        self._page, self._old, self._styles, self._texts = page, old, styles, texts

    def xml(self) -> str:
        page, rows = self._page, self._rows()
        right = max((max(cells) for cells in rows.values() if cells), default=1)
        drawings = {name: self._kept(name, f"{{{LINKS}}}id") for name in _DRAWINGS}
        return "".join(
            [
                f'{DECLARATION}<worksheet xmlns="{MAIN}" xmlns:r="{LINKS}">',
                self._properties(),
                element("dimension", ref=reference(Span(1, 1, max(rows, default=1), right))),
                self._view(),
                self._columns(),
                "<sheetData>",
                *(self._row(row, rows[row]) for row in sorted(rows)),
                "</sheetData>",
                _PROTECTION if page.read_only else "",
                self._merges(),
                self._hyperlinks(),
                _MARGINS,
                _ON_ONE_PAGE if page.one_page else _ONE_PAGE_WIDE,
                *(element(name, **{"r:id": link}) for name, link in drawings.items() if link),
                "</worksheet>",
            ]
        )

    def _kept(self, tag: str, attribute: str) -> str | None:
        found = None if self._old is None else self._old.find(f"{{*}}{tag}")
        return None if found is None else found.get(attribute)

    def _rows(self) -> dict[int, dict[int, Cell]]:
        page = self._page
        rows: dict[int, dict[int, Cell]] = defaultdict(dict, {row: {} for row in page.heights})
        # Excel takes each stretch of a merge's border from the cell that lies under it.
        for top, left, bottom, right in page.merges:
            corner = page.cells.get((top, left))
            if corner and corner.style.border:
                covered = dict.fromkeys(range(left, right + 1), Cell(None, corner.style))
                for row in range(top, bottom + 1):
                    rows[row].update(covered)
        for (row, column), cell in page.cells.items():
            if column in page.column_styles and cell.style == PLAIN:
                cell = Cell(cell.value, page.column_styles[column])
            rows[row][column] = cell
        return rows

    def _row(self, row: int, cells: dict[int, Cell]) -> str:
        pixels, styles, texts = self._page.heights.get(row), self._styles, self._texts
        height = "" if pixels is None else f' ht="{pixels * _POINTS_PER_PIXEL}" customHeight="1"'
        xml = [f'<row r="{row}"{height}>']
        for column in sorted(cells):
            value, style = cells[column]
            if texts is not None and value and type(value) is str:
                content = f' t="s"><v>{texts.setdefault(value, len(texts))}</v></c>'
            else:
                content = _content(value)
            xml.append(f'<c r="{letters(column)}{row}" s="{styles.number(style)}"{content}')
        return "".join(xml) + "</row>"

    def _properties(self) -> str:
        colour = self._page.tab_colour
        inside = element("tabColor", rgb=opaque(colour)) if colour else ""
        inside += element("pageSetUpPr", fitToPage=1)
        return element("sheetPr", inside, codeName=self._kept("sheetPr", "codeName"))

    def _view(self) -> str:
        page, old_view = self._page, "sheetViews/{*}sheetView"
        was_selected = is_true(self._kept(old_view, "tabSelected"))
        view = element(
            "sheetView",
            _FROZEN.format(page.frozen_rows, page.frozen_rows + 1) if page.frozen_rows else "",
            showGridLines=int(page.gridlines),
            tabSelected=1 if was_selected and not page.hidden else None,
            zoomScale=self._kept(old_view, "zoomScale"),
            workbookViewId=0,
        )
        return element("sheetViews", view)

    def _columns(self) -> str:
        widths, styles, columns = self._page.widths, self._page.column_styles, ""
        for at in sorted(widths.keys() | styles.keys()):
            width = round(widths.get(at, _USUAL_COLUMN_PIXELS) / _DIGIT_PIXELS, 3)
            style = self._styles.number(styles[at]) if at in styles else None
            columns += element("col", min=at, max=at, width=width, customWidth=1, style=style)
        return columns and element("cols", columns)

    def _merges(self) -> str:
        merges = "".join(f'<mergeCell ref="{reference(span)}"/>' for span in self._page.merges)
        return merges and element("mergeCells", merges, count=len(self._page.merges))

    def _hyperlinks(self) -> str:
        links = zip(self._page.addresses, mailto_links(self._page), strict=True)
        hyperlinks = "".join(
            element("hyperlink", ref=f"{letters(column)}{row}", **{"r:id": link_id})
            for (row, column), link_id in links
        )
        return hyperlinks and element("hyperlinks", hyperlinks)


@lru_cache(maxsize=4096, typed=True)  # names and small numbers come again and again
def _content(value: str | float | None) -> str:
    """The rest of a cell's element, after its address and style."""
    if value is None or value == "":
        return "/>"
    if isinstance(value, bool):
        return f' t="b"><v>{value:d}</v></c>'
    if isinstance(value, Formula):
        return f"><f>{escape(value.removeprefix('='))}</f></c>"
    if isinstance(value, ErrorCode):
        return f' t="e"><v>{value}</v></c>'
    if isinstance(value, str) or not math.isfinite(value):
        return f' t="inlineStr"><is>{_text_xml(str(value))}</is></c>'
    return f"><v>{value}</v></c>"


def shared_texts_xml(texts: SharedTexts) -> str:
    """The part that holds them."""
    items = "".join(f"<si>{_text_xml(each)}</si>" for each in texts)
    return DECLARATION + element("sst", items, xmlns=MAIN, uniqueCount=len(texts))


def _text_xml(value: str) -> str:
    return f'<t xml:space="preserve">{escape(encoded(value))}</t>'


def mailto_links(page: Page) -> dict[str, str]:
    """Where the page's hyperlinks lead, by the ids that its part gives them."""
    addresses = enumerate(page.addresses.values())
    return {f"mail{number}": f"mailto:{quote(address, '@')}" for number, address in addresses}
