"""Finding each territory on a club's own picture, from one pin in it.

All regions grow at once, cheapest step first, and a drawn line or a change of colour is costly to
cross. The sea grows among them, from the colours that are common far from every pin. A flood fill
would leak through the first gap in a line.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import compress, groupby, product
from math import dist
from statistics import median
from typing import Annotated, NamedTuple

from msgspec import Meta
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from rules.rows import Tile
from sheets_sync.drawing.map.positions import Point, middle_of

Pixel = tuple[int, int]
Pin = tuple[float, float]
"""In percentages of the picture's width and height."""
Loop = list[tuple[float, float, Tile | None]]
"""The points of an outline, each with the tile beyond it. It runs anticlockwise round a hole."""
_Steps = dict[Point, list[tuple[Point, int]]]
"""From each corner of a region's pixels: to the next, and the number of who is across the way."""
_Percentage = Annotated[float, Meta(ge=0, le=100)]

WORKING_SIZE = 800
"""The longer side of the picture as it is worked on. Lengths here are in its pixels."""
_DISC = 8
_STROKE = 5
_SHORTEST_BORDER = 5
_SMOOTHING = 4

# Contrasts are from 0 to 255. A step over plain ground costs 1.
_FREE_CONTRAST = 6
_COSTS = [1 + max(0, contrast - _FREE_CONTRAST) ** 2 // 12 for contrast in range(256)]
_PIN_REACH = 7
_MOST_CONTRAST_AT_A_PIN = 12
_SEA_DELAY = 40
_INK = 60
_LEAST_LETTERING = 25  # pixels of ink

# Colours are compared coarsely, in steps of this many levels.
_COLOUR_STEP = 16
_TO_LIKE_COLOURS = [r + (g << 8) + (b << 16) for r, g, b in product((-1, 0, 1), repeat=3)]
_RARE_COLOUR = 200  # pixels
_SEA_ODDS = 3
"""The sea's colours are this many times as common afar as at the pins."""
_FAR = 1.3
_MARGIN = 20
_LEAST_AFAR, _IN_THE_MIDST, _ALL_ROUND = 0.12, 0.7, 0.6  # shares

_NOBODY, _FRAME, _UNREACHED = -1, -2, -3


class Stroke(NamedTuple):
    """A line that the organiser has drawn, in percentages of the picture's width and height."""

    tile: Tile | None
    """None for what is nobody's."""
    points: Sequence[tuple[_Percentage, _Percentage]]


class Survey(NamedTuple):
    """All that was found on a picture."""

    size: tuple[int, int]
    regions: dict[Tile, list[Loop]]
    touching: list[tuple[Tile, Tile]]
    """Each pair once, in the order of the pins."""
    has_sea: bool
    is_lettered: bool
    """Whether most territories have writing on them, which is taken to be their names."""


def survey(
    picture: Image.Image, pins: Mapping[Tile, Pin], strokes: Sequence[Stroke] = ()
) -> Survey:
    """Grow a region from each pin."""
    scale = WORKING_SIZE / max(picture.size)
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    picture = picture.resize(size, Image.Resampling.HAMMING)
    spots = [_pixel(pin, size) for pin in pins.values()]
    numbers: dict[Tile | None, int] = {tile: number for number, tile in enumerate(pins)}
    numbers[None] = _NOBODY

    ink, washes = ink_of(picture), picture.filter(ImageFilter.MedianFilter(3))
    sea = _sea(washes, spots)
    seeds = Image.new("I", size, _UNREACHED)
    draw = ImageDraw.Draw(seeds)
    for tile, points in strokes:
        if tile in numbers:
            path = [_pixel(point, size) for point in points]
            draw.line(path, numbers[tile], _STROKE)
            _dots(draw, [(point, numbers[tile]) for point in path], _STROKE // 2)
    _dots(draw, zip(spots, range(len(spots)), strict=True), 0)
    owners = _grown(seeds, sea, _contrast(ink, washes, spots))
    # Letters and lines that reach out to sea are easy to grow along, but are too thin to be land.
    land = Image.frombytes("L", size, bytes([255 * (n != _NOBODY) for n in _numbers(owners)]))
    owners.paste(_NOBODY, mask=ImageChops.invert(_lightest(_darkest(land, 2), 2)))
    for radius in range(_DISC, -1, -1):  # so that discs which overlap are shared out
        _dots(ImageDraw.Draw(owners), zip(spots, range(len(spots)), strict=True), radius)

    tiles = dict(enumerate(pins))
    steps = _steps_round(owners)
    lengths = Counter((n, near) for n in tiles for ways in steps[n].values() for _, near in ways)
    long_enough = sorted(pair for pair, length in lengths.items() if length >= _SHORTEST_BORDER)
    touching = [(tiles[one], tiles[other]) for one, other in long_enough if one < other]
    # Of pins that are on one pixel, all but the last have only that spot.
    regions = {tiles[n]: list(_loops(steps[n], tiles)) or [[(*spots[n], None)]] for n in tiles}
    return Survey(size, regions, touching, bool(sea.getbbox()), _is_lettered(ink, owners, regions))


def ink_of(picture: Image.Image) -> Image.Image:
    """How much each pixel stands out as part of a thin line, dark or pale."""
    grey = picture.convert("L")
    without_dark = _darkest(_lightest(grey, 2), 2)
    without_pale = _lightest(_darkest(grey, 1), 1)
    dark, pale = ImageChops.subtract(without_dark, grey), ImageChops.subtract(grey, without_pale)
    return ImageChops.lighter(dark, pale)


def _lightest(image: Image.Image, reach: int) -> Image.Image:
    return image.filter(ImageFilter.MaxFilter(2 * reach + 1))


def _darkest(image: Image.Image, reach: int) -> Image.Image:
    return image.filter(ImageFilter.MinFilter(2 * reach + 1))


def _pixel(position: Pin, size: tuple[int, int]) -> Pixel:
    (x, y), (width, height) = position, size
    return min(width - 1, int(x * width / 100)), min(height - 1, int(y * height / 100))


def _dots(draw: ImageDraw.ImageDraw, dots: Iterable[tuple[Pixel, int]], radius: float) -> None:
    for (x, y), fill in dots:
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill)
        draw.point((x, y), fill)


def _discs(size: tuple[int, int], spots: Sequence[Pixel], radius: float) -> Image.Image:
    mask = Image.new("L", size)
    _dots(ImageDraw.Draw(mask), [(spot, 255) for spot in spots], radius)
    return mask


def _contrast(ink: Image.Image, washes: Image.Image, spots: Sequence[Pixel]) -> Image.Image:
    """How hard each pixel is to cross. It is never hard beside a pin, which may be on a letter."""
    contrast = ink
    for step in ImageChops.subtract(_lightest(washes, 1), _darkest(washes, 1)).split():
        contrast = ImageChops.lighter(contrast, step)
    eased = contrast.point(lambda level: min(level, _MOST_CONTRAST_AT_A_PIN))
    return Image.composite(eased, contrast, _discs(ink.size, spots, _PIN_REACH))


def _sea(washes: Image.Image, spots: Sequence[Pixel]) -> Image.Image:
    """A mask of the broad stretches whose colour is common far from the pins, and rare at them."""
    coarse = washes.point(lambda level: level // _COLOUR_STEP)
    colours = _colours(coarse)
    far = Counter(compress(colours, _afar(washes.size, spots).tobytes()))
    margin = min(_MARGIN, min(coarse.size) // 2)
    round_the_edge = Counter(colours) - Counter(_colours(ImageOps.crop(coarse, margin)))
    reach = _PIN_REACH
    at_pins = [
        Counter(_colours(coarse.crop((x - reach, y - reach, x + reach, y + reach))))
        for x, y in spots
    ]
    near = sum(at_pins, Counter[int]())
    odds = _SEA_ODDS * far.total() / near.total()
    of_the_sea = {c for c, count in far.items() if count > max(_RARE_COLOUR, odds * near[c])}
    # A large territory's colour is common afar too, but a pin stands in the midst of it. That may
    # also be a pin that has missed its islet, if the colour lies all round the picture.
    for counts in at_pins:
        shades = {max(counts, key=counts.__getitem__) + step for step in _TO_LIKE_COLOURS}
        is_all_round = min(_share(shades, far), _share(shades, round_the_edge)) > _ALL_ROUND
        if _share(shades, counts) > _IN_THE_MIDST and not is_all_round:
            of_the_sea -= shades
    mask = Image.frombytes("L", washes.size, bytes([255 * (c in of_the_sea) for c in colours]))
    return _darkest(mask.filter(ImageFilter.MedianFilter(3)), 2)


def _share(colours: set[int], counts: Counter[int]) -> float:
    return sum(counts[colour] for colour in colours) / (counts.total() or 1)


def _colours(image: Image.Image) -> list[int]:
    """Each pixel's colour, as one number."""
    return _numbers(image.convert("RGBX"))


def _numbers(image: Image.Image) -> list[int]:
    return list(memoryview(image.tobytes()).cast("i"))


def _afar(size: tuple[int, int], spots: Sequence[Pixel]) -> Image.Image:
    """A mask of what is further from any pin than they are apart, or else of the furthest."""
    sample = spots[:: 1 + len(spots) // 100]
    gaps = (min((dist(one, s) for s in spots if s != one), default=WORKING_SIZE) for one in sample)
    reach = median(gaps) * _FAR
    while (near := _discs(size, spots, reach)).histogram()[0] < size[0] * size[1] * _LEAST_AFAR:
        if reach < 1:
            break
        reach *= 0.9
    return ImageChops.invert(near)


def _grown(seeds: Image.Image, sea: Image.Image, contrast: Image.Image) -> Image.Image:
    """Each pixel's owner: the seed that has the cheapest way to it (Dijkstra's search).

    The sea starts late, so that a pin or a stroke keeps the ground around it whatever its colour.
    """
    width, owners = seeds.width + 2, _numbers(ImageOps.expand(seeds, 1, _FRAME))
    costs = [_COSTS[level] for level in ImageOps.expand(contrast, 1).tobytes()]

    waiting: defaultdict[int, list[int]] = defaultdict(list)
    waiting[0] = [place for place, owner in enumerate(owners) if owner > _FRAME]
    totals = [0, _SEA_DELAY]
    waiting[_SEA_DELAY] = []
    while totals:
        total = heappop(totals)
        places = waiting.pop(total)
        if total == _SEA_DELAY:
            for place in compress(range(len(owners)), ImageOps.expand(sea, 1).tobytes()):
                if owners[place] == _UNREACHED:
                    owners[place] = _NOBODY
                    places.append(place)
        for place in places:
            for near in (place - 1, place + 1, place - width, place + width):
                if owners[near] == _UNREACHED:
                    owners[near] = owners[place]
                    arrival = total + costs[near]
                    if arrival not in waiting:
                        heappush(totals, arrival)
                    waiting[arrival].append(near)
    framed = Image.new("I", (width, seeds.height + 2))
    framed.putdata(owners)
    return ImageOps.crop(framed, 1)


def _steps_round(owners: Image.Image) -> dict[int, _Steps]:
    """Each region's way along the cracks between its pixels and others', the highest first."""
    width, flat = owners.width + 2, _numbers(ImageOps.expand(owners, 1, _NOBODY))
    steps: defaultdict[int, _Steps] = defaultdict(lambda: defaultdict(list))
    # A pixel's foot and its right side, clockwise, as seen from its lower right corner.
    for offset, start, end in ((width, 0, -1), (1, -1j, 0)):
        for place, (one, other) in enumerate(zip(flat, flat[offset:], strict=False)):
            if one != other:
                corner = complex(place % width, place // width)
                steps[one][corner + start].append((corner + end, other))
                steps[other][corner + end].append((corner + start, one))
    return steps


def _loops(steps: _Steps, tiles: Mapping[int, Tile]) -> Iterator[Loop]:
    """Walks the steps until none is left, and smooths their stairs away."""
    for corner in steps:
        walked = []
        while steps[corner]:
            following, beyond = steps[corner].pop()
            walked.append((corner, beyond))
            corner = following
        loop: Loop = []
        for beyond, stretch in groupby(walked, key=lambda step: step[1]):
            first, *rest = (corner for corner, _ in stretch)
            means = [middle_of(rest[n : n + _SMOOTHING]) for n in range(0, len(rest), _SMOOTHING)]
            loop += [(point.real, point.imag, tiles.get(beyond)) for point in (first, *means)]
        if loop:
            yield loop


def _is_lettered(ink: Image.Image, owners: Image.Image, regions: dict[Tile, list[Loop]]) -> bool:
    inland = ink.point(lambda level: level >= _INK)
    for loop in (loop for loops in regions.values() for loop in loops):
        ImageDraw.Draw(inland).line([(x, y) for x, y, _ in (*loop, loop[0])], 0, 7, "curve")
    inked = Counter(compress(_numbers(owners), inland.tobytes()))
    return sum(inked[n] >= _LEAST_LETTERING for n in range(len(regions))) > len(regions) / 2
