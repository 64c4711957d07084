"""Smooth shapes, figures that are put together from them, and the image that they are drawn on.

Pillow does not anti-alias shapes, and drawing a whole large map oversize would take hundreds of
megabytes. So each distinct shape is drawn oversize once, shrunk to a mask, and then stamped.
"""

from cmath import rect
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil, floor, radians
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageStat

from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import BLACK, WHITE, Texture, ink_on, mix
from sheets_sync.drawing.map.positions import Point, rounded

Polyline = Sequence[Point]
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, as Pillow has them."""

OVERSIZE = 4
STEPPED = [round(level / 85) * 85 for level in range(256)]
"""Four levels smooth an edge well enough, and make a PNG a quarter smaller than all 256 do."""
_TEXTURE_STRENGTH = 0.17
_STRIPES = {"rising": 1 - 1j, "falling": 1 + 1j, "level": 1, "upright": 1j}
_DEEPEST, _PALER = 160, 0.45  # how much of a picture's shade, and of its light, shows through
_DARK_LAND = 90


class Stamp(NamedTuple):
    """A colour or a picture, and the mask that it is poured through."""

    corner: Point
    ink: Colour | Image.Image
    mask: Image.Image | None


class Figure(NamedTuple):
    """Stamps round a middle, and the room that they take. With no stamps, it is a space."""

    width: float = 0
    height: float = 0
    stamps: Sequence[Stamp] = ()

    @classmethod
    def of(cls, image: Image.Image) -> "Figure":
        corner, mask = -rounded(complex(*image.size) / 2), image if image.mode == "RGBA" else None
        return cls(image.width, image.height, [Stamp(corner, image, mask)])

    def moved(self, by: Point) -> "Figure":
        """It moves by whole pixels, so that its stamps stay in register."""
        by = rounded(by)
        stamps = [Stamp(corner + by, ink, mask) for corner, ink, mask in self.stamps]
        return Figure(self.width, self.height, stamps)

    def flush_left(self, width: float) -> "Figure":
        return row(self, Figure(width - self.width))


def piled(*figures: Figure) -> Figure:
    """Each on top of the last, in the room that the first takes."""
    return figures[0]._replace(stamps=[stamp for figure in figures for stamp in figure.stamps])


def row(*figures: Figure) -> Figure:
    width = sum(figure.width for figure in figures)
    left, placed = -rounded(width / 2), []
    for figure in figures:
        placed.append(figure.moved(left + figure.width / 2))
        left += figure.width
    return piled(Figure(width, max((figure.height for figure in figures), default=0)), *placed)


def column(*figures: Figure) -> Figure:
    height = sum(figure.height for figure in figures)
    top, placed = -rounded(height / 2), []
    for figure in figures:
        placed.append(figure.moved(1j * (top + figure.height / 2)))
        top += figure.height
    return piled(Figure(max((figure.width for figure in figures), default=0), height), *placed)


def panel(
    width: float, height: float, fill: Colour, texture: Texture = "plain", pitch: int = 0
) -> Figure:
    return Figure.of(wash((0, 0, ceil(width), ceil(height)), fill, texture, pitch))


def pill(width: float, height: float, fill: Colour) -> Figure:
    reach = max(0, width - height) / 2
    return Figure(width, height, [stroke((-reach, reach), height, fill)])


def stroke(path: Polyline, width: float, colour: Colour, opacity: float = 1) -> Stamp:
    """A line with round ends and bends. With no width, it fills what it goes round."""
    start = rounded(path[0])  # so that equal shapes share a mask
    corner, mask = _mask(tuple([point - start for point in path]), width, opacity)
    return Stamp(start + corner, colour, mask)


class Canvas:
    """An image to draw on."""

    def __init__(self, image: Image.Image) -> None:
        self.image = image

    def put(self, figure: Figure, middle: Point) -> None:
        for stamp in figure.stamps:
            self._stamp(stamp, rounded(middle))

    def _stamp(self, stamp: Stamp, shift: Point = 0) -> None:
        at, ink = stamp.corner + shift, stamp.ink
        source = f"#{ink}" if isinstance(ink, str) else ink
        self.image.paste(source, (int(at.real), int(at.imag)), stamp.mask)

    def line(self, path: Polyline, width: float, colour: Colour, opacity: float = 1) -> None:
        self._stamp(stroke(path, width, colour, opacity))

    def long_lines(self, paths: Iterable[Polyline], width: int, colour: Colour) -> None:
        """Lines across a whole canvas, which would each make a very large stamp."""
        mask = Image.new("L", (self.image.width * 2, self.image.height * 2))
        for path in paths:
            draw_stroke(mask, [point * 2 for point in path], width * 2, 255)
        self.image.paste(f"#{colour}", mask=mask.reduce(2))

    def dashed_line(self, path: Polyline, width: float) -> None:
        """Dark dashes with a white edge, which show on any colour."""
        length = length_of(path)
        dashes = max(2, round(length / width / 5))
        points = [*dots_along(path, length / (2 * dashes - 1)), *path[-1:]]
        for dash in zip(points[::2], points[1::2], strict=False):
            self.line(dash, width + 3, WHITE)
            self.line(dash, width, BLACK)

    def disc(self, at: Point, radius: float, *colours: Colour) -> None:
        """Several colours share it like slices of a pie."""
        for index, colour in enumerate(colours):
            corner, _, mask = _pie(radius, index / len(colours))
            self._stamp(Stamp(corner, colour, mask), rounded(at))


def shaded(colour: Image.Image, grey: Image.Image, mask: Image.Image) -> Image.Image:
    """The colour with the grey's light and shade. What is usual within the mask has neither."""
    usual = ImageStat.Stat(grey, mask).median[0]
    deeper = _DEEPEST / max(usual, _DARK_LAND)
    steps = ((n - usual) * (deeper if n < usual else _PALER) for n in range(256))
    relief = grey.point([max(0, 128 + round(step)) for step in steps])
    return ImageChops.hard_light(colour, relief.convert("RGB"))


