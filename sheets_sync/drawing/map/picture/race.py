"""The picture of a race: tiles with their weather, trails, numbered corners and runners."""

from itertools import pairwise
from math import sqrt

from rules.hexagons import Corner, corners_of
from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import BLACK, GREY, INK, SLATE, WHITE, ink_on, mix
from sheets_sync.drawing.map.picture.canvas import Figure, between, column, pointing
from sheets_sync.drawing.map.picture.lettering import SMALLEST_FONT, Face, fit
from sheets_sync.drawing.map.picture.painter import VEIL, Painter
from sheets_sync.drawing.map.picture.pieces import row_of
from sheets_sync.drawing.map.positions import Point
from sheets_sync.drawing.scene import Key, Traffic

_MOST_STRIPES = 4
_SMALLEST_NUMBER = 7  # pixels
_MOST_SLICES = 8
_ROOM_ON_MARKER = 2
_UNUSED_EDGE = "8C939C"
_CHEVRON = (-0.5 - 1j, 0.5, -0.5 + 1j)


class DrawnRace(Painter):
    """Hexagons with their edges and corners, on the sea or on the club's picture."""

    def draw(self) -> None:
        """From the bottom up."""
        scene, runners = self.scene, self.scene.runners or ()
        traffic, corners = Traffic(runners), corners_of(tuple(scene.tiles))
        points: dict[Corner, Point] = {}
        opacity = sqrt(VEIL) if scene.backdrop else 1
        for tile, plot in self.plots.items():
            points.update(zip(corners.of_tile[tile], plot.outlines[0], strict=False))
            self.canvas.line(plot.outlines[0], 0, scene.tiles[tile].colour, opacity)
            self.canvas.put(self._contents(tile), plot.middle - self.radius * 0.04j)
        for one, other in corners.tiles_along:
            self._draw_edge(points[one], points[other], traffic.along.get((one, other), []))
        for one, other in (step for runner in runners for step in pairwise(runner.last_move)):
            middle = between(points[one], points[other], 0.44)
            chevron = pointing(_CHEVRON, middle, points[other] - middle, self.radius * 0.1)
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
        self.keys += traffic.crowd_notes(_ROOM_ON_MARKER)

    def _contents(self, tile: Tile) -> Figure:
        """Its code, its icon and its words, one above the other."""
        look, pieces, radius = self.scene.tiles[tile], self.pieces[tile], self.radius

        def words(text: str, size: float, height: float, ink: Colour, bold: bool = False) -> Figure:
            face = Face(round(radius * size), bold)
            return fit(text, radius * 1.45, radius * height, face).inked(ink)

        return column(
            words(tile, 0.22, 0.3, mix(look.colour, INK, 0.7)),
            row_of(pieces, radius * (0.6 if look.note or look.name else 0.72)),
            words(look.name, 0.24, 0.3 if pieces else 0.5, INK, bold=True),
            words(look.note, 0.26, 0.34 if pieces or look.name else 0.62, INK),
        )

    def _draw_edge(self, start: Point, end: Point, colours: list[Colour]) -> None:
        """Trails that share an edge run side by side, in a dark casing that sets off pale ones."""
        if not colours:
            self.canvas.line((start, end), self.radius * 0.03, _UNUSED_EDGE)
            return
        side = self.radius * (0.04 + 0.03 * min(len(colours), _MOST_STRIPES))
        self.canvas.line((start, end), 2 * side + self.radius * 0.028, SLATE)
        stripes = colours if len(colours) <= _MOST_STRIPES else [GREY]
        for index, colour in enumerate(stripes):
            near, far, length = side * (2j * index / len(stripes) - 1j), side * 1j, abs(end - start)
            stripe = near, near + length, far + length, far
            self.canvas.line(pointing(stripe, start, end - start, 1), 0, colour)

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
                self.canvas.put(face.write(str(corner), ink_on(fill)), at)

    def _draw_marker(self, at: Point, colours: list[Colour], words: list[str]) -> None:
        radius = min(self.radius * 0.4, 34)
        self.canvas.disc(at, radius, BLACK)
        self.canvas.disc(at, radius * 0.93, *colours[:_MOST_SLICES])
        self.canvas.disc(at, radius * 0.72, BLACK)
        fitting = radius * 1.3 / (max(map(Face(1, bold=True).width, words)) or 1)
        wanted = round(radius * (0.8 if len(words) == 1 else 0.58))
        size = max(SMALLEST_FONT, min(wanted, int(fitting)))
        if size <= radius:
            self.canvas.put(column(*(Face(size, bold=True).write(w, WHITE) for w in words)), at)
