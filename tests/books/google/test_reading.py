from datetime import date, datetime

import pytest

from sheets_sync.base.errors import TryLater
from sheets_sync.books import open_book
from sheets_sync.books.google import GoogleBook
from sheets_sync.books.google.snapshot import detailed_value, is_struck
from sheets_sync.books.own_tabs import MARK
from sheets_sync.books.table import Broken, Percent
from tests.servers.sheets.entering import Chip, Computed


def test_three_reads_serve_whatever_follows(google, sheet, opened):
    for number in range(12):
        sheet.add_tab(f"Tab {number}", [["Turn"], [number, "5%"]])
    book = opened()
    assert [book.table(f"Tab {number}").rows[2][1] for number in range(12)] == list(range(12))
    book.export()
    assert (len(google.reads), len(google.writes)) == (3, 0)


def test_formats_are_fetched_only_around_what_people_typed(google, sheet, opened):
    sheet.add_tab("Words", [["just", "words"]])
    sheet.add_tab("Log", [["Log"], [MARK], [1]])
    opened()
    assert google.reads[2].query["ranges"] == ["'Words'!A1:E101"]


@pytest.mark.parametrize(
    ("text", "start", "end", "counts"),
    [
        ("Ann Bob", None, None, True),
        ("Ann Bob", 0, 3, True),
        ("Ann Bob", 4, None, True),
        ("Ann Bob", 3, 4, False),
        ("🎲 Bob", 2, 3, False),
        ("🎲 Bob", 5, None, True),
    ],
)
def test_a_strike_counts_if_it_crosses_any_letter(sheet, opened, text, start, end, counts):
    sheet.append("Sheet1", ["plain", text])
    sheet.strike("Sheet1", "B1", start, end)
    sheet.strike("Sheet1", "C1")
    assert opened().table("Sheet1").struck == ({(1, 2)} if counts else set())


def test_runs_can_undo_their_cells_strike():
    assert not is_struck(
        {
            "effectiveValue": {"stringValue": "Ann"},
            "effectiveFormat": {"textFormat": {"strikethrough": True}},
            "textFormatRuns": [{"format": {"strikethrough": False}}],
        }
    )


def test_a_smart_chip_gives_its_address_also_in_an_export(sheet, opened, tmp_path):
    sheet.append("Sheet1", ["Ann", Chip("Ann Smith", "ann+war@club.example")])
    (tmp_path / "copy.xlsx").write_bytes(opened().export())
    copy = open_book(str(tmp_path / "copy.xlsx"))
    copy.read()
    for table in (opened().table("Sheet1"), copy.table("Sheet1")):
        assert table.rows == {1: {1: "Ann", 2: "Ann Smith"}}
        assert table.addresses == {(1, 2): "ann+war@club.example"}


@pytest.mark.parametrize("locale", ["en_US", "de_DE"])
def test_the_locale_changes_nothing(google, locale):
    sheet = google.new_sheet(locale=locale)
    sheet.append("Sheet1", [1.5, "1,5", "12.5%", date(2026, 5, 6)])
    book = GoogleBook(sheet.key)
    book.read()
    assert book.table("Sheet1").rows == {
        1: {1: 1.5, 2: "1,5", 3: Percent(12.5), 4: datetime(2026, 5, 6)}
    }


def test_a_formula_gives_its_result(sheet, opened):
    sheet.append("Sheet1", [Computed("=1+1", 2), Computed("=1/0", "#DIV/0!"), Computed('=""', "")])
    assert opened().table("Sheet1").rows == {1: {1: 2, 2: Broken("#DIV/0!")}}


def test_a_row_inserted_between_reads_misaligns_nothing(google, sheet, opened):
    sheet.append("Sheet1", ["Ann", 46148])
    google.before("read", lambda: sheet.insert_row("Sheet1", 1, ["Bob", date(2026, 5, 6)]), skip=2)
    assert opened().table("Sheet1").rows == {
        1: {1: "Bob", 2: datetime(2026, 5, 6)},
        2: {1: "Ann", 2: 46148},
    }


def test_a_reply_without_grid_data_leaves_the_bare_values(google, sheet, opened):
    google.sends_grid_data = False
    sheet.append("Sheet1", [1, "#1 fan", "#N/A"])
    assert opened().table("Sheet1").rows == {1: {1: 1, 2: "#1 fan", 3: Broken("#N/A")}}


@pytest.mark.parametrize("reads_before", [1, 2])
def test_a_tab_renamed_between_reads_is_a_reason_to_try_again(google, sheet, opened, reads_before):
    sheet.append("Sheet1", [1])
    google.before("read", lambda: sheet.rename_tab("Sheet1", "Other"), skip=reads_before)
    with pytest.raises(TryLater, match="renamed"):
        opened()


def test_a_chart_tab_is_skipped(sheet):
    sheet.add_chart_tab("Chart")
    assert GoogleBook(sheet.url).read() == ["Sheet1"]


@pytest.mark.parametrize("title", ["A1", "It's 100% a & b?", "Results!A1", "🎲 #1/2"])
def test_any_title_can_be_read(sheet, opened, title):
    sheet.add_tab(title, [[title, 1]])
    assert opened().table(title).rows == {1: {1: title, 2: 1}}


@pytest.mark.parametrize(
    ("number", "number_format", "value"),
    [
        (0.05, {"type": "NUMBER", "pattern": "0.0%"}, Percent(5)),
        (5, {"type": "NUMBER", "pattern": '0"%"'}, 5),
        (46397.833333333336, {"type": "DATE_TIME"}, datetime(2027, 1, 10, 20)),
        (1e15, {"type": "DATE"}, 10**15),
        (-1, {"type": "DATE"}, -1),
        ((25 * 60 + 26) / 1440, {"type": "TIME", "pattern": "[h]:mm:ss"}, "25:26"),
    ],
)
def test_a_number_means_what_its_format_shows(number, number_format, value):
    cell = {
        "effectiveValue": {"numberValue": number},
        "effectiveFormat": {"numberFormat": number_format},
    }
    assert detailed_value(cell) == value


def test_the_link_to_a_tab(sheet, opened):
    sheet.add_tab("Results")
    book = opened()
    assert book.link_to("results") == f"{book.link}/edit#gid={sheet.tab('Results').id}"
    assert book.link_to("Orders") is None
