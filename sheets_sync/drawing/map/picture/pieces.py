"""The pieces on the map: features, battles, banners, captions, arrows and footsteps."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import dist
from typing import NamedTuple

from rules.rows import Tile
from sheets_sync.books.grid import Colour
from sheets_sync.drawing.colours import RED, WHITE, ink_on
from sheets_sync.drawing.map.legend import Sign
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
from sheets_sync.drawing.map.picture.lettering import Typesetting
from sheets_sync.drawing.map.picture.plots import Geometry
from sheets_sync.drawing.scene import Flag, Holder, Key, Scene

VEIL = 0.55
"""The opacity of open land, over the club's own picture."""
MOST_BANNERS_DRAWN = 4
"""On one tile. Any more are counted there, and named in the legend."""
_MOST_FEATURES = 4
_FLAG = ((-0.56, -0.48), (0.62, -0.48), (0.47, -0.13), (0.62, 0.22), (-0.56, 0.22))
_FLAG_WIDTH = 1.3
_ICON_WIDTH = 1.06
_LONGEST_SPAN = 2.5
_STAKE_ICONS = ("battle", "target")
_MOST_ROUTES = 200
_NOT_NAMES = ("the", "mr", "mrs", "ms", "dr", "sir", "lord", "lady", "team")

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


def rows_of(scene: Scene, signs: Mapping[str, Sign]) -> dict[Tile, PieceRow]:
    """The row of pieces of each tile that has something on it."""
    standing = scene.banners_by_tile()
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
    middle, ink = (x - size * 0.04, y - size * 0.13), ink_on(banner.holder.colour)
    canvas.initials(middle, banner.name, size * 0.52, size * 0.92, ink)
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
        return [n for n in geometry.plots[tile].touching if scene.tiles[n].holder == attacker]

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


class Painter:
    """A board that is being drawn, and the pieces, arrows and footsteps that any kind may have."""

    def __init__(
        self, canvas: Canvas, scene: Scene, geometry: Geometry, rows: Mapping[Tile, PieceRow]
    ) -> None:
        self.canvas, self.scene, self.geometry, self.rows = canvas, scene, geometry, rows
        self.plots, self.radius = geometry.plots, geometry.radius
        self.captures = {capture.tile: capture for capture in scene.captures}
        self.names = _short_names(scene)
        self.keys: list[Key] = []
        """What the legend must add."""
        self.taken: list[Box] = []
        """What later marks must keep clear of."""
        self._flags: list[tuple[Flag, Point]] = []

    def routes(
        self, borders: list[tuple[Tile, Tile]], most: int = _MOST_ROUTES, *, has_key: bool = True
    ) -> list[tuple[Tile, Tile]]:
        """The borders to draw as lines. If they would be a tangle, there is only a note."""
        if len(borders) > most:
            note = f"{len(borders):,} further borders are too many to draw. Board lists them."
            self.keys.append(Key(note))
            return []
        if borders and has_key:
            self.keys.append(Key("Also a border", icon="link"))
        return borders

    def draw_rows(self, rows: Sequence[PieceRow], size: float, x: float, top: float) -> None:
        """One below another, each of this height."""
        for number, row in enumerate(rows):
            middle = x, top + (number + 0.5) * size
            self._flags += row.draw(self.canvas, middle, size)
            self.taken.append(Box.around(middle, row.span * size, size))

    def draw_captions(self, captions: list[Caption], fill: Colour, x: float, top: float) -> None:
        """One below another, on land of this colour."""
        for caption in captions:
            setting, ink, y = caption.setting, ink_on(fill), top + caption.height / 2
            if caption.is_tag:
                reach = setting.width / 2 - setting.height * 0.2
                self.canvas.line(((x - reach, y), (x + reach, y)), setting.height * 1.12, ink)
                box = self.canvas.write((x, y), setting, ink_on(ink)).widened(setting.height * 0.15)
            else:
                box = self.canvas.write((x, y), setting, ink, halo=fill)
            self.taken.append(box)
            top += caption.height

    def draw_arrows(self, radius: float) -> None:
        """Each across whichever part of its border hides the least, and to suit this radius."""
        for thrust in thrusts(self.scene, self.geometry):
            arrow = self._best_arrow(thrust, radius)
            self.canvas.line((*arrow, arrow[0]), max(2.5, radius * _ARROW_RIM), thrust.rim)
            self.canvas.polygon(arrow, thrust.colour)
            self.taken.append(Box.holding(arrow))

    def draw_footsteps(self) -> None:
        """From the tile that each banner left to its flag, passing under all else."""
        size = max(3, self.radius * 0.09)
        for banner, flag in self._flags:
            if (left := self.plots.get(banner.came_from or "")) is None:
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
                    self.canvas.disc(step.middle, size * share, colour)
            self.taken += clear

    def _best_arrow(self, thrust: Thrust, radius: float) -> Polyline:
        """The one that hides the least. The handsomest are tried first."""
        plot, hidden = self.plots[thrust.tile], {}
        around = Box.holding(point for edge in plot.edges for point in edge.path).widened(radius)
        taken = around.meeting(self.taken)
        ways = [(path, self.plots[near]) for path, near in plot.edges if near in thrust.origins]
        for size, share, (path, origin) in product(_ARROW_SIZES, _PLACES_ON_AN_EDGE, ways):
            step, rest = divmod(share * (len(path) - 1), 1)
            x, y = between(path[int(step)], path[int(step) + 1], rest)
            towards = x + plot.middle[0] - origin.middle[0], y + plot.middle[1] - origin.middle[1]
            arrow = pointing(ARROW, (x, y), towards, radius * size)
            hidden[arrow] = sum(map(Box.holding(arrow).overlap, taken))
            if not hidden[arrow]:
                break
        return min(hidden, key=hidden.__getitem__)


def _short_names(scene: Scene) -> dict[Holder, list[str]]:
    """What each player on the map may be called, from their label down to their initials."""
    named = [*(look.holder for look in scene.tiles.values()), *(c.loser for c in scene.captures)]
    first_words = {holder: holder.label.split()[0] for holder in named if holder}
    uses, names = Counter(first_words.values()), {}
    for holder, word in first_words.items():
        is_a_name = uses[word] == 1 and word.casefold().rstrip(".") not in _NOT_NAMES
        names[holder] = [holder.label, *([word] if is_a_name else []), holder.initials]
    return names
