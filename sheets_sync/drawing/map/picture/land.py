"""A drawn map of land: realms in their colours, the lines between them, and what is on each tile.

From the top, a tile has its code, its row of pieces, perhaps its realm's label, and its captions.
Sizes here are shares of a tile's radius.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import dist, pow
from statistics import fmean
from typing import NamedTuple

from PIL import Image

from rules.rows import Tile
from sheets_sync.drawing.colours import WHITE, ink_on, mix, rim_of
from sheets_sync.drawing.map.picture.canvas import Box, Canvas, Point, between, pointing
from sheets_sync.drawing.map.picture.icons import INK
from sheets_sync.drawing.map.picture.lettering import Face, Typesetting, fit
from sheets_sync.drawing.map.picture.pieces import VEIL, Caption, Painter, PieceRow
from sheets_sync.drawing.map.picture.plots import Geometry
from sheets_sync.drawing.scene import Boundary, Holder, Key, Scene

_COAST = 0.05
_LINES: dict[Boundary | None, tuple[float, float]] = {
    "inner": (0.018, 1),
    "allied": (0.03, 1),
    "frontier": (0.035, 1.5),
    "front": (0.14, 3),
    None: (0.035, 1.5),
}
"""From the bottom up, with the shore last. Each also has a least width in pixels."""
_RIM = 0.3
_SHORTEST_PLAIN_BORDER = 0.3
_GLOW, _GLOW_INSET = 0.075, 0.105
_SOFTENED = [100 + level * 3 // 5 for level in range(256)]
"""A picture's own lines must not outdo the hexagons'."""
_TEXTURE_PITCH = 0.3
_FINEST_TEXTURE, _COARSEST_TEXTURE = 9, 24  # pixels

_REACH = {"hexes": 0.88, "territories": 0.8}
"""How far above and below the middle anything goes."""
_AIR = 0.24
_CODE_SIZE, _CODE_SIZE_TO_DRAFT = 0.14, 0.26
_CODE_EXTRA_PIXELS = 6
_PIECES_ALONE, _PIECES_CROWDED = 0.74, 0.5
_NAME_SIZE = 0.25
_TAG_SIZE, _TAG_WIDTH = 0.22, 1.2
_MOST_GROWTH = 1.15

_LABEL_REACH = 0.52
_LARGEST_LABEL = (0.52, 0.6, 0.66)
"""Across one, two and three tiles."""
_SMALLEST_LABEL = 0.3
_LEGIBLE_ON_A_PHONE = 24  # pixels
_MOST_SPOTS = 8
_CROWDING = 0.86
"""A label is worth this much less for each thing that shares its tiles, or tile off centre."""
_RIGHT_HAND_EDGE = 2


class _Label(NamedTuple):
    """A realm's label, and the tiles that it lies across."""

    setting: Typesetting
    middle: Point
    hosts: tuple[Tile, ...]


def links(scene: Scene, geometry: Geometry) -> Iterator[tuple[Tile, Tile]]:
    """The tiles that border each other although they hardly touch in the picture, or do not."""
    shortest = geometry.radius * _SHORTEST_PLAIN_BORDER
    for tile, neighbours in scene.borders.items():
        edges = geometry.plots[tile].edges
        touching = [e.across for e in edges if dist(e.path[0], e.path[-1]) > shortest]
        yield from ((tile, near) for near in neighbours if tile < near and near not in touching)


