"""Maps as a club might paint them, made here so that the right answer is known."""

from functools import cache
from itertools import combinations
from math import dist, sin
from random import Random
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter

WATER = (92, 140, 178)
_WASHES = ((196, 200, 132), (222, 190, 128), (160, 190, 130), (214, 168, 140), (200, 196, 170))
_NAMES = """Port Mill Ashford Greyfell Highcrown Saltmarsh Wolfmere Ironpeak Redmarch Starfall
    Mistfen Oakenhall Coldwater Thornwood Emberdale Westhaven Frostgate Ravenscar Kingsfield
    Goldenvale"""
_SMALL = 300, 225


class Painting(NamedTuple):
    image: Image.Image
    pins: dict
    """In percentages."""
    truth: Image.Image
    """Each pixel is its territory's place among the pins, counted from 1, or 0 for the sea."""

    @property
    def borders(self):
        """The pairs that share more than a corner."""
        names, cells = [None, *self.pins], self.truth.resize(_SMALL, 0).tobytes()
        meetings = [
            {a, b} for step in (1, _SMALL[0]) for a, b in zip(cells, cells[step:], strict=False)
        ]
        meetings = [pair for pair in meetings if len(pair) == 2]
        pairs = combinations(range(1, len(names)), 2)
        return {frozenset((names[a], names[b])) for a, b in pairs if meetings.count({a, b}) > 3}


@cache
def island(across=3, down=2, *, seed=1, lettered=False, photographed=False, washes=_WASHES):
    """Territories in washes of colour, with inked borders that have gaps, in a sea."""
    chance, size = Random(seed), (1200, 900)
    places = [(column, row) for row in range(down) for column in range(across)]
    pins = {
        name: (
            round(12 + 76 * (column + chance.uniform(0.3, 0.7)) / across),
            round(12 + 76 * (row + chance.uniform(0.3, 0.7)) / down),
        )
        for name, (column, row) in zip(_NAMES.split(), places, strict=False)
    }
    truth = Image.new("L", _SMALL)
    cells = [(x / 3, y / 2.25) for y in range(_SMALL[1]) for x in range(_SMALL[0])]
    truth.putdata([_territory_at(x, y, list(pins.values())) for x, y in cells])
    truth = truth.resize((600, 450), 0).filter(ImageFilter.ModeFilter(5))
    lines = truth.filter(ImageFilter.FIND_EDGES).point(lambda level: 255 * bool(level))
    for _ in range(40):
        x, y = chance.randrange(600), chance.randrange(450)
        ImageDraw.Draw(lines).rectangle((x, y, x + 4, y + 4), 0)

    image = truth.convert("P")
    image.putpalette([*WATER, *(level for _ in pins for level in chance.choice(washes))])
    image = image.convert("RGB")
    image.paste((60, 44, 30), mask=lines)
    image = image.resize(size, Image.Resampling.BICUBIC)
    if lettered:
        for name, (x, y) in pins.items():
            ImageDraw.Draw(image).text((x * 12, y * 9), name, "black", anchor="mm", font_size=24)
    if photographed:
        for cells, strength in (((4, 3), 36), ((60, 45), 18), ((600, 450), 16)):
            levels = bytes(255 - chance.randrange(strength) for _ in range(cells[0] * cells[1]))
            shade = Image.frombytes("L", cells, levels).resize(size, Image.Resampling.BICUBIC)
            image = ImageChops.multiply(image, shade.convert("RGB"))
    return Painting(image, pins, truth.resize(size, 0))


def _territory_at(x, y, pins):
    x, y = x + 2.5 * sin(y / 5) + sin(y / 1.7 + x / 3), y + 2.5 * sin(x / 4) + sin(x / 1.3)
    if abs(x - 50) ** 4 + abs(y - 50) ** 4 > 42**4:
        return 0
    return 1 + min(range(len(pins)), key=lambda n: dist(pins[n], (x, y)))
