"""Smooth shapes and text on a Pillow image.

Pillow does not anti-alias shapes, and drawing a whole large map oversize would take hundreds of
megabytes. So each distinct shape is drawn oversize once, shrunk to a mask, and then stamped.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import ceil, cos, dist, floor, radians, sin
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageStat

from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import BLACK, WHITE, Texture, ink_on, mix
from sheets_sync.drawing.map.picture.lettering import STEPPED, Face, Stamp, stamps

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

    def __init__(self, box: Box, fill: Colour) -> None:
        self._left, self._top = floor(box.left), floor(box.top)
        size = ceil(box.right) - self._left, ceil(box.bottom) - self._top
        self.image = Image.new("RGB", size, _rgb(fill))

    @classmethod
    def of(cls, picture: Image.Image, width: int, height: int) -> "Canvas":
        """A canvas that starts as this picture, at this size."""
        canvas = cls(Box(0, 0, width, height), BLACK)
        canvas.image = picture.resize((width, height), Image.Resampling.LANCZOS)
        return canvas

    def rectangle(self, box: Box, colour: Colour) -> None:
        corners = (*self._pixel((box.left, box.top)), *self._pixel((box.right, box.bottom)))
        self.image.paste(_rgb(colour), corners)

    def polygon(self, outline: Polyline, colour: Colour, opacity: float = 1) -> None:
        anchor, shape = _anchored(outline)
        self._stamp(anchor, _polygon_mask(shape, opacity), colour)

    def line(self, path: Polyline, width: float, colour: Colour) -> None:
        """Draw a line with round ends and bends."""
        anchor, shape = _anchored(path)
        self._stamp(anchor, _line_mask(shape, width), colour)

    def long_lines(self, paths: Iterable[Polyline], width: int, colour: Colour) -> None:
        """Lines across a whole canvas, which would each make a very large stamp."""
        mask = Image.new("L", (self.image.width * 2, self.image.height * 2))
        for path in paths:
            ImageDraw.Draw(mask).line([(x * 2, y * 2) for x, y in path], 255, width * 2)
        self.image.paste(_rgb(colour), mask=mask.reduce(2))

    def dashed_line(self, path: Polyline, width: float) -> None:
        """Dark dashes with a white edge, which show on any colour."""
        length = sum(dist(*stretch) for stretch in pairwise(path))
        dashes = max(2, round(length / width / 5))
        points = [*dots_along(path, length / (2 * dashes - 1)), *path[-1:]]
        for dash in zip(points[::2], points[1::2], strict=False):
            self.line(dash, width + 3, WHITE)
            self.line(dash, width, BLACK)

    def disc(self, at: Point, radius: float, colours: Sequence[Colour]) -> None:
        """Several colours share it like slices of a pie."""
        self._stamp(at, _slice_mask(radius, 0, 1), colours[0])
        for index, colour in enumerate(colours[1:], 1):
            self._stamp(at, _slice_mask(radius, index, len(colours)), colour)

    def sticker(self, at: Point, image: Image.Image) -> None:
        """An image with transparent parts, by its middle."""
        self._stamp(at, Stamp(image, -image.width // 2, -image.height // 2), "")

    def text(self, at: Point, text: str, face: Face, ink: Colour) -> None:
        """One line, whose left end is at `at`, halfway up a capital letter."""
        for stamp in stamps(text, face):
            self._stamp((at[0], at[1] + face.size * _HALF_CAPITAL), stamp, ink)

    def halo(self, at: Point, text: str, face: Face, colour: Colour) -> None:
        """Clears the ground for `text` to write on."""
        for stamp in _swollen(text, face):
            self._stamp((at[0], at[1] + face.size * _HALF_CAPITAL), stamp, colour)

    def centred_text(self, at: Point, text: str, face: Face, ink: Colour) -> None:
        self.text((at[0] - face.width(text) / 2, at[1]), text, face, ink)

    def texture(self, texture: Texture, fill: Colour, pitch: int) -> None:
        """Covers the canvas with faint dots or stripes, which line up from patch to patch."""
        if texture == "plain":
            return
        ink = mix(fill, ink_on(fill), _TEXTURE_STRENGTH)
        swatch = _texture_mask(texture, pitch)
        step = swatch.image.width
        for x in range(self._left // step * step, self._left + self.image.width, step):
            for y in range(self._top // step * step, self._top + self.image.height, step):
                self._stamp((x, y), swatch, ink)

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

    def paste(self, source: Image.Image | Colour, box: Box, mask: Image.Image) -> None:
        """Put an image or a colour in the box, through the mask."""
        paint = _rgb(source) if isinstance(source, str) else source
        self.image.paste(paint, self._pixel((box.left, box.top)), mask)

    def lay(self, patch: "Canvas", outlines: Iterable[Polyline]) -> None:
        """Copies those parts of the patch that are within the outlines. Their rims are rough."""
        mask = Image.new("1", patch.image.size)
        draw = ImageDraw.Draw(mask)
        for outline in outlines:
            draw.polygon([patch._pixel(point) for point in outline], fill=1)
        self.image.paste(patch.image, self._pixel((patch._left, patch._top)), mask)

    def _pixel(self, point: Point) -> tuple[int, int]:
        return round(point[0]) - self._left, round(point[1]) - self._top

    def _stamp(self, at: Point, stamp: Stamp, colour: Colour) -> None:
        x, y = self._pixel(at)
        source = stamp.image if stamp.image.mode == "RGBA" else _rgb(colour)
        self.image.paste(source, (x + stamp.left, y + stamp.top), stamp.image)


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
    """A line with round ends and bends, which Pillow has no word for."""
    draw.line(path, fill, max(1, round(width)))
    reach = max(0.0, width / 2 - 0.5)
    for x, y in path:
        draw.ellipse((x - reach, y - reach, x + reach, y + reach), fill)


@lru_cache(maxsize=4096)
def _rgb(colour: Colour) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour))


def _anchored(path: Polyline) -> tuple[Point, Polyline]:
    """A whole pixel, and the path as seen from it, so that equal shapes share a mask."""
    left, top = round(path[0][0]), round(path[0][1])
    return (left, top), tuple([(x - left, y - top) for x, y in path])


def _oversize(shape: Polyline, margin: float) -> tuple[Stamp, Polyline]:
    """A blank oversize mask that holds the shape, and the shape's points on it."""
    box = Box.holding(shape)
    left, top = floor(box.left - margin), floor(box.top - margin)
    width, height = ceil(box.right + margin) - left, ceil(box.bottom + margin) - top
    mask = Image.new("L", (width * _OVERSIZE, height * _OVERSIZE))
    points = tuple(((x - left) * _OVERSIZE, (y - top) * _OVERSIZE) for x, y in shape)
    return Stamp(mask, left, top), points


