"""A template from pages. openpyxl writes it, for the sake of its notes and drop-downs."""

import textwrap
from collections.abc import Sequence
from copy import copy
from datetime import datetime
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import absolute_coordinate, quote_sheetname
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet
from openpyxl.writer.excel import ExcelWriter

from sheets_sync.books.grid import FONT, PLAIN, Formula, Listed, Page, Span, Style
from sheets_sync.books.xlsx.notation import (
    column_width,
    encoded,
    letters,
    opaque,
    reference,
    row_height,
)

_FIXED_DATE = datetime(2000, 1, 1)
_DEFAULT_COLUMN_PIXELS = 64
_INLINE_CHOICES_LENGTH = 255
_CHOICES_TAB = "Choices (campaign)"
_NOTE_PIXELS, _NOTE_LETTERS, _NOTE_LINE_PIXELS = 340, 44, 20


def build(pages: Sequence[Page]) -> bytes:
    """The template as an .xlsx. The same pages always give the same bytes."""
    workbook = Workbook()
    workbook.remove(workbook.worksheets[0])
    painter = _Painter()
    choices = Page(_CHOICES_TAB, hidden=True)
    for page in pages:
        sheet = _add_tab(workbook, page, painter)
        for drop_down in page.drop_downs:
            _add_drop_down(sheet, drop_down.span, _list_formula(drop_down.choices, choices))
    if choices.cells:
        _add_tab(workbook, choices, painter)

    first_shown = next((index for index, page in enumerate(pages) if not page.hidden), 0)
    workbook.active = first_shown
    for index, sheet in enumerate(workbook.worksheets):
        sheet.sheet_view.tabSelected = index == first_shown
    return _saved(workbook)


class _Painter:
    """Styles cells and columns. openpyxl is slow to look a style up, so each is made once."""

    def __init__(self) -> None:
        self._made: dict[Style, object] = {}

    def paint(self, target: Any, style: Style) -> None:
        if style in self._made:
            target._style = copy(self._made[style])
            return
        target.font = Font(
            name=FONT, size=style.size, b=style.bold, i=style.italic, color=opaque(style.ink)
        )
        target.alignment = Alignment(
            horizontal=style.align,
            vertical="center" if style.valign == "middle" else "top",
            wrap_text=style.wrap,
        )
        if style.fill:
            target.fill = PatternFill("solid", fgColor=opaque(style.fill))
        if style.border:
            side = Side("thick" if style.thick else "thin", color=opaque(style.border))
            target.border = Border(left=side, right=side, top=side, bottom=side)
        if style.as_text:
            target.number_format = "@"
        self._made[style] = copy(target._style)


def _add_tab(workbook: Workbook, page: Page, painter: _Painter) -> Worksheet:
    sheet: Worksheet = workbook.create_sheet(page.title)
    _fill(sheet, page, painter)
    _size(sheet, page, painter)
    _set_up(sheet, page)
    for (row, column), note in page.notes.items():
        sheet.cell(row, column).comment = _note(note)
    return sheet


def _fill(sheet: Worksheet, page: Page, painter: _Painter) -> None:
    for (row, column), (value, style) in page.cells.items():
        cell = sheet.cell(row, column)
        painter.paint(cell, page.column_styles.get(column, PLAIN) if style == PLAIN else style)
        if isinstance(value, Formula):
            cell.value = str(value)
        elif isinstance(value, str):
            _set_text(cell, value)
        else:
            cell.value = value
    for span in page.merges:
        sheet.merge_cells(reference(span))


def _set_text(cell: Any, words: str) -> None:
    """Store text as text. Setting `value` would guess at formulas, and cut the encoded form."""
    if words:
        cell._value, cell.data_type = encoded(words), "s"


def _size(sheet: Worksheet, page: Page, painter: _Painter) -> None:
    for column in sorted(page.widths.keys() | page.column_styles.keys()):
        dimension = sheet.column_dimensions[letters(column)]
        dimension.width = column_width(page.widths.get(column, _DEFAULT_COLUMN_PIXELS))
        if column in page.column_styles:
            painter.paint(dimension, page.column_styles[column])
    for row, pixels in page.heights.items():
        sheet.row_dimensions[row].height = row_height(pixels)


def _set_up(sheet: Worksheet, page: Page) -> None:
    sheet.sheet_view.showGridLines = page.gridlines
    if page.frozen_rows:
        sheet.freeze_panes = f"A{page.frozen_rows + 1}"
    sheet.protection.sheet = page.read_only
    if page.hidden:
        sheet.sheet_state = "hidden"
    if page.tab_colour:
        sheet.sheet_properties.tabColor = opaque(page.tab_colour)
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.page_setup.fitToHeight = 1 if page.one_page else 0
    if page.one_page:
        sheet.page_setup.orientation = "landscape"


def _note(words: str) -> Comment:
    lines = sum(len(textwrap.wrap(line, _NOTE_LETTERS)) or 1 for line in words.splitlines())
    height = (lines + 1) * _NOTE_LINE_PIXELS
    return Comment(encoded(words), "campaign", height=height, width=_NOTE_PIXELS)


def _add_drop_down(sheet: Worksheet, span: Span, formula: str) -> None:
    validation = DataValidation(
        type="list", formula1=formula, allow_blank=True, showErrorMessage=False
    )
    validation.add(reference(span))
    sheet.add_data_validation(validation)


def _list_formula(choices: tuple[str, ...] | Listed, overflow: Page) -> str:
    """A drop-down's formula. Choices too long for it, or with commas, go on `overflow`."""
    if not isinstance(choices, Listed):
        inline = encoded(",".join(choices)).replace('"', '""')
        if len(inline) <= _INLINE_CHOICES_LENGTH and not any("," in each for each in choices):
            return f'"{inline}"'
        top = len(overflow.cells) + 1
        for row, choice in enumerate(choices, top):
            overflow.put(row, 1, choice)
        choices = Listed(overflow.title, Span(top, 1, len(overflow.cells), 1))
    return f"{quote_sheetname(choices.title)}!{absolute_coordinate(reference(choices.span))}"


class _InMemoryWriter(ExcelWriter):
    """A writer without openpyxl's temporary files, which fail messily on a full disk."""

    _archive: ZipFile

    def write_worksheet(self, ws: Any) -> None:
        xml = BytesIO()
        writer: Any = WorksheetWriter(ws, xml)
        writer.write()
        ws._drawing, ws._rels = SpreadsheetDrawing(), writer._rels
        self._archive.writestr(ws.path.lstrip("/"), xml.getvalue())
        self.manifest.append(ws)


def _saved(workbook: Workbook) -> bytes:
    """The file, without the time that `Workbook.save` would stamp on it and on every part."""
    workbook.properties.creator = "campaign"
    workbook.properties.created = workbook.properties.modified = _FIXED_DATE
    stamped, result = BytesIO(), BytesIO()
    _InMemoryWriter(workbook, ZipFile(stamped, "w")).save()
    with ZipFile(stamped) as source, ZipFile(result, "w") as target:
        for name in source.namelist():
            entry = ZipInfo(name)
            entry.create_system = 0
            target.writestr(entry, source.read(name), ZIP_DEFLATED)
    return result.getvalue()
