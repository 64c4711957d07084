"""A page as a worksheet part.

In someone's workbook its texts are inline, so that their shared ones never change. In a new file
they are shared, since a phone's previewer may show an inline text as an empty cell.
"""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree.ElementTree import Element, tostring

from sheets_sync.books.grid import PLAIN, Cell, DropDown, ErrorCode, Formula, Listed, Page, Span
from sheets_sync.books.table import column_letters, range_name
from sheets_sync.books.xlsx.notation import (
    DECLARATION,
    LINK_ID,
    LINKS,
    MAIN,
    element,
    encoded,
    escape,
    is_true,
    opaque,
    reference,
)
from sheets_sync.books.xlsx.styles import Stylesheet

SharedTexts = dict[str, int]
"""The texts of a whole workbook, each with its number."""
_USUAL_COLUMN_PIXELS = 64
_DIGIT_PIXELS = 7  # a width is in digits of the default font
_POINTS_PER_PIXEL = 0.75
_NOTE_PIXELS, _NOTE_LETTERS, _NOTE_LINE_PIXELS = 340, 44, 20
_PROTECTION = '<sheetProtection sheet="1" formatColumns="0" formatRows="0"/>'  # 0 allows it
_MARGINS = '<pageMargins left="0.5" right="0.5" top="0.5" bottom="0.5" header="0.3" footer="0.3"/>'
_ON_ONE_PAGE = '<pageSetup fitToHeight="1" orientation="landscape"/>'
_ONE_PAGE_WIDE = '<pageSetup fitToHeight="0"/>'
_FROZEN = '<pane ySplit="{}" topLeftCell="A{}" activePane="bottomLeft" state="frozen"/>'
# In the order that a sheet must list them. Notes and buttons are "legacy" drawings.
_DRAWINGS = ("drawing", "legacyDrawing", "legacyDrawingHF", "picture")


@dataclass
class Fittings:
    """What a tab has beside its page: people's pictures and notes, and how they view it."""

    drawings: dict[str, str | None] = field(default_factory=dict)
    """The id of the link to each kind."""
    code_name: str | None = None
    """What macros call it."""
    zoom: str | None = None
    is_selected: bool = False

    @classmethod
    def of(cls, sheet: Element) -> "Fittings":
        def kept(path: str, attribute: str) -> str | None:
            found = sheet.find(f"{{*}}{path}")
            return None if found is None else found.get(attribute)

        return cls(
            {name: kept(name, LINK_ID) for name in _DRAWINGS},
            kept("sheetPr", "codeName"),
            kept("sheetViews/*", "zoomScale"),
            is_true(kept("sheetViews/*", "tabSelected")),
        )


def sheet_xml(page: Page, fittings: Fittings, styles: Stylesheet, texts: SharedTexts | None) -> str:
    """The part. Any style or text that it needs is added to `styles` and `texts`."""
    rows = _rows(page)
    right = max((max(cells) for cells in rows.values() if cells), default=1)
    colour = element("tabColor", rgb=opaque(page.tab_colour)) if page.tab_colour else ""
    view = element(
        "sheetView",
        _FROZEN.format(page.frozen_rows, page.frozen_rows + 1) if page.frozen_rows else "",
        showGridLines=int(page.gridlines),
        tabSelected=1 if fittings.is_selected and not page.hidden else None,
        zoomScale=fittings.zoom,
        workbookViewId=0,
    )
    columns = []
    for at in sorted(page.widths.keys() | page.column_styles.keys()):
        width = round(page.widths.get(at, _USUAL_COLUMN_PIXELS) / _DIGIT_PIXELS, 3)
        style = styles.number(page.column_styles[at]) if at in page.column_styles else None
        columns.append(element("col", min=at, max=at, width=width, customWidth=1, style=style))
    mailto = [f'<hyperlink ref="{_name(at)}" r:id="{mail_link_id(at)}"/>' for at in page.addresses]
    parts = [
        f'{DECLARATION}<worksheet xmlns="{MAIN}" xmlns:r="{LINKS}">',
        element("sheetPr", f'{colour}<pageSetUpPr fitToPage="1"/>', codeName=fittings.code_name),
        element("dimension", ref=reference(Span(1, 1, max(rows, default=1), right))),
        element("sheetViews", view),
        _list("cols", columns),
        "<sheetData>",
        *(_row(row, rows[row], page.heights.get(row), styles, texts) for row in sorted(rows)),
        "</sheetData>",
        _PROTECTION if page.read_only else "",
        _list("mergeCells", [f'<mergeCell ref="{reference(span)}"/>' for span in page.merges]),
        _list("dataValidations", list(map(_drop_down, page.drop_downs))),
        _list("hyperlinks", mailto),
        _MARGINS,
        _ON_ONE_PAGE if page.one_page else _ONE_PAGE_WIDE,
        *(element(name, **{"r:id": link}) for name, link in fittings.drawings.items() if link),
        "</worksheet>",
    ]
    return "".join(parts)


