"""Text in any script: its glyphs as pixels, and the largest setting of it that fits a box.

HarfBuzz joins and draws the letters. Pillow can join them only where a system library happens to
be installed, which on Windows and macOS it is not.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from itertools import groupby
from typing import NamedTuple
from unicodedata import bidirectional

import uharfbuzz as harfbuzz  # type: ignore[import-untyped]
from PIL import Image

from rules.words import clipped
from sheets_sync.drawing.map.fonts import Font, clusters, font_for

STEPPED = [round(level / 85) * 85 for level in range(256)]
"""Four levels smooth an edge well enough, and make a PNG a quarter smaller than all 256 do."""
_LARGEST_STEPPED = 24
_RIGHT_TO_LEFT = ("R", "AL")
_DIGITS = ("EN", "AN")

SMALLEST_FONT = 9
LINE_HEIGHT = 1.08
MOST_SQUEEZE = 0.8
_MOST_LINES = 3
_LONGEST_TEXT = 80
# A line may end after a space or a hyphen, or after any Chinese or Japanese character.
_WORDS = re.compile(r"[\u3000-\u9fff]|[^\s\u3000-\u9fff-]*-+\s*|[^\s\u3000-\u9fff-]+\s*|\s+")


class Face(NamedTuple):
    """How text is set. The size is in pixels."""

    size: int
    bold: bool = False
    squeeze: float = 1
    """Below 1, the letters are narrower than usual."""

    def width(self, text: str) -> float:
        return _shape(text, self.bold)[1] * self.size * self.squeeze

    def squeezed(self, text: str, width: float) -> "Face":
        """This face, made narrower if the text needs that to keep within the width."""
        needed = self.width(text)
        return self._replace(squeeze=self.squeeze * width / needed) if needed > width else self


class Stamp(NamedTuple):
    """Part of a line: a mask to pour ink through, or an emoji in its own colours."""

    image: Image.Image
    left: int
    top: int
    """Both from the start of the baseline."""


class Glyph(NamedTuple):
    """One shape of a font, placed in ems from the start of the baseline."""

    font: Font
    number: int
    x: float
    y: float


class Typesetting(NamedTuple):
    """Lines of text, and the face that they are set in."""

    lines: tuple[str, ...]
    face: Face

    @property
    def width(self) -> float:
        return max(map(self.face.width, self.lines))

    @property
    def height(self) -> float:
        return len(self.lines) * self.face.size * LINE_HEIGHT


@lru_cache(maxsize=8192)
def fit(
    text: str, width: float, height: float, largest: Face, smallest: float = 0
) -> Typesetting | None:
    """The largest way to set the text without breaking a word.

    None if it does not fit even at the smallest size. Of equal sizes, fewer lines win.
    """
    best = None
    unit = Face(1, largest.bold)
    for lines in _line_breaks(clipped(text, _LONGEST_TEXT), unit):
        ems = max(map(unit.width, lines)) or 1
        fitting = min(height / len(lines) / LINE_HEIGHT, width / ems / MOST_SQUEEZE)
        size = int(min(max(largest.size, SMALLEST_FONT), fitting))
        if size >= max(smallest, SMALLEST_FONT) and (best is None or size > best.face.size * 1.1):
            best = Typesetting(lines, Face(size, largest.bold, min(1, width / (ems * size))))
    return best


def _line_breaks(text: str, face: Face) -> Iterator[tuple[str, ...]]:
    """The text on one line, then on two and on three that are as even as they can be."""
    words = _WORDS.findall(text)
    yield (text,)
    widths = [face.width(word) for word in words]
    for count in range(2, min(len(words), _MOST_LINES) + 1):
        lines, passed = [""] * count, 0.0
        for word, width in zip(words, widths, strict=True):
            lines[min(count - 1, int((passed + width / 2) / (sum(widths) or 1) * count))] += word
            passed += width
        yield tuple(filter(None, map(str.strip, lines)))


@lru_cache(maxsize=1024)
def stamps(text: str, face: Face) -> tuple[Stamp, ...]:
    outlines, emoji = harfbuzz.RasterDraw(), []
    for glyph in glyphs_of(text, face.bold):
        scale = face.size / glyph.font.face.upem
        x, y = glyph.x * face.size * face.squeeze, -glyph.y * face.size
        transform = (scale * face.squeeze, 0, 0, -scale, x, y)
        if _is_in_colour(glyph.font):
            emoji += _in_colour(glyph, transform)
        else:
            outlines.transform = transform
            outlines.draw_glyph(glyph.font, glyph.number)
    masks = _as_stamps(outlines.render(), "L", "L")
    if face.size <= _LARGEST_STEPPED:
        masks = [mask._replace(image=mask.image.point(STEPPED)) for mask in masks]
    return (*masks, *emoji)


def glyphs_of(text: str, bold: bool) -> tuple[Glyph, ...]:
    """The text's glyphs, from left to right."""
    return _shape(text, bold)[0]


