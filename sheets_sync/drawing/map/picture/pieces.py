"""The pieces on the map: features, battles, banners, captions, arrows and footsteps."""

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
from sheets_sync.drawing.map.picture.fitting import Typesetting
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

_ARROW_SIZES = (0.35, 0.26)
"""Half an arrow's length, as a share of a tile's radius."""
_ARROW_RIM = 0.065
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

    def draw(self, canvas: Canvas, middle: Point, size: float) -> list[tuple[Flag, Point]]:
        """Draw the pieces, and return where each banner is."""
        flags, left = [], middle[0] - self.span * size / 2
        for piece in self.pieces:
            at = left + _span(piece) * size / 2, middle[1]
            left += _span(piece) * size
            if isinstance(piece, Flag):
                _draw_banner(canvas, at, piece, size)
                flags.append((piece, at))
            else:
                draw_icon(canvas, at, piece, size)
        return flags


class Caption(NamedTuple):
    """A place's name, or on a tag whom it was taken from."""

    setting: Typesetting
    is_tag: bool = False

    @property
    def height(self) -> float:
        return self.setting.height * (1.3 if self.is_tag else 1.05)

    def draw(self, canvas: Canvas, middle: Point, fill: Colour) -> Box:
        """Draw it on land of this colour, and return the room that it took."""
        setting, ink, (x, y) = self.setting, ink_on(fill), middle
        if not self.is_tag:
            return setting.draw(canvas, middle, ink, halo=fill)
        reach = setting.width / 2 - setting.height * 0.2
        canvas.line(((x - reach, y), (x + reach, y)), setting.height * 1.12, ink)
        return setting.draw(canvas, middle, ink_on(ink)).widened(setting.height * 0.15)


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
    face = Face(round(size * 0.52), bold=True).squeezed(banner.name, size * 0.92)
    canvas.centred_text((x - size * 0.04, y - size * 0.13), banner.name, face, ink)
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
    if scene.banners:
        return
    for stake in scene.stakes:
        holder = scene.tiles[stake.tile].holder
        for player in stake.players:
            if player != holder and (origins := bases(stake.tile, player)):
                yield Thrust(stake.tile, origins, RED, WHITE)


class Marker:
    """Puts pieces on a board, and then arrows and footsteps that keep clear of them."""

    def __init__(self, canvas: Canvas, scene: Scene, geometry: Geometry) -> None:
        self.canvas, self._scene, self._geometry = canvas, scene, geometry
        self.taken: list[Box] = []
        self._flags: list[tuple[Flag, Point]] = []

    def rows(self, rows: Sequence[PieceRow], size: float, x: float, top: float) -> None:
        """One below another, each of this height."""
        for number, row in enumerate(rows):
            middle = x, top + (number + 0.5) * size
            self._flags += row.draw(self.canvas, middle, size)
            self.taken.append(Box.around(middle, row.span * size, size))

    def captions(self, captions: Sequence[Caption], fill: Colour, x: float, top: float) -> None:
        """One below another, on land of this colour."""
        for caption in captions:
            self.taken.append(caption.draw(self.canvas, (x, top + caption.height / 2), fill))
            top += caption.height

    def arrows(self, radius: float) -> None:
        """Each across whichever part of its border hides the least, and to suit this radius."""
        for thrust in thrusts(self._scene, self._geometry):
            edges = self._geometry.plots[thrust.tile].edges
            around = Box.holding(point for edge in edges for point in edge.path).widened(radius)
            arrow = _least_hiding(self._ways(thrust, radius), around.meeting(self.taken))
            self.canvas.line((*arrow, arrow[0]), max(2.5, radius * _ARROW_RIM), thrust.rim)
            self.canvas.polygon(arrow, thrust.colour)
            self.taken.append(Box.holding(arrow))

    def footsteps(self) -> None:
        """From the tile that each banner left to its flag, passing under all else."""
        size = max(3, self._geometry.radius * 0.09)
        for banner, flag in self._flags:
            if (left := self._geometry.plots.get(banner.came_from or "")) is None:
                continue
            setting_out = min(0.5, left.radius * 0.6 / (dist(left.middle, flag) or 1))
            path = between(left.middle, flag, setting_out), flag
            steps = (Box.around(at, size * 2.4, size * 2.4) for at in dots_along(path, size * 2.1))
            nearby = Box.holding(path).widened(size * 2).meeting(self.taken)
            clear = [step for step in steps if not step.meeting(nearby)]
            for step in reversed(clear):
                rings = [(0.8, INK), (0.5, WHITE)]
                if step is clear[0]:
                    rings = [(1.4, INK), (1.15, WHITE), (0.85, banner.holder.colour)]
                for share, colour in rings:
                    self.canvas.disc(step.middle, size * share, [colour])
            self.taken += clear

    def _ways(self, thrust: Thrust, radius: float) -> Iterator[Polyline]:
        """Each arrow that could be drawn. The handsomest come first."""
        plots = self._geometry.plots
        plot = plots[thrust.tile]
        edges = [edge for edge in plot.edges if edge.across in thrust.origins]
        for size, share, (path, origin) in product(_ARROW_SIZES, _PLACES_ON_AN_EDGE, edges):
            assert origin
            (x, y), start = _along(path, share), plots[origin].middle
            towards = x + plot.middle[0] - start[0], y + plot.middle[1] - start[1]
            yield pointing(ARROW, (x, y), towards, radius * size)


def _least_hiding(shapes: Iterator[Polyline], taken: list[Box]) -> Polyline:
    hidden = {}
    for shape in shapes:
        hidden[shape] = sum(map(Box.holding(shape).overlap, taken))
        if not hidden[shape]:
            break
    return min(hidden, key=hidden.__getitem__)


def _along(path: Sequence[Point], share: float) -> Point:
    step, rest = divmod(share * (len(path) - 1), 1)
    return between(path[int(step)], path[int(step) + 1], rest)
