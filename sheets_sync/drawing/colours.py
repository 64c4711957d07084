"""The colours of sides and players, and ink that can be read on them.

Colours are chosen in the OKLCH space, where equal lightness looks equally light. Sides differ in
lightness and texture as well as in hue, so they stay apart in grey print and for the colour-blind.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, count
from math import cos, radians, sin
from typing import Literal, get_args

from sheets_sync.books.grid import Colour

WHITE = "FFFFFF"
BLACK = "111111"
GREY = "666666"
SLATE = "2F3E4E"
RULED = "D5D9DE"
PAPER = "F8F2E0"
"""Land that nobody holds."""
SEA = "BFD8E2"
INK = "1F2630"
"""The picture's outlines."""
GOLD = "F4CB55"
RED = "B3171B"

Texture = Literal["plain", "rising", "dots", "level", "falling", "upright"]

# Sides take these four lightnesses in turn, and each round of four has the next texture.
_LIGHTNESSES = (0.46, 0.83, 0.56, 0.71)
_TEXTURES: tuple[Texture, ...] = get_args(Texture)
_HUES = (
    *(258, 80, 20, 150),
    *(308, 252, 200, 52),
    *(152, 350, 348, 278),
    *(5, 168, 112, 15),
    *(60, 112, 255, 200),
    *(212, 302, 305, 122),
)
_CHROMA = 0.13
# How far allies differ in lightness. With more sides there is less room between them.
_SPREAD_OF_TWO, _SPREAD_OF_MANY = 0.06, 0.024
_HUE_SPREAD = 15
_CHROMA_SPREAD = 0.025
_FIRST_SHADES = ((0, 0, 0.3), (1, 1, -0.4), (-1, -1, 0), (1, -1, -1), (-1, 0.5, 1), (0, -0.3, -1.8))
"""Lighter, turned in hue and stronger, as shares of each spread. They are as unlike as can be."""

# The Okabe-Ito set, then some of Paul Tol's.
_LINES = (
    *("0072B2", "D55E00", "009E73", "F0E442", "CC79A7", "56B4E9", "E69F00", "332288"),
    *("882255", "999933", "44AA99", "AA4499"),
)


class Palette:
    """Hands out colours, and never the same one twice."""

    def __init__(self, reserved: set[Colour], sides: int = 2) -> None:
        self._spread = _SPREAD_OF_TWO if sides <= 2 else _SPREAD_OF_MANY
        self._used = set(reserved)
        self._shades: dict[int, Iterator[Colour]] = {}

    def for_member_of(self, side: int) -> Colour:
        """The next shade of the side's hue. Sides count from 0."""
        shades = self._shades.setdefault(side % len(_HUES), _shades_of(side, self._spread))
        colour = next(shade for shade in shades if shade not in self._used)
        self._used.add(colour)
        return colour

    def for_runner(self, seat: int) -> Colour:
        """A strong colour, since a runner has only a thin line to show it on."""
        if seat < len(_LINES) and _LINES[seat] not in self._used:
            self._used.add(_LINES[seat])
            return _LINES[seat]
        return self.for_member_of(seat)


def side_colour(side: int) -> Colour:
    return next(_shades_of(side, 0))


def side_texture(side: int) -> Texture:
    return _TEXTURES[side // len(_LIGHTNESSES) % len(_TEXTURES)]


@lru_cache(maxsize=1024)
def ink_on(fill: Colour) -> Colour:
    """Black or white, whichever has the more contrast by WCAG's measure."""
    return BLACK if luminance(fill) > 0.2 else WHITE


def luminance(colour: Colour) -> float:
    """How light a colour is, from 0 for black to 1 for white."""
    return _weighed(*(_to_linear(channel / 255) for channel in bytes.fromhex(colour)))


@lru_cache(maxsize=4096)
def mix(colour: Colour, other: Colour, share: float) -> Colour:
    """The colour with this share of the other stirred in."""
    pairs = zip(bytes.fromhex(colour), bytes.fromhex(other), strict=True)
    return bytes(round(own + (added - own) * share) for own, added in pairs).hex().upper()


@lru_cache(maxsize=1024)
def rim_of(colour: Colour) -> Colour:
    """A tone that sets a black line off from the colour: paler if it is dark, else deeper."""
    if ink_on(colour) == WHITE:
        return mix(colour, WHITE, 0.25)
    squared = bytes(channel * channel // 270 for channel in bytes.fromhex(colour))
    return mix(colour, squared.hex(), 0.5)


def _shades_of(side: int, spread: float) -> Iterator[Colour]:
    """The side's own colour, then endless others near it."""
    lightness, hue = _LIGHTNESSES[side % len(_LIGHTNESSES)], _HUES[side % len(_HUES)]
    later = ((_swing(n, 0.382), _swing(n, 0.570), _swing(n, 0.245)) for n in count(1))
    for lighter, turned, stronger in chain(_FIRST_SHADES, later):
        yield _from_oklch(
            lightness + spread * lighter,
            _CHROMA + _CHROMA_SPREAD * stronger,
            hue + _HUE_SPREAD * turned,
        )


def _swing(step: int, stride: float) -> float:
    """Starts at 0, and hops about between −1 and 1."""
    return (step * stride + 0.5) % 1 * 2 - 1


def _from_oklch(lightness: float, chroma: float, hue: float) -> Colour:
    """A colour from its OKLCH values. What a screen cannot show is clipped."""
    a, b = chroma * cos(radians(hue)), chroma * sin(radians(hue))
    long = (lightness + 0.39634 * a + 0.21580 * b) ** 3
    medium = (lightness - 0.10556 * a - 0.06385 * b) ** 3
    short = (lightness - 0.08948 * a - 1.29149 * b) ** 3
    channels = (
        4.07674 * long - 3.30771 * medium + 0.23097 * short,
        -1.26844 * long + 2.60976 * medium - 0.34132 * short,
        -0.00420 * long - 0.70342 * medium + 1.70761 * short,
    )
    clipped = [min(1.0, max(0.0, channel)) for channel in channels]
    # In grey print, greens would still come out lighter than purples.
    levelling = lightness**3 / _weighed(*clipped)
    levelled = (min(1.0, channel * levelling) for channel in clipped)
    return bytes(round(255 * _from_linear(channel)) for channel in levelled).hex().upper()


def _weighed(red: float, green: float, blue: float) -> float:
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _to_linear(level: float) -> float:
    return level / 12.92 if level <= 0.04045 else float(((level + 0.055) / 1.055) ** 2.4)


def _from_linear(level: float) -> float:
    return level * 12.92 if level <= 0.0031308 else float(1.055 * level ** (1 / 2.4) - 0.055)
