"""How much room text takes in a cell. No spreadsheet fits a merged cell to its text for us."""

from collections.abc import Iterable
from functools import lru_cache, partial
from math import ceil
from unicodedata import east_asian_width

from sheets_sync.views.map.wrapping import shorten, wrap
from sheets_sync.views.scene import TileLook

TILE_FONT_SIZE = 9
PADDING = 10
_TALLEST_ROW = 545  # Excel's limit of 409 points
_WIDEST_TILE = 170
_LONGEST_TILE_LINE = 200
_PIXELS_PER_POINT = 4 / 3


@lru_cache(maxsize=4096)
def text_width(text: str, size: int) -> int:
    """In pixels, for bold Arial, erring on the wide side."""
    return ceil(sum(map(_ems, text)) * size * _PIXELS_PER_POINT)


def height_for(text: str, width: int, size: int) -> int:
    """The height of a row that shows all of `text`, wrapped in a cell of this width."""
    lines = wrap(text, width - PADDING, partial(text_width, size=size))
    return min(_TALLEST_ROW, ceil(len(lines) * size * _PIXELS_PER_POINT * 1.25) + PADDING)


def tile_text(tile: str, look: TileLook) -> str:
    return "\n".join((tile, *_lines(look)))


def tile_width(looks: Iterable[TileLook], least: int) -> int:
    """Wide enough for every line, up to a limit beyond which lines wrap instead."""
    lines = {line for look in looks for line in _lines(look)}
    widest = max((text_width(line, TILE_FONT_SIZE) for line in lines), default=0)
    return max(least, min(widest + PADDING, _WIDEST_TILE))


@lru_cache(maxsize=4096)
def tile_height(look: TileLook, width: int) -> int:
    # Any tile's name takes one line, so tiles that look alike are measured once.
    return height_for(tile_text("A1", look), width, TILE_FONT_SIZE)


def _lines(look: TileLook) -> list[str]:
    return [shorten(line, _LONGEST_TILE_LINE) for line in (look.headline, *look.details) if line]


def _ems(character: str) -> float:
    if character in " .,:;'!|ijlI":
        return 0.3
    if character in "frt()-":
        return 0.4
    if character in "mwMW@%жмфшщыюЖМФШЩЫЮ":
        return 1.0
    if character >= "←" and east_asian_width(character) != "Na":  # symbols and East Asian scripts
        return 1.05
    return 0.76 if character.isupper() else 0.61