def mail_link_id(place: tuple[int, int]) -> str:
    """The id by which a page's part asks for the address of one of its cells."""
    return f"mail{_name(place)}"


def shared_texts_xml(texts: SharedTexts, parts: Iterable[str]) -> str:
    """The part that holds them. It must also say how often the other parts use one."""
    items = "".join(f"<si>{_text(each)}</si>" for each in texts)
    uses = sum(part.count(' t="s">') for part in parts)
    return DECLARATION + element("sst", items, xmlns=MAIN, count=uses, uniqueCount=len(texts))


def notes_xml(page: Page) -> tuple[str, str]:
    """The two parts that hold a page's notes: their words, and their boxes."""
    from openpyxl.comments.comment_sheet import CommentRecord, CommentSheet  # slow to import

    records = []
    for place, words in page.notes.items():
        lines = sum(len(textwrap.wrap(line, _NOTE_LETTERS)) or 1 for line in words.splitlines())
        height = (lines + 1) * _NOTE_LINE_PIXELS
        records.append(
            CommentRecord(_name(place), author="campaign", height=height, width=_NOTE_PIXELS)
        )
        records[-1].text.t = encoded(words)
    notes = CommentSheet.from_comments(records)  # type: ignore[no-untyped-call]
    return tostring(notes.to_tree(), "unicode"), notes.write_shapes().decode()


def _name(place: tuple[int, int]) -> str:
    row, column = place
    return f"{column_letters(column)}{row}"


def _list(name: str, items: list[str]) -> str:
    """Excel calls a file corrupt over an empty list."""
    return element(name, "".join(items)) if items else ""


def _rows(page: Page) -> dict[int, dict[int, Cell]]:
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


def _row(
    row: int,
    cells: dict[int, Cell],
    pixels: int | None,
    styles: Stylesheet,
    texts: SharedTexts | None,
) -> str:
    height = "" if pixels is None else f' ht="{pixels * _POINTS_PER_PIXEL}" customHeight="1"'
    xml = [f'<row r="{row}"{height}>']
    for column in sorted(cells):
        value, style = cells[column]
        if texts is not None and value and type(value) is str:
            content = f' t="s"><v>{texts.setdefault(value, len(texts))}</v></c>'
        else:
            content = _content(value)
        xml.append(f'<c r="{column_letters(column)}{row}" s="{styles.number(style)}"{content}')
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
        return f' t="inlineStr"><is>{_text(str(value))}</is></c>'
    return f"><v>{value}</v></c>"


def _text(value: str) -> str:
    return f'<t xml:space="preserve">{escape(encoded(value))}</t>'


def _drop_down(drop_down: DropDown) -> str:
    span, choices = drop_down
    source = range_name(*choices) if isinstance(choices, Listed) else f'"{",".join(choices)}"'
    formula = element("formula1", escape(source))
    return element("dataValidation", formula, type="list", allowBlank=1, sqref=reference(span))
