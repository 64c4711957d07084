"""The pieces on the map: each tile's row of features, battle and banners, and the arrows."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import dist
from typing import NamedTuple

from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import RED, WHITE, ink_on
from sheets_sync.drawing.map.legend import Sign
from sheets_sync.drawing.map.occupation import banners_by_tile
from sheets_sync.drawing.map.picture.canvas import (
    Box,
    Canvas,
    Point,
    Polyline,
    between,
    dots_along,
    pointing,
)
from sheets_sync.drawing.map.picture.icons import ARROW, INK, draw_icon
from sheets_sync.drawing.map.picture.lettering import Face
from sheets_sync.drawing.map.picture.plots import Geometry
from sheets_sync.drawing.scene import Flag, Holder, Scene

MOST_BANNERS_DRAWN = 4
"""On one tile. Any more are counted there, and named in the legend."""
_MOST_FEATURES = 4
_FLAG = ((-0.56, -0.48), (0.62, -0.48), (0.47, -0.13), (0.62, 0.22), (-0.56, 0.22))
_FLAG_WIDTH = 1.3
_ICON_WIDTH = 1.06
_LONGEST_SPAN = 2.5
_STAKE_ICONS = ("battle", "target")

_SIZES = (0.35, 0.26)
"""Half an arrow's length, as a share of a tile's radius."""
_RIM = 0.065
_PLACES_ON_AN_EDGE = (0.5, 0.3, 0.7, 0.15, 0.85)


class PieceRow(NamedTuple):
    """The pieces of one tile, from left to right. A string is an icon."""

    pieces: tuple[str | Flag, ...]

    @property
    def span(self) -> float:
        """Its width, if its height is 1."""
        return sum(map(_span, self.pieces))

    def in_tiers(self) -> list["PieceRow"]:
        """Itself or, where there are banners, they and their battle above the tile's features."""
        armies = tuple(p for p in self.pieces if isinstance(p, Flag) or p in _STAKE_ICONS)
        features = tuple(piece for piece in self.pieces if piece not in armies)
        if self.span > _LONGEST_SPAN and armies and features:
            return [PieceRow(armies), PieceRow(features)]
        return [self]

    def marching(self, middle: Point, size: float) -> list[tuple[Flag, Point]]:
        """Each banner that has just marched, and where its flag is."""
        places = self.places(middle, size)
        return [(p, at) for p, at in places if isinstance(p, Flag) and p.came_from]

    def draw(self, canvas: Canvas, middle: Point, size: float) -> Box:
        """Draw the pieces, and return the room that they took."""
        for piece, at in self.places(middle, size):
            if isinstance(piece, Flag):
                _draw_banner(canvas, at, piece, size)
            else:
                draw_icon(canvas, at, piece, size)
        return Box.around(middle, self.span * size, size)

    def places(self, middle: Point, size: float) -> list[tuple[str | Flag, Point]]:
        placed, left = [], middle[0] - self.span * size / 2
        for piece in self.pieces:
            placed.append((piece, (left + _span(piece) * size / 2, middle[1])))
            left += _span(piece) * size
        return placed


def rows_of(scene: Scene, signs: Mapping[str, Sign]) -> dict[Tile, PieceRow]:
    """The row of pieces of each tile that has something on it."""
    standing = banners_by_tile(scene.banners)
    marks = {tile: [mark] for tile, mark in marks_of(scene).items()}
    rows = {}
    for tile, look in scene.tiles.items():
        icons = _at_most(_MOST_FEATURES, [signs[feature].icon for feature in look.features])
        banners = _at_most(MOST_BANNERS_DRAWN, standing.get(tile, []))
        half = len(banners) // 2
        if pieces := (*icons, *banners[:half], *marks.get(tile, ()), *banners[half:]):
            rows[tile] = PieceRow(pieces)
    return rows


def marks_of(scene: Scene) -> dict[Tile, str]:
    """The icon for each stake. A banner that is unopposed speaks for itself."""
    return {
        stake.tile: "battle" if stake.is_battle else "target"
        for stake in scene.stakes
        if stake.is_battle or not scene.banners
    }


def _at_most(room: int, pieces: Sequence[str | Flag]) -> list[str | Flag]:
    if len(pieces) <= room:
        return list(pieces)
    return [*pieces[: room - 1], f"+{len(pieces) - room + 1}"]


def _span(piece: str | Flag) -> float:
    return _FLAG_WIDTH if isinstance(piece, Flag) else _ICON_WIDTH


