"""Making text fit: how much room it takes in a cell, and shortening a name to its initials.

Spreadsheets do not fit a merged cell's row to its text, and some do not fit any row of a file
that they did not write. So campaign works out its own heights, erring on the roomy side.
"""

from functools import lru_cache
from itertools import chain, count
from math import ceil

PADDING = 10
TALLEST_ROW = 545  # Excel's limit of 409 points
_PIXELS_PER_POINT = 4 / 3
_LINE_SPACING = 1.22
# Hinting and stand-in fonts widen text a little.
_ROOMY, _ROOMY_BOLD = 1.05, 1.12
_EMS = {
    character: ems
    for characters, ems in (
        (" \N{NO-BREAK SPACE}!',./:;I[]fijlt|", 0.28),
        ('"()-`r', 0.34),
        ("Jcksvxyz", 0.5),
        ("mM%", 0.86),
        ("w", 0.73),
        ("W@жмфшщыюЖМФШЩЫЮ", 1.0),
    )
    for character in characters
}
"""Arial's widths, where they are far from the usual for the letter's case."""


def text_width(text: str, size: int = 10, *, bold: bool = False) -> int:
    """The width of one line of text, in pixels."""
    return ceil(_ems(text) * _scale(size, bold))


@lru_cache(maxsize=4096)
def height_for(
    text: str, width: int, size: int = 10, *, bold: bool = False, padding: int = 3
) -> int:
    """The height of a row that shows all of `text`, wrapped in a cell of this width."""
    room = max(2.0, (width - PADDING) / _scale(size, bold))
    lines = sum(_lines(paragraph, room) for paragraph in text.split("\n"))
    height = ceil(lines * size * _PIXELS_PER_POINT * _LINE_SPACING)
    return min(TALLEST_ROW, height + padding)


def _lines(paragraph: str, room: float) -> int:
    """How many lines a paragraph wraps to, where each is `room` ems wide."""
    lines, used, space = 1, 0.0, _EMS[" "]
    for word in map(_ems, paragraph.split(" ")):
        if used and used + word > room:
            lines, used = lines + 1, 0.0
        if word > room:
            lines, word = lines + int(word // room), word % room
        used += word + space
    return lines


def _scale(size: int, bold: bool) -> float:
    return size * _PIXELS_PER_POINT * (_ROOMY_BOLD if bold else _ROOMY)


@lru_cache(maxsize=1 << 15)
def _ems(text: str) -> float:
    return sum([_EMS.get(character) or _usual_ems(character) for character in text])


def _usual_ems(character: str) -> float:
    if character >= "←":  # symbols and East Asian scripts
        return 1.0
    return 0.72 if character.isupper() else 0.56


def initials_of(name: str, taken: set[str]) -> str:
    """Two letters of the name that are not taken yet, or else one and a number. It takes them."""
    letters = [letter for letter in name.upper() if letter.isalnum()] or ["?"]
    later_words = [word[0] for word in name.upper().split()[1:] if word[0].isalpha()]
    later_letters = [letter for letter in letters[1:] if letter.isalpha()] or [""]
    seconds = chain(later_words, later_letters, map(str, count(len(taken) + 1)))
    initials = next(letters[0] + second for second in seconds if letters[0] + second not in taken)
    taken.add(initials)
    return initials
