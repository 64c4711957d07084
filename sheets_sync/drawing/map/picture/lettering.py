"""Text in any script: the font for each letter, its pixels, and the largest setting that fits.

Roboto draws Latin, Greek and Cyrillic, and fonts that are installed here the rest. HarfBuzz joins
the letters. Pillow can do that only with a system library, which Windows and macOS lack.
"""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from io import BytesIO
from itertools import groupby
from math import ceil, inf
from pathlib import Path
from typing import NamedTuple

import uharfbuzz as harfbuzz  # type: ignore[import-untyped]
from PIL import Image, ImageFilter, ImageOps

from rules.words import clipped, listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.map.picture.canvas import STEPPED, Figure, Stamp, column
from sheets_sync.drawing.map.positions import Point

SMALLEST_FONT = 9
MOST_SQUEEZE = 0.8
_LINE_HEIGHT, _HALF_CAPITAL = 1.08, 0.355  # as shares of the font size
_LARGEST_STEPPED = 24
_HARDENED = [min(255, level * 12) for level in range(256)]
_MOST_LINES = 3
_LONGEST_TEXT = 80
# A line may end after a space or a hyphen, or after any Chinese or Japanese character.
_WORDS = re.compile(r"[\u3000-\u9fff]|[^\s\u3000-\u9fff-]*-+\s*|[^\s\u3000-\u9fff-]+\s*|\s+")
_WAYS = {"L": ">", "R": "<", "AL": "<"}
_PHRASES = re.compile(r"^[^>]+$|<[^>]*<|<|[^<]+")
"""In the ways that a line's letters run. With none that runs to the right, it is all one phrase."""

_FOLDERS = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "$HOME/.fonts", "$HOME/.local/share/fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "$HOME/Library/Fonts"),
    *("%WINDIR%/Fonts", "%LOCALAPPDATA%/Microsoft/Windows/Fonts"),
)
_SUFFIXES = (".ttf", ".ttc", ".otf")
# Plain faces that sit well beside Roboto are tried first, by the start of their file's name.
_PREFERRED = (
    *("notosansarabic-", "notosanshebrew-", "notosansdevanagari-", "notosanscjk"),
    *("segoeui", "nirmala", "msyh", "yugoth", "malgun", "leelawui"),
    *("geezapro", "arialhb", "kohinoor", "hiragino sans", "applesdgothic", "arial unicode"),
    *("notosans", "dejavusans"),
)
_EMOJI_FONTS = ("notocoloremoji", "seguiemj", "apple color emoji")
_PLACEHOLDER_FONTS = ("lastresort", "adobeblank")
"""These claim every letter, and draw none."""
_FIRST_EMOJI = "\U0001f000"
_AS_EMOJI = "\ufe0f"
_SELECTORS = frozenset(map(chr, (*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))))
_REMEDIES = {
    "win32": "Add the language under Settings > Time & language, which installs its font",
    "darwin": "Install a Noto font for that script from fonts.google.com/noto",
}
_LINUX_REMEDY = (
    "Install the Noto fonts (on Debian or Ubuntu: sudo apt install fonts-noto-core "
    "fonts-noto-cjk fonts-noto-color-emoji)"
)


class Face(NamedTuple):
    """How text is set. The size is in pixels."""

    size: int
    bold: bool = False
    squeeze: float = 1
    """Below 1, the letters are narrower than usual."""

    def width(self, text: str) -> float:
        return _shape(text, self.bold)[1] * self.size * self.squeeze

    def write(self, text: str, ink: Colour, within: float = inf) -> Figure:
        """One line, made narrower if it needs that to keep within this width."""
        squeeze = min(1, within / (self.width(text) or 1))
        return _line(text, self._replace(squeeze=self.squeeze * squeeze), ink)


class Typesetting(NamedTuple):
    """Lines of text, and the face that they are set in."""

    lines: tuple[str, ...]
    face: Face

    @property
    def height(self) -> float:
        return len(self.lines) * self.face.size * _LINE_HEIGHT

    def inked(self, ink: Colour, halo: Colour | None = None, flush_in: float = 0) -> Figure:
        """Centred, or else flush left in this width. A halo clears the ground for the letters."""
        lines = [self.face.write(line, ink) for line in self.lines]
        if flush_in:
            lines = [Figure(flush_in), *(line.flush_left(flush_in) for line in lines)]
        text = lines[0] if len(lines) == 1 else column(*lines)
        if not halo or self.face.size <= SMALLEST_FONT + 2:
            return text
        reach, halos = ceil(self.face.size / 7), []
        for corner, source, mask in text.stamps:
            if mask and source == ink:
                swollen = ImageOps.expand(mask, reach).filter(ImageFilter.BoxBlur(reach))
                halos.append(Stamp(corner - complex(reach, reach), halo, swollen.point(_HARDENED)))
        return text._replace(stamps=[*halos, *text.stamps])


