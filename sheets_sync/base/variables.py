"""The variables that set this computer up, and the `campaign.env` files that keep them.

The home folder's file serves every campaign. A workbook's own folder may have one too, which beats
it, and the environment beats both.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from sheets_sync.base import home
from sheets_sync.base.errors import Unusable

if TYPE_CHECKING:
    from dotenv.parser import Binding

SECRET = "CAMPAIGN_SECRET"
KEY_FILE = "GOOGLE_APPLICATION_CREDENTIALS"
SHEETS_URL = "CAMPAIGN_SHEETS_URL"
SMTP_URL = "CAMPAIGN_SMTP_URL"
SMTP_PASSWORD = "CAMPAIGN_SMTP_PASSWORD"
MAIL_FROM = "CAMPAIGN_MAIL_FROM"
IMAP_URL = "CAMPAIGN_IMAP_URL"
IMAP_PASSWORD = "CAMPAIGN_IMAP_PASSWORD"
DISCORD_URL = "CAMPAIGN_DISCORD_URL"
NAMES = (
    SECRET,
    KEY_FILE,
    IMAP_URL,
    IMAP_PASSWORD,
    SHEETS_URL,
    SMTP_URL,
    SMTP_PASSWORD,
    MAIL_FROM,
    DISCORD_URL,
)

_IN_QUOTES = re.compile(r"""=[ \t]*(["'])(.*?)\1\s*(#.*)?\s*\Z""")
_ESCAPED_CONTROL = re.compile(r"[\a\b\f\n\r\t\v]")
_NETWORK_PATH = re.compile(r"\\\\[^\\]")

_once_applied: set[tuple[str, str]] = set()


def env_file(folder: Path | None = None) -> Path:
    """The `campaign.env` of a workbook's folder, or else of the home folder."""
    return (folder or home.folder()) / "campaign.env"


def read(file: Path) -> dict[str, str]:
    """The variables in one file. A key file with a relative path is looked for beside it."""
    values = {line.key: _value(line) for line in _lines(file) if line.key in NAMES}
    if key_file := values.get(KEY_FILE):
        values[KEY_FILE] = str(file.parent / os.path.expanduser(key_file))  # noqa: PTH111
    return values


def saved(book_folder: Path | None = None) -> dict[str, str]:
    """The variables that the files give a workbook. A blank in its own file switches one off."""
    return {name: value for file in _files(book_folder) for name, value in read(file).items()}


def unsaved(book_folder: Path | None = None) -> list[str]:
    """The variables that only this terminal has, and that a scheduled run will not see."""
    own, shared = saved(book_folder), saved()
    return [n for n in NAMES if os.environ.get(n, "") not in ("", own.get(n), shared.get(n))]


def ignored_lines(book_folder: Path | None = None) -> Iterator[str]:
    """A sentence for each mistyped line of the files. None quotes it, as it may hold a password."""
    for file in _files(book_folder):
        for line in _lines(file):
            is_meant_for_us = (line.key or "").upper().startswith("CAMPAIGN")
            if line.error or (is_meant_for_us and line.key not in NAMES):
                text = line.original.string
                blank_lines = text.removesuffix(text.lstrip()).count("\n")
                yield (
                    f"Line {line.original.line + blank_lines} of {file} is ignored. "
                    f"Write it as NAME='value', where NAME is one of {', '.join(NAMES)}."
                )


def save(file: Path, values: Mapping[str, str]) -> None:
    """Set these variables in a file that only its owner can read, keeping its other lines."""
    text = ""
    for name, value in values.items():
        escaped = value.replace("\\", "\\\\").replace("'", "\\'")
        text += f"{name}='{escaped}'\n"
    # The old lines go last, as one with an unclosed quote would swallow the line after it.
    text += "".join(line.original.string for line in _lines(file) if line.key not in values)
    home.write(file, text.encode(errors="replace"))


def loaded(book_folder: Path | None = None) -> AbstractContextManager[None]:
    """Fill the gaps in the environment from the files, for the length of a `with` block."""
    values = saved(book_folder)
    return applied({name: values[name] for name in values if not os.environ.get(name)})


@contextmanager
def applied(values: Mapping[str, str]) -> Iterator[None]:
    """Put these in the environment for the length of a `with` block. A blank unsets one."""
    before = {name: os.environ.get(name, "") for name in values}
    _once_applied.update(values.items())
    try:
        _set(values)
        yield
    finally:
        _set(before)


def values_met(*names: str) -> set[str]:
    """Every value that these variables have had in this process."""
    pairs = (*_once_applied, *os.environ.items())
    return {value for name, value in pairs if name in names and value}


def _set(values: Mapping[str, str]) -> None:
    for name, value in values.items():
        if value:
            os.environ[name] = value
        else:
            os.environ.pop(name, None)


def _files(book_folder: Path | None) -> list[Path]:
    return [env_file(), env_file(book_folder)] if book_folder else [env_file()]


def _lines(file: Path) -> list["Binding"]:
    if not os.path.isfile(file):  # noqa: PTH113 - Path.is_file raises in a shut folder
        return []
    from dotenv.parser import parse_stream

    try:
        with home.on_disk():
            text = file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise Unusable(
            f"{file} is not saved as UTF-8. Open it in a text editor, choose Save As, and pick "
            "UTF-8 as its encoding."
        ) from None
    return list(parse_stream(StringIO(text)))


def _value(line: "Binding") -> str:
    r"""A line's value, which is taken as typed where its backslashes cannot be meant as escapes.

    Read as escapes, they would turn the \b of "C:\Users\bob" into a backspace. A secret is never
    reread like this, as campaigns are signed with whatever it first came out as.
    """
    value = line.value or ""
    quoted = _IN_QUOTES.search(line.original.string)
    if not quoted or line.key == SECRET:
        return value
    typed = quoted[2]
    is_network_path = line.key == KEY_FILE and _NETWORK_PATH.match(typed)
    return typed if is_network_path or _ESCAPED_CONTROL.search(value) else value
