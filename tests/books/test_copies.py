"""Workbooks of pages alone."""

from io import BytesIO

import pytest
from openpyxl import load_workbook

from sheets_sync.books.grid import Style
from sheets_sync.books.xlsx.splice import workbook_of
from tests.books.pages import page, record
from tests.books.xlsx.workbooks import unzipped


@pytest.mark.filterwarnings("error")
def test_a_workbook_of_pages_alone():
    drawn = page("Map & more")
    drawn.put(1, 1, "=Ann", Style(fill="0072B2"))
    workbook = load_workbook(BytesIO(workbook_of([record(), drawn])))
    assert (workbook.sheetnames, workbook.active.title) == (["Record", "Map & more"], "Map & more")
    cell = workbook.active["A1"]
    assert (cell.value, cell.data_type, cell.fill.fgColor.rgb) == ("=Ann", "s", "FF0072B2")


def test_its_texts_are_shared_so_that_a_phone_shows_them():
    parts = unzipped(workbook_of([page("One", [" Ann & Eve "]), page("Two", [" Ann & Eve "])]))
    assert b"inlineStr" not in b"".join(parts.values())
    assert parts["xl/sharedStrings.xml"].count(b"> Ann &amp; Eve <") == 1
