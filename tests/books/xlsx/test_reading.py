from datetime import datetime, time

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.chart import BarChart
from openpyxl.utils.datetime import CALENDAR_MAC_1904, CALENDAR_WINDOWS_1900

from sheets_sync.base.errors import Unusable
from sheets_sync.books.grid import Span
from sheets_sync.books.table import Broken, Percent
from tests.books.xlsx.workbooks import SHEET, STYLES, bare, edited, opened


def only_value(path, cell, **options):
    rows = opened(path, bare(f"<row>{cell}</row>", **options)).table("Results").rows
    return rows[1][1] if rows else None


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("<c><v>3.0</v></c>", 3),
        ("<c><v>2.5E-1</v></c>", 0.25),
        ("<c><v>0</v></c>", 0),
        ("<c><v>1e999</v></c>", Broken("#NUM!")),
        ('<c s="99"><v>7</v></c>', 7),
        ('<c t="b"><v>0</v></c>', False),
        ('<c t="b"><v>1</v></c>', True),
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', Broken("#DIV/0!")),
        ("<c><f>1+1</f><v>2</v></c>", 2),
        ("<c><f>1+1</f><v/></c>", Broken(None)),
        ('<c t="str"><f t="shared" si="0"/></c>', Broken(None)),
        ('<c t="str"><f>""</f><v></v></c>', None),
        ('<c t="str"><f>A2</f><v>Ann</v></c>', "Ann"),
        ('<c t="d"><v>2027-01-10T20:00:00Z</v></c>', datetime(2027, 1, 10, 20)),
        ('<c t="inlineStr"><is><t>a_x000D_b_x005F_x0041_</t></is></c>', "a\rb_x0041_"),
        ('<c t="inlineStr"><is><t>_xD83C__xDFB2_ _xD800_</t></is></c>', "🎲 \ufffd"),
        ('<c t="inlineStr"><is><t/></is></c>', None),
        ('<c s="1"/>', None),
    ],
)
def test_each_kind_of_cell(path, cell, expected):
    value = only_value(path, cell)
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("number_format", "stored", "expected"),
    [
        (9, 0.07, Percent(7)),
        ("0.0%", 0.125, Percent(12.5)),
        ('0"%"', 5, 5),
        (r"0\%", 5, 5),
        ('[Red]0 "days"', 5, 5),
        ("0.00E+00", 5, 5),
        (14, 46397, datetime(2027, 1, 10)),
        ("[$-809]d mmm yyyy h:mm", 46397.8333333333, datetime(2027, 1, 10, 20)),
        (14, 1, datetime(1900, 1, 1)),
        (20, 0.75, time(18)),
        (14, 3e6, 3_000_000),
        (14, 1e308, int(1e308)),
        (14, -1, -1),
        (46, (25 * 60 + 26) / 1440, "25:26"),
        ("[h]:mm", 0.5, time(12)),
    ],
)
def test_a_format_says_what_a_number_means(path, number_format, stored, expected):
    assert (
        only_value(path, f'<c s="1"><v>{stored}</v></c>', number_format=number_format) == expected
    )


@pytest.mark.parametrize("epoch", [CALENDAR_WINDOWS_1900, CALENDAR_MAC_1904])
def test_dates_in_both_calendars(path, epoch):
    workbook = openpyxl.Workbook()
    workbook.epoch = epoch
    workbook.active["A1"] = datetime(2027, 3, 28, 1, 30)
    workbook.save(path)
    assert opened(path).table("Sheet").rows == {1: {1: datetime(2027, 3, 28, 1, 30)}}


def test_rich_text_is_joined_without_its_phonetic_guide(path):
    texts = "<si><r><t>A</t></r><r><rPr><b/></rPr><t>nn</t></r><rPh><t>an</t></rPh></si>"
    assert only_value(path, '<c t="s"><v>0</v></c>', texts=texts) == "Ann"


def test_rows_come_in_order_whatever_size_the_tab_declares(path):
    rows = (
        '<row r="1048576"><c r="XFD1048576"><v>4</v></c></row>'
        '<row r="2"><c r="C2"><v>2</v></c><c><v>3</v></c><c r="A2"><v>1</v></c></row>'
    )
    table = opened(path, bare(rows, before='<dimension ref="A1"/>')).table("Results")
    assert repr(table.rows) == repr({2: {1: 1, 3: 2, 4: 3}, 1_048_576: {16_384: 4}})


def test_merges(path):
    merges = '<mergeCells><mergeCell ref="B2:AA3"/><mergeCell ref="?"/></mergeCells>'
    assert opened(path, bare(after=merges)).table("Results").merges == [Span(2, 2, 3, 27)]