def box_round(points: Iterable[Point], margin: float = 0) -> Box:
    xs, ys = zip(*[(point.real, point.imag) for point in points], strict=True)
    left, top = floor(min(xs) - margin), floor(min(ys) - margin)
    return left, top, ceil(max(xs) + margin), ceil(max(ys) + margin)


def mask_of(box: Box, outlines: Iterable[Polyline]) -> Image.Image:
    """What is within the outlines. One that runs anticlockwise is a hole in an earlier one."""
    left, top, right, bottom = box
    mask, corner = Image.new("L", (right - left, bottom - top)), complex(left, top)
    for outline in outlines:
        draw_stroke(mask, [at - corner for at in outline], 0, 255 if area_of(outline) > 0 else 0)
    return mask


def between(start: Point, end: Point, share: float) -> Point:
    return start + (end - start) * share


def length_of(path: Polyline) -> float:
    return sum([abs(end - start) for start, end in pairwise(path)])


def area_of(outline: Polyline) -> float:
    """The area within a closed path. It is negative if that runs anticlockwise."""
    return sum([(start.conjugate() * end).imag for start, end in pairwise(outline)]) / 2


def dots_along(path: Polyline, gap: float) -> Iterator[Point]:
    """Evenly spaced points, from the start of the path."""
    ahead = 0.0
    for start, end in pairwise(path):
        length = abs(end - start)
        while ahead < length:
            yield between(start, end, ahead / length)
            ahead += gap
        ahead -= length


def ring(middle: Point, radius: float, points: int = 24, turned: float = 0) -> list[Point]:
    """The corners of a regular polygon, clockwise from its right, turned by so many degrees."""
    return [middle + rect(radius, radians(turned + 360 * n / points)) for n in range(points)]


def pointing(shape: Polyline, at: Point, way: Point, size: float) -> Polyline:
    """A shape that points to the right, scaled, moved to `at` and turned to point this way."""
    return tuple(at + point * size * way / (abs(way) or 1) for point in shape)


def draw_stroke(image: Image.Image, path: Polyline, width: float, fill: int | str) -> None:
    """A line with round ends and bends, which Pillow has no word for. With no width, a polygon."""
    draw, points = ImageDraw.Draw(image), [(point.real, point.imag) for point in path]
    if not width:
        draw.polygon(points, fill)
        return
    draw.line(points, fill, max(1, round(width)))
    reach = max(0.0, width / 2 - 0.5)
    for x, y in points:
        draw.ellipse((x - reach, y - reach, x + reach, y + reach), fill)


@lru_cache(maxsize=512)
def _mask(shape: tuple[Point, ...], width: float, opacity: float) -> tuple[Point, Image.Image]:
    left, top, right, bottom = box_round(shape, width / 2 + 1)
    corner = complex(left, top)
    mask = Image.new("L", ((right - left) * OVERSIZE, (bottom - top) * OVERSIZE))
    draw_stroke(mask, [(point - corner) * OVERSIZE for point in shape], width * OVERSIZE, 255)
    levels = STEPPED if opacity == 1 else [round(level * opacity) for level in STEPPED]
    return corner, mask.reduce(OVERSIZE).point(levels)


@lru_cache(maxsize=256)
def _pie(radius: float, eaten: float) -> Stamp:
    """A disc without this share of it, clockwise from its left."""
    rim = ring(0, radius, 72, turned=180)
    return stroke((0, *rim[round(eaten * len(rim)) :], rim[0]), 0, BLACK)


def wash(box: Box, fill: Colour, texture: Texture, pitch: int) -> Image.Image:
    """A texture is faint dots or stripes, `pitch` apart, which line up from box to box."""
    left, top, right, bottom = box
    image = Image.new("RGB", (right - left, bottom - top), f"#{fill}")
    if texture != "plain":
        swatch, ink = _swatch(texture, pitch), mix(fill, ink_on(fill), _TEXTURE_STRENGTH)
        for x in range(-(left % swatch.width), image.width, swatch.width):
            for y in range(-(top % swatch.height), image.height, swatch.height):
                image.paste(f"#{ink}", (x, y), swatch)
    return image


@lru_cache(maxsize=32)
def _swatch(texture: Texture, pitch: int) -> Image.Image:
    """A square of several repeats, which joins up with its like on every side."""
    step, repeats = pitch * OVERSIZE, 6
    mask = Image.new("L", (step * repeats, step * repeats))
    for n in range(-repeats, 2 * repeats + 1):
        if texture == "dots":
            for down in range(repeats + 1):
                draw_stroke(mask, [step * complex(n + down % 2 / 2, down)] * 2, step * 0.42, 255)
        else:
            way = _STRIPES[texture]
            start, reach = step * n * (1 if way.imag else 1j), 2 * mask.width * way
            width = step * (0.24 if way.real and way.imag else 0.3)
            draw_stroke(mask, (start - reach, start + reach), width, 255)
    return mask.reduce(OVERSIZE).point(STEPPED)
