"""Dice, in the ways that people write them and that spreadsheets then mangle them."""

import re
from datetime import datetime, time

from sheets_sync.books.table import Value
from sheets_sync.tabs.text import Unreadable, as_text, fold, quoted

_PICTURES = str.maketrans({picture: f" {face} " for face, picture in enumerate("⚀⚁⚂⚃⚄⚅", 1)})
_BETWEEN = re.compile(r"\b(and|then|rolled)\b|\b2?d6\b|[-+,;:/&|.()\[\]\s]")


def faces(value: Value, *, in_pairs: bool) -> tuple[int, ...]:
    """`in_pairs` is for 2D6, where a lone number might be the total."""
    if isinstance(value, datetime):
        return _from_date(value, in_pairs=in_pairs)
    text = f"{value.hour} {value.minute}" if isinstance(value, time) else fold(as_text(value))
    if in_pairs and re.fullmatch(r"[2-9]|1[0-2]", text):
        raise Unreadable(
            f"{quoted(value)} could be a total, which would not show a double.",
            "Type both faces with a space between, such as 3 4.",
        )
    typed, _, total = text.translate(_PICTURES).partition("=")
    digits = _BETWEEN.sub("", typed)
    if not re.fullmatch("[1-6]{1,200}", digits):
        raise Unreadable(f"{quoted(value)} is not dice.", "Type each face, 1 to 6, such as 3 4.")
    rolled = tuple(map(int, digits))
    if total and total.strip() != str(sum(rolled)):
        raise Unreadable(f"{quoted(value)} does not add up.", "Type only the faces, such as 3 4.")
    return rolled


def two_faces(value: Value) -> tuple[int, ...]:
    rolled = faces(value, in_pairs=True)
    if len(rolled) != 2:
        raise Unreadable(
            f"{quoted(value)} is not two dice.",
            "Type the two faces of the conquest roll. A counter-roll goes on the Dice tab.",
        )
    return rolled


def _from_date(value: datetime, *, in_pairs: bool) -> tuple[int, ...]:
    """A typed 3-4 is March or April, depending on the country. For 2D6 that is all one."""
    rolled = tuple(sorted((value.day, value.month)))
    has_third_face = value.year < 2007
    if rolled[1] <= 6 and not has_third_face and (in_pairs or value.day == value.month):
        return rolled
    raise Unreadable(
        f"The spreadsheet turned these dice into a date ({as_text(value)}).",
        "Type the faces again with spaces between, such as 3 4.",
    )
