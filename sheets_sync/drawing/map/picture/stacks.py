"""What is written and placed on the tiles of a drawn map, one thing above another.

From the top, a tile has its code, its row of pieces, perhaps its realm's label, and its captions.
Sizes here are shares of a tile's radius.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from math import dist, pow
from statistics import fmean
from typing import NamedTuple

from rules.rows import Tile
from sheets_sync.drawing.colours import ink_on, mix
from sheets_sync.drawing.map.occupation import Realm, fill_of
from sheets_sync.drawing.map.picture.canvas import Point
from sheets_sync.drawing.map.picture.fitting import SMALLEST_FONT, Typesetting, fit
from sheets_sync.drawing.map.picture.lettering import Face
from sheets_sync.drawing.map.picture.pieces import Caption, Marker, PieceRow
from sheets_sync.drawing.map.picture.plots import Geometry
from sheets_sync.drawing.scene import Capture, Holder, Scene

_REACH = {"hexes": 0.88, "territories": 0.8}
"""How far above and below the middle anything goes."""
_AIR = 0.24
_CODE_SIZE, _CODE_SIZE_TO_DRAFT = 0.14, 0.26
_CODE_EXTRA_PIXELS = 6
_PIECES_ALONE, _PIECES_CROWDED = 0.74, 0.5
_NAME_SIZE = 0.25
_TAG_SIZE, _TAG_WIDTH = 0.22, 1.2
_MOST_GROWTH = 1.15
_NOT_NAMES = ("the", "mr", "mrs", "ms", "dr", "sir", "lord", "lady", "team")

_LABEL_REACH = 0.52
_LARGEST_LABEL = (0.52, 0.6, 0.66)
"""Across one, two and three tiles."""
_SMALLEST_LABEL = 0.3
_LEGIBLE_ON_A_PHONE = 24  # pixels
_MOST_SPOTS = 8
_CROWDING = 0.86
"""A label is worth this much less for each thing that shares its tiles, or tile off centre."""
_RIGHT_HAND_EDGE = 2

_Spot = tuple[Tile, ...]


def short_names(scene: Scene) -> dict[Holder, list[str]]:
    """What each player on the map may be called, from their label down to their initials."""
    named = [*(look.holder for look in scene.tiles.values()), *(c.loser for c in scene.captures)]
    first_words = {holder: holder.label.split()[0] for holder in named if holder}
    uses, names = Counter(first_words.values()), {}
    for holder, word in first_words.items():
        is_a_name = uses[word] == 1 and word.casefold().rstrip(".") not in _NOT_NAMES
        names[holder] = [holder.label, *([word] if is_a_name else []), holder.initials]
    return names


class TileRoom:
    """What each tile must hold besides a label, and so what is left for one."""

    def __init__(self, scene: Scene, geometry: Geometry, rows: Mapping[Tile, PieceRow]) -> None:
        self.scene, self.geometry, self.rows = scene, geometry, rows
        self.code_face: Face | None = None
        """None if tiles show no code."""
        self.bottom = _REACH[scene.form]
        self.top = -self.bottom
        """Below the code."""
        if scene.form == "hexes" and geometry.has_room:
            share = _CODE_SIZE_TO_DRAFT if scene.last_turn < 0 else _CODE_SIZE
            self.code_face = Face(round(geometry.radius * share + _CODE_EXTRA_PIXELS))
            self.top += 1.12 * self.code_face.size / geometry.radius

        self._names = short_names(scene)
        self.captions: dict[Tile, list[Caption]] = {tile: [] for tile in scene.tiles}
        if geometry.has_room:
            for tile in scene.tiles:
                self.captions[tile] += self._place_name(tile)
            for capture in scene.captures:
                if capture.loser:  # on land that was open, the outline says enough
                    self.captions[capture.tile] += self._tag(capture, capture.loser)

    def names_for(self, holder: Holder) -> list[str]:
        """What a player may be called, the fullest first."""
        names = self._names[holder]
        return names if self.geometry.has_room else names[:-1]  # tiny initials only hide the land

    def scale_of(self, tile: Tile) -> float:
        """The radius that sizes go by. A large territory does not get much larger words."""
        return min(self.geometry.plots[tile].radius, self.geometry.radius * _MOST_GROWTH)

    def width_at(self, tile: Tile, down: float, tiles_across: int = 1) -> float:
        plot = self.geometry.plots[tile]
        return plot.width_at(down) * tiles_across - plot.radius * _AIR

    def captions_height(self, tile: Tile) -> float:
        return sum([caption.height for caption in self.captions[tile]])

    def tiers(self, tile: Tile, *, has_label: bool) -> tuple[list[PieceRow], float]:
        """The tile's pieces in one or two rows, and the height of each."""
        if tile not in self.rows:
            return [], 0
        rows = [self.rows[tile]] if has_label else self.rows[tile].in_tiers()
        share = _PIECES_CROWDED if has_label or len(rows) > 1 else _PIECES_ALONE
        longest = max([row.span for row in rows])
        height = (self.bottom - self.top) * self.geometry.plots[tile].radius
        free = height - self.captions_height(tile)
        widest = self.width_at(tile, -0.5) / longest
        return rows, max(1, min(self.scale_of(tile) * share, widest, free / len(rows)))

    def _place_name(self, tile: Tile) -> list[Caption]:
        is_territory = self.scene.form == "territories"
        name = self.scene.tiles[tile].name or (tile if is_territory else "")
        if not name:
            return []
        face = Face(round(self.geometry.radius * _NAME_SIZE))
        radius = self.geometry.plots[tile].radius
        setting = fit(name, self.width_at(tile, 0.6), face.size * 2.1, face, face.size * 0.65)
        if is_territory and not setting:  # it has no code, so it must be named somehow
            setting = fit(name, 2 * radius, radius, face, SMALLEST_FONT)
        return [Caption(setting)] if setting else []

    def _tag(self, capture: Capture, loser: Holder) -> list[Caption]:
        scale = min(self.scale_of(capture.tile), self.geometry.radius)
        face = Face(round(scale * _TAG_SIZE))
        for name in self.names_for(loser):
            text = capture.caption(name)
            if setting := fit(text, scale * _TAG_WIDTH, face.size * 1.2, face, face.size * 0.8):
                return [Caption(setting, is_tag=True)]
        return []


