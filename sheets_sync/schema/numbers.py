"""Numbers, turns, yes or no, and dice, as people write them and spreadsheets then mangle them."""

import re
from collections.abc import Mapping
from datetime import datetime, time

from rules.rows import EVERY_TURN
from sheets_sync.books.table import Percent, Value
from sheets_sync.schema.declarations import Context, Kind
from sheets_sync.schema.text import Unreadable, as_text, clock_numbers, fold, quoted, stem

_PICTURES = str.maketrans({picture: f" {face} " for face, picture in enumerate("⚀⚁⚂⚃⚄⚅", 1)})
_BETWEEN = re.compile(r"\b(and|then|rolled|2?d6)\b|[-+,;:/\u2044&|.()\[\]\s]")
_SPACED = re.compile(r"[1-6](( ?[+,&] ?| and | )[1-6])+( ?= ?\d+)?")
_DOUBLE = re.compile(r"double ([1-6])s?")
_WITH_TOTAL = (  # as in "3+4=7", "7 (3+4)" and "3 4 (7)"
    re.compile(r"(?P<faces>[^=]+)= ?(?P<total>\d+)"),
    re.compile(r"(?P<total>\d+) ?[=(](?P<faces>[^()=]+)\)?"),
    re.compile(r"(?P<faces>[^()]+)\((?P<total>\d+)\)"),
)


def _numbered(words: str, first: int) -> dict[str, int]:
    return {word: number for number, word in enumerate(words.split(), first)}


_COUNTING = {
    **_numbered("zero one two three four five six seven eight nine ten eleven twelve", 0),
    **_numbered("first second third fourth fifth sixth seventh eighth ninth tenth", 1),
}
_NUMBER_WORDS = _COUNTING | dict.fromkeys(("none", "nil", "no", "off", "never"), 0)
_COUNTED_THINGS = "point pt p xp mp turn round game tile edge st nd rd th"
_UNITS = {"": 1, "k": 1000, **{stem(unit): 1 for unit in _COUNTED_THINGS.split()}}
_NUMBER = re.compile(
    r"(?P<sign>[-+]|minus|plus)? ?(?P<digits>[.,]?\d[\d.,' ]{0,20}?|[a-z]++) ?\+? ?(?P<unit>[a-z]*)"
)
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,' ])\d{3}((?P=mark)\d{3})*)((?!(?P=mark))[.,]0+)?"
)
_PERCENTAGE = re.compile(r"\+?(?P<digits>[\d.,]{1,14}|[a-z]{1,9}?) ?(?P<sign>%|per ?cent|pct)?")

_TURN_NAMES = _COUNTING | _numbered("i ii iii iv v vi vii viii ix", 1) | {"setup": 0, "draft": 0}
_AROUND_A_TURN = re.compile(
    r"""\b(turn|week|round|game|wk|rd|number|no|[twr](?=[\d .]))\.?
    | [#:] | \([^()]*\) | \bof[ ]\d+ | (?<=\d)(st|nd|rd|th|[.,]0)\b""",
    re.VERBOSE,
)
_EVERY_TURN = re.compile(r"(all|every|each|any)( (turn|week|round)s?)?|always|standing|\*")

_YES = "yes y yeah yep yup true t x 1 on ja tak oui si sí wahr vrai ✓ ✔ √ ☑ ☒ ✅ 👍"
_NO = "no n nope nah none never false f 0 off nein nie nee nej non falsch faux ☐ ✗ ✘ ❌ 👎"
_ANSWERS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)
_SKIN_TONES = "".join(map(chr, range(0x1F3FB, 0x1F400)))


def whole(value: Value, low: int, high: int, units: Mapping[str, int] | None = None) -> int:
    """A whole number. `units` are words that may follow it, with what each multiplies it by."""
    for number in _amounts(value, units or {}):
        if low <= round(number, 9) <= high and round(number, 9) == round(number):
            return round(number)
    message = f"{quoted(value)} is not a whole number from {low:,} to {high:,}."
    raise Unreadable(message, "Type one that is.")


def decimal(value: Value, low: int, high: int) -> float:
    """A number that need not be whole, such as a score of 12.5."""
    for number in _amounts(value, {"vp": 1}):
        if low <= number <= high:
            return int(number) if number == int(number) else number
    message = f"{quoted(value)} is not a number from {low:,} to {high:,}."
    raise Unreadable(message, "Type one that is.")


def _amounts(value: Value, units: Mapping[str, int]) -> list[float]:
    """What a number, with any sign and unit, could mean. The likelier comes first."""
    if type(value) is int or type(value) is float:
        return [value]
    _refuse_date(value, "a number")
    factors = _UNITS | {stem(unit): factor for unit, factor in units.items()}
    text = fold(as_text(value)).lstrip("#=")
    match = _NUMBER.fullmatch(re.sub(r"^\((\d+)\)$", r"-\1", text))  # as accountants write it
    if not (match and (factor := factors.get(stem(match["unit"])))):
        return []
    sign = -1 if match["sign"] in ("-", "minus") else 1
    return [round(sign * reading * factor, 9) for reading in _readings(match["digits"].strip())]


