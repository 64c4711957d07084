import pytest
from hypothesis import given
from hypothesis import strategies as st

from sheets_sync.books.google.painting import colour_style, rectangles
from sheets_sync.books.grid import Formula, Span, Style
from tests.books.pages import record, view
from tests.servers.sheets.errors import Refused

RED = {"rgbColor": {"red": 1, "green": 0, "blue": 0}}
WHITE = {"rgbColor": {"red": 1, "green": 1, "blue": 1}}
TILE = Style("FF0000", "FFFFFF", 12, True, True, "center", "middle", True, "FF0000", thick=True)


def fancy_map():
    page = view("Map", frozen_rows=2, tab_colour="FF0000", widths={1: 46, 2: 46}, heights={4: 84})
    page.put_across(Span(4, 1, 4, 2), "A3", TILE)
    return page


def test_a_write_is_one_batch_that_begins_by_swapping_the_record(google, sheet, opened):
    opened().write(record(), [view("Map")])
    old_record, old_map = sheet.tab("Record").id, sheet.tab("Map").id
    opened().write(record("turn 2"), [view("Map")])
    first, second = google.writes
    assert "addSheet" in first.requests[0]
    assert second.requests[0] == {"deleteSheet": {"sheetId": old_record}}
    assert sheet.tab("Record").id != old_record
    assert sheet.tab("Record").properties["hidden"]
    assert sheet.tab("Map").id == old_map


def test_a_tab_looks_as_its_page_says(sheet, opened):
    opened().write(record(), [fancy_map()])
    tab, line = sheet.tab("Map"), {"style": "SOLID_THICK", "colorStyle": RED}
    assert sheet.format("Map", "A4") == {
        "backgroundColorStyle": RED,
        "borders": {"top": line, "bottom": line, "left": line, "right": line},
        "horizontalAlignment": "CENTER",
        "verticalAlignment": "MIDDLE",
        "wrapStrategy": "WRAP",
        "textFormat": {
            "fontFamily": "Arial",
            "fontSize": 12,
            "bold": True,
            "italic": True,
            "foregroundColorStyle": WHITE,
        },
    }
    assert sheet.format("Map", "B4")["borders"]["right"] == line
    assert sheet.format("Map", "A1") == {
        "horizontalAlignment": "LEFT",
        "verticalAlignment": "TOP",
        "textFormat": {"fontFamily": "Arial", "fontSize": 10},
    }
    assert {line: size["pixelSize"] for line, size in tab.lines.items()} == {
        ("COLUMNS", 0): 46,
        ("COLUMNS", 1): 46,
        ("ROWS", 3): 84,
    }
    assert tab.properties["tabColorStyle"] == RED
    assert (tab.grid["frozenRowCount"], tab.grid["hideGridlines"]) == (2, True)


def test_nothing_is_left_of_the_last_drawing(sheet, opened):
    opened().write(record(), [fancy_map()])
    sheet.tab("Map").filtered = True
    opened().write(record(), [view("Map", gridlines=True)])
    tab = sheet.tab("Map")
    assert sheet.format("Map", "A4") == sheet.format("Map", "A1")
    assert tab.lines["COLUMNS", 0]["pixelSize"] == 100
    assert "pixelSize" not in tab.lines["ROWS", 3]
    assert "tabColorStyle" not in tab.properties
    assert (tab.merges, tab.filtered) == ([], False)
    assert (tab.grid["frozenRowCount"], tab.grid["hideGridlines"]) == (0, False)


def test_a_table_is_taken_off_the_jobs_tabs_and_no_others(sheet, opened):
    opened().write(record(), [view("Map")])
    sheet.tab("Map").tables.append("over the map")
    sheet.tab("Sheet1").tables.append("the club's own")
    opened().write(record(), [fancy_map()])
    assert sheet.tab("Map").merges
    assert (sheet.tab("Map").tables, sheet.tab("Sheet1").tables) == ([], ["the club's own"])


def test_the_grid_grows_to_fit_and_never_shrinks_under_peoples_formulas(sheet, opened):
    far = view("Map")
    far.put(1500, 60, "far")
    for page in (view("Map"), far, view("Map")):
        opened().write(record(), [page])
    assert sheet.tab("Map").grid["rowCount"] >= 1500
    assert sheet.tab("Map").grid["columnCount"] == 60


def test_pages_that_google_would_refuse_as_they_stand_are_written(sheet, opened):
    straddled = view("Map", frozen_rows=3)
    straddled.put_across(Span(3, 1, 4, 1), "x" * 60_000)
    opened().write(record(), [straddled, view("Log", frozen_rows=2)])
    assert len(sheet.rows("Map")[2][0]) == 50_000
    assert sheet.tab("Log").grid["frozenRowCount"] == 2


def test_a_view_never_holds_a_formula(sheet, opened):
    opened().write(record(), [view("Log", [Formula("=1+1")])])
    assert sheet.cell("Log", "A3")["userEnteredValue"] == {"stringValue": "=1+1"}


def test_tabs_are_protected_once_against_players_alone(google, sheet, opened):
    sheet.add_tab("Map")
    for _ in range(3):
        opened().write(record(), [view("Map"), view("Open", protected=False)])
    for title in ("Record", "Map"):
        [lock] = sheet.tab(title).protections
        assert google.job in lock.editors
        with pytest.raises(Refused, match="protected"):
            sheet.type(title, "A1", "mine now")
        sheet.type(title, "A1", "the last word", by=google.organiser)
    assert sheet.tab("Open").protections == []


def test_editors_that_the_organiser_added_to_the_record_stay(sheet, opened):
    opened().write(record(), [])
    sheet.tab("Record").protections[0].editors.append("deputy@example.org")
    opened().write(record("turn 2"), [])
    assert "deputy@example.org" in sheet.tab("Record").protections[0].editors


def test_a_row_typed_while_the_job_runs_is_kept(google, sheet, opened):
    book = opened()
    google.before("write", lambda: sheet.append("Sheet1", [1, "Ann"]))
    book.write(record(), [view()])
    assert opened().table("Sheet1").rows == {1: {1: 1, 2: "Ann"}}


def test_every_colour_survives_whether_google_rounds_or_truncates():
    for byte in range(256):
        level = colour_style(f"{byte:02X}0000")["rgbColor"]["red"] * 255
        assert int(level + 1e-9) == round(level) == byte


@given(st.dictionaries(st.tuples(st.integers(1, 5), st.integers(1, 5)), st.sampled_from("ab")))
def test_rectangles_cover_each_cell_once_with_its_own_paint(cells):
    covered = [
        ((row, column), paint)
        for span, paint in rectangles(cells)
        for row in range(span.top, span.bottom + 1)
        for column in range(span.left, span.right + 1)
    ]
    assert sorted(covered) == sorted(cells.items())