@given(blank_rows=st.integers(0, 9000), numbered=st.booleans(), filled=st.integers(1, 3000))
def test_long_tabs_lose_no_row_between_batches(path, blank_rows, numbered, filled):
    blank = "".join(
        f'<row r="{row}" s="1"/>' if numbered else '<row s="1"><c s="1"/></row>'
        for row in range(1, blank_rows + 1)
    )
    rows = "".join(f'<row><c t="s"><v>{index}</v></c></row>' for index in range(filled))
    texts = "".join(f"<si><t>Žofie the {index}th</t></si>" for index in range(filled))
    table = opened(path, bare(blank + rows, texts=texts)).table("Results")
    assert table.rows == {blank_rows + at + 1: {1: f"Žofie the {at}th"} for at in range(filled)}


def test_a_tab_is_parsed_only_when_and_as_far_as_it_is_asked_for(path):
    parts = edited(bare("<row><c><v>1</v></c></row>" * 9000), SHEET, "</sheetData>", "<broken")
    book = opened(path, parts)
    assert book.table("Results", last_row=2).rows == {1: {1: 1}, 2: {1: 1}}
    with pytest.raises(Unusable, match="damaged"):
        book.table("Results")


def test_a_chart_tab_is_an_empty_table(path):
    workbook = openpyxl.Workbook()
    workbook.create_chartsheet("Wins").add_chart(BarChart())
    workbook.save(path)
    assert opened(path).table("Wins").rows == {}


def test_tables_come_from_the_snapshot(path):
    book = opened(path, bare("<row><c><v>1</v></c></row>"))
    path.unlink()
    assert book.table("Results").rows == {1: {1: 1}}


def run(text, font=None):
    return f"<r>{'' if font is None else f'<rPr>{font}</rPr>'}<t>{text}</t></r>"


def with_struck_style(parts):
    """Style 1 is struck through."""
    fonts = "<fonts><font><strike val='0'/></font><font><strike/></font></fonts>"
    parts = edited(parts, STYLES, "<cellXfs>", fonts + "<cellXfs>")
    return edited(parts, STYLES, '<xf numFmtId="164"', '<xf fontId="1" numFmtId="164"')


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize(
    ("style", "text", "counts"),
    [
        (0, "<t>Ann</t>", False),
        (1, "<t>Ann</t>", True),
        (0, run("Ann", "<strike/>") + run(" Bob"), True),
        (0, run("Ann", "<strike val='false'/>"), False),
        (0, run("Ann") + run(" ", "<strike/>"), False),
        (1, run("Ann") + run(" Bob", "<b/>"), True),
        (1, run("Ann", "<i/>") + run(" Bob", "<b/>"), False),
    ],
)
def test_a_strike_in_the_font_or_in_any_run(path, shared, style, text, counts):
    cell = 't="s"><v>0</v>' if shared else f't="inlineStr"><is>{text}</is>'
    parts = bare(f'<row><c s="{style}" {cell}</c></row>', texts=f"<si>{text}</si>")
    table = opened(path, with_struck_style(parts)).table("Results")
    assert table.struck == ({(1, 1)} if counts else set())


def test_a_cell_without_a_style_is_struck_with_its_row_or_column(path):
    cells = '<c><v>1</v></c><c><v>2</v></c><c s="0"><v>3</v></c>'
    rows = f'<row>{cells}</row><row s="1" customFormat="1">{cells}</row>'
    parts = bare(rows, before='<cols><col min="2" max="16384" style="1"/></cols>')
    assert opened(path, with_struck_style(parts)).table("Results").struck == {
        (1, 2),
        (2, 1),
        (2, 2),
    }


def test_column_ranges_may_come_in_any_order_and_any_number_of_times(path):
    ranges = '<col min="3" max="16384" style="1"/>' * 100_000 + '<col min="1" max="1" style="1"/>'
    parts = bare(f"<row>{'<c><v>1</v></c>' * 3}</row>", before=f"<cols>{ranges}</cols>")
    assert opened(path, with_struck_style(parts)).table("Results").struck == {(1, 1), (1, 3)}


def test_a_row_that_is_left_open_does_not_hide_those_after_it(path):
    book = opened(path, bare("<row><c><v>1</v></c><row><c><v>2</v></c></row>"))
    with pytest.raises(Unusable, match="damaged"):
        book.table("Results", last_row=5)


@pytest.mark.parametrize("rows", ["<sheetData/>", "<sheetData />", "<sheetData> </sheetData>"])
def test_an_empty_tab_as_each_program_saves_it(path, rows):
    parts = bare(after='<mergeCells><mergeCell ref="A1:B1"/></mergeCells>')
    table = opened(path, edited(parts, SHEET, "<sheetData></sheetData>", rows)).table("Results")
    assert (table.rows, table.merges) == ({}, [Span(1, 1, 1, 2)])