class DrawnLand(Painter):
    """Hexagons or territories, on the sea or on the club's picture."""

    def draw(self) -> list[Key]:
        """From the bottom up. Returns what the legend must add."""
        realms = self.scene.realms(lambda tile: self.plots[tile].touching)
        self._draw_ground(realms)
        self._draw_boundaries()
        for one, other in self.routes(list(links(self.scene, self.geometry))):
            self._draw_route(one, other)
        label_over: dict[Tile, _Label] = {}
        for holder, tiles in realms:
            if label := self._best_label(holder, tiles):
                ink, halo = ink_on(holder.colour), holder.colour
                self.taken.append(self.canvas.write(label.middle, label.setting, ink, halo))
                label_over |= dict.fromkeys(label.hosts, label)
        for tile in self.plots:
            self._draw_stack(tile, label_over.get(tile))
        self.draw_footsteps()
        if self.geometry.has_room:
            self.draw_arrows(self.radius)
        return self.keys

    def _draw_ground(self, realms: Sequence[tuple[Holder, list[Tile]]]) -> None:
        canvas, scene = self.canvas, self.scene
        # The coast goes underneath, where it also shows wherever two territories fail to meet.
        has_seams = scene.form == "territories" and self.geometry.has_room
        for plot in self.plots.values():
            for path, across in plot.edges:
                if has_seams or not across:
                    canvas.line(path, max(4, _COAST * self.radius), INK)
        shade = canvas.image.convert("L").point(_SOFTENED) if scene.backdrop else None
        for tile, look in scene.tiles.items():
            if not look.holder:
                canvas.polygon(self.plots[tile].outline, look.colour, VEIL if shade else 1)
        for holder, tiles in realms:
            self._draw_realm(holder, tiles, shade)

    def _draw_realm(self, holder: Holder, tiles: list[Tile], shade: Image.Image | None) -> None:
        """The holder's colour and texture, rimmed in their side's, and in white if newly taken."""
        outlines = [self.plots[tile].outline for tile in tiles]
        box = Box.holding(point for outline in outlines for point in outline)
        pitch = max(_FINEST_TEXTURE, min(_COARSEST_TEXTURE, round(self.radius * _TEXTURE_PITCH)))
        patch = Canvas(box, holder.colour, holder.side.texture, pitch)
        if shade:
            patch.shade(shade)
        for tile in tiles:
            for path, across in self.plots[tile].edges:
                if self.geometry.has_room and self._kind(tile, across) not in ("inner", "allied"):
                    patch.line(path, self.radius * _RIM, rim_of(holder.side.colour))
        for plot in (self.plots[tile] for tile in tiles if tile in self.captures):
            share = self.radius * _GLOW_INSET / plot.radius
            inset = [between(point, plot.middle, share) for point in plot.outline]
            patch.line((*inset, inset[0]), max(2, self.radius * _GLOW), WHITE)
        self.canvas.lay(patch, patch.mask_of(outlines))

    def _kind(self, tile: Tile, across: Tile | None) -> Boundary | None:
        """What kind of border this is, or None for the shore."""
        return self.scene.boundary(tile, across) if across else None

    def _draw_boundaries(self) -> None:
        scene = self.scene
        lines = [
            (self._kind(tile, across), path, scene.tiles[tile].colour)
            for tile, plot in self.plots.items()
            for path, across in plot.edges
            if across is None or tile < across
        ]
        faint = 0.6 if scene.backdrop else 0.28
        for layer, (share, least) in _LINES.items():
            if self.geometry.has_room and (scene.form == "territories" or scene.backdrop):
                least = max(least, 2)  # to cover the seams between them, or to show on the picture
            for kind, path, fill in lines:
                if kind == layer:
                    ink = mix(fill, ink_on(fill), faint) if kind == "inner" else INK
                    self.canvas.line(path, max(least, self.radius * share), ink)

    def _draw_route(self, one: Tile, other: Tile) -> None:
        """A dashed line that bows a little, so as not to run through the middle of every tile."""
        ends = self.plots[one], self.plots[other]
        start, end = ends[0].middle, ends[1].middle
        (bend,) = pointing(((0.5, -0.2),), start, end, dist(start, end))
        shares = (step / 60 for step in range(61))
        curve = (between(between(start, bend, s), between(bend, end, s), s) for s in shares)
        path = tuple(p for p in curve if all(dist(p, e.middle) > e.radius * 0.72 for e in ends))
        self.canvas.dashed_line(path, max(2, self.radius * 0.045))

    def _draw_stack(self, tile: Tile, label: _Label | None) -> None:
        """The tile's contents, around its label, or around its middle if it has none."""
        plot, look = self.plots[tile], self.scene.tiles[tile]
        (x, y), fill, ceiling = plot.middle, look.colour, self._top * plot.radius
        if size := self._code_size:
            is_textured = look.holder and look.holder.side.texture != "plain"
            halo = fill if is_textured or self.scene.backdrop else None
            code, ink = Typesetting((tile,), Face(size)), mix(fill, ink_on(fill), 0.85)
            self.taken.append(self.canvas.write((x, y + ceiling - size * 0.55), code, ink, halo))
        rows, height = self._tiers(tile, has_label=bool(label))
        pieces, gap = len(rows) * height, label.setting.height if label else 0
        if label:
            top = label.middle[1] - gap / 2 - pieces
        else:  # in the middle, but never over the code
            top = y - min((pieces + self._captions_height(tile)) / 2, -ceiling)
        self.draw_captions(self._captions[tile], fill, x, top + pieces + gap)
        self.draw_rows(rows, height, x, top)

    @cached_property
    def _code_size(self) -> int:
        """In pixels, or 0 if tiles show no code."""
        if self.scene.form != "hexes" or not self.geometry.has_room:
            return 0
        share = _CODE_SIZE_TO_DRAFT if self.scene.last_turn < 0 else _CODE_SIZE
        return round(self.radius * share + _CODE_EXTRA_PIXELS)

    @cached_property
    def _top(self) -> float:
        """How far down from a tile's middle its code ends."""
        return 1.12 * self._code_size / self.radius - _REACH[self.scene.form]

    @cached_property
    def _captions(self) -> dict[Tile, list[Caption]]:
        if not self.geometry.has_room:
            return {tile: [] for tile in self.plots}
        return {tile: self._place_name(tile) + self._tag(tile) for tile in self.plots}

    def _captions_height(self, tile: Tile) -> float:
        return sum([caption.height for caption in self._captions[tile]])

    def _place_name(self, tile: Tile) -> list[Caption]:
        is_territory = self.scene.form == "territories"
        name = self.scene.tiles[tile].name or (tile if is_territory else "")
        if not name:
            return []
        face, radius = Face(round(self.radius * _NAME_SIZE)), self.plots[tile].radius
        setting = fit(name, self._width_at(tile, 0.6), face.size * 2.1, face, face.size * 0.65)
        if is_territory and not setting:  # it has no code, so it must be named somehow
            setting = fit(name, 2 * radius, radius, face)
        return [Caption(setting)] if setting else []

    def _tag(self, tile: Tile) -> list[Caption]:
        """Whom it was taken from. On land that was open, the outline says enough."""
        if (capture := self.captures.get(tile)) and capture.loser:
            scale = min(self.plots[tile].radius, self.radius)
            face = Face(round(scale * _TAG_SIZE))
            for text in map(capture.caption, self.names[capture.loser]):
                if setting := fit(text, scale * _TAG_WIDTH, face.size * 1.2, face, face.size * 0.8):
                    return [Caption(setting, is_tag=True)]
        return []

    def _scale_of(self, tile: Tile) -> float:
        """The radius that sizes go by. A large territory does not get much larger words."""
        return min(self.plots[tile].radius, self.radius * _MOST_GROWTH)

    def _width_at(self, tile: Tile, down: float, tiles_across: int = 1) -> float:
        return self.plots[tile].width_at(down) * tiles_across - self.plots[tile].radius * _AIR

    def _tiers(self, tile: Tile, *, has_label: bool) -> tuple[list[PieceRow], float]:
        """The tile's pieces in one or two rows, and the height of each."""
        if tile not in self.rows:
            return [], 0
        rows = [self.rows[tile]] if has_label else self.rows[tile].in_tiers()
        share = _PIECES_CROWDED if has_label or len(rows) > 1 else _PIECES_ALONE
        height = (_REACH[self.scene.form] - self._top) * self.plots[tile].radius
        free = height - self._captions_height(tile)
        widest = self._width_at(tile, -0.5) / max([row.span for row in rows])
        return rows, max(1, min(self._scale_of(tile) * share, widest, free / len(rows)))

    def _best_label(self, holder: Holder, tiles: list[Tile]) -> _Label | None:
        """The fullest name that can be read, where in the realm it can be largest."""
        heart = self._middle_of(tiles)
        occupied = {banner.tile for banner in self.scene.banners}

        def merit(label: _Label) -> float:
            hosts = label.hosts
            pieces = sum([tile in self.rows or bool(self._captions[tile]) for tile in hosts])
            pieces += 2 * len(occupied.intersection(hosts))
            outlines = sum([tile in self.captures for tile in hosts]) * (3 if len(hosts) > 1 else 1)
            tiles_off_centre = dist(label.middle, heart) / (2 * self.radius)
            return label.setting.face.size * pow(_CROWDING, pieces + outlines + tiles_off_centre)

        names, spots = self.names[holder], list(self._spots(tiles, heart))
        if not self.geometry.has_room:
            names = names[:-1]  # tiny initials only hide the land
        legible = min(_LEGIBLE_ON_A_PHONE, self.radius * _SMALLEST_LABEL)
        for name, smallest in (*((name, legible) for name in names), (names[-1], 0)):
            if found := [label for s in spots if (label := self._label_at(s, name, smallest))]:
                return max(found, key=merit)
        return None

    def _spots(self, tiles: list[Tile], heart: Point) -> Iterator[tuple[Tile, ...]]:
        """Single tiles and level runs of hexagons, near the realm's heart."""
        for tile in sorted(tiles, key=lambda t: dist(heart, self.plots[t].middle))[:_MOST_SPOTS]:
            run: tuple[Tile, ...] = (tile,)
            yield run
            while self.scene.form == "hexes" and len(run) < len(_LARGEST_LABEL):
                following = self.plots[run[-1]].edges[_RIGHT_HAND_EDGE].across
                if following not in tiles:
                    break
                run += (following,)
                yield run

    def _middle_of(self, tiles: Sequence[Tile]) -> Point:
        xs, ys = zip(*(self.plots[tile].middle for tile in tiles), strict=True)
        return fmean(xs), fmean(ys)

    def _label_at(self, spot: tuple[Tile, ...], name: str, smallest: float) -> _Label | None:
        """The label between the spot's pieces and its captions, if it fits there."""
        radius = self.plots[spot[0]].radius
        above = max([self._tiers(tile, has_label=True)[1] for tile in spot])
        below = max(map(self._captions_height, spot))
        top = max(-_LABEL_REACH * radius, self._top * radius + above)
        bottom = min(_LABEL_REACH * radius, _REACH[self.scene.form] * radius - below)
        width = min([self._width_at(spot[0], down, len(spot)) for down in (-0.3, 0.3)])
        largest = Face(round(self._scale_of(spot[0]) * _LARGEST_LABEL[len(spot) - 1]), bold=True)
        setting = fit(name, width, bottom - top, largest, smallest)
        if setting is None:
            return None
        x, y = self._middle_of(spot)
        down = min(max((above - below) / 2, top + setting.height / 2), bottom - setting.height / 2)
        return _Label(setting, (x, y + down), spot)
