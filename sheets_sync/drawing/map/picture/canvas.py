"""Smooth shapes and text on a Pillow image.

Pillow does not anti-alias shapes, and drawing a whole large map oversize would take hundreds of
megabytes. So each distinct shape is drawn oversize once, shrunk to a mask, and then stamped.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from math import ceil, cos, dist, floor, radians, sin
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat

from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import BLACK, WHITE, Texture, ink_on, mix
from sheets_sync.drawing.map.picture.lettering import (
    LINE_HEIGHT,
    SMALLEST_FONT,
    STEPPED,
    Face,
    Stamp,
    Typesetting,
    stamps,
)

Point = tuple[float, float]
Polyline = tuple[Point, ...]

_OVERSIZE = 4
_HALF_CAPITAL = 0.355  # as a share of the font size
_TEXTURE_STRENGTH = 0.17
_DEEPEST, _PALER = 160, 0.45  # how much of a picture's shade, and of its light, shows through
_DARK_LAND = 90
_HARDENED = [min(255, level * 12) for level in range(256)]
_STRIPES = {"rising": (1, -1), "falling": (1, 1), "level": (1, 0), "upright": (0, 1)}


class Box(NamedTuple):
    """A rectangle, with y running downwards."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, middle: Point, width: float, height: float) -> "Box":
        x, y = middle
        return cls(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @classmethod
    def holding(cls, points: Iterable[Point]) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> Polyline:
        left, top, right, bottom = self
        return (left, top), (right, top), (right, bottom), (left, bottom)

    def widened(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def meeting(self, others: Iterable["Box"]) -> list["Box"]:
        """Those of the others that share some area with it."""
        left, top, right, bottom = self
        return [
            box
            for box in others
            if box.left < right and left < box.right and box.top < bottom and top < box.bottom
        ]

    def overlap(self, other: "Box") -> float:
        """The area that the two share."""
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(0, across) * max(0, down)


class Canvas:
    """An image to draw on. A patch of a larger one keeps the larger one's coordinates."""

    def __init__(self, box: Box, fill: Colour, texture: Texture = "plain", pitch: int = 0) -> None:
        """A texture is faint dots or stripes, `pitch` apart, which line up from patch to patch."""
        self._left, self._top = left, top = floor(box.left), floor(box.top)
        right, bottom = ceil(box.right), ceil(box.bottom)
        self.image = Image.new("RGB", (right - left, bottom - top), f"#{fill}")
        if texture != "plain":
            swatch, ink = _texture_mask(texture, pitch), mix(fill, ink_on(fill), _TEXTURE_STRENGTH)
            step = swatch.image.width
            for x in range(left - left % step, right, step):
                for y in range(top - top % step, bottom, step):
                    self.stamp((x, y), swatch, ink)

    @classmethod
    def of(cls, picture: Image.Image, width: int, height: int) -> "Canvas":
        """A canvas that starts as this picture, at this size."""
        canvas = cls(Box(0, 0, width, height), BLACK)
        canvas.image = picture.resize((width, height), Image.Resampling.LANCZOS)
        return canvas

    def fill(self, colour: Colour, box: Box | None = None, mask: Image.Image | None = None) -> None:
        """Pour a colour over the box, or else over everything, and through the mask if any."""
        corners = box and (*self._pixel(box[:2]), *self._pixel(box[2:]))
        self.image.paste(f"#{colour}", corners, mask)

    def polygon(self, outline: Polyline, colour: Colour, opacity: float = 1) -> None:
        self.line(outline, 0, colour, opacity)

    def line(self, path: Polyline, width: float, colour: Colour, opacity: float = 1) -> None:
        """Draw a line with round ends and bends. With no width, fill what it goes round."""
        left, top = round(path[0][0]), round(path[0][1])
        shape = tuple([(x - left, y - top) for x, y in path])  # so that equal shapes share a mask
        self.stamp((left, top), _mask(shape, width, opacity), colour)

    def long_lines(self, paths: Iterable[Polyline], width: int, colour: Colour) -> None:
        """Lines across a whole canvas, which would each make a very large stamp."""
        mask = Image.new("L", (self.image.width * 2, self.image.height * 2))
        for path in paths:
            ImageDraw.Draw(mask).line([(x * 2, y * 2) for x, y in path], 255, width * 2)
        self.fill(colour, mask=mask.reduce(2))

    def dashed_line(self, path: Polyline, width: float) -> None:
        """Dark dashes with a white edge, which show on any colour."""
        length = sum(dist(*stretch) for stretch in pairwise(path))
        dashes = max(2, round(length / width / 5))
        points = [*dots_along(path, length / (2 * dashes - 1)), *path[-1:]]
        for dash in zip(points[::2], points[1::2], strict=False):
            self.line(dash, width + 3, WHITE)
            self.line(dash, width, BLACK)

    def disc(self, at: Point, radius: float, *colours: Colour) -> None:
        """Several colours share it like slices of a pie."""
        for index, colour in enumerate(colours):
            self.stamp(at, _pie_mask(radius, index / len(colours)), colour)

    def text(self, at: Point, text: str, face: Face, ink: Colour) -> None:
        """One line, whose left end is at `at`, halfway up a capital letter."""
        for stamp in stamps(text, face):
            self.stamp((at[0], at[1] + face.size * _HALF_CAPITAL), stamp, ink)

    def initials(self, middle: Point, text: str, size: float, width: float, ink: Colour) -> None:
        """A few bold letters, squeezed if they would be wider than this."""
        face = Face(round(size), bold=True).squeezed(text, width)
        self.write(middle, Typesetting((text,), face), ink)

    def write(
        self,
        middle: Point,
        setting: Typesetting,
        ink: Colour,
        halo: Colour | None = None,
        *,
        flush_left: bool = False,
    ) -> Box:
        """Draw the text, on a halo that clears the ground for it. Returns the room that it took."""
        box, (lines, face) = Box.around(middle, setting.width, setting.height), setting
        starts = {}
        for index, line in enumerate(lines):
            left = box.left if flush_left else middle[0] - face.width(line) / 2
            down = (index - (len(lines) - 1) / 2) * face.size * LINE_HEIGHT
            starts[left, middle[1] + down] = line
        # Every halo comes first, or it would rub out the tails of the line above.
        if halo and face.size > SMALLEST_FONT + 2:
            for (x, y), line in starts.items():
                for stamp in _swollen(line, face):
                    self.stamp((x, y + face.size * _HALF_CAPITAL), stamp, halo)
        for at, line in starts.items():
            self.text(at, line, face, ink)
        return box

    def shade(self, grey: Image.Image, mask: Image.Image | None = None) -> None:
        """Let the light and shade of a whole picture show through this patch of it.

        What is of the usual lightness there, within the mask, keeps the patch's own colour.
        """
        left, top = self._left, self._top
        part = grey.crop((left, top, left + self.image.width, top + self.image.height))
        usual = ImageStat.Stat(part, mask).median[0]
        deeper = _DEEPEST / max(usual, _DARK_LAND)
        steps = ((n - usual) * (deeper if n < usual else _PALER) for n in range(256))
        relief = part.point([max(0, 128 + round(step)) for step in steps])
        self.image = ImageChops.hard_light(self.image, relief.convert("RGB"))

    def mask_of(self, outlines: Iterable[Polyline]) -> Image.Image:
        """Those parts of the canvas that are within the outlines. Their rims are rough."""
        mask = Image.new("1", self.image.size)
        for outline in outlines:
            ImageDraw.Draw(mask).polygon([self._pixel(point) for point in outline], fill=1)
        return mask

    def lay(self, patch: "Canvas", mask: Image.Image | None = None) -> None:
        self.image.paste(patch.image, self._pixel((patch._left, patch._top)), mask)

    def stamp(self, at: Point, stamp: Stamp, ink: Colour = BLACK) -> None:
        x, y = self._pixel(at)
        source = stamp.image if stamp.image.mode == "RGBA" else f"#{ink}"
        self.image.paste(source, (x + stamp.left, y + stamp.top), stamp.image)

    def _pixel(self, point: Point) -> tuple[int, int]:
        return round(point[0]) - self._left, round(point[1]) - self._top


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def dots_along(path: Polyline, gap: float) -> Iterator[Point]:
    """Evenly spaced points, from the start of the path."""
    ahead = 0.0
    for start, end in pairwise(path):
        length = dist(start, end)
        while ahead < length:
            yield between(start, end, ahead / length)
            ahead += gap
        ahead -= length


def ring(middle: Point, radius: float, points: int = 24, turned: float = 0) -> Polyline:
    """The corners of a regular polygon, clockwise from its right, turned by so many degrees."""
    angles = (radians(turned + 360 * n / points) for n in range(points))
    return tuple((middle[0] + radius * cos(a), middle[1] + radius * sin(a)) for a in angles)


def pointing(shape: Polyline, at: Point, towards: Point, size: float) -> Polyline:
    """A shape that points to the right, scaled, moved to `at` and turned towards a point."""
    length = dist(at, towards) or 1
    across, down = (size * (towards[axis] - at[axis]) / length for axis in (0, 1))
    return tuple((at[0] + x * across - y * down, at[1] + x * down + y * across) for x, y in shape)


def draw_stroke(draw: ImageDraw.ImageDraw, path: Polyline, width: float, fill: int | str) -> None:
    """A line with round ends and bends, which Pillow has no word for. With no width, a polygon."""
    if not width:
        draw.polygon(path, fill)
        return
    draw.line(path, fill, max(1, round(width)))
    reach = max(0.0, width / 2 - 0.5)
    for x, y in path:
        draw.ellipse((x - reach, y - reach, x + reach, y + reach), fill)


@lru_cache(maxsize=512)
def _mask(shape: Polyline, width: float = 0, opacity: float = 1) -> Stamp:
    box = Box.holding(shape).widened(width / 2 + 1)
    left, top = floor(box.left), floor(box.top)
    size = (ceil(box.right) - left) * _OVERSIZE, (ceil(box.bottom) - top) * _OVERSIZE
    mask = Image.new("L", size)
    points = tuple(((x - left) * _OVERSIZE, (y - top) * _OVERSIZE) for x, y in shape)
    draw_stroke(ImageDraw.Draw(mask), points, width * _OVERSIZE, 255)
    levels = STEPPED if opacity == 1 else [round(level * opacity) for level in STEPPED]
    return Stamp(mask.reduce(_OVERSIZE).point(levels), left, top)


@lru_cache(maxsize=256)
def _pie_mask(radius: float, eaten: float) -> Stamp:
    """A disc without this share of it, clockwise from its left."""
    rim = ring((0, 0), radius, 72, turned=180)
    return _mask(((0, 0), *rim[round(eaten * len(rim)) :], rim[0]))


@lru_cache(maxsize=32)
def _texture_mask(texture: Texture, pitch: int) -> Stamp:
    """A square of several repeats, which joins up with its like on every side."""
    step, repeats = pitch * _OVERSIZE, 6
    side = step * repeats
    mask = Image.new("L", (side, side))
    draw = ImageDraw.Draw(mask)
    for n in range(-repeats, 2 * repeats + 1):
        if texture == "dots":
            for row in range(repeats + 1):
                draw_stroke(draw, ((step * (n + row % 2 / 2), step * row),) * 2, step * 0.42, 255)
        else:
            across, down = _STRIPES[texture]
            x, y = (step * n, 0) if down else (0, step * n)
            ends = tuple((x + across * side * way, y + down * side * way) for way in (-2, 2))
            draw_stroke(draw, ends, step * (0.24 if across and down else 0.3), 255)
    return Stamp(mask.reduce(_OVERSIZE).point(STEPPED), 0, 0)


@lru_cache(maxsize=256)
def _swollen(text: str, face: Face) -> list[Stamp]:
    reach = ceil(face.size / 7)
    swollen = []
    for image, left, top in stamps(text, face):
        if image.mode == "L":
            padded = image.crop((-reach, -reach, image.width + reach, image.height + reach))
            mask = padded.filter(ImageFilter.BoxBlur(reach)).point(_HARDENED)
            swollen.append(Stamp(mask, left - reach, top - reach))
    return swollen