@lru_cache(maxsize=8192)
def _shape(text: str, bold: bool) -> tuple[tuple[Glyph, ...], float]:
    """The glyphs of one line, and its width in ems."""
    glyphs, pen = [], 0.0
    for run, font, is_backwards in _runs(text, bold):
        buffer = harfbuzz.Buffer()
        buffer.add_str(run)
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if is_backwards else "ltr"
        harfbuzz.shape(font, buffer)
        em = font.face.upem
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            x, y = pen + place.x_offset / em, place.y_offset / em
            glyphs.append(Glyph(font, info.codepoint, x, y))
            pen += place.x_advance / em
    return tuple(glyphs), pen


def _runs(text: str, bold: bool) -> list[tuple[str, Font, bool]]:
    """Stretches of one font and one direction, from left to right."""
    letters = clusters(text)
    kinds = [bidirectional(letter[0]) for letter in letters]
    marked = zip(letters, kinds, _reads_backwards(kinds), strict=True)
    runs: list[tuple[str, Font, bool]] = []
    for is_backwards, stretch in groupby(marked, key=lambda entry: entry[2]):
        found = []
        for (font, is_number), group in groupby(
            stretch, key=lambda entry: (font_for(entry[0], bold), entry[1] in _DIGITS)
        ):
            run = "".join(letter for letter, _, _ in group)
            found.append((run, font, is_backwards and not is_number))
        runs += reversed(found) if is_backwards else found
    return runs


def _reads_backwards(kinds: list[str]) -> list[bool]:
    """Which letters are within a Hebrew or Arabic phrase, its spaces and numbers included.

    Unicode's own algorithm would also pull in a number that follows the phrase, and so turn
    "NAME, 5 tiles" inside out.
    """
    strong = [(n, kind) for n, kind in enumerate(kinds) if kind in ("L", *_RIGHT_TO_LEFT)]
    if strong and all(kind != "L" for _, kind in strong):
        return [True] * len(kinds)
    backwards = [False] * len(kinds)
    for is_backwards, phrase in groupby(strong, key=lambda entry: entry[1] != "L"):
        places = [place for place, _ in phrase]
        for place in range(places[0], places[-1] + 1):
            backwards[place] = is_backwards
    return backwards


@lru_cache(maxsize=64)
def _is_in_colour(font: Font) -> bool:
    return bool(font.face.has_color_png or font.face.has_color_paint or font.face.has_color_layers)


def _in_colour(glyph: Glyph, transform: tuple[float, ...]) -> list[Stamp]:
    """Linux and macOS keep their emoji as little PNGs, and Windows as layers of outlines."""
    extents = glyph.font.get_glyph_extents(glyph.number)
    if not extents or not extents.width:
        return []
    painter = harfbuzz.RasterPaint()
    painter.transform = transform
    painter.set_glyph_extents(extents)
    if png := glyph.font.get_glyph_color_png(glyph.number).data:
        box = painter.extents
        image = Image.open(BytesIO(png)).convert("RGBA").resize((box.width, box.height))
        return [Stamp(image, box.x_origin, box.y_origin)]
    painter.paint_glyph(glyph.font, glyph.number)
    return _as_stamps(painter.render(), "RGBA", "BGRa")


def _as_stamps(raster: "harfbuzz.RasterImage | None", mode: str, layout: str) -> list[Stamp]:
    if raster is None or not raster.extents.width:
        return []
    box = raster.extents
    image = Image.frombytes(mode, (box.width, box.height), raster.buffer, "raw", layout, box.stride)
    return [Stamp(image, box.x_origin, box.y_origin)]