def _draw_banner(canvas: Canvas, at: Point, banner: Flag, size: float) -> None:
    x, y = round(at[0]), round(at[1])
    flag = tuple((x + across * size, y + down * size) for across, down in _FLAG)
    pole = flag[0], (flag[0][0], y + size * 0.55)
    for width, colour in ((size * 0.07 + 3.5, WHITE), (size * 0.07, INK)):
        canvas.line(pole, max(2, width), colour)
        canvas.line((*flag, flag[0]), max(2, width), colour)
    canvas.polygon(flag, banner.holder.colour)
    ink = ink_on(banner.holder.colour)
    words = f"{banner.holder.initials} {banner.number}"
    face = Face(round(size * 0.52), bold=True).squeezed(words, size * 0.92)
    canvas.centred_text((x - size * 0.04, y - size * 0.13), words, face, ink)
    if banner.fortified:
        for across in (-0.28, 0.24):
            draw_icon(canvas, (x + across * size, y + size * 0.4), "wall", size * 0.68)


class Thrust(NamedTuple):
    """An arrow into a tile, from any one of some neighbours."""

    tile: Tile
    origins: list[Tile]
    colour: Colour
    rim: Colour


def thrusts(scene: Scene, geometry: Geometry) -> Iterator[Thrust]:
    """The arrows to draw.

    None is drawn for an attack from afar, nor beside a banner, which shows its own way.
    """

    def bases(tile: Tile, attacker: Holder) -> list[Tile]:
        touching = [edge.across for edge in geometry.plots[tile].edges if edge.across]
        return [near for near in touching if scene.tiles[near].holder == attacker]

    # An advance of several tiles is followed outwards from the land that was held before.
    waiting = {capture.tile: scene.tiles[capture.tile].holder for capture in scene.captures}
    while advances := {
        tile: origins
        for tile, taker in waiting.items()
        if taker and (origins := [near for near in bases(tile, taker) if near not in waiting])
    }:
        for tile, origins in advances.items():
            del waiting[tile]
            yield Thrust(tile, origins, WHITE, INK)
    for stake in () if scene.banners else scene.stakes:
        holder = scene.tiles[stake.tile].holder
        for player in stake.players:
            if player != holder and (origins := bases(stake.tile, player)):
                yield Thrust(stake.tile, origins, RED, WHITE)


def draw_thrust(canvas: Canvas, geometry: Geometry, thrust: Thrust, taken: list[Box]) -> None:
    """Across whichever part of the border hides the least of what is `taken`, which it adds to."""

    outline = (point for edge in geometry.plots[thrust.tile].edges for point in edge.path)
    nearby = Box.holding(outline).widened(geometry.radius).meeting(taken)

    def hidden(arrow: Polyline) -> float:
        return sum(map(Box.holding(arrow).overlap, nearby))

    clear = next((way for way in _ways(geometry, thrust) if not hidden(way)), None)
    arrow = clear or min(_ways(geometry, thrust), key=hidden)
    canvas.line((*arrow, arrow[0]), max(2.5, geometry.radius * _RIM), thrust.rim)
    canvas.polygon(arrow, thrust.colour)
    taken.append(Box.holding(arrow))


def _ways(geometry: Geometry, thrust: Thrust) -> Iterator[Polyline]:
    """Each arrow that could be drawn. The handsomest come first."""
    plot = geometry.plots[thrust.tile]
    edges = [edge for edge in plot.edges if edge.across in thrust.origins]
    for size, share, (path, origin) in product(_SIZES, _PLACES_ON_AN_EDGE, edges):
        assert origin
        (x, y), start = _along(path, share), geometry.plots[origin].middle
        towards = x + plot.middle[0] - start[0], y + plot.middle[1] - start[1]
        yield pointing(ARROW, (x, y), towards, geometry.radius * size)


def draw_march(
    canvas: Canvas, geometry: Geometry, banner: Flag, flag: Point, taken: list[Box]
) -> None:
    """Footsteps from the tile that the banner left to its flag, passing under what is `taken`."""
    if banner.came_from not in geometry.plots:  # it may have no pin
        return
    left, size = geometry.plots[banner.came_from], max(3, geometry.radius * 0.09)
    setting_out = min(0.5, left.radius * 0.6 / (dist(left.middle, flag) or 1))
    path = between(left.middle, flag, setting_out), flag
    steps = (Box.around(at, size * 2.4, size * 2.4) for at in dots_along(path, size * 2.1))
    nearby = Box.holding(path).widened(size * 2).meeting(taken)
    clear = [step for step in steps if not step.meeting(nearby)]
    for step in reversed(clear):
        rings = [(0.8, INK), (0.5, WHITE)]
        if step is clear[0]:
            rings = [(1.4, INK), (1.15, WHITE), (0.85, banner.holder.colour)]
        for share, colour in rings:
            canvas.disc(step.middle, size * share, [colour])
    taken += clear


def _along(path: Sequence[Point], share: float) -> Point:
    step, rest = divmod(share * (len(path) - 1), 1)
    return between(path[int(step)], path[int(step) + 1], rest)
