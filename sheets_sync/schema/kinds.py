"""The kinds of cell for text, numbers, turns and fixed words."""

import re
from collections.abc import Mapping

from rules.rows import EVERY_TURN
from rules.words import listed
from sheets_sync.books.table import Broken, Value
from sheets_sync.schema import numbers
from sheets_sync.schema.declarations import Context, Kind, Listing
from sheets_sync.schema.text import Unreadable, as_text, fold, nearest, quoted, stem, tidy

_FORMS = "https://docs.google.com/forms/"
# No dot in the path, since a browser would follow ".." out of the forms.
_FORM_LINK = re.compile(re.escape(_FORMS) + r"[\w/-]+(\?[^\s<>\"\\]*)?", re.ASCII)
_GAP = re.compile(r"\n{3,}")
_NO_TURN = {"none", "nil", "no", "never", "start", "end"}
_NO_NUMBER = {
    *("none", "nil", "no", "off", "never", "no limit", "unlimited", "any", "∞"),
    *("no roll", "auto", "automatic"),
}


def text(longest: int) -> Kind:
    """One line of text."""

    def read(value: Value, _: Context) -> str:
        if len(typed := as_text(value)) > longest:
            raise Unreadable(f"{quoted(value)} is too long.", f"Keep it to {longest} characters.")
        return typed

    return Kind("text", read, as_text=True)


def prose(longest: int) -> Kind:
    """Text that keeps its line breaks, and is cut short if it is too long."""

    def read(value: Value, context: Context) -> str | None:
        if isinstance(value, Broken):
            return None
        typed = value if isinstance(value, str) else as_text(value)
        lines = "\n".join(map(tidy, typed[: 2 * longest].splitlines()))
        text = context.players.without_contacts(_GAP.sub("\n\n", lines).strip())
        is_whole = len(text) <= longest and len(typed) <= 2 * longest
        return text if is_whole else f"{text[: longest - 1].rstrip()}…"

    return Kind("text", read, as_text=True)


def whole(low: int, high: int, units: Mapping[str, int] | None = None) -> Kind:
    takes = f"{low:,} to {high:,}"
    return Kind(takes, lambda value, _: numbers.whole(value, low, high, units), reads_zero=low <= 0)


def whole_or_blank(low: int, high: int, units: Mapping[str, int] | None = None) -> Kind:
    """A number for a limit or a roll, where "none" says that there is no such thing."""

    def read(value: Value, _: Context) -> int | None:
        text = fold(as_text(value))
        is_none = text in _NO_NUMBER or (text == "0" and low != 0)
        return None if is_none else numbers.whole(value, low, high, units)

    return whole(low, high, units)._replace(read=read)


def decimal(low: int, high: int) -> Kind:
    return Kind("a number", lambda value, _: numbers.decimal(value, low, high), reads_zero=True)


def percent(high: int = 100) -> Kind:
    return Kind(f"0 to {high}%", lambda value, _: numbers.percent(value, high), reads_zero=True)


def percent_cap(high: int) -> Kind:
    def read(value: Value, _: Context) -> float:
        number = numbers.percent(value, high)
        if number == 0 and fold(as_text(value)) in ("none", "no", "off", "never"):
            message = f"{quoted(value)} could mean no cap, or a cap of nothing."
            raise Unreadable(message, f"Type {high}% or 0%.")
        return number

    return percent(high)._replace(read=read)


def yes_no(*also_yes: str) -> Kind:
    """Yes or no. A column's own word, typed in it, is a yes."""
    return Kind("yes or no", lambda value, _: numbers.yes_or_no(value, also_yes), ("yes", "no"))


def choice(*words: str, **synonyms: str) -> Kind:
    """One of these words. `synonyms` give further ways to write them."""
    known = {stem(word): word for word in words} | {stem(s): word for s, word in synonyms.items()}

    def read(value: Value, _: Context) -> str:
        if word := known.get(stem(as_text(value))):
            return word
        remedy = f"Type {listed(words, 'or')}."
        if meant := nearest(as_text(value), words):
            remedy = f"Did you mean {meant}? {remedy}"
        raise Unreadable(f"{quoted(value)} is not understood here.", remedy)

    return Kind(listed(words, "or"), read, choices=words)


def spelt_alike(group: str) -> Kind:
    """Free text that is spelt throughout as it was first: "imperium" is "Imperium"."""

    def read(value: Value, context: Context) -> str:
        typed: str = NAME.read(value, context)
        key = stem(typed) if group == "feature" else fold(typed)
        if group == "army":
            context.chosen.append((group, typed))
        return context.spellings.setdefault(group, {}).setdefault(key, typed)

    return Kind("text", read, as_text=True)


def turn(*, lowest: int, standing: bool = False) -> Kind:
    def read(value: Value, _: Context) -> int:
        number = numbers.turn(value)
        if number >= lowest or (standing and number == EVERY_TURN):
            return number
        message = f"Turn {quoted(value)} cannot be used on this tab."
        raise Unreadable(message, f"Type a number from {lowest} up.")

    takes = f"a turn from {lowest}{', or all' if standing else ''}"
    choices: Listing = "all turns" if standing else "turns" if lowest else "setup turns"
    return Kind(takes, read, choices, reads_zero=True)


def _until_turn(value: Value, context: Context) -> int | None:
    last, first = _optional_turn(value, context), context.row.get("from_turn", 0)
    if last is not None and last < first:
        message = f"This row would end with turn {last}, before it begins with turn {first}."
        raise Unreadable(message, "Change one of the two.")
    return last


def _optional_turn(value: Value, _: Context) -> int | None:
    number = EVERY_TURN if fold(as_text(value)) in _NO_TURN else numbers.turn(value)
    return None if number == EVERY_TURN else number


def pieces_of(value: Value, between: str = "[,;\n]") -> tuple[str, ...]:
    """The texts that a cell lists, with something that matches this pattern between them."""
    pieces = re.split(between, value if isinstance(value, str) else as_text(value))
    return tuple(filter(None, map(as_text, pieces)))


def _form_link(value: Value, _: Context) -> str:
    """Any player can edit Settings, so a link to anywhere else is never passed on."""
    link = as_text(value)
    if _FORM_LINK.fullmatch(link):
        return link
    raise Unreadable(
        f"This is not a link under {_FORMS}, so it is not used.",
        'In the form, choose "Pre-fill form", and paste the whole link that it gives.',
    )


NAME = text(60)
HOURS = whole(0, 24 * 366, {"hour": 1, "hr": 1, "h": 1, "day": 24})
FORM_LINK = Kind("a link to a Google Form", _form_link, as_text=True)
WORDS = Kind("words, with commas between", lambda value, _: pieces_of(value), as_text=True)
YES_NO = yes_no()
OPTIONAL_TURN = Kind("a turn", _optional_turn, reads_zero=True)
UNTIL_TURN = OPTIONAL_TURN._replace(read=_until_turn)
