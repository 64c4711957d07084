"""Small pieces of English that sentences share, and the grouping of what they list."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
KeyT = TypeVar("KeyT")

_LABEL = re.compile(r"\d+|\b(?:[^\W\d]|[ivxIVX]+)\b|(?<=[a-z])[A-Z]\b")
"""A numeral or a lone letter, as in Team 2, Legion IV or Team B."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """1 tile, 2 tiles."""
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def some(number: int, noun: str) -> str:
    """A count in words: no tiles, 1 tile, 2 tiles."""
    return counted(number, noun) if number else f"no {noun}s"


def listed(items: Iterable[object], last: str = "and", most: int | None = None) -> str:
    """Ann, Bob and Cat."""
    words = [str(item) for item in items]
    if most is not None and len(words) > most + 1:
        words[most:] = [f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def grouped(items: Iterable[T], key: Callable[[T], KeyT]) -> defaultdict[KeyT, list[T]]:
    """The items under their keys, both in the order in which they came."""
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def without(items: Iterable[T], others: Iterable[T], likeness: Callable[[T], object]) -> list[T]:
    """The items that are left when each of the others has cancelled one that is like it."""
    unmatched, left = Counter(map(likeness, others)), []
    for item in items:
        unmatched[likeness(item)] -= 1
        if unmatched[likeness(item)] < 0:
            left.append(item)
    return left


def clipped(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def to_roll(total: int, dice: int) -> str:
    """What dice must show: "6+ on 2D6", "4+ on a D6"."""
    return f"{total}+ on {'a ' if dice == 1 else dice}D6"


def figure(number: int) -> str:
    """A number with a true minus sign."""
    return str(number).replace("-", "−")


def signed(number: int) -> str:
    return f"−{-number}" if number < 0 else f"+{number}"


def ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{ending}"


def turn_name(turn: int) -> str:
    return f"turn {turn}" if turn else "set-up"


def is_near_miss(one: str, other: str) -> bool:
    """Whether either could be a slip for the other, whatever their case.

    That is so if they begin alike, one has four letters or more, and they differ by a letter added,
    dropped or changed, or by two neighbours swapped. Team A is no slip for Team B.
    """
    shorter, longer = sorted((one.casefold(), other.casefold()), key=len)
    if shorter == longer or len(longer) < 4 or shorter[:1] != longer[:1]:
        return False
    if len(longer) - len(shorter) > 1 or _without_labels(one) == _without_labels(other):
        return False
    at = next((at for at, letter in enumerate(shorter) if letter != longer[at]), len(shorter))
    is_added = shorter[at:] == longer[at + 1 :]
    is_changed = shorter[at + 1 :] == longer[at + 1 :]
    is_swapped = shorter[at:] == longer[at : at + 2][::-1] + longer[at + 2 :]
    return is_added or is_changed or is_swapped


def _without_labels(name: str) -> str:
    return _LABEL.sub("", name).casefold()


def is_the_same_word(one: str, other: str) -> bool:
    """Whether they differ in no more than case, spaces at the ends, and a plural s."""
    return len({word.strip().casefold().removesuffix("s") for word in (one, other)}) == 1


def renamed_or_gone(word: str, tab: str) -> str:
    """R7: the ways out, for a word that the rules no longer have."""
    return (
        f"If it has a new name, type {word} beside that on {tab}, in a column titled Was. To drop "
        f"it, add {word}: gone to the setting Different words."
    )
