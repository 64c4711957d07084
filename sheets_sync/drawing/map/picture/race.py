"""The picture of a race: tiles with their weather, trails, numbered corners and runners."""

from itertools import pairwise
from math import dist, sqrt

from rules.hexagons import Corner, corners_of
from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import BLACK, GREY, SLATE, WHITE, ink_on, mix
from sheets_sync.drawing.map.picture.canvas import Box, Point, between, pointing
from sheets_sync.drawing.map.picture.icons import INK
from sheets_sync.drawing.map.picture.lettering import SMALLEST_FONT, Face, Typesetting, fit
from sheets_sync.drawing.map.picture.pieces import VEIL, Painter
from sheets_sync.drawing.scene import Key, Traffic

_MOST_STRIPES = 4
_SMALLEST_NUMBER = 7  # pixels
_MOST_SLICES = 8
_ROOM_ON_MARKER = 2
_UNUSED_EDGE = "8C939C"
_CHEVRON = ((-0.5, -1.0), (0.5, 0.0), (-0.5, 1.0))


class DrawnRace(Painter):
    """Hexagons with their edges and corners, on the sea or on the club's picture."""

    def draw(self) -> list[Key]:
        """From the bottom up. Returns what the legend must add."""
        scene, runners = self.scene, self.scene.runners or ()
        traffic, corners = Traffic(runners), corners_of(tuple(scene.tiles))
        points: dict[Corner, Point] = {}
        opacity = sqrt(VEIL) if scene.backdrop else 1
        for tile, plot in self.plots.items():
            points.update(zip(corners.of_tile[tile], plot.outline, strict=True))
            self.canvas.polygon(plot.outline, scene.tiles[tile].colour, opacity)
            self._draw_words(tile)
        for one, other in corners.tiles_along:
            self._draw_edge(points[one], points[other], traffic.along.get((one, other), []))
        for one, other in (step for runner in runners for step in pairwise(runner.last_move)):
            middle = between(points[one], points[other], 0.44)
            chevron = pointing(_CHEVRON, middle, points[other], self.radius * 0.1)
            self.canvas.line(chevron, self.radius * 0.1, INK)
            self.canvas.line(chevron, self.radius * 0.05, WHITE)
        self._draw_corners(points, traffic)
        for corner, here in traffic.standing.items():
            words = traffic.marker_words(corner, _ROOM_ON_MARKER)
            self._draw_marker(points[corner], [runner.colour for runner in here], words)

        if any(runner.last_move for runner in runners):
            self.keys.append(Key(f"Moved in turn {scene.last_turn}", icon="move"))
        if any(len(colours) > _MOST_STRIPES for colours in traffic.along.values()):
            self.keys.append(Key(f"An edge on more than {_MOST_STRIPES} players' lines", GREY))
        return self.keys + traffic.crowd_notes(_ROOM_ON_MARKER)

    def _draw_words(self, tile: Tile) -> None:
        """Its code, its icon and its words, one above the other."""
        look, row, radius = self.scene.tiles[tile], self.rows.get(tile), self.radius
        icon_size = radius * (0.6 if look.note or look.name else 0.72) if row else 0
        settings = [
            fit(text, radius * 1.45, radius * height, Face(round(radius * size), bold))
            for text, size, height, bold in (
                (tile, 0.22, 0.3, False),
                (look.name, 0.24, 0.3 if row else 0.5, True),
                (look.note, 0.26, 0.34 if row or look.name else 0.62, False),
            )
            if text
        ]
        lines, (x, y) = list(filter(None, settings)), self.plots[tile].middle
        top = y - (icon_size + sum(line.height for line in lines)) / 2 - radius * 0.04
        for index, line in enumerate(lines):
            ink = INK if index else mix(look.colour, INK, 0.7)
            top = self.canvas.write((x, top + line.height / 2), line, ink).bottom
            if row and not index:
                row.draw(self.canvas, (x, top + icon_size / 2 + 2), icon_size)
                top += icon_size + 4

    def _draw_edge(self, start: Point, end: Point, colours: list[Colour]) -> None:
        """Trails that share an edge run side by side, in a dark casing that sets off pale ones."""
        if not colours:
            self.canvas.line((start, end), self.radius * 0.03, _UNUSED_EDGE)
            return
        side = self.radius * (0.04 + 0.03 * min(len(colours), _MOST_STRIPES))
        self.canvas.line((start, end), 2 * side + self.radius * 0.028, SLATE)
        stripes = colours if len(colours) <= _MOST_STRIPES else [GREY]
        for index, colour in enumerate(stripes):
            stripe = Box(0, side * (2 * index / len(stripes) - 1), dist(start, end), side)
            self.canvas.polygon(pointing(stripe.corners, start, end, 1), colour)

    def _draw_corners(self, points: dict[Corner, Point], traffic: Traffic) -> None:
        """Each is a numbered disc of one colour, or a ring of several."""
        digits = len(str(len(points)))
        radius = self.radius * (0.18 + 0.025 * max(digits, 2))
        face = Face(round(radius * min(1.12, 3.2 / digits)))
        for corner, at in points.items():
            fill, *others = traffic.through.get(corner, [WHITE])[:_MOST_SLICES]
            self.canvas.disc(at, radius, SLATE)
            self.canvas.disc(at, radius * 0.93, fill, *others)
            if others:
                fill = WHITE
                self.canvas.disc(at, radius * 0.73, fill)
            if face.size >= _SMALLEST_NUMBER and corner not in traffic.standing:
                self.canvas.write(at, Typesetting((str(corner),), face), ink_on(fill))

    def _draw_marker(self, at: Point, colours: list[Colour], words: list[str]) -> None:
        radius = min(self.radius * 0.4, 34)
        self.canvas.disc(at, radius, BLACK)
        self.canvas.disc(at, radius * 0.93, *colours[:_MOST_SLICES])
        self.canvas.disc(at, radius * 0.72, BLACK)
        fitting = radius * 1.3 / (max(map(Face(1, bold=True).width, words)) or 1)
        wanted = round(radius * (0.8 if len(words) == 1 else 0.58))
        size = max(SMALLEST_FONT, min(wanted, int(fitting)))
        if size <= radius:
            for index, word in enumerate(words):
                middle = at[0], at[1] + round((index - (len(words) - 1) / 2) * size * 0.95)
                self.canvas.write(middle, Typesetting((word,), Face(size, bold=True)), WHITE)
