"""Typed text, cleared of the differences that nobody meant."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, time
from functools import lru_cache

from rules.words import clipped, listed
from sheets_sync.base import limits
from sheets_sync.base.addresses import without_addresses
from sheets_sync.books.table import Broken, Percent, Value

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
PLAIN_MARKS = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\xb4`", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\xab\xbb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u200c\u200d\ufe0e\ufe0f", "")
)
_DASHES = "-_.? "
_ZEROS = {"0", "none", "nil"}
NAMES_TOO = {"na", "none", "nil", "null", "nothing", "blank", "empty"}
"""The ways to write nothing that somebody, or something, might be called."""
_NOTHING = {*_ZEROS, *NAMES_TOO, "n/a", "n.a", "false", "tba", "tbc", "tbd"}


class Unreadable(Exception):
    """A cell cannot be understood. Whoever knows which cell makes a Problem of it."""

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.message, self.remedy = message, remedy

    def advise(self, further: str) -> "Unreadable":
        self.remedy += f" {further}"
        return self


@lru_cache(maxsize=1 << 14)
def tidy(text: str) -> str:
    """The text made fit to show: one space between words, and nothing invisible."""
    words = " ".join(_INVISIBLE.sub("", text).split())
    # Normalising a long run of accents is slow, and `as_text` refuses such a cell anyway.
    return words if len(words) > limits.CELL_CHARACTERS else unicodedata.normalize("NFC", words)


@lru_cache(maxsize=1 << 14)
def fold(text: str) -> str:
    """The text made fit to compare: case, quotes, dashes and Unicode forms make no difference."""
    plain = tidy(text)
    if len(plain) <= limits.CELL_CHARACTERS:
        plain = unicodedata.normalize("NFKC", plain.translate(PLAIN_MARKS))
    plain = plain.casefold()
    return " ".join(plain.split()).strip("'\" ").rstrip(".!,;: ") or plain.strip()


@lru_cache(maxsize=1 << 14)
def stem(text: str) -> str:
    """A looser `fold`, for fixed words: only letters and digits count, and plurals do not."""
    letters = "".join(filter(str.isalnum, fold(text)))
    singular = re.sub(r"(ie|y|(?<=[hsx])e)$", "", letters.rstrip("s"))
    return singular.rstrip("s") or letters


def as_text(value: Value) -> str:
    """What the cell shows, more or less."""
    match value:
        case str() if len(text := tidy(value)) <= limits.CELL_CHARACTERS:
            return text
        case str():
            message = f"This cell has more than the limit of {limits.CELL_CHARACTERS:,} characters."
            raise Unreadable(message, "Shorten it.")
        case bool():
            return str(value).upper()
        case Percent(points):
            return f"{points:g}%"
        case datetime():
            return value.isoformat(" ", "minutes").removesuffix(" 00:00")
        case time():
            return value.isoformat("seconds" if value.second else "minutes")
        case Broken(None):
            raise Unreadable(
                "This cell is a formula whose result is not saved in the file.",
                "Open the workbook in Excel or LibreOffice and save it, or type the value itself.",
            )
        case Broken(error):
            raise Unreadable(f"This cell shows {error}.", "Mend its formula, or type the value.")
    return str(value)


def clock_numbers(value: time) -> tuple[int, ...]:
    """What was typed, for a spreadsheet to make a time of it: 3:4 or 11:12:13."""
    numbers = value.hour, value.minute, value.second
    return numbers if value.second else numbers[:2]


def quoted(value: Value) -> str:
    """A cell as a problem shows it, to anyone."""
    text = without_addresses(tidy(value) if isinstance(value, str) else as_text(value))
    return f'"{clipped(text, 60)}"'


def is_dash(value: Value) -> bool:
    return isinstance(value, str) and not (value[:1].isalnum() or fold(value).strip(_DASHES))


@lru_cache(maxsize=1 << 14, typed=True)
def is_nothing(value: Value) -> bool:
    """Whether this stands for a blank, as do the 0 and FALSE that filling down leaves."""
    if isinstance(value, str):
        return fold(value).strip("()") in _NOTHING or is_dash(value)
    return isinstance(value, int) and not value


def is_zero(value: Value) -> bool:
    """Whether this way to write nothing is also an amount."""
    return fold(value) in _ZEROS if isinstance(value, str) else type(value) is int and not value


def nearest(text: str, candidates: Iterable[str], at_least: float = 0.6) -> str | None:
    """The candidate that is most like the text. It is for a suggestion, and never more."""
    return next(iter(_likeliest(text, candidates, at_least)), None)


def suggestion(text: str, candidates: Iterable[str], otherwise: str) -> str:
    """A question that names every candidate that the text could equally well mean."""

    def is_short_for(name: str) -> bool:
        """As "Chris H" is for Chris Hale."""
        return all(any(w.startswith(start) for w in words_of(name)) for start in words_of(text))

    names = list(candidates)
    matches = list(filter(is_short_for, names)) if words_of(text) else []
    if len(matches) < 2:
        matches = _likeliest(text, names, 0.6) or matches
    return f"Did you mean {listed(matches, 'or', most=5)}?" if matches else otherwise


def _likeliest(text: str, candidates: Iterable[str], at_least: float) -> list[str]:
    """The candidates that are most like the text, if they are alike enough."""
    from difflib import SequenceMatcher, get_close_matches

    known = {candidate: letters_of(candidate[:80]) for candidate in candidates}
    wanted = letters_of(text[:80])
    close = get_close_matches(wanted, set(known.values()), n=6, cutoff=at_least)
    likeness = {letters: SequenceMatcher(None, letters, wanted).ratio() for letters in close}
    best = {letters for letters in close if likeness[letters] == likeness[close[0]]}
    if not best and at_least < 0.8 and len(wanted) > 2:  # then one may begin the other
        long_enough = (letters for letters in known.values() if len(letters) > 2)
        best = {each for each in long_enough if each.startswith(wanted) or wanted.startswith(each)}
    return [candidate for candidate, letters in known.items() if letters in best]


@lru_cache(maxsize=1 << 12)
def words_of(text: str) -> tuple[str, ...]:
    """The first words of a name or title, without case, accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", fold(text[:200]))
    plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return tuple(re.findall(r"[^\W_]+", plain))


def letters_of(text: str) -> str:
    return "".join(words_of(text))


def or_if_meant(word: str) -> str:
    """R5: the other way out of a near miss."""
    return f"If it is meant, add {word} to the setting Different words."
