"""Corners and routes, as people write them and as spreadsheets then mangle them."""

import re
from collections.abc import Iterable
from datetime import datetime, time
from itertools import pairwise

from rules.hexagons import Corner, Corners, corners_of
from sheets_sync.books.table import Value
from sheets_sync.schema import faces, numbers
from sheets_sync.schema.declarations import Context, Kind
from sheets_sync.schema.text import Unreadable, as_text, clock_numbers, fold, quoted, stem

_WORDS = {
    stem(spelling): word
    for word, spellings in {
        "stay": ("stay", "stay put", "stay here", "hold", "wait", "rest", "no move", "don't move"),
        "advance": ("advance", "forward"),
        "sprint": ("sprint", "dash"),
    }.items()
    for spelling in spellings
}
_BETWEEN = re.compile(r"\b(to|then|and|via|from|corners?)\b|[-\s,;:./|&+>=#()\[\]→➔➡⇒]")
_CORNER = re.compile("0{0,3}[1-9][0-9]{0,30}")
_HIGHEST_CORNER = 99_999


def _corners(context: Context) -> Corners:
    return corners_of(tuple(context.tiles.all))


def _corner(value: Value, context: Context) -> Corner:
    typed = fold(value).removeprefix("corner") if isinstance(value, str) else value
    # Players is read before Board, so a Start is held against the board later, by the rules.
    highest = len(_corners(context).spots) if context.tiles.all else _HIGHEST_CORNER
    try:
        return numbers.whole(typed, 1, highest)
    except Unreadable:
        raise Unreadable(
            f"There is no corner {quoted(value)}.", "Type one of the numbers on the Map."
        ) from None


def _route(value: Value, context: Context) -> tuple[Corner, ...] | str:
    if isinstance(value, datetime):
        raise Unreadable(
            f"The spreadsheet turned this Route into a date ({as_text(value)}).",
            "Type the corners again with spaces between, such as 11 12.",
        )
    if isinstance(value, time):
        return clock_numbers(value)
    if isinstance(value, float):
        return _from_decimal(value, _corners(context))
    text = fold(as_text(value))
    if word := _WORDS.get(stem(text)):
        return word
    pieces = _BETWEEN.sub(" ", text).split()
    if not (pieces and all(map(_CORNER.fullmatch, pieces))):
        raise Unreadable(
            f"{quoted(value)} is not a Route.",
            "Type corner numbers with spaces between, or stay, advance or sprint.",
        )
    route = tuple(map(int, pieces))
    if len(route) == 1 and route[0] >= 1000:
        route = _from_thousands(route[0], _corners(context))
    if max(route) > _HIGHEST_CORNER:
        raise Unreadable(
            f"{quoted(value)} runs corners together.", "Type them with spaces between."
        )
    return route


def _is_plainly_a_route(value: Value, context: Context) -> bool:
    route = _route(value, context)
    if isinstance(route, str):
        return True
    return isinstance(value, str) and len(route) > 1 and _follows_edges(route, _corners(context))


def _from_thousands(number: int, corners: Corners) -> tuple[Corner, ...]:
    """The route behind a number, as a typed 120,121 is taken to have a thousands separator."""
    regrouped = tuple(map(int, f"{number:,}".split(",")))
    is_route = number not in corners.spots and _follows_edges(regrouped, corners)
    return regrouped if is_route else (number,)


def _from_decimal(value: float, corners: Corners) -> tuple[Corner, ...]:
    """The route behind a decimal. Only the board can say that 29.3 was typed as 29,30."""
    first, _, second = as_text(value).partition(".")
    if first.isdigit() and second.isdigit():
        readings = [(int(first), int(second + noughts)) for noughts in ("", "0", "00")]
        if len(likely := [route for route in readings if _follows_edges(route, corners)]) == 1:
            return likely[0]
    raise Unreadable(
        f"The spreadsheet turned this Route into the number {as_text(value)}.",
        "Type the corners again with spaces between, such as 25 26.",
    )


def _follows_edges(route: Iterable[Corner], corners: Corners) -> bool:
    return all(end in corners.neighbours.get(start, ()) for start, end in pairwise(route))


def _face(value: Value, _: Context) -> tuple[int, ...]:
    rolled = faces.faces(value, in_pairs=False)
    if len(rolled) > 1:
        raise Unreadable(f"{quoted(value)} is more than one die.", "Type one face, 1 to 6.")
    return rolled


CORNER = Kind("a corner", _corner)
ROUTE = Kind(
    "a list of corners, or stay, advance or sprint",
    _route,
    ("stay", "advance", "sprint"),
    as_text=True,
    is_telltale=_is_plainly_a_route,
)
FACE = Kind("one face", _face)
