"""One round trip to Google itself, for whoever names a real sheet. See docs/dev/architecture.md."""

import os
import secrets
import socket

import pytest

from sheets_sync.base.errors import TryLater
from sheets_sync.books.google import GoogleBook
from sheets_sync.books.google.snapshot import read_tabs
from sheets_sync.books.grid import DropDown, Listed, Span, Style
from tests.books.pages import page, values_of, view
from tests.offline.sitecustomize import LET_THROUGH


@pytest.fixture
def real_google(monkeypatch):
    monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", os.environ["LIVE_SHEET_KEY_FILE"])
    for host in ("sheets.googleapis.com", "oauth2.googleapis.com"):
        monkeypatch.setitem(LET_THROUGH, host, set())
    look_up = socket.getaddrinfo

    def look_up_and_let_through(host, *arguments, **options):
        found = look_up(host, *arguments, **options)
        LET_THROUGH.get(host, set()).update(address[0] for *_, address in found)
        return found

    monkeypatch.setattr(socket, "getaddrinfo", look_up_and_let_through)


@pytest.mark.skipif(not os.environ.get("LIVE_SHEET"), reason="LIVE_SHEET names no real sheet")
def test_the_round_trip_on_a_real_sheet(real_google):
    check_round_trip(os.environ["LIVE_SHEET"])


def test_the_round_trip_on_the_emulator_leaves_no_trace(sheet):
    check_round_trip(sheet.url)
    assert sheet.titles == ["Sheet1"]


def check_round_trip(name):
    tag = f"test {secrets.token_hex(3)}"
    results = page(f"Results {tag}", ["Player", "Dice"], ["Ann", "5-6"], frozen_rows=1)
    results.notes[1, 1], results.column_styles[2] = "Who played.", Style(as_text=True)
    results.drop_downs = [
        DropDown(Span(2, 1, 99, 1), Listed(results.title, Span(1, 1, 2, 1))),
        DropDown(Span(2, 2, 99, 2), ("yes", "no")),
    ]
    record = page(f"Record {tag}", ["x" * 30_000], hidden=True)
    board = view(
        f"Map {tag}", ["=1+1", "'x", "#N/A", "Zoë 🎲", 2.5], widths={1: 46}, heights={4: 84}
    )
    board.put_across(Span(4, 1, 4, 2), "A3", Style("0072B2", "FFFFFF", border="000000"))
    book, stale = GoogleBook(name), GoogleBook(name)
    try:
        book.create([results])
        for _ in range(2):
            book.read()
            stale.read()
            book.write(record, [board])
            with pytest.raises(TryLater):
                stale.write(record, [])
        book.read()
        for drawn in (results, record, board):
            table = book.table(drawn.title)
            assert (table.rows, table.merges) == (values_of(drawn), drawn.merges)
    finally:
        if ours := [tab for tab in read_tabs(book.connection).values() if tab.title.endswith(tag)]:
            book.connection.update([{"deleteSheet": {"sheetId": tab.id}} for tab in ours])
