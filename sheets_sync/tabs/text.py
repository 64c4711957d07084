"""Typed text, cleared of the differences that nobody meant."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, time
from functools import lru_cache

from sheets_sync.books.table import Broken, Percent, Value

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
_PLAIN_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\xb4`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\xab\xbb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u200c\u200d\ufe0e\ufe0f", "")
)
_DASHES = re.compile(r"[-_.? ]*")
_NOTHING = {"n/a", "n.a", "na", "none", "nil", "null", "nothing", "blank", "empty", "tbd", "tbc"}


class Unreadable(Exception):
    """A cell cannot be understood. Whoever knows which cell makes a Problem of it."""

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.message, self.remedy = message, remedy


@lru_cache(maxsize=1 << 14)
def tidy(text: str) -> str:
    """Fit to show: one space between words, and nothing invisible."""
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


@lru_cache(maxsize=1 << 14)
def fold(text: str) -> str:
    """Fit to compare: case, quotes, dashes and Unicode forms make no difference."""
    plain = unicodedata.normalize("NFKC", tidy(text).translate(_PLAIN_PUNCTUATION)).casefold()
    return " ".join(plain.split()).strip("'\" ").rstrip(".!,;: ") or plain.strip()


@lru_cache(maxsize=1 << 14)
def stem(text: str) -> str:
    """For the job's own words: only letters and digits count, and a plural is its singular."""
    letters = "".join(filter(str.isalnum, fold(text)))
    return re.sub(r"(ies|y|(?<=s)es|s)$", "", letters).rstrip("s") or letters


def as_text(value: Value) -> str:
    """What the cell shows, more or less."""
    match value:
        case str():
            return tidy(value)
        case bool():
            return str(value).upper()
        case Percent(points):
            return f"{points:g}%"
        case datetime():
            return value.isoformat(" ", "minutes").removesuffix(" 00:00")
        case time():
            return value.isoformat("minutes")
        case Broken(None):
            raise Unreadable(
                "This cell is a formula whose result is not saved in the file.",
                "Open the workbook in Excel or LibreOffice and save it, or type the value itself.",
            )
        case Broken(error):
            raise Unreadable(f"This cell shows {error}.", "Mend its formula, or type the value.")
    return str(value)


def quoted(value: Value) -> str:
    text = as_text(value)
    return f'"{text if len(text) <= 60 else text[:59] + "…"}"'


def is_dash(value: Value) -> bool:
    return isinstance(value, str) and _DASHES.fullmatch(fold(value)) is not None


def is_nothing(value: Value) -> bool:
    """Also the 0 or FALSE that a formula or tick box leaves when it is filled down."""
    if isinstance(value, str):
        return (
            is_dash(value) or fold(value).strip("()") in _NOTHING or fold(value) in ("0", "false")
        )
    return isinstance(value, int) and not value


def nearest(text: str, candidates: Iterable[str], at_least: float = 0.6) -> str | None:
    """For a suggestion, and never more than that."""
    from difflib import get_close_matches

    def bare(word: str) -> str:
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", fold(word[:80]))))

    known = {bare(candidate): candidate for candidate in candidates}
    wanted = bare(text)
    close = get_close_matches(wanted, known, n=1, cutoff=at_least) or [
        name
        for name in known
        if min(len(wanted), len(name)) > 2
        and at_least < 0.8
        and (name.startswith(wanted) or wanted.startswith(name))
    ]
    return known[close[0]] if close else None


def suggestion(text: str, candidates: Iterable[str], otherwise: str) -> str:
    match = nearest(text, candidates)
    return f"Did you mean {match}?" if match else otherwise
