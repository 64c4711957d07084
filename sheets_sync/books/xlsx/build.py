"""A template from pages. They are written as any others, and openpyxl adds notes and drop-downs."""

import textwrap
from collections.abc import Sequence
from datetime import datetime
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook, load_workbook
from openpyxl.comments import Comment
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.utils import absolute_coordinate, quote_sheetname
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.writer.excel import ExcelWriter

from sheets_sync.books.grid import Listed, Page, Span
from sheets_sync.books.xlsx.notation import encoded, reference
from sheets_sync.books.xlsx.splice import workbook_of

_FIXED_DATE = datetime(2000, 1, 1)
_INLINE_CHOICES_LENGTH = 255
_CHOICES_TAB = "Choices (campaign)"
_NOTE_PIXELS, _NOTE_LETTERS, _NOTE_LINE_PIXELS = 340, 44, 20


def build(pages: Sequence[Page]) -> bytes:
    """The template as an .xlsx. The same pages always give the same bytes."""
    choices = Page(_CHOICES_TAB, hidden=True)
    drop_downs = [
        (page.title, span, _list_formula(its_choices, choices))
        for page in pages
        for span, its_choices in page.drop_downs
    ]
    workbook = load_workbook(BytesIO(workbook_of([*pages, choices] if choices.cells else pages)))
    for title, span, formula in drop_downs:
        drop_down = DataValidation("list", formula, allow_blank=True, showErrorMessage=False)
        drop_down.add(reference(span))
        workbook[title].add_data_validation(drop_down)
    for page in pages:
        sheet = workbook[page.title]
        sheet.sheet_view.tabSelected = sheet is workbook.active
        for (row, column), note in page.notes.items():
            sheet.cell(row, column).comment = _note(note)
        for (row, column), (value, _) in page.cells.items():
            if type(value) is str and encoded(value) != value:  # loading has half decoded it
                cell: Any = sheet.cell(row, column)
                cell._value = encoded(value)
    return _saved(workbook)


def _note(words: str) -> Comment:
    lines = sum(len(textwrap.wrap(line, _NOTE_LETTERS)) or 1 for line in words.splitlines())
    height = (lines + 1) * _NOTE_LINE_PIXELS
    return Comment(encoded(words), "campaign", height=height, width=_NOTE_PIXELS)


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