@lru_cache(maxsize=8192)
def fit(text: str, width: float, height: float, largest: Face, smallest: float = 0) -> Typesetting:
    """The largest way to set the text without breaking a word. Of equal sizes, fewer lines win.

    It has no lines if it does not fit even at the smallest size.
    """
    best, unit = Typesetting((), Face(0)), Face(1, largest.bold)
    for lines in _line_breaks(clipped(text, _LONGEST_TEXT), unit):
        ems = max(map(unit.width, lines)) or 1
        fitting = min(height / len(lines) / _LINE_HEIGHT, width / ems / MOST_SQUEEZE)
        size = int(min(max(largest.size, SMALLEST_FONT), fitting))
        if size >= max(smallest, SMALLEST_FONT) and size > best.face.size * 1.1:
            best = Typesetting(lines, Face(size, largest.bold, min(1, width / (ems * size))))
    return best


def _line_breaks(text: str, face: Face) -> Iterator[tuple[str, ...]]:
    """The text on one line, then on two and on three that are as even as they can be."""
    words = _WORDS.findall(text)
    widths = [face.width(word) for word in words]
    for count in range(1, min(len(words), _MOST_LINES) + 1):
        lines, passed = [""] * count, 0.0
        for word, width in zip(words, widths, strict=True):
            lines[min(count - 1, int((passed + width / 2) / (sum(widths) or 1) * count))] += word
            passed += width
        yield tuple(filter(None, map(str.strip, lines))) or ("",)


@lru_cache(maxsize=1024)
def _line(text: str, face: Face, ink: Colour) -> Figure:
    """Its middle is halfway up a capital letter."""
    outlines, stamps, width = harfbuzz.RasterDraw(), [], face.width(text)
    left, baseline = round(-width / 2), round(face.size * _HALF_CAPITAL)
    for font, number, at in _shape(text, face.bold)[0]:
        scale = face.size / font.face.upem
        x, y = left + at.real * face.size * face.squeeze, baseline - at.imag * face.size
        transform = (scale * face.squeeze, 0, 0, -scale, x, y)
        if not _is_in_colour(font):
            outlines.transform = transform
            outlines.draw_glyph(font, number)
        elif (extents := font.get_glyph_extents(number)) and extents.width and scale:
            stamps += _emoji(font, number, extents, transform)
    if (raster := outlines.render()) and raster.extents.width:
        box = raster.extents
        mask = Image.frombytes("L", (box.width, box.height), raster.buffer, "raw", "L", box.stride)
        if face.size <= _LARGEST_STEPPED:
            mask = mask.point(STEPPED)
        stamps.append(Stamp(complex(box.x_origin, box.y_origin), ink, mask))
    return Figure(width, face.size * _LINE_HEIGHT, stamps)


@lru_cache(maxsize=64)
def _is_in_colour(font: harfbuzz.Font) -> bool:
    return bool(font.face.has_color_png or font.face.has_color_paint or font.face.has_color_layers)


def _emoji(font: harfbuzz.Font, number: int, extents: object, transform: object) -> list[Stamp]:
    """Linux and macOS keep their emoji as little PNGs, and Windows as layers of outlines."""
    painter = harfbuzz.RasterPaint()
    painter.transform = transform
    painter.set_glyph_extents(extents)
    box = painter.extents
    size = box.width, box.height
    if png := font.get_glyph_color_png(number).data:
        image = Image.open(BytesIO(png)).convert("RGBA").resize(size)
    else:
        painter.paint_glyph(font, number)
        if not (raster := painter.render()):
            return []
        image = Image.frombytes("RGBA", size, raster.buffer, "raw", "BGRa", raster.extents.stride)
    return [Stamp(complex(box.x_origin, box.y_origin), image, image)]


@lru_cache(maxsize=8192)
def _shape(text: str, bold: bool) -> tuple[list[tuple[harfbuzz.Font, int, Point]], float]:
    """A line's glyphs from left to right, each with its font and place, and its width, in ems."""
    glyphs, pen = [], 0.0
    for run, font, is_backwards in _runs(text, bold):
        buffer = harfbuzz.Buffer()
        buffer.add_str(run)
        buffer.guess_segment_properties()
        buffer.direction = "rtl" if is_backwards else "ltr"
        harfbuzz.shape(font, buffer)
        em = font.face.upem
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            at = pen + complex(place.x_offset, place.y_offset) / em
            glyphs.append((font, info.codepoint, at))
            pen += place.x_advance / em
    return glyphs, pen


