"""The shape of each tile in the picture: a hexagon, or a territory with a wandering border."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nsmallest
from itertools import pairwise
from math import ceil, dist, sin, sqrt
from statistics import fmean, median
from typing import NamedTuple

from rules.rows import Tile
from rules.words import grouped
from sheets_sync.drawing.map.picture.canvas import Box, Point, Polyline, between, ring
from sheets_sync.drawing.map.positions import BrickPlan, positions_of
from sheets_sync.drawing.scene import Key, Scene

WIDTH = 1200
"""Of the picture, unless the board is too large for that."""
_MARGIN = 44
_TALLEST_USUAL = 1500
_LARGEST_RADIUS = 125
_READABLE_RADIUS = {"hexes": 26, "territories": 50, "race": 52}
_LEAST_DETAILED_RADIUS = 18
_PIXELS_BETWEEN_BENDS = 12
_LONGEST_SIDE = 6000
_MOST_STRETCH = 1.25
_FILLED = 0.96

# These are in units of one territory.
_STRAIT = 0.045
_SWAY = 0.032
_NEAREST_RIVALS = 14


class PlotEdge(NamedTuple):
    """A stretch of a tile's outline, and the tile on its other side."""

    path: Polyline
    across: Tile | None


class Plot(NamedTuple):
    """One tile's piece of the picture."""

    middle: Point
    radius: float
    """About how far its edges are from its middle."""
    shape: Polyline
    """The outline, as seen from the middle."""
    edges: tuple[PlotEdge, ...]
    """Clockwise."""

    @property
    def outline(self) -> Polyline:
        left, top = self.middle
        return tuple([(left + x, top + y) for x, y in self.shape])

    @property
    def touching(self) -> list[Tile]:
        return [edge.across for edge in self.edges if edge.across]

    def width_at(self, down: float) -> float:
        """The width of the widest centred line that fits, this many radii below the middle."""
        return _chord(self.shape, down * self.radius)


class Geometry(NamedTuple):
    """The whole board, with y counted from its own top."""

    plots: dict[Tile, Plot]
    width: int
    height: int
    radius: float
    """Of a usual tile. Lines and marks are in proportion to it."""
    notes: Sequence[Key] = ()

    @property
    def has_room(self) -> bool:
        """Whether tiles are large enough for fine detail: codes, rims and arrows."""
        return self.radius >= _LEAST_DETAILED_RADIUS


def geometry_of(scene: Scene, most_pixels: int) -> Geometry:
    if scene.form != "hexes":
        return _territories(scene, most_pixels)
    plan = BrickPlan(scene)
    readable = _READABLE_RADIUS["hexes" if scene.runners is None else "race"]
    if scene.backdrop:
        return _hexagons_over(scene.backdrop.image.size, plan, readable, most_pixels)
    return _hexagons_at_sea(plan, readable, most_pixels)


def _fitting_radius(across: float, down: float, readable: int, most_pixels: int) -> float:
    """Fills the usual width, or goes wider to stay readable, but not past what a phone can open.

    `across` and `down` are the board's size in radii.
    """
    usual = min((WIDTH - 2 * _MARGIN) / across, _TALLEST_USUAL / down, _LARGEST_RADIUS)
    allowed = min(_LONGEST_SIDE / max(across, down), sqrt(most_pixels / (across * down)))
    return min(max(usual, readable), allowed)


def _hexagons_at_sea(plan: BrickPlan, readable: int, most_pixels: int) -> Geometry:
    radius = _fitting_radius(plan.halves, (plan.rows + 1 / 3) * sqrt(3), readable, most_pixels)
    half = max(1, int(radius))
    rise = max(1, round(half / sqrt(3)))
    width = max(WIDTH, plan.halves * half + 2 * _MARGIN)
    return _hexagons(plan, half, rise, width, (3 * plan.rows + 1) * rise + 2 * _MARGIN)


def _hexagons_over(
    size: tuple[int, int], plan: BrickPlan, readable: int, most_pixels: int
) -> Geometry:
    """As large as the picture has room for, and stretched a little to fill more of it."""
    across, down = size[0] / plan.halves, size[1] / (3 * plan.rows + 1) * sqrt(3)
    across, down = min(across, down * _MOST_STRETCH), min(down, across * _MOST_STRETCH)
    wanted = max(min(WIDTH / size[0], 2 * WIDTH / size[1]), readable / min(across, down))
    scale = min(wanted, _LONGEST_SIDE / max(size), sqrt(most_pixels / (size[0] * size[1])))
    half = max(1, int(across * scale * _FILLED))
    rise = max(1, int(down * scale * _FILLED / sqrt(3)))
    width, height = (max(1, round(side * scale)) for side in size)
    return _hexagons(plan, half, rise, width, height)


def _hexagons(plan: BrickPlan, half: int, rise: int, width: int, height: int) -> Geometry:
    """Everything falls on whole pixels, so that one stamp serves for every tile."""
    # Clockwise from the upper left, as in `Corners.of_tile`.
    upper = (-half, -rise), (0, -2 * rise), (half, -rise)
    shape = (*upper, *((-x, -y) for x, y in upper))
    left, top = (width - plan.halves * half) // 2, (height - (3 * plan.rows + 1) * rise) // 2
    radius = min(half, round(rise * sqrt(3)))
    plots = {}
    for tile, (row, across) in plan.places.items():
        x, y = left + (across + 1) * half, top + (3 * row + 2) * rise
        corners = [(x + right, y + down) for right, down in (*shape, shape[0])]
        edges = tuple(map(PlotEdge, pairwise(corners), plan.around(tile)))
        plots[tile] = Plot((x, y), radius, shape, edges)
    return Geometry(plots, width, height, radius, plan.notes)


