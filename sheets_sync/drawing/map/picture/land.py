"""The picture's sea and land: realms in their colours, and the lines between them."""

from collections.abc import Iterator, Sequence
from math import dist

from PIL import Image

from rules.rows import Tile
from sheets_sync.drawing.colours import SEA, WHITE, ink_on, mix, rim_of
from sheets_sync.drawing.map.legend import Crossing
from sheets_sync.drawing.map.occupation import Boundary, Realm, boundary_between, fill_of
from sheets_sync.drawing.map.picture.canvas import Box, Canvas, between
from sheets_sync.drawing.map.picture.icons import INK
from sheets_sync.drawing.map.picture.plots import Geometry, PlotEdge
from sheets_sync.drawing.scene import Scene

# Widths are shares of a tile's radius.
_SHALLOWS = ((0.62, mix(SEA, WHITE, 0.25)), (0.3, mix(SEA, WHITE, 0.55)))
_COAST = 0.025
_LINES: dict[Boundary, tuple[float, float]] = {
    "inner": (0.018, 1),
    "allied": (0.03, 1),
    "frontier": (0.035, 1.5),
    "front": (0.14, 3),
}
"""Each also has a least width in pixels."""
_RIM = 0.3
_SHORTEST_PLAIN_BORDER = 0.3
_GLOW = 0.075
_GLOW_INSET = 0.105
_SOFTENED = [100 + level * 3 // 5 for level in range(256)]
"""A picture's own lines must not outdo the hexagons'."""
_TEXTURE_PITCH = 0.3
_TEXTURE_PITCHES = range(9, 25)


def draw_shallows(canvas: Canvas, geometry: Geometry) -> None:
    """Paler water along the coast."""
    shore = [edge for plot in geometry.plots.values() for edge in plot.edges if not edge.across]
    for share, colour in _SHALLOWS:
        for edge in shore:
            canvas.line(edge.path, min(geometry.radius, 90) * share, colour)


def draw_land(canvas: Canvas, scene: Scene, geometry: Geometry, realms: Sequence[Realm]) -> None:
    # The coast goes underneath, where it also shows wherever two territories fail to meet.
    for plot in geometry.plots.values():
        for edge in plot.edges:
            if not edge.across or (scene.form == "territories" and geometry.has_room):
                canvas.line(edge.path, max(4, 2 * _COAST * geometry.radius), INK)
    shade = canvas.image.convert("L").point(_SOFTENED) if scene.backdrop else None
    for tile, look in scene.tiles.items():
        if not look.holder:
            canvas.polygon(geometry.plots[tile].outline, fill_of(look), geometry.opacity)
    for realm in realms:
        _realm(canvas, scene, geometry, realm, shade)
    _boundaries(canvas, scene, geometry)


def links(scene: Scene, geometry: Geometry) -> Iterator[Crossing]:
    """The tiles that border each other although they hardly touch in the picture, or do not."""
    shortest = geometry.radius * _SHORTEST_PLAIN_BORDER
    for tile, neighbours in scene.borders.items():
        edges = geometry.plots[tile].edges
        touching = [e.across for e in edges if dist(e.path[0], e.path[-1]) > shortest]
        yield from ((tile, near) for near in neighbours if tile < near and near not in touching)


def draw_link(canvas: Canvas, geometry: Geometry, one: Tile, other: Tile) -> None:
    """A dashed route that bows a little, so as not to run through the middle of every tile."""
    start, end = geometry.plots[one].middle, geometry.plots[other].middle
    across, down = end[0] - start[0], end[1] - start[1]
    halfway = between(start, end, 0.5)
    bend = halfway[0] + down * 0.2, halfway[1] - across * 0.2
    curve = [
        between(between(start, bend, step / 60), between(bend, end, step / 60), step / 60)
        for step in range(61)
    ]
    ends = geometry.plots[one], geometry.plots[other]
    path = tuple(p for p in curve if all(dist(p, end.middle) > end.radius * 0.72 for end in ends))
    canvas.dashed_line(path, max(2, geometry.radius * 0.045))


def _realm(
    canvas: Canvas, scene: Scene, geometry: Geometry, realm: Realm, shade: Image.Image | None
) -> None:
    """The holder's colour and texture, rimmed in their side's, and in white where newly taken."""
    holder, tiles = realm
    outlines = [geometry.plots[tile].outline for tile in tiles]
    patch = Canvas(Box.holding(point for outline in outlines for point in outline), holder.colour)
    pitch = round(geometry.radius * _TEXTURE_PITCH)
    pitch = max(_TEXTURE_PITCHES[0], min(_TEXTURE_PITCHES[-1], pitch))
    patch.texture(holder.side.texture, holder.colour, pitch)
    if shade:
        patch.shade(shade)
    rim = rim_of(holder.side.colour)
    for tile in tiles:
        for edge in geometry.plots[tile].edges:
            if geometry.has_room and _kind(scene, tile, edge) not in ("inner", "allied"):
                patch.line(edge.path, geometry.radius * _RIM, rim)
    for tile in {capture.tile for capture in scene.captures}.intersection(tiles):
        inset = geometry.plots[tile].inset(geometry.radius * _GLOW_INSET)
        patch.line((*inset, inset[0]), max(2, geometry.radius * _GLOW), WHITE)
    canvas.lay(patch, outlines)


def _kind(scene: Scene, tile: Tile, edge: PlotEdge) -> Boundary | None:
    """What kind of border this is, or None for the coast."""
    if edge.across is None:
        return None
    return boundary_between(scene.tiles[tile].holder, scene.tiles[edge.across].holder)


def _boundaries(canvas: Canvas, scene: Scene, geometry: Geometry) -> None:
    """The heavier lines go on top."""
    lines: dict[Boundary | None, list[tuple[Tile, PlotEdge]]] = {
        kind: [] for kind in (*_LINES, None)
    }
    for tile, plot in geometry.plots.items():
        for edge in plot.edges:
            if edge.across is None or tile < edge.across:
                lines[_kind(scene, tile, edge)].append((tile, edge))
    faint = 0.6 if scene.backdrop else 0.28
    for kind, edges in lines.items():
        share, least = _LINES[kind or "frontier"]
        width = max(least, geometry.radius * share)
        if geometry.has_room and (scene.form == "territories" or scene.backdrop):
            width = max(width, 2)  # to cover the seams between them, or to show on the picture
        for tile, edge in edges:
            fill = fill_of(scene.tiles[tile])
            ink = mix(fill, ink_on(fill), faint) if kind == "inner" else INK
            canvas.line(edge.path, width, ink)
