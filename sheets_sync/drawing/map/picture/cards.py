"""The picture of a plain list of territories: a card for each holder, and one for the open ones."""

from math import ceil, sqrt

from PIL import Image

from rules.rows import Tile
from rules.words import listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import INK, PAPER, RED, SEA, WHITE, ink_on, mix
from sheets_sync.drawing.map.picture.canvas import Canvas, Figure, column, panel, piled, row
from sheets_sync.drawing.map.picture.lettering import Face, fit
from sheets_sync.drawing.map.picture.pieces import icon, pieces_of, row_of, span_of
from sheets_sync.drawing.map.picture.plots import WIDTH
from sheets_sync.drawing.scene import Holder, Scene

# In pixels, unless a long list is drawn smaller.
_MARGIN = 36
_GAP = 22
_PADDING = 16
_HEADING = 84
_LINE = 62
_REMARK = 28
_ICON = 42
_LEAST_COLUMNS = 3
_COLUMN = (WIDTH - 2 * _MARGIN + _GAP) // _LEAST_COLUMNS
_CARD = _COLUMN - _GAP
_INSIDE = _CARD - 2 * _PADDING

_SMALLEST_SCALE = 0.33
_HEIGHT_FOR_WIDTH = 1.7
_MOST_LINES = 30
_FEWEST_OPEN_LINES = 3


class Cards:
    """Each card goes at the foot of the shortest column. A long one goes on in another."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._pieces = scene, pieces_of(scene)
        self._taken = {capture.tile for capture in scene.captures if not capture.is_abandoned}
        self._remarks: dict[Tile, list[tuple[str, Colour]]] = {tile: [] for tile in scene.tiles}
        for capture in scene.captures:
            self._remarks[capture.tile].append((capture.caption(), INK))
        for stake in scene.stakes:
            rivals = [p.label for p in stake.players if p != scene.tiles[stake.tile].holder]
            self._remarks[stake.tile].append((f"attacked by {listed(rivals, most=2)}", RED))

    def draw(self, most_pixels: int) -> Image.Image:
        held = self._scene.holdings()
        length = sum(map(self._height_of, self._scene.tiles)) + len(held) * (_HEADING + _GAP)
        columns = max(_LEAST_COLUMNS, round(sqrt(length / _COLUMN / _HEIGHT_FOR_WIDTH)))
        longest = min(_MOST_LINES, max(4, ceil(len(self._scene.tiles) / columns)))
        cards, feet = [], [_MARGIN] * columns
        for holder, tiles in held.items():
            most = longest if holder else max(_FEWEST_OPEN_LINES, ceil(len(tiles) / columns))
            for start in range(0, len(tiles), most):
                part, place = tiles[start : start + most], feet.index(min(feet))
                height = _HEADING + sum(map(self._height_of, part))
                middle = complex(_MARGIN + place * _COLUMN + _CARD / 2, feet[place] + height / 2)
                cards.append((holder, part, middle))
                feet[place] += height + _GAP

        width, height = 2 * _MARGIN + columns * _COLUMN - _GAP, max(feet) + _MARGIN - _GAP
        fitting = max(_SMALLEST_SCALE, WIDTH / width, sqrt(most_pixels / (width * height)))
        self._scale = scale = min(1, int(fitting * _LINE) / _LINE)  # a line is whole pixels
        size = max(WIDTH, round(width * scale)), ceil(height * scale)
        canvas = Canvas(Image.new("RGB", size, f"#{SEA}"))
        for holder, tiles, middle in cards:
            canvas.put(self._card(holder, tiles), middle * scale)
        return canvas.image

    def _height_of(self, tile: Tile) -> int:
        return _LINE + _REMARK * len(self._remarks[tile])

    def _card(self, holder: Holder | None, tiles: list[Tile]) -> Figure:
        fill, texture = (holder.colour, holder.side.texture) if holder else (PAPER, "plain")
        width, height, pitch = self._pixels(_CARD, _HEADING, 20)
        band = panel(width, height, fill, texture, pitch)
        text, face = holder.label if holder else "Open", Face(42, bold=True)
        label = self._words(text, _INSIDE, _HEADING - 12, face, ink_on(fill), halo=fill)
        tint = mix(WHITE, fill, 0.14) if holder else WHITE
        card = column(piled(band, label), *(self._line(tile, tint) for tile in tiles))
        frame = 2 * round(3 * self._scale)
        return piled(panel(card.width + frame, card.height + frame, INK), card)

    def _line(self, tile: Tile, tint: Colour) -> Figure:
        """An arrow if it has just been taken, its name and its pieces, and remarks beneath."""
        scale, pieces = self._scale, self._pieces[tile]
        arrow = Figure()
        if tile in self._taken:
            arrow = row(icon("capture", round(_ICON * scale)), Figure(6 * scale))
        marks = row_of(pieces, min(_ICON, _CARD * 0.36 / (span_of(pieces) or 1)) * scale)
        marks = row(Figure(4 * scale), marks) if pieces else marks
        room = _INSIDE - (arrow.width + marks.width) / scale
        name = self._words(self._scene.tiles[tile].name or tile, room, _LINE - 8, Face(32), INK)
        said = (self._words(r, _INSIDE, _REMARK, Face(24), ink) for r, ink in self._remarks[tile])
        width, height, rule = self._pixels(_CARD, self._height_of(tile), 2)
        line = piled(panel(width, height - rule, tint), column(row(arrow, name, marks), *said))
        return column(panel(width, rule, mix(tint, INK, 0.2)), line)

    def _words(
        self, text: str, width: float, height: float, face: Face, ink: Colour, halo: Colour = ""
    ) -> Figure:
        """From the left of this much room, as large as fits."""
        width, height, size = self._pixels(width, height, face.size)
        words = fit(text, width, height, Face(size, face.bold)).inked(ink, halo, flush_in=width)
        return piled(Figure(width, height), words)

    def _pixels(self, *lengths: float) -> list[int]:
        return [round(length * self._scale) for length in lengths]
