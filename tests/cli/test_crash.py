import json
import sys
from base64 import b64encode
from pathlib import Path

import pytest

from sheets_sync import cli
from sheets_sync.base import crash, secrets, variables

PASSWORD = "pa£s w\\d"
WEBHOOK = "https://discord.example/api/webhooks/1/tok-en-tok-en"
KEY = {"private_key": "made up for a test", "client_email": "job@club.example"}


@pytest.fixture
def crash_with(monkeypatch, capsys):
    """Runs a command that meets this error, and returns what it printed."""

    def run(error):
        def read_workbook(_):
            raise error

        monkeypatch.setattr("sheets_sync.campaign.campaign.Campaign.read", read_workbook)
        monkeypatch.setattr(sys, "argv", ["campaign", "status", "joura.xlsx"])
        with pytest.raises(SystemExit, match="2"):
            cli.main()
        return capsys.readouterr().err

    return run


def named_report(message):
    return Path(message.strip().partition(" the file ")[2])


def test_a_crash_names_a_file_with_its_traceback_and_cause(crash_with, home):
    error = KeyError("tile A3")
    error.__cause__ = ZeroDivisionError("no players")
    message = crash_with(error)
    assert "Traceback" not in message
    assert named_report(message).is_relative_to(home)
    report = named_report(message).read_text()
    assert "in read_workbook" in report
    assert report.index("ZeroDivisionError: no players") < report.index("KeyError: 'tile A3'")


@pytest.mark.parametrize(
    "leak",
    [
        PASSWORD,
        repr(PASSWORD.encode()),
        b64encode(PASSWORD.encode()).decode(),
        b64encode(f"\0me@club.example\0{PASSWORD}".encode()).decode(),
        "in-the-url",
        "for-replies",
        WEBHOOK.partition("example")[2],
        "taken over",
        KEY["private_key"][3:],
        json.dumps(KEY),
        "ya29.a0AfH6SMBx3kQ9vLr7TzW2pYc8NdE5uJ",
        repr(bytes(range(200, 232))),
    ],
)
def test_no_credential_is_in_the_report(crash_with, home, leak):
    secrets.add(b"taken over")
    (home / "key.json").write_text(json.dumps(KEY))
    saved = {
        variables.SMTP_URL: "smtp://me:in-the-url@mail.club.example",
        variables.IMAP_URL: "imaps://me:for-replies@mail.club.example",
        variables.SMTP_PASSWORD: PASSWORD,
        variables.DISCORD_URL: WEBHOOK,
        variables.KEY_FILE: "key.json",
    }
    variables.save(variables.env_file(), saved)
    error = RuntimeError("it failed")
    error.__context__ = ValueError(f"cannot use {leak}")
    message = crash_with(error)
    report = named_report(message).read_text("utf-8")
    assert leak not in message + report
    assert "ValueError: (Its message is left out" in report
    assert "RuntimeError: it failed" in report


def test_with_no_home_folder_the_traceback_is_printed(crash_with, home):
    home.touch()
    assert "KeyError: 'tile A3'" in crash_with(KeyError("tile A3"))


def test_only_the_latest_reports_are_kept(monkeypatch):
    monkeypatch.setattr(crash, "REPORTS_KEPT", 2)
    files = [crash.save(text) for text in "abc"]
    assert [file.exists() for file in files] == [False, True, True]
