"""Fixtures that start the loopback Sheets server."""

import json

import pytest


@pytest.fixture
def google(home, tmp_path, monkeypatch):
    """The server, with the job's key file and every variable pointing at it.

    See `Google` for calls and faults, and `Sheet` for what people do in a browser.
    """
    from tests.servers.sheets.server import Google

    with Google() as server:
        server.key_file = tmp_path / "google-key.json"
        server.key_file.write_text(json.dumps(server.tokens.key_file()))
        monkeypatch.setenv("GOOGLE_APPLICATION_CREDENTIALS", str(server.key_file))
        monkeypatch.setenv("CAMPAIGN_SHEETS_URL", server.url)
        for name in ("HOME", "APPDATA"):  # where gspread would find the developer's own key
            monkeypatch.setenv(name, str(tmp_path / "user"))
        monkeypatch.setattr("sheets_sync.books.google.connection.FIRST_WAIT_SECONDS", 0)
        yield server


@pytest.fixture
def sheet(google):
    """An empty sheet that the organiser has shared with the job and the players."""
    return google.new_sheet()