def _territories(scene: Scene, most_pixels: int) -> Geometry:
    cells = _cells(positions_of(scene), scene)
    box = Box.holding(edge.path[0] for edges in cells.values() for edge in edges)
    readable = _READABLE_RADIUS["territories"]
    unit = 2 * _fitting_radius(2 * box.width, 2 * box.height, readable, most_pixels)
    width = max(WIDTH, round(box.width * unit) + 2 * _MARGIN)
    left, top = (width - box.width * unit) / 2 - box.left * unit, _MARGIN - box.top * unit

    def in_pixels(start: Point, end: Point) -> Polyline:
        parts = max(1, ceil(dist(start, end) * unit / _PIXELS_BETWEEN_BENDS))
        points = (_swayed(between(start, end, part / parts)) for part in range(parts + 1))
        return tuple((left + x * unit, top + y * unit) for x, y in points)

    plots = {}
    for tile, straight in cells.items():
        edges = tuple(PlotEdge(in_pixels(*path), across) for path, across in straight)
        outline = tuple(point for edge in edges for point in edge.path[:-1])
        x, y = middle = _centroid(outline)
        reaches = [dist(middle, point) for point in outline]
        radius = (min(reaches) + fmean(reaches) * 0.95) / 2
        shape = tuple((across - x, down - y) for across, down in outline)
        plots[tile] = Plot(middle, radius, shape, edges)
    usual = median(plot.radius for plot in plots.values())
    return Geometry(plots, width, round(box.height * unit) + 2 * _MARGIN, usual)


def _cells(sites: Mapping[Tile, Point], scene: Scene) -> dict[Tile, list[PlotEdge]]:
    """Each territory is the land that is nearest to its position, out to a coast.

    A strait parts those that would touch but have no border, so what touches always borders.
    """
    cells = {}
    for tile, rivals in _nearest(sites):
        site, borders = sites[tile], scene.borders.get(tile, ())
        spans = [dist(site, sites[near]) for near in borders if near in rivals] or [1]
        coast = ring(site, min(1.0, max(0.6, 0.36 * (fmean(spans) + max(spans)))), 20)
        edges = [PlotEdge(path, None) for path in pairwise((*coast, coast[0]))]
        for rival in rivals:
            edges = _cut(edges, site, sites[rival], rival if rival in borders else None)
        cells[tile] = edges

    def is_shared(tile: Tile, edge: PlotEdge) -> bool:
        return any(other.across == tile for other in cells.get(edge.across or "", ()))

    return {
        tile: [edge if is_shared(tile, edge) else PlotEdge(edge.path, None) for edge in edges]
        for tile, edges in cells.items()
    }


def _nearest(sites: Mapping[Tile, Point]) -> Iterator[tuple[Tile, list[Tile]]]:
    """Each territory, with those that are near enough to take land from it."""
    squares = grouped(sites, lambda tile: (sites[tile][0] // 2, sites[tile][1] // 2))
    for tile, (x, y) in sites.items():
        around = ((x // 2 + i, y // 2 + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
        others = (other for square in around for other in squares[square] if other != tile)
        by_distance = ((dist((x, y), sites[other]), other) for other in others)
        yield tile, [other for _, other in nsmallest(_NEAREST_RIVALS, by_distance)]


def _cut(edges: list[PlotEdge], site: Point, rival: Point, across: Tile | None) -> list[PlotEdge]:
    """What is left of a convex outline on the site's side of the halfway line."""
    gap = dist(site, rival)
    limit = gap / 2 - (0 if across else _STRAIT)
    east, south = (rival[0] - site[0]) / gap, (rival[1] - site[1]) / gap
    points = [*(edge.path[0] for edge in edges), edges[0].path[0]]
    depths = [(x - site[0]) * east + (y - site[1]) * south - limit for x, y in points]
    if max(depths) <= 0:
        return edges
    corners: list[tuple[Point, Tile | None]] = []
    for ((start, end), neighbour), first, last in zip(edges, depths, depths[1:], strict=False):
        if first <= 0:
            corners.append((start, neighbour))
        if (first <= 0) != (last <= 0):
            crossing = between(start, end, first / (first - last))
            corners.append((crossing, across if first <= 0 else neighbour))
    closed = pairwise((*corners, corners[0]))
    return [PlotEdge((start, end), neighbour) for (start, neighbour), (end, _) in closed]


def _swayed(point: Point) -> Point:
    """Bends the whole map a little, so that neighbours' borders wander together."""
    x, y = point
    across = sin(6.1 * y + 2.3 * x) + 0.5 * sin(15.7 * y - 7.1 * x + 1)
    down = sin(5.3 * x - 2.9 * y + 2) + 0.5 * sin(16.9 * x + 6.7 * y)
    return x + _SWAY * across, y + _SWAY * down


def _centroid(outline: Polyline) -> Point:
    area = x = y = 0.0
    for (x1, y1), (x2, y2) in pairwise((*outline, outline[0])):
        cross = x1 * y2 - x2 * y1
        area, x, y = area + cross, x + (x1 + x2) * cross, y + (y1 + y2) * cross
    return x / (3 * area), y / (3 * area)


@lru_cache(maxsize=256)
def _chord(shape: Polyline, down: float) -> float:
    crossings = [
        abs(x1 + (x2 - x1) * (down - y1) / (y2 - y1))
        for (x1, y1), (x2, y2) in pairwise((*shape, shape[0]))
        if (y1 <= down) != (y2 <= down)
    ]
    return 2 * min(crossings, default=0)
