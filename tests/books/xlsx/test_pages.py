"""A page looks and reads the same whether it was built into a template or spliced in later."""

from io import BytesIO

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from sheets_sync.books.grid import Page, Span, Style
from sheets_sync.books.xlsx.notation import CELL_LENGTH
from sheets_sync.books.xlsx.splice import workbook_of
from tests.books.xlsx.workbooks import TILE, bare, opened

pytestmark = pytest.mark.filterwarnings("ignore:Workbook contains no default style")

AWKWARD = ["_x000D_", "_x005F", "_", "x0041_", "_xD", "\r", "\n", "\t", " ", "\0", "\uffff", "="]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3)).map("".join).filter(bool)


@pytest.fixture(params=["built", "spliced"])
def saved(request, path):
    if request.param == "built":
        return lambda page: workbook_of([page])
    book = opened(path, bare())
    return lambda page: book.export([page])


def read_back(path, saved, value):
    page = Page("Log")
    page.put(1, 1, value)
    path.write_bytes(saved(page))
    return opened(path).table("Log").rows[1][1]


@pytest.mark.long
@given(TEXTS | st.integers(-(10**15), 10**15) | st.sampled_from([0.1, -2.5e-7]))
@example("<b>&amp;]]>")
@example("_x0041\x01")
@example("\x01" * CELL_LENGTH)
def test_values_read_back_equal(path, saved, value):
    assert read_back(path, saved, value) == value


def test_what_no_cell_can_hold_is_visibly_replaced(path, saved):
    assert read_back(path, saved, "a\ud800b") == "a\ufffdb"
    assert read_back(path, saved, "a" * 40_000) == "a" * (CELL_LENGTH - 1) + "…"
    assert read_back(path, saved, "🎲" * 20_000) == "🎲" * (CELL_LENGTH // 2) + "…"


def test_layout(saved):
    page = Page("Map", widths={2: 70}, heights={9: 84}, frozen_rows=2, tab_colour="D55E00")
    page.one_page = True
    sheet = openpyxl.load_workbook(BytesIO(saved(page)))["Map"]
    assert (sheet.column_dimensions["B"].width, sheet.row_dimensions[9].height) == (10, 63)
    assert (sheet.freeze_panes, sheet.sheet_view.showGridLines) == ("A3", False)
    assert sheet.sheet_properties.tabColor.rgb == "FFD55E00"
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert (sheet.page_setup.orientation, sheet.page_setup.fitToHeight) == ("landscape", 1)


def test_styles(saved):
    page = Page("Map")
    page.put(1, 1, "a", TILE)
    page.put(1, 2, "b", Style(size=8, italic=True, align="right", valign="middle", as_text=True))
    tile, note = openpyxl.load_workbook(BytesIO(saved(page)))["Map"][1]
    assert (tile.fill.fgColor.rgb, tile.font.color.rgb) == ("FF0072B2", "FFFFFFFF")
    assert (tile.font.b, tile.alignment.wrap_text, tile.border.top.style) == (True, True, "thick")
    assert (note.font.name, note.font.sz, note.font.i) == ("Arial", 8, True)
    assert (note.alignment.horizontal, note.alignment.vertical) == ("right", "center")
    assert (note.number_format, note.fill.patternType) == ("@", None)


def test_the_cells_under_a_merge_carry_its_border(path, saved):
    page = Page("Map")
    page.put_across(Span(1, 1, 2, 2), "A1", TILE)
    path.write_bytes(saved(page))
    # Read-only, for otherwise openpyxl would make up the borders itself.
    sheet = openpyxl.load_workbook(BytesIO(path.read_bytes()), read_only=True)["Map"]
    assert sheet["B2"].border.right.style == sheet["B2"].border.bottom.style == "thick"
    table = opened(path).table("Map")
    assert (table.rows, table.merges) == ({1: {1: "A1"}}, page.merges)