def turn(value: Value) -> int:
    """A turn's number, or EVERY_TURN. Its column says whether the tab takes it."""
    if type(value) is int and 0 <= value <= 999:
        return value
    _refuse_date(value, "a turn")
    text = fold(as_text(value))
    if _EVERY_TURN.fullmatch(text):
        return EVERY_TURN
    number = _AROUND_A_TURN.sub("", text).strip(" -")
    if re.fullmatch(r"\d{1,3}", number) and not text.startswith("-"):
        return int(number)
    if (word := re.sub("[- ]", "", number)) in _TURN_NAMES:
        return _TURN_NAMES[word]
    remedy = "Type the turn's number, as shown on This turn."
    raise Unreadable(f"{quoted(value)} is not a turn.", remedy)


def percent(value: Value, high: int) -> float:
    _refuse_date(value, "a percentage")
    match = _PERCENTAGE.fullmatch(fold(as_text(value)))
    readings = _readings(match["digits"]) if match else []
    in_range = [reading for reading in readings if reading <= high]
    if not (match and in_range):
        message = f"{quoted(value)} is not a percentage from 0 to {high}."
        raise Unreadable(message, "Type one such as 5%.")
    number = round(value.points if isinstance(value, Percent) else in_range[0], 6)
    if 0 < number < 1 and not match["sign"]:
        message = f"{number:g} could mean {number:g}% or {number * 100:g}%."
        raise Unreadable(message, "Type it with a % sign.")
    return int(number) if number == int(number) else number


def yes_or_no(value: Value, also_yes: tuple[str, ...] = ()) -> bool:
    word = fold(as_text(value)).rstrip(_SKIN_TONES)
    if word in _ANSWERS or word in also_yes:
        return _ANSWERS.get(word, True)
    raise Unreadable(f"{quoted(value)} is neither yes nor no.", "Type yes or no.")


def is_yes_or_no(value: Value) -> bool:
    """Whether this is a word for yes or no, or a tick box."""
    return isinstance(value, str | bool) and fold(str(value)).rstrip(_SKIN_TONES) in _ANSWERS


def _readings(digits: str) -> list[float]:
    """What the digits could mean, the likelier first: "1,500" is 1500 before it is 1.5."""
    if digits in _NUMBER_WORDS:
        return [_NUMBER_WORDS[digits]]
    grouped = _GROUPED.fullmatch(digits)
    readings = [float(re.sub(r"\D", "", grouped["whole"]))] if grouped else []
    if re.fullmatch(r"\d*[.,]?\d+", digits):
        readings.append(float(digits.replace(",", ".")))
    return readings


def _refuse_date(value: Value, wanted: str) -> None:
    if isinstance(value, datetime | time):
        raise Unreadable(
            f"The spreadsheet holds a date or time here ({as_text(value)}), not {wanted}.",
            "Format the cell as plain text, and type it again.",
        )


def faces(value: Value, *, in_pairs: bool) -> tuple[int, ...]:
    """The faces that were rolled. `in_pairs` is for 2D6, where a lone number might be the total."""
    if isinstance(value, datetime):
        return _from_date(value, in_pairs=in_pairs)
    typed = " ".join(map(str, clock_numbers(value))) if isinstance(value, time) else as_text(value)
    text, total = _DOUBLE.sub(r"\1 \1", fold(typed)).translate(_PICTURES), None
    if match := next(filter(None, (form.fullmatch(text) for form in _WITH_TOTAL)), None):
        text, total = match["faces"], int(match["total"])
    numbers = _BETWEEN.sub(" ", text).split()
    if in_pairs and total is None and re.fullmatch("[2-9]|1[0-2]", " ".join(numbers)):
        raise Unreadable(
            f"{quoted(value)} could be a total, which would not show a double.",
            "Type both faces with a space between, such as 3 4.",
        )
    digits = "".join(numbers)
    if not re.fullmatch("[1-6]{1,200}", digits):
        raise Unreadable(f"{quoted(value)} is not dice.", "Type each face, 1 to 6, such as 3 4.")
    rolled = tuple(map(int, digits))
    if total not in (None, sum(rolled)):
        raise Unreadable(f"{quoted(value)} does not add up.", "Type only the faces, such as 3 4.")
    return rolled


def are_spaced(value: Value, _: Context) -> bool:
    """Whether these are written as only dice would be: 3-1 or 31 could as well be a score."""
    return isinstance(value, str) and _SPACED.fullmatch(fold(value)) is not None


def _two_faces(value: Value, _: Context) -> tuple[int, ...]:
    rolled = faces(value, in_pairs=True)
    if len(rolled) != 2:
        raise Unreadable(
            f"{quoted(value)} is not two dice.",
            "Type the two faces of the conquest roll. A counter-roll goes on the Dice tab.",
        )
    return rolled


def _from_date(value: datetime, *, in_pairs: bool) -> tuple[int, ...]:
    """The faces behind a date. A typed 3-4 is in March or April, which for 2D6 is all one."""
    rolled = tuple(sorted((value.day, value.month)))
    has_more_faces = value.year < 2007 or value.time() != time()
    is_in_order = in_pairs or value.day == value.month
    if max(rolled) <= 6 and is_in_order and not has_more_faces:
        return rolled
    raise Unreadable(
        f"The spreadsheet turned these dice into a date ({as_text(value)}).",
        "Type the faces again with spaces between, such as 3 4.",
    )


TWO_FACES = Kind("two faces", _two_faces, as_text=True, is_telltale=are_spaced)