def _shrunk(stamp: Stamp) -> Stamp:
    return stamp._replace(image=stamp.image.reduce(_OVERSIZE).point(STEPPED))


@lru_cache(maxsize=256)
def _polygon_mask(shape: Polyline, opacity: float) -> Stamp:
    stamp, points = _oversize(shape, 1)
    ImageDraw.Draw(stamp.image).polygon(points, fill=255)
    stamp = _shrunk(stamp)
    return stamp._replace(image=stamp.image.point(lambda level: level * opacity))


@lru_cache(maxsize=256)
def _line_mask(shape: Polyline, width: float) -> Stamp:
    stamp, points = _oversize(shape, width / 2 + 1)
    draw_stroke(ImageDraw.Draw(stamp.image), points, width * _OVERSIZE, 255)
    return _shrunk(stamp)


@lru_cache(maxsize=256)
def _slice_mask(radius: float, index: int, slices: int) -> Stamp:
    stamp, corners = _oversize(((-radius, -radius), (radius, radius)), 1)
    start, end = (180 + 360 * part / slices for part in (index, index + 1))
    ImageDraw.Draw(stamp.image).pieslice((*corners[0], *corners[1]), start, end, fill=255)
    return _shrunk(stamp)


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
    return _shrunk(Stamp(mask, 0, 0))


@lru_cache(maxsize=256)
def _swollen(text: str, face: Face) -> list[Stamp]:
    reach = ceil(face.size / 7)
    swollen = []
    for image, left, top in stamps(text, face):
        if image.mode == "L":
            padded = image.crop((-reach, -reach, image.width + reach, image.height + reach))
            blurred = padded.filter(ImageFilter.BoxBlur(reach))
            mask = blurred.point(_HARDENED)
            swollen.append(Stamp(mask, left - reach, top - reach))
    return swollen