class Label(NamedTuple):
    """A realm's label, and the tiles that it lies across."""

    setting: Typesetting
    middle: Point
    hosts: _Spot


def labels_for(realms: Sequence[Realm], room: TileRoom) -> list[Label]:
    """For each realm, the fullest name that can be read, where it can be largest."""
    captured = {capture.tile for capture in room.scene.captures}
    occupied = {banner.tile for banner in room.scene.banners}
    legible = min(_LEGIBLE_ON_A_PHONE, room.geometry.radius * _SMALLEST_LABEL)

    def merit(label: Label, heart: Point) -> float:
        pieces = sum([tile in room.rows or bool(room.captions[tile]) for tile in label.hosts])
        pieces += 2 * len(occupied.intersection(label.hosts))
        outlines = len(captured.intersection(label.hosts)) * (3 if len(label.hosts) > 1 else 1)
        tiles_off_centre = dist(label.middle, heart) / (2 * room.geometry.radius)
        return label.setting.face.size * pow(_CROWDING, pieces + outlines + tiles_off_centre)

    labels = []
    for realm in realms:
        heart = _middle_of(realm.tiles, room)
        spots, names = _spots(realm.tiles, heart, room), room.names_for(realm.holder)
        for name, smallest in (*((name, legible) for name in names), (names[-1], SMALLEST_FONT)):
            tried = (_label_at(spot, name, smallest, room) for spot in spots)
            if found := list(filter(None, tried)):
                labels.append(max(found, key=partial(merit, heart=heart)))
                break
    return labels


