import pytest

from sheets_sync.base.errors import TryLater, Unusable
from sheets_sync.books import google as google_book
from sheets_sync.books.grid import Span, Style
from tests.books.pages import MARK, page, record, values_of, view


def colour(number):
    return f"{number % 80 * 203_351:06X}"


def pages_for_80_players():
    """Some 11,000 styled cells and 1,300 merges, with no two neighbours on the map alike."""
    board = view("Map")
    for number in range(1300):
        top, left = 3 + number // 36 * 2, 1 + number % 36 * 3
        style = Style(colour(number), align="center", valign="middle", wrap=True, border="FFFFFF")
        board.put_across(Span(top, left, top + 1, left + 1), f"Tile {number}", style)
        board.put(top, left + 2, None, Style(colour(number + 1)))
    log = view("Log")
    for row in range(3, 2103):
        shaded = Style("EEEEEE" if row % 2 else None, wrap=True, border="CCCCCC")
        log.put(row, 1, row // 400, shaded._replace(align="center"))
        log.put(row, 2, f"Player {row}", shaded._replace(bold=True))
        log.put(row, 3, "attacks C4 (adjacent, needs 4): 3+4, ruins −1 = 6. Captured.", shaded)
        log.put(row, 4, "J8, J10", shaded)
    return [board, log]


def long_views(fingerprint):
    views = [
        view(title, *([row, fingerprint * 1000] for row in range(200)), fingerprint=fingerprint)
        for title in ("Map", "Log")
    ]
    views[0].put_across(Span(3, 3, 4, 4), "merged", Style("0072B2"))
    return views


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(google_book, "BATCH_BYTES", 150_000)


def test_80_players_take_one_write_under_2_mb(google, opened):
    opened().write(page("Record", *[["x" * 30_000]] * 4, hidden=True), pages_for_80_players())
    [write] = google.writes
    assert write.size < 2_000_000


def test_above_the_limit_the_record_goes_first_and_the_views_follow(
    google, sheet, opened, small_batches
):
    seen = []
    google.before("write", lambda: seen.append(sheet.rows("Record")[2]), skip=1)
    opened().write(record(), long_views("a"))
    assert seen == [["turn 1"]]
    assert len(google.writes) > 2
    assert max(write.size for write in google.writes) <= google_book.BATCH_BYTES
    book = opened()
    for drawn in long_views("a"):
        assert book.table(drawn.title).rows == values_of(drawn)


@pytest.mark.parametrize("drawn_before", [False, True])
def test_between_batches_a_tab_is_the_jobs_and_looks_finished_only_if_it_is(
    google, sheet, opened, small_batches, drawn_before
):
    if drawn_before:
        opened().write(record(), long_views("a"))
    views, seen = long_views("b"), []

    def look():
        book = opened()
        seen.extend((drawn, book.table(drawn.title).rows) for drawn in views)
        google.before("write", look)

    google.before("write", look, skip=1)
    opened().write(record("turn 2"), views)
    assert {rows == values_of(drawn) for drawn, rows in seen} == {False, True}
    for drawn, rows in seen:
        assert rows[2][1].startswith(MARK[:20])
        assert (rows[2][1] == MARK + "b") == (rows == values_of(drawn))


def test_every_batch_may_land_twice(google, sheet, opened, small_batches):
    book = opened()
    google.fail("write", 503, landed=True)
    for _ in range(9):
        google.fail("write", 503, skip=1, landed=True)
    book.write(record(), long_views("a"))
    book = opened()
    for drawn in long_views("a"):
        table = book.table(drawn.title)
        assert (table.rows, table.merges) == (values_of(drawn), drawn.merges)
        assert len(sheet.tab(drawn.title).protections) == 1


def test_an_outage_after_the_record_says_that_the_campaign_is_saved(
    google, sheet, opened, small_batches
):
    google.fail("write", 503, skip=1, times=99)
    with pytest.raises(TryLater, match="campaign is saved"):
        opened().write(record(), long_views("a"))
    assert sheet.rows("Record")[2] == ["turn 1"]


def test_a_slow_run_does_not_draw_over_a_later_one(google, opened, small_batches):
    newer = [view("Map", ["newer"]), view("Log", ["newer"])]
    google.before("write", lambda: opened().write(record("turn 2"), newer), skip=1)
    opened().write(record(), long_views("a"))
    book = opened()
    assert [book.table(drawn.title).rows for drawn in newer] == list(map(values_of, newer))


def test_a_locked_view_stops_the_record_too(sheet, opened, small_batches):
    sheet.add_tab("Log")
    sheet.protect("Log", first_rows=5)
    with pytest.raises(Unusable, match="protected range"):
        opened().write(record(), long_views("a"))
    assert "Record" not in sheet.titles
