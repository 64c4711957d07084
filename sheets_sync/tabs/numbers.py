"""Numbers, turns, percentages and yes or no, in the ways that people write them."""

import re
from collections.abc import Mapping
from datetime import datetime, time

from rules.rows import EVERY_TURN
from sheets_sync.books.table import Percent, Value
from sheets_sync.tabs.text import Unreadable, as_text, fold, quoted, stem

_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth"
_NUMBER_WORDS = {
    **{word: n for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split())},
    **dict.fromkeys(("none", "nil", "no", "off", "never"), 0),
}
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5, "vi": 6, "vii": 7, "viii": 8, "ix": 9}
_COUNTED_THINGS = "point pt p xp mp turn game tile edge st nd rd th"
_UNITS = {"": 1, "k": 1000, **{stem(unit): 1 for unit in _COUNTED_THINGS.split()}}
_NUMBER = re.compile(r"([-+]?) ?(\d[\d.,' ]{0,20}?|[a-z]+\b) ?\+? ?([a-z]*)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*")
_TURN_WORDS = re.compile(
    r"\b(play-?off|turn|week|round|game|wk|rd|no|[twr](?=[\d ]))\.?|[#:]|\(.*\)|\bof \d+"
)
_EVERY_TURN = {"all", "all turns", "every", "every turn", "each", "each turn", "any", "always", "*"}
_YES = "yes y yeah yep yup true t x 1 on ja oui si sí wahr vrai ✓ ✔ ☑ ☒ ✅ 👍 massacre conceded"
_NO = "no n nope nah false f 0 off nein non falsch faux ☐ ✗ ✘ ❌ 👎"


def whole(value: Value, low: int, high: int, units: Mapping[str, int] | None = None) -> int:
    """`units` are words that may follow the number, with what each multiplies it by."""
    _refuse_date(value, "a number")
    known_units = _UNITS | {stem(unit): factor for unit, factor in (units or {}).items()}
    text = re.sub(r"^\((\d+)\)$", r"-\1", fold(as_text(value)).lstrip("#="))
    match = _NUMBER.fullmatch(text)
    if match and stem(match[3]) in known_units:
        sign = -1 if match[1] == "-" else 1
        for number in _readings(match[2].strip(), is_typed=isinstance(value, str)):
            number *= sign * known_units[stem(match[3])]
            if number == int(number) and low <= number <= high:
                return int(number)
    raise Unreadable(
        f"{quoted(value)} is not a whole number from {low} to {high:,}.", "Type one that is."
    )


def turn(value: Value) -> int:
    """Any number, or EVERY_TURN. Whether the tab takes it is for its column to say."""
    _refuse_date(value, "a turn")
    text = fold(as_text(value))
    if text in _EVERY_TURN or stem(text) in ("allweek", "everyweek", "standing"):
        return EVERY_TURN
    if stem(text) in ("setup", "draft"):
        return 0
    number = _TURN_WORDS.sub("", text).strip(" -")
    try:
        if re.fullmatch(r"-\s*\d+|\d+[.,]\d{3}", text):
            raise Unreadable("", "")
        return _ROMAN.get(number) or whole(number, 0, 999)
    except Unreadable:
        raise Unreadable(
            f"{quoted(value)} is not a turn.", "Type the turn's number, as shown on This turn."
        ) from None


def percent(value: Value, high: int) -> float:
    _refuse_date(value, "a percentage")
    text = fold(as_text(value))
    match = re.fullmatch(r"\+?(\d{0,4}[.,]?\d{1,9}|[a-z]+?) ?(%|per ?cent|pct)?", text)
    readings = _readings(match[1], is_typed=False) if match else []
    if not (match and readings and readings[0] <= high):
        raise Unreadable(
            f"{quoted(value)} is not a percentage from 0 to {high}.", "Type one such as 5%."
        )
    number = round(value.points if isinstance(value, Percent) else readings[0], 6)
    if 0 < number < 1 and not match[2]:
        raise Unreadable(
            f"{number:g} could mean {number:g}% or {number * 100:g}%.", "Type it with a % sign."
        )
    return int(number) if number == int(number) else number


def yes_or_no(value: Value) -> bool:
    word = fold(as_text(value))
    if word in _YES.split() or word in _NO.split():
        return word in _YES.split()
    raise Unreadable(f"{quoted(value)} is neither yes nor no.", "Type yes or no.")


def _readings(digits: str, *, is_typed: bool) -> list[float]:
    """The likelier first: typed "1,500" is fifteen hundred before it is one and a half."""
    if digits in _NUMBER_WORDS:
        return [_NUMBER_WORDS[digits]]
    readings = []
    if is_typed and _GROUPED.fullmatch(digits):
        readings.append(float(re.sub(r"\D", "", digits)))
    elif is_typed and re.fullmatch(r"\d{1,3}(,\d{3})+\.0+|\d{1,3}(\.\d{3})+,0+", digits):
        readings.append(float(re.sub(r"[.,]0+$|\D", "", digits)))
    if re.fullmatch(r"\d*[.,]?\d+", digits):
        readings.append(float(digits.replace(",", ".")))
    return readings


def _refuse_date(value: Value, wanted: str) -> None:
    if isinstance(value, datetime | time):
        raise Unreadable(
            f"The spreadsheet holds a date or time here ({as_text(value)}), not {wanted}.",
            "Format the cell as plain text, and type it again.",
        )
