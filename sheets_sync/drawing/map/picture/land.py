"""A map of hexagons or territories: its ground, each realm's label, and what is on each tile.

Sizes here are shares of a tile's radius, unless they are said to be in pixels.
"""

from collections.abc import Iterator
from math import pow
from typing import NamedTuple

from rules.rows import Tile
from sheets_sync.drawing.colours import INK, WHITE, ink_on, mix, rim_of
from sheets_sync.drawing.map.picture import canvas, pieces
from sheets_sync.drawing.map.picture.canvas import Figure, between
from sheets_sync.drawing.map.picture.lettering import Face, Typesetting, fit
from sheets_sync.drawing.map.picture.painter import VEIL, Painter, tag
from sheets_sync.drawing.map.picture.plots import Geometry
from sheets_sync.drawing.map.positions import Point, middle_of
from sheets_sync.drawing.scene import Holder, Scene

_SOFTENED = [100 + level * 3 // 5 for level in range(256)]
"""A picture's own lines must not outdo the hexagons'."""
_COAST, _RIM = 0.05, 0.3
_SHORTEST_PLAIN_BORDER = 0.3
_GLOW, _GLOW_INSET = 0.075, 0.105

_AIR = 0.24
_CODE_SIZE, _CODE_SIZE_TO_DRAFT = 0.14, 0.26
_CODE_EXTRA_PIXELS = 6
_PIECES_ALONE, _PIECES_CROWDED = 0.74, 0.5
_NAME_SIZE = 0.25
_TAG_SIZE, _TAG_WIDTH = 0.22, 1.2
_MOST_GROWTH = 1.15
"""A large territory does not get much larger words."""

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
    hosts: list[Tile]


class DrawnLand(Painter):
    """Hexagons or territories, on the sea or on the club's picture.

    From the top, a tile has its code, its pieces, perhaps its realm's label, and its captions.
    """

    def __init__(self, scene: Scene, geometry: Geometry) -> None:
        super().__init__(scene, geometry)
        self._is_hexes = scene.form == "hexes"
        share = _CODE_SIZE_TO_DRAFT if scene.last_turn < 0 else _CODE_SIZE
        has_codes = self._is_hexes and self.has_room
        self._code_size = round(self.radius * share + _CODE_EXTRA_PIXELS) if has_codes else 0
        # From a tile's middle, how far down its contents may go, and where its code ends.
        self._floor = 0.88 if self._is_hexes else 0.8
        self._ceiling = 1.12 * self._code_size / self.radius - self._floor
        self._captions = {tile: list(self._captions_of(tile)) for tile in self.plots}
        self._below = {t: sum([c.height for c in of_t]) for t, of_t in self._captions.items()}

    def draw(self) -> None:
        """From the bottom up."""
        self._draw_ground()
        for one, other in self.routes(self.radius * _SHORTEST_PLAIN_BORDER):
            self._draw_route(one, other)
        label_over: dict[Tile, _Label] = {}
        for holder, tiles in self.realms:
            if label := self._best_label(holder, tiles):
                words = label.setting.inked(ink_on(holder.colour), halo=holder.colour)
                self.place(words, label.middle)
                label_over |= dict.fromkeys(label.hosts, label)
        for tile in self.plots:
            self._draw_contents(tile, label_over.get(tile))
        self.draw_footsteps()
        if self.has_room:
            self.draw_arrows(self.radius)

    def _draw_ground(self) -> None:
        scene = self.scene
        opacity, contrast = (VEIL, 0.6) if scene.backdrop else (1, 0.28)
        self.shade = self.shade and self.shade.point(_SOFTENED)
        # The coast goes underneath, where it also shows wherever two territories fail to meet.
        has_seams = self.has_room and not self._is_hexes
        for _, path, across in self.edges:
            if has_seams or not across:
                self.canvas.line(path, max(4, _COAST * self.radius), INK)
        for tile, look in scene.tiles.items():
            if not look.holder:
                self.canvas.line(self.plots[tile].outlines[0], 0, look.colour, opacity)
        for holder, tiles in self.realms:
            rim = [
                canvas.stroke(path, self.radius * _RIM, rim_of(holder.side.colour))
                for tile in tiles
                for path, across in self.plots[tile].edges
                if self.has_room and scene.boundary(tile, across) not in ("inner", "allied")
            ]
            self.paint(tiles, holder.colour, rim)
        for plot in (self.plots[tile] for tile in self.captures if scene.tiles[tile].holder):
            share = self.radius * _GLOW_INSET / plot.radius
            inset = [between(point, plot.middle, share) for point in plot.outlines[0]]
            self.canvas.line(inset, max(2, self.radius * _GLOW), WHITE)
        # Lines must cover the seams, and show on a picture.
        thinnest = 2 if has_seams or (self.has_room and scene.backdrop) else 1
        self.draw_boundaries(thinnest, lambda fill: mix(fill, ink_on(fill), contrast))

    def _draw_route(self, one: Tile, other: Tile) -> None:
        """A dashed line that bows a little, so as not to run through the middle of every tile."""
        ends = self.plots[one], self.plots[other]
        start, end = ends[0].middle, ends[1].middle
        bend, shares = start + (end - start) * (0.5 - 0.2j), (step / 60 for step in range(61))
        curve = (between(between(start, bend, s), between(bend, end, s), s) for s in shares)
        path = [p for p in curve if all(abs(p - plot.middle) > plot.radius * 0.72 for plot in ends)]
        self.canvas.dashed_line(path, max(2, self.radius * 0.045))

    def _draw_contents(self, tile: Tile, label: _Label | None) -> None:
        """Around the tile's label, or around its middle if it has none."""
        plot, look = self.plots[tile], self.scene.tiles[tile]
        fill, ceiling = look.colour, self._ceiling * plot.radius
        if size := self._code_size:
            is_textured = look.holder and look.holder.side.texture != "plain"
            halo = fill if is_textured or self.scene.backdrop else None
            code = Typesetting((tile,), Face(size)).inked(mix(fill, ink_on(fill), 0.85), halo)
            self.place(code, plot.middle + (ceiling - size * 0.55) * 1j)
        tiers, size_of_pieces = self._tiers(tile, has_label=bool(label))
        above, gap = len(tiers) * size_of_pieces, label.setting.height if label else 0
        if label:
            top = (label.middle - plot.middle).imag - gap / 2 - above
        else:  # in the middle, but never over the code
            top = max(-(above + self._below[tile]) / 2, ceiling)
        rows = [pieces.row_of(tier, size_of_pieces) for tier in tiers]
        self.draw_stack(tile, rows, plot.middle + top * 1j)
        self.draw_stack(tile, self._captions[tile], plot.middle + (top + above + gap) * 1j)

    def _captions_of(self, tile: Tile) -> Iterator[Figure]:
        """Its name, and whom it was taken from. On land that was open, the outline says enough."""
        look, radius = self.scene.tiles[tile], self.plots[tile].radius
        if self.has_room and (look.name or not self._is_hexes):
            name, face = look.name or tile, Face(round(self.radius * _NAME_SIZE))
            setting = fit(name, self._width_at(tile, 0.6), face.size * 2.1, face, face.size * 0.65)
            if not (setting.lines or self._is_hexes):  # it has no code, so it must be named somehow
                setting = fit(name, 2 * radius, radius, face)
            if setting.lines:
                yield setting.inked(ink_on(look.colour), halo=look.colour)
        if self.has_room and (capture := self.captures.get(tile)) and capture.loser:
            scale = min(radius, self.radius)
            face = Face(round(scale * _TAG_SIZE))
            for text in map(capture.caption, self.names[capture.loser]):
                setting = fit(text, scale * _TAG_WIDTH, face.size * 1.2, face, face.size * 0.8)
                if setting.lines:
                    yield tag(setting, look.colour)
                    break

    def _width_at(self, tile: Tile, down: float, tiles_across: int = 1) -> float:
        return self.plots[tile].width_at(down) * tiles_across - self.plots[tile].radius * _AIR

    def _tiers(self, tile: Tile, *, has_label: bool) -> tuple[list[pieces.Pieces], float]:
        """The tile's pieces in one or two rows, and the height of each."""
        here, radius = self.pieces[tile], self.plots[tile].radius
        if not here:
            return [], 0
        tiers = [here] if has_label else pieces.in_tiers(here)
        share = _PIECES_CROWDED if has_label or len(tiers) > 1 else _PIECES_ALONE
        tallest = ((self._floor - self._ceiling) * radius - self._below[tile]) / len(tiers)
        widest = self._width_at(tile, -0.5) / max(map(pieces.span_of, tiers))
        return tiers, max(1, min(min(radius, self.radius * _MOST_GROWTH) * share, widest, tallest))

    def _best_label(self, holder: Holder, tiles: list[Tile]) -> _Label | None:
        """The fullest name that can be read, where in the realm it can be largest."""
        heart = middle_of([self.plots[tile].middle for tile in tiles])
        occupied = {banner.tile for banner in self.scene.banners}

        def merit(label: _Label) -> float:
            hosts = label.hosts
            things = sum([bool(self.pieces[tile] or self._captions[tile]) for tile in hosts])
            things += 2 * len(occupied.intersection(hosts))
            outlines = sum([tile in self.captures for tile in hosts]) * (3 if len(hosts) > 1 else 1)
            tiles_off_centre = abs(label.middle - heart) / (2 * self.radius)
            return label.setting.face.size * pow(_CROWDING, things + outlines + tiles_off_centre)

        # Tiny initials would only hide the land.
        names = self.names[holder] if self.has_room else self.names[holder][:-1]
        spots = list(self._spots(tiles, heart))
        legible = min(_LEGIBLE_ON_A_PHONE, self.radius * _SMALLEST_LABEL)
        for name, smallest in (*((name, legible) for name in names), (names[-1], 0)):
            labels = (self._label_at(spot, name, smallest) for spot in spots)
            if fitting := [label for label in labels if label.setting.lines]:
                return max(fitting, key=merit)
        return None

    def _spots(self, tiles: list[Tile], heart: Point) -> Iterator[list[Tile]]:
        """Single tiles and level runs of hexagons, near the realm's heart."""
        for tile in sorted(tiles, key=lambda t: abs(self.plots[t].middle - heart))[:_MOST_SPOTS]:
            run = [tile]
            yield run
            while self._is_hexes and len(run) < len(_LARGEST_LABEL):
                _, following = self.plots[run[-1]].edges[_RIGHT_HAND_EDGE]
                if following not in tiles:
                    break
                run = [*run, following]
                yield run

    def _label_at(self, spot: list[Tile], name: str, smallest: float) -> _Label:
        """The label between the spot's pieces and its captions."""
        radius = self.plots[spot[0]].radius
        above = max([self._tiers(tile, has_label=True)[1] for tile in spot])
        below = max([self._below[tile] for tile in spot])
        top = max(-_LABEL_REACH * radius, self._ceiling * radius + above)
        bottom = min(_LABEL_REACH * radius, self._floor * radius - below)
        width = min([self._width_at(spot[0], down, len(spot)) for down in (-0.3, 0.3)])
        size = min(radius, self.radius * _MOST_GROWTH) * _LARGEST_LABEL[len(spot) - 1]
        setting = fit(name, width, bottom - top, Face(round(size), bold=True), smallest)
        down = min(max((above - below) / 2, top + setting.height / 2), bottom - setting.height / 2)
        return _Label(setting, middle_of([self.plots[t].middle for t in spot]) + down * 1j, spot)