def _spots(tiles: Sequence[Tile], heart: Point, room: TileRoom) -> list[_Spot]:
    """Single tiles and level runs of hexagons, near the realm's heart."""
    if len(tiles) == 1:
        return [(tiles[0],)]
    plots, members = room.geometry.plots, set(tiles)
    central = sorted(tiles, key=lambda tile: dist(heart, plots[tile].middle))[:_MOST_SPOTS]
    spots: list[_Spot] = []
    for tile in central:
        spots.append((tile,))
        while room.scene.form == "hexes" and len(spots[-1]) < len(_LARGEST_LABEL):
            following = plots[spots[-1][-1]].edges[_RIGHT_HAND_EDGE].across
            if following is None or following not in members:
                break
            spots.append((*spots[-1], following))
    return spots


def _middle_of(tiles: Sequence[Tile], room: TileRoom) -> Point:
    middles = [room.geometry.plots[tile].middle for tile in tiles]
    return fmean([x for x, _ in middles]), fmean([y for _, y in middles])


def _label_at(spot: _Spot, name: str, smallest: float, room: TileRoom) -> Label | None:
    """The label between the spot's pieces and its captions, if it fits there."""
    radius = room.geometry.plots[spot[0]].radius
    above = max([room.tiers(tile, has_label=True)[1] for tile in spot])
    below = max([room.captions_height(tile) for tile in spot])
    top = max(-_LABEL_REACH * radius, room.top * radius + above)
    bottom = min(_LABEL_REACH * radius, room.bottom * radius - below)
    width = min([room.width_at(spot[0], down, len(spot)) for down in (-0.3, 0.3)])
    largest = Face(round(room.scale_of(spot[0]) * _LARGEST_LABEL[len(spot) - 1]), bold=True)
    setting = fit(name, width, bottom - top, largest, smallest)
    if setting is None:
        return None
    x, y = _middle_of(spot, room)
    balanced = (above - below) / 2
    down = min(max(balanced, top + setting.height / 2), bottom - setting.height / 2)
    return Label(setting, (x, y + down), spot)


def draw_stacks(marker: Marker, room: TileRoom, labels: Sequence[Label]) -> None:
    """Stack each tile's contents around its label, or around its middle if it has none."""
    looks = room.scene.tiles
    for label in labels:
        fill = fill_of(looks[label.hosts[0]])
        marker.taken.append(label.setting.draw(marker.canvas, label.middle, ink_on(fill), fill))
    label_over = {tile: label for label in labels for tile in label.hosts}
    for tile, plot in room.geometry.plots.items():
        if room.code_face:
            _draw_code(marker, room, tile, room.code_face)
        (x, y), (rows, size) = plot.middle, room.tiers(tile, has_label=tile in label_over)
        pieces, between = len(rows) * size, 0.0
        if tile in label_over:
            between = label_over[tile].setting.height
            top = label_over[tile].middle[1] - between / 2 - pieces
        else:  # in the middle, but never over the code
            top = y - min((pieces + room.captions_height(tile)) / 2, -room.top * plot.radius)
        marker.captions(room.captions[tile], fill_of(looks[tile]), x, top + pieces + between)
        marker.rows(rows, size, x, top)


def _draw_code(marker: Marker, room: TileRoom, tile: Tile, face: Face) -> None:
    plot, look = room.geometry.plots[tile], room.scene.tiles[tile]
    fill, (x, y) = fill_of(look), plot.middle
    at = x, y + room.top * plot.radius - face.size * 0.55
    is_textured = look.holder and look.holder.side.texture != "plain"
    halo = fill if is_textured or room.scene.backdrop else None
    ink = mix(fill, ink_on(fill), 0.85)
    marker.taken.append(Typesetting((tile,), face).draw(marker.canvas, at, ink, halo))
