import os

import pytest
from hypothesis import given, strategies

from sheets_sync.base import variables
from sheets_sync.base.errors import Unusable
from sheets_sync.base.variables import DISCORD_URL, KEY_FILE, MAIL_FROM, SECRET, SMTP_PASSWORD


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "campaign.env"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_campaign_env_is_read_as_editors_save_it(home, file, encoding):
    lines = [
        "CAMPAIGN_SMTP_PASSWORD='a ${b} #c'",
        "# the key",
        "export GOOGLE_APPLICATION_CREDENTIALS = key.json",
        "PATH=/nowhere",
    ]
    file.write_bytes("\r\n".join(lines).encode(encoding))
    assert variables.saved() == {SMTP_PASSWORD: "a ${b} #c", KEY_FILE: str(home / "key.json")}
    assert list(variables.ignored_lines()) == []


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r'"C:\Users\bob\key.json"', r"C:\Users\bob\key.json"),
        (r'"C:\new\table\a.json"  # "mine"', r"C:\new\table\a.json"),
        (r'"C:\\Users\\bob\\key.json"', r"C:\Users\bob\key.json"),
        (r"'C:\Users\bob\key.json'", r"C:\Users\bob\key.json"),
        (r"C:\Users\bob\key.json", r"C:\Users\bob\key.json"),
        (r'"\\nas\club\key.json"', r"\\nas\club\key.json"),
        (r"'\\nas\club\key.json'", r"\\nas\club\key.json"),
        (r'"\\\\nas\\club\\key.json"', r"\\nas\club\key.json"),
    ],
)
def test_a_windows_path_is_read_as_it_was_meant(home, file, typed, meant):
    file.write_bytes(f"\r\n{KEY_FILE}={typed}\r\n".encode())
    assert variables.saved()[KEY_FILE] == str(home / meant)


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        (SMTP_PASSWORD, r'"up\to\both"', r"up\to\both"),
        (SMTP_PASSWORD, r'"\night\r"', r"\night\r"),
        (SMTP_PASSWORD, r'"\\a \"b\""', r'\a "b"'),
        (SMTP_PASSWORD, r"'it\'s'", "it's"),
        (SECRET, r'"signed\twith"', "signed\twith"),
    ],
)
def test_escapes_that_worked_still_do(file, name, typed, meant):
    file.write_text(f"{name}={typed}")
    assert variables.saved()[name] == meant


def test_the_environment_beats_the_workbooks_file_which_beats_the_homes(home, monkeypatch):
    variables.save(variables.env_file(), dict.fromkeys(variables.NAMES[2:], "home"))
    variables.save(
        variables.env_file(home / "book"),
        {MAIL_FROM: "book", SMTP_PASSWORD: "book", DISCORD_URL: ""},
    )
    monkeypatch.setenv(MAIL_FROM, "typed")
    with variables.loaded(home / "book"):
        found = [os.environ.get(name) for name in variables.NAMES[5:]]
        assert found == ["home", "book", "typed", None]
        assert variables.unsaved(home / "book") == [MAIL_FROM]
    assert [name for name in variables.NAMES if name in os.environ] == [MAIL_FROM]


@given(password=strategies.text(" \\'\"#$=nbé{}", max_size=8))
def test_saving_keeps_other_lines_and_gives_back_any_password(file, password):
    file.write_text(f"# mine\n{SMTP_PASSWORD}=old\n{MAIL_FROM}=me@club.example\nSLIP='")
    variables.save(file, {SMTP_PASSWORD: password})
    assert variables.saved() == {SMTP_PASSWORD: password, MAIL_FROM: "me@club.example"}
    assert "\n# mine\n" in file.read_text("utf-8")
    assert os.name == "nt" or file.stat().st_mode & 0o777 == 0o600


def test_mistyped_lines_are_named_but_not_quoted(file):
    file.write_text(f"# mail\n\nCAMPAIGN_SMTP_PASWORD=hunter2\n{SMTP_PASSWORD}='hunter2\n")
    warnings = list(variables.ignored_lines())
    assert [warning[:6] for warning in warnings] == ["Line 3", "Line 4"]
    assert "hunter2" not in str(warnings)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_that_is_not_utf_8_is_refused_and_left_as_it_is(file, encoding):
    data = f"{SMTP_PASSWORD}=£5".encode(encoding)
    file.write_bytes(data)
    for use in (variables.saved, lambda: variables.save(file, {MAIL_FROM: "me@club.example"})):
        with pytest.raises(Unusable, match=r"campaign\.env is not saved as UTF-8"):
            use()
    assert file.read_bytes() == data
