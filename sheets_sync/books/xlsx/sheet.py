"""A page as a worksheet part.

In someone's workbook its texts are inline, so that their shared ones never change. In a new file
they are shared, since a phone's previewer may show an inline text as an empty cell.
"""

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from sheets_sync.books.grid import PLAIN, Cell, ErrorCode, Formula, Page, Span
from sheets_sync.books.xlsx.archive import Archive, RefusedWorkbook
from sheets_sync.books.xlsx.contents import is_true
from sheets_sync.books.xlsx.editing import DECLARATION, element, escape
from sheets_sync.books.xlsx.notation import (
    column_width,
    encoded,
    letters,
    opaque,
    reference,
    row_height,
)
from sheets_sync.books.xlsx.parsing import LINKS, MAIN
from sheets_sync.books.xlsx.reading import open_rows
from sheets_sync.books.xlsx.styles import Stylesheet

SharedTexts = dict[str, int]
"""The texts of a whole workbook, each with its number."""
_Rows = dict[int, dict[int, Cell]]
_USUAL_COLUMN_PIXELS = 64
_PROTECTION = '<sheetProtection sheet="1" formatColumns="0" formatRows="0"/>'  # 0 allows it
_MARGINS = '<pageMargins left="0.5" right="0.5" top="0.5" bottom="0.5" header="0.3" footer="0.3"/>'


# In the order that a sheet must list them. Notes and buttons are "legacy" drawings.
_DRAWINGS = ("drawing", "legacyDrawing", "legacyDrawingHF", "picture")


class KeptSettings(NamedTuple):
    """What a tab keeps when it is redrawn: people's pictures and notes, and how they view it."""

    links: tuple[tuple[str, str], ...] = ()
    """Each element that points at another part, and the id that it points with."""
    code_name: str | None = None
    """What macros call the tab."""
    selected: bool = False
    zoom: str | None = None
    had_formulas: bool = False


def settings_to_keep(archive: Archive, part: str) -> KeptSettings:
    """What to carry over from the tab that is about to be redrawn."""
    try:
        sheet = open_rows(archive, part)
        batches_with_formulas = sum(f"<{sheet.prefix}f" in batch for batch in sheet.batches())
        rest = sheet.remainder()
    except RefusedWorkbook:  # redrawing the tab mends it
        return KeptSettings(had_formulas=True)

    def attribute(path: str, name: str) -> str | None:
        found = rest.find(path)
        return None if found is None else found.get(name)

    targets = {name: attribute(f"{{*}}{name}", f"{{{LINKS}}}id") for name in _DRAWINGS}
    return KeptSettings(
        links=tuple((name, target) for name, target in targets.items() if target),
        code_name=attribute("{*}sheetPr", "codeName"),
        selected=is_true(attribute("{*}sheetViews/{*}sheetView", "tabSelected")),
        zoom=attribute("{*}sheetViews/{*}sheetView", "zoomScale"),
        had_formulas=batches_with_formulas > 0,
    )


def sheet_xml(page: Page, styles: Stylesheet, kept: KeptSettings, texts: SharedTexts | None) -> str:
    """The page's part. Any style or text that it needs is added to `styles` and `texts`."""
    rows = _rows(page)
    return "".join(
        [
            f'{DECLARATION}<worksheet xmlns="{MAIN}" xmlns:r="{LINKS}">',
            _properties(page, kept),
            _dimension(rows),
            _view(page, kept),
            _columns(page, styles),
            "<sheetData>",
            *(_row(row, rows[row], page.heights.get(row), styles, texts) for row in sorted(rows)),
            "</sheetData>",
            _PROTECTION if page.read_only else "",
            _merges(page),
            _hyperlinks(page),
            _print_set_up(page),
            *(element(name, **{"r:id": target}) for name, target in kept.links),
            "</worksheet>",
        ]
    )


def _rows(page: Page) -> _Rows:
    rows: _Rows = defaultdict(dict, {row: {} for row in page.heights})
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


def _row(
    row: int,
    cells: dict[int, Cell],
    pixels: int | None,
    styles: Stylesheet,
    texts: SharedTexts | None,
) -> str:
    height = "" if pixels is None else f' ht="{row_height(pixels)}" customHeight="1"'
    xml = [f'<row r="{row}"{height}>']
    for column in sorted(cells):
        value, style = cells[column]
        if texts is not None and value and type(value) is str:
            content = f' t="s"><v>{texts.setdefault(value, len(texts))}</v></c>'
        else:
            content = _content(value)
        xml.append(f'<c r="{letters(column)}{row}" s="{styles.number(style)}"{content}')
    return "".join(xml) + "</row>"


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


def _properties(page: Page, kept: KeptSettings) -> str:
    colour = element("tabColor", rgb=opaque(page.tab_colour)) if page.tab_colour else ""
    return element("sheetPr", colour + element("pageSetUpPr", fitToPage=1), codeName=kept.code_name)


def _dimension(rows: _Rows) -> str:
    right = max((max(cells) for cells in rows.values() if cells), default=1)
    return element("dimension", ref=reference(Span(1, 1, max(rows, default=1), right)))


def _view(page: Page, kept: KeptSettings) -> str:
    pane = element(
        "pane",
        ySplit=page.frozen_rows,
        topLeftCell=f"A{page.frozen_rows + 1}",
        activePane="bottomLeft",
        state="frozen",
    )
    view = element(
        "sheetView",
        pane if page.frozen_rows else "",
        showGridLines=int(page.gridlines),
        tabSelected=1 if kept.selected and not page.hidden else None,
        zoomScale=kept.zoom,
        workbookViewId=0,
    )
    return element("sheetViews", view)


def _columns(page: Page, styles: Stylesheet) -> str:
    columns = ""
    for at in sorted(page.widths.keys() | page.column_styles.keys()):
        width = column_width(page.widths.get(at, _USUAL_COLUMN_PIXELS))
        style = styles.number(page.column_styles[at]) if at in page.column_styles else None
        columns += element("col", min=at, max=at, width=width, customWidth=1, style=style)
    return columns and element("cols", columns)


def _merges(page: Page) -> str:
    merges = "".join(f'<mergeCell ref="{reference(span)}"/>' for span in page.merges)
    return merges and element("mergeCells", merges, count=len(page.merges))


def mailto_links(page: Page) -> dict[str, str]:
    """Where the page's hyperlinks lead, by the ids that its part gives them."""
    addresses = enumerate(page.addresses.values())
    return {f"mail{number}": f"mailto:{quote(address, '@')}" for number, address in addresses}


def _hyperlinks(page: Page) -> str:
    hyperlinks = "".join(
        element("hyperlink", ref=f"{letters(column)}{row}", **{"r:id": link_id})
        for (row, column), link_id in zip(page.addresses, mailto_links(page), strict=True)
    )
    return hyperlinks and element("hyperlinks", hyperlinks)


def _print_set_up(page: Page) -> str:
    if page.one_page:
        return _MARGINS + element("pageSetup", fitToHeight=1, orientation="landscape")
    return _MARGINS + element("pageSetup", fitToHeight=0)
