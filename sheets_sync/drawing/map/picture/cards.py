"""The picture of a plain list of territories: a card for each holder, and one for the open ones."""

from collections.abc import Mapping
from math import ceil, sqrt

from rules.rows import Tile
from rules.words import listed
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import PAPER, RED, SEA, WHITE, ink_on, mix
from sheets_sync.drawing.map.picture.canvas import Box, Canvas
from sheets_sync.drawing.map.picture.icons import INK, draw_icon
from sheets_sync.drawing.map.picture.lettering import Face, fit
from sheets_sync.drawing.map.picture.pieces import PieceRow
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

_SMALLEST_SCALE = 0.33
_HEIGHT_FOR_WIDTH = 1.7
_MOST_LINES = 30
_FEWEST_OPEN_LINES = 3


class Cards:
    """Each card goes at the foot of the shortest column. A long one goes on in another."""

    def __init__(self, scene: Scene, rows: Mapping[Tile, PieceRow]) -> None:
        self._scene, self._rows = scene, rows
        self._taken = {capture.tile for capture in scene.captures if not capture.is_abandoned}
        self._remarks: dict[Tile, list[tuple[str, Colour]]] = {tile: [] for tile in scene.tiles}
        for capture in scene.captures:
            self._remarks[capture.tile].append((capture.caption(), INK))
        for stake in scene.stakes:
            rivals = [p.label for p in stake.players if p != scene.tiles[stake.tile].holder]
            self._remarks[stake.tile].append((f"attacked by {listed(rivals, most=2)}", RED))

    def draw(self, most_pixels: int) -> Canvas:
        held = self._scene.holdings()
        length = sum(map(self._height_of, self._scene.tiles)) + len(held) * (_HEADING + _GAP)
        columns = max(_LEAST_COLUMNS, round(sqrt(length / _COLUMN / _HEIGHT_FOR_WIDTH)))
        longest = min(_MOST_LINES, max(4, ceil(len(self._scene.tiles) / columns)))
        cards, feet = [], [_MARGIN] * columns
        for holder, tiles in held.items():
            most = longest if holder else max(_FEWEST_OPEN_LINES, ceil(len(tiles) / columns))
            for start in range(0, len(tiles), most):
                part, column = tiles[start : start + most], feet.index(min(feet))
                left, top = _MARGIN + column * _COLUMN, feet[column]
                bottom = top + _HEADING + sum(map(self._height_of, part))
                feet[column] = bottom + _GAP
                cards.append((holder, part, Box(left, top, left + _COLUMN - _GAP, bottom)))

        width = 2 * _MARGIN + columns * _COLUMN - _GAP
        height = max((box.bottom for _, _, box in cards), default=0) + _MARGIN
        fitting = max(_SMALLEST_SCALE, WIDTH / width, sqrt(most_pixels / (width * height)))
        self._scale = scale = min(1, fitting)
        self._canvas = Canvas(Box(0, 0, max(WIDTH, round(width * scale)), height * scale), SEA)
        for card in cards:
            self._draw_card(*card)
        return self._canvas

    def _height_of(self, tile: Tile) -> int:
        return _LINE + _REMARK * len(self._remarks[tile])

    def _draw_card(self, holder: Holder | None, tiles: list[Tile], box: Box) -> None:
        self._canvas.fill(INK, self._scaled(box.widened(3)))
        fill, texture = (holder.colour, holder.side.texture) if holder else (PAPER, "plain")
        box = box._replace(bottom=box.top + _HEADING)
        self._canvas.lay(Canvas(self._scaled(box), fill, texture, round(20 * self._scale)))
        room = Box(box.left + _PADDING, box.top + 6, box.right - _PADDING, box.bottom - 6)
        label = holder.label if holder else "Open"
        self._write(label, room, Face(42, bold=True), ink_on(fill), halo=fill)
        for tile in tiles:
            box = box._replace(top=box.bottom, bottom=box.bottom + self._height_of(tile))
            self._draw_line(tile, mix(WHITE, fill, 0.14) if holder else WHITE, box)

    def _draw_line(self, tile: Tile, tint: Colour, box: Box) -> None:
        """An arrow if it has just been taken, its name and its pieces, and remarks beneath."""
        canvas, scale = self._canvas, self._scale
        canvas.fill(mix(tint, INK, 0.2), self._scaled(box))
        canvas.fill(tint, self._scaled(box._replace(top=box.top + 2)))
        left, right, middle = box.left + _PADDING, box.right - _PADDING, box.top + _LINE / 2
        for index, (remark, ink) in enumerate(self._remarks[tile]):
            top = box.top + _LINE - 9 + index * _REMARK
            self._write(remark, Box(left, top, right, top + _REMARK), Face(24), ink)
        if tile in self._taken:
            at = (left + _ICON / 2) * scale, middle * scale
            draw_icon(canvas, at, "capture", _ICON * scale)
            left += _ICON + 8
        if row := self._rows.get(tile):
            size = min(_ICON, box.width * 0.36 / row.span)
            right -= row.span * size
            at = (right + row.span * size / 2 + 6) * scale, middle * scale
            row.draw(canvas, at, size * scale)
        name = self._scene.tiles[tile].name or tile
        self._write(name, Box(left, box.top + 4, right, box.top + _LINE - 2), Face(32), INK)

    def _write(self, text: str, box: Box, face: Face, ink: Colour, halo: Colour = "") -> None:
        """Write from the left of the box, as large as fits."""
        room, largest = self._scaled(box), face._replace(size=round(face.size * self._scale))
        if setting := fit(text, room.width, room.height, largest):
            middle = room.left + setting.width / 2, room.top + room.height / 2
            self._canvas.write(middle, setting, ink, halo, flush_left=True)

    def _scaled(self, box: Box) -> Box:
        return Box(*(round(side * self._scale) for side in box))