def _runs(text: str, bold: bool) -> Iterator[tuple[str, harfbuzz.Font, bool]]:
    """Stretches of one font and one direction, from left to right."""

    def kind_of(letter: str) -> tuple[harfbuzz.Font, bool]:
        return _font_for(letter, bold), unicodedata.bidirectional(letter[0]) in ("EN", "AN")

    for phrase, is_backwards in _phrases(_letters(text)):
        runs = [
            ("".join(run), font, is_backwards and not is_number)
            for (font, is_number), run in groupby(phrase, kind_of)
        ]
        yield from reversed(runs) if is_backwards else runs


def _phrases(letters: list[str]) -> Iterator[tuple[list[str], bool]]:
    """Each Hebrew or Arabic phrase, with the spaces and numbers in it, and what lies between.

    Unicode's own algorithm would also pull in a number that follows the phrase, and so turn
    "NAME, 5 tiles" inside out.
    """
    ways = "".join(_WAYS.get(unicodedata.bidirectional(letter[0]), " ") for letter in letters)
    for phrase in _PHRASES.finditer(ways):
        yield letters[phrase.start() : phrase.end()], "<" in phrase[0]


def font_warning(texts: Iterable[str]) -> str | None:
    """Says which of the texts this computer has no font for, and what to do about it."""
    distinct = dict.fromkeys(texts)
    boxed = [f'"{text}"' for text in distinct if not all(map(_can_draw, _letters(text)))]
    if not boxed:
        return None
    return (
        f"This computer has no font for {listed(boxed, most=3)}, so the map picture shows empty "
        f"boxes there. {_REMEDIES.get(sys.platform, _LINUX_REMEDY)}, or respell it. For a player, "
        "a Short name in Latin letters on Players is enough."
    )


def _letters(text: str) -> list[str]:
    """Each letter with the accents, joiners and selectors that must be in the same font."""
    found: list[str] = []
    for character in unicodedata.normalize("NFC", " ".join(text.split())):
        category = unicodedata.category(character)
        if found and category in ("Mn", "Mc", "Me", "Cf"):
            found[-1] += character
        elif category not in ("Cc", "Cf", "Cs"):
            found.append(character)
    return found


@cache
def _font_for(letter: str, bold: bool) -> harfbuzz.Font:
    """The best font that has the letter. Failing any, Roboto draws it as an empty box."""
    roboto = _load(_roboto(bold))
    is_emoji = letter[0] >= _FIRST_EMOJI or _AS_EMOJI in letter
    if not is_emoji and _has(roboto, letter):
        return roboto
    ranked = sorted(_installed(), key=lambda path: _rank(path.stem.lower(), bold, is_emoji))
    return next((font for font in map(_load, ranked) if _has(font, letter)), roboto)


def _can_draw(letter: str) -> bool:
    return _has(_font_for(letter, bold=False), letter)


def _has(font: harfbuzz.Font, letter: str) -> bool:
    visible = (
        character
        for character in letter
        if unicodedata.category(character) != "Cf" and character not in _SELECTORS
    )
    return all(font.get_nominal_glyph(ord(character)) for character in visible)


def _rank(name: str, bold: bool, is_emoji: bool) -> tuple[bool, int, bool, int, str]:
    family = next((n for n, start in enumerate(_PREFERRED) if name.startswith(start)), 99)
    is_bold = "bold" in name or name.endswith(("bd", "uib", "lab"))
    return name.startswith(_EMOJI_FONTS) != is_emoji, family, is_bold != bold, len(name), name


@cache
def _installed() -> list[Path]:
    folders = (Path(os.path.expandvars(name)) for name in _FOLDERS)
    return [
        path
        for folder in folders
        for path in folder.rglob("*")
        if path.suffix.lower() in _SUFFIXES and not path.stem.lower().startswith(_PLACEHOLDER_FONTS)
    ]


def _roboto(bold: bool) -> Path:
    name = "Roboto-Bold.ttf" if bold else "Roboto-Regular.ttf"
    return Path(str(files("font_roboto") / "files" / name))


@cache
def _load(path: Path) -> harfbuzz.Font:
    """A file that cannot be read counts as a font with no letters."""
    try:
        blob = harfbuzz.Blob.from_file_path(path)
    except harfbuzz.HarfBuzzError:
        blob = harfbuzz.Blob(b"")
    return harfbuzz.Font(harfbuzz.Face(blob))
