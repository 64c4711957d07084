import re
from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest

from sheets_sync import rulesets
from sheets_sync.base.errors import Unusable
from sheets_sync.books.grid import DropDown, Formula, Listed, Page, Span, Style
from sheets_sync.books.xlsx import XlsxBook
from sheets_sync.books.xlsx.splice import workbook_of
from sheets_sync.starter.contents import contents_of, styles_of
from tests.books.xlsx.workbooks import SHEET, opened, unzipped

COLUMN_A = Span(2, 1, 500, 1)


def built(*pages):
    return openpyxl.load_workbook(BytesIO(workbook_of(pages)))


def test_only_a_formula_is_a_formula():
    page = Page("Results")
    for column, value in enumerate([Formula("=1+1"), "=1+1", "#N/A", "007"], 1):
        page.put(1, column, value)
    assert [cell.data_type for cell in built(page)["Results"][1]] == ["f", "s", "s", "s"]


def test_drop_downs_take_other_text_too():
    names = Listed("Au'daan players", Span(2, 1, 60, 1))
    page = Page(
        "Results", drop_downs=[DropDown(COLUMN_A, ("yes", "no")), DropDown(COLUMN_A, names)]
    )
    rules = built(page, Page(names.title))["Results"].data_validations.dataValidation
    assert [rule.formula1 for rule in rules] == ['"yes,no"', "'Au''daan players'!$A$2:$A$60"]
    assert not any(rule.showErrorMessage for rule in rules)


@pytest.mark.parametrize("rules", rulesets.TITLES)
def test_every_list_of_words_fits_in_a_drop_down(rules):
    ruleset = rulesets.load(rules)
    tabs = contents_of(ruleset, next(iter(styles_of(rules).values()))).all_tabs
    columns = [column for tab in tabs for column in tab.columns]
    kinds = [each.kind for each in (*columns, *ruleset.all_settings) if each.kind]
    lists = [kind.choices for kind in kinds if isinstance(kind.choices, tuple) and kind.choices]
    assert lists
    for words in lists:
        assert len(",".join(words)) <= 255
        assert all(word.isprintable() and not set(word) & set(',"') for word in words)


def test_a_column_style_costs_no_cells_and_reaches_unstyled_ones():
    page = Page("Orders", column_styles={2: Style(as_text=True)})
    page.put(2, 2, "5-6")
    sheet = built(page)["Orders"]
    assert sheet.column_dimensions["B"].number_format == sheet["B2"].number_format == "@"
    assert unzipped(workbook_of([page]))[SHEET].count(b"<c ") == 1


def test_a_long_note_gets_a_taller_box():
    page = Page("Results", notes={(1, 1): "Short.", (1, 2): "Many words. " * 40})
    assert built(page)["Results"]["A1"].comment.text == "Short."
    boxes = unzipped(workbook_of([page]))["xl/drawings/commentsDrawing1.vml"]
    short, long = map(int, re.findall(rb"height:(\d+)px", boxes))
    assert long > 3 * short


def test_shared_texts_come_with_both_their_counts():
    page = Page("Results")
    for column, value in enumerate(["Ann", "Ann", ' t="s">', 7], 1):
        page.put(1, column, value)
    assert b'count="3" uniqueCount="2"' in unzipped(workbook_of([page]))["xl/sharedStrings.xml"]


def test_the_first_visible_tab_is_active():
    workbook = built(Page("Record", hidden=True), Page("Start here"))
    assert workbook.active.title == "Start here"
    assert [bool(sheet.sheet_view.tabSelected) for sheet in workbook] == [False, True]


def test_the_file_holds_no_clock_time():
    data = workbook_of([Page("Results")])
    assert {entry.date_time[0] for entry in ZipFile(BytesIO(data)).infolist()} == {1980}
    assert not any(part.startswith("docProps") for part in unzipped(data))


def test_create_never_overwrites(path):
    XlsxBook(str(path)).create([Page("Results")])
    with pytest.raises(Unusable, match="already exists"):
        XlsxBook(str(path)).create([Page("Other")])
    assert opened(path).read() == ["Results"]


@pytest.mark.parametrize(
    ("name", "message"), [("joura.ods", "must end in .xlsx"), ("a/joura.xlsx", "no folder")]
)
def test_create_explains_a_bad_name(path, name, message):
    with pytest.raises(Unusable, match=message):
        XlsxBook(str(path.parent / name)).create([Page("Results")])
    assert not list(path.parent.iterdir())
