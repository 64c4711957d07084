"""The picture of a race: tiles with their weather, trails, numbered corners and runners."""

from itertools import pairwise
from math import dist, sqrt

from rules.hexagons import Corner, corners_of
from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import BLACK, GREY, SLATE, WHITE, ink_on, mix
from sheets_sync.drawing.map.occupation import Traffic, fill_of, marker_words
from sheets_sync.drawing.map.picture.canvas import Box, Canvas, Point, between, pointing
from sheets_sync.drawing.map.picture.fitting import SMALLEST_FONT, fit
from sheets_sync.drawing.map.picture.icons import INK
from sheets_sync.drawing.map.picture.lettering import Face
from sheets_sync.drawing.map.picture.pieces import PieceRow
from sheets_sync.drawing.map.picture.plots import Geometry, Plot
from sheets_sync.drawing.scene import Key, Runner, Scene, TileLook

_MOST_STRIPES = 4
_SMALLEST_NUMBER = 7  # pixels
_MOST_SLICES = 8
_ROOM_ON_MARKER = 2
_UNUSED_EDGE = "8C939C"
_CHEVRON = ((-0.5, -1.0), (0.5, 0.0), (-0.5, 1.0))


def race_keys(scene: Scene) -> list[Key]:
    """What the legend must add to explain the trails."""
    traffic, keys = Traffic(scene.runners or ()), []
    if any(runner.last_move for runner in scene.runners or ()):
        keys.append(Key(f"Moved in turn {scene.last_turn}", icon="move"))
    if any(len(colours) > _MOST_STRIPES for colours in traffic.along.values()):
        keys.append(Key(f"An edge on more than {_MOST_STRIPES} players' lines", GREY))
    return [*keys, *traffic.crowd_notes(_ROOM_ON_MARKER)]


def draw_race(canvas: Canvas, scene: Scene, geometry: Geometry, rows: dict[Tile, PieceRow]) -> None:
    traffic, corners = Traffic(scene.runners or ()), corners_of(tuple(scene.tiles))
    points: dict[Corner, Point] = {}
    half = geometry.radius
    for tile, plot in geometry.plots.items():
        points.update(zip(corners.of_tile[tile], plot.outline, strict=True))
        canvas.polygon(plot.outline, fill_of(scene.tiles[tile]), sqrt(geometry.opacity))
        _tile_words(canvas, tile, scene.tiles[tile], plot, rows.get(tile))
    for one, other in corners.tiles_along:
        _edge(canvas, points[one], points[other], traffic.along.get((one, other), []), half)
    for runner in scene.runners or ():
        for one, other in pairwise(runner.last_move):
            _chevron(canvas, points[one], points[other], half)

    digits = len(str(len(points)))
    radius = half * (0.18 + 0.025 * max(digits, 2))
    face = Face(round(radius * min(1.12, 3.2 / digits)))
    for corner, point in points.items():
        colours = traffic.through.get(corner) or [WHITE]
        fill = _badge(canvas, point, radius, colours)
        if face.size >= _SMALLEST_NUMBER and corner not in traffic.standing:
            canvas.centred_text(point, str(corner), face, ink_on(fill))
    for corner, runners in traffic.standing.items():
        _marker(canvas, points[corner], runners, min(half * 0.4, 34))


def _tile_words(
    canvas: Canvas, tile: Tile, look: TileLook, plot: Plot, row: PieceRow | None
) -> None:
    """Its code, its icon and its words, one above the other."""
    fill, (x, y), radius = fill_of(look), plot.middle, plot.radius
    icon_size = radius * (0.6 if look.note or look.name else 0.72) if row else 0
    settings = [
        fit(text, radius * 1.45, radius * height, Face(round(radius * size), bold), SMALLEST_FONT)
        for text, size, height, bold in (
            (tile, 0.22, 0.3, False),
            (look.name, 0.24, 0.3 if row else 0.5, True),
            (look.note, 0.26, 0.34 if row or look.name else 0.62, False),
        )
        if text
    ]
    lines = list(filter(None, settings))
    top = y - (icon_size + sum(line.height for line in lines)) / 2 - radius * 0.04
    for index, line in enumerate(lines):
        ink = INK if index else mix(fill, INK, 0.7)
        top = line.draw(canvas, (x, top + line.height / 2), ink).bottom
        if row and not index:
            row.draw(canvas, (x, top + icon_size / 2 + 2), icon_size)
            top += icon_size + 4


def _chevron(canvas: Canvas, start: Point, end: Point, half: float) -> None:
    middle = between(start, end, 0.44)
    path = pointing(_CHEVRON, middle, end, half * 0.1)
    canvas.line(path, half * 0.1, INK)
    canvas.line(path, half * 0.05, WHITE)


def _edge(canvas: Canvas, start: Point, end: Point, colours: list[Colour], half: float) -> None:
    """Trails that share an edge run side by side, in a dark casing that sets off pale ones."""
    if not colours:
        canvas.line((start, end), half * 0.03, _UNUSED_EDGE)
        return
    side = half * (0.04 + 0.03 * min(len(colours), _MOST_STRIPES))
    canvas.line((start, end), 2 * side + half * 0.028, SLATE)
    stripes, length = colours if len(colours) <= _MOST_STRIPES else [GREY], dist(start, end)
    for index, colour in enumerate(stripes):
        near = side * (2 * index / len(stripes) - 1)
        stripe = Box(0, near, length, side).corners
        canvas.polygon(pointing(stripe, start, end, 1), colour)


def _badge(canvas: Canvas, at: Point, radius: float, colours: list[Colour]) -> Colour:
    """A disc of one colour, or a ring of several. Returns the colour in its middle."""
    canvas.disc(at, radius, [SLATE])
    canvas.disc(at, radius * 0.93, colours[:_MOST_SLICES])
    if len(colours) == 1:
        return colours[0]
    canvas.disc(at, radius * 0.73, [WHITE])
    return WHITE


def _marker(canvas: Canvas, at: Point, runners: list[Runner], radius: float) -> None:
    canvas.disc(at, radius, [BLACK])
    canvas.disc(at, radius * 0.93, [runner.colour for runner in runners[:_MOST_SLICES]])
    canvas.disc(at, radius * 0.72, [BLACK])
    words = marker_words(runners, _ROOM_ON_MARKER)
    face = Face(max(SMALLEST_FONT, round(radius * (0.8 if len(words) == 1 else 0.58))), bold=True)
    while face.size > SMALLEST_FONT and max(map(face.width, words)) > radius * 1.3:
        face = face._replace(size=face.size - 1)
    if face.size <= radius:
        for index, word in enumerate(words):
            down = round((index - (len(words) - 1) / 2) * face.size * 0.95)
            canvas.centred_text((at[0], at[1] + down), word, face, WHITE)
