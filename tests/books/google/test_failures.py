import pytest

from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.books.google import GoogleBook, connection
from sheets_sync.books.google.connection import try_sign_in
from sheets_sync.books.xlsx.splice import workbook_of
from tests.books.pages import page, record, view

FAULTS = [429, 500, 503, "html 502", "html 200", "drop"]


@pytest.mark.parametrize("kind", ["token", "read", "write"])
def test_passing_faults_are_waited_out(google, sheet, opened, kind):
    for fault in FAULTS:
        google.fail(kind, fault)
    opened().write(record(), [view()])
    assert sheet.rows("Record")[2] == ["turn 1"]


@pytest.mark.parametrize("kind", ["token", "read", "write"])
def test_a_fault_that_lasts_ends_in_try_later(google, sheet, opened, kind):
    google.fail(kind, 503, times=99)
    with pytest.raises(TryLater, match=r"503.*again later"):
        opened().write(record(), [view()])
    assert sum(call.kind == kind for call in google.calls) == connection.ATTEMPTS
    assert sheet.titles == ["Sheet1"]


@pytest.mark.parametrize("kind", ["token", "read", "write"])
def test_every_call_has_a_timeout(google, sheet, opened, kind, monkeypatch):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 0.3)
    google.fail(kind, "hang")
    opened().write(record(), [])
    assert "Record" in sheet.titles


def test_waits_double_and_outlast_a_minutes_quota(google, opened, monkeypatch):
    waits = []
    monkeypatch.setattr(connection, "FIRST_WAIT_SECONDS", 1)
    monkeypatch.setattr("tenacity.nap.time.sleep", waits.append)
    google.fail("read", 429, times=99)
    with pytest.raises(TryLater, match="too often"):
        opened()
    assert [int(wait) for wait in waits] == [1, 2, 4, 8, 16, 32]


@pytest.mark.parametrize("fault", [503, "html 502", "drop"])
def test_a_write_that_landed_but_failed_is_applied_once(google, sheet, opened, fault):
    for turn in ("set-up", "turn 1"):
        google.fail("write", fault, landed=True)
        opened().write(record(turn), [view()])
        assert google.writes[-1].status == 400
        assert sheet.rows("Record")[2] == [turn]
    assert sorted(sheet.titles) == ["Record", "Sheet1", "Standings"]


def test_a_write_that_landed_is_found_even_if_no_retry_is_answered(google, sheet, opened):
    google.fail("write", 503, landed=True, times=99)
    opened().write(record(), [view()])
    assert "Record" in sheet.titles


def test_a_retry_does_not_undo_a_run_that_came_between(google, sheet, opened):
    google.fail("write", 503, landed=True)
    google.before("write", lambda: opened().write(record("turn 2"), []), skip=1)
    with pytest.raises(TryLater, match="another run"):
        opened().write(record("turn 1"), [])
    assert sheet.rows("Record")[2] == ["turn 2"]


def test_a_view_deleted_since_the_read_is_a_reason_to_try_again(sheet, opened):
    opened().write(record(), [view("Map")])
    book = opened()
    sheet.delete_tab("Map")
    with pytest.raises(TryLater):
        book.write(record("turn 2"), [view("Map")])
    assert sheet.rows("Record")[2] == ["turn 1"]


def test_a_sheet_that_is_not_shared_names_the_address_to_share_with(google):
    with pytest.raises(Unusable, match=f"not shared.*add {google.job} as an Editor"):
        GoogleBook(google.new_sheet(job=None).url).read()
    assert len(google.reads) == 1


def test_a_viewer_can_read_but_not_write(google):
    book = GoogleBook(google.new_sheet(job="reader").url)
    assert book.read() == ["Sheet1"]
    with pytest.raises(Unusable, match=f"{google.job}.*from Viewer to Editor"):
        book.write(record(), [])


def test_the_api_must_be_enabled(google, opened):
    google.api_enabled = False
    with pytest.raises(Unusable, match=r"API is not enabled.*press Enable"):
        opened()


def test_a_wrong_link(google):
    with pytest.raises(Unusable, match=r"no sheet at this link.*address bar"):
        GoogleBook("x" * 44).read()


def test_an_xlsx_in_drive_needs_converting(google):
    stored = google.upload(workbook_of([page("Results")]), convert=False)
    with pytest.raises(Unusable, match="Save as Google Sheets"):
        GoogleBook(stored.url).read()


@pytest.mark.parametrize("title", ["Record", "Map"])
def test_a_protected_range_that_shuts_the_job_out_is_named(google, sheet, opened, title):
    opened().write(record(), [view("Map"), view("Log")])
    sheet.protect(title, first_rows=1)
    with pytest.raises(Unusable, match=f"out of {title}, so .* add {google.job} to its editors"):
        opened().write(record("turn 2"), [view("Map"), view("Log")])
    assert sheet.rows("Record")[2] == ["turn 1"]


def test_other_protections_do_not_hold_the_job_up(sheet, opened):
    sheet.add_tab("Map")
    sheet.protect("Map", warning_only=True)
    sheet.protect("Sheet1")
    opened().write(record(), [view("Map")])
    assert sheet.rows("Map")[0] == ["Map"]


def test_any_other_refusal_is_passed_on(opened):
    with pytest.raises(Unusable, match=r"Google refused.*name is not valid"):
        opened().write(record(), [view("x" * 101)])


def test_a_malformed_emulator_address(google, opened, monkeypatch):
    monkeypatch.setenv("CAMPAIGN_SHEETS_URL", google.url.removeprefix("http://"))
    with pytest.raises(Unusable, match="CAMPAIGN_SHEETS_URL"):
        opened()


def test_signing_in_can_be_tried_without_a_sheet(google, monkeypatch):
    assert try_sign_in() == google.job
    google.fail("token", 503)
    with pytest.raises(TryLater, match="503"):
        try_sign_in()
    monkeypatch.delenv("GOOGLE_APPLICATION_CREDENTIALS")
    assert try_sign_in() is None


@pytest.mark.parametrize("kind", ["read", "write"])
def test_a_clash_with_another_writer_is_waited_out(google, sheet, opened, kind):
    google.fail(kind, 409, times=2)
    opened().write(record(), [view()])
    assert sheet.rows("Record")[2] == ["turn 1"]


def test_a_lasting_500_on_a_write_may_mean_view_only_access(google, opened):
    google.fail("write", 500, times=99)
    with pytest.raises(TryLater, match=f"{google.job} may have view-only.*from Viewer to Editor"):
        opened().write(record(), [])


@pytest.mark.parametrize("reply_is_lost", [False, True])
def test_the_second_of_two_writes_at_one_instant_stands_down(google, sheet, opened, reply_is_lost):
    opened().write(record(), [])
    sheet.clash("Record", [["the other's turn 2"]])
    sheet.clash("Map", [["the other's map"]])
    if reply_is_lost:
        google.fail("write", "drop", landed=True)
    with pytest.raises(TryLater, match="another run"):
        opened().write(record("turn 2"), [view("Map")])
    assert sorted(sheet.titles) == ["Map", "Record", "Sheet1"]
    assert sheet.rows("Record") == [["the other's turn 2"]]


def test_a_record_that_arrives_renamed_without_a_rival_gets_its_title_back(sheet, opened):
    sheet.clash("Record")
    opened().write(record(), [])
    assert (sheet.titles, sheet.rows("Record")[2]) == (["Sheet1", "Record"], ["turn 1"])


def test_the_timeout_outlasts_googles_own():
    assert connection.PATIENCE_SECONDS > connection.TIMEOUT_SECONDS > 180
