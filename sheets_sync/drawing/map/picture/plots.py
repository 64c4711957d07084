"""The shape of each tile in the picture: a hexagon, or a territory with a wandering border."""

from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from math import ceil, sin, sqrt
from statistics import fmean, median
from typing import NamedTuple

from rules.rows import Tile
from sheets_sync.drawing.map.picture.canvas import Polyline, area_of, between, ring
from sheets_sync.drawing.map.positions import BrickPlan, Point, Scatter, positions_of
from sheets_sync.drawing.scene import Key, Scene

WIDTH = 1200
"""Of the picture, unless the board is too large for that."""
_MARGIN = 44
_TALLEST_USUAL = 1500
_LARGEST_RADIUS = 125
_READABLE_RADIUS = {"hexes": 26, "territories": 50, "race": 52}
_PIXELS_BETWEEN_BENDS = 12
_LONGEST_SIDE = 6000
_MOST_STRETCH = 1.25
_FILLED = 0.96

# These are in units of one territory.
_STRAIT = 0.045
_SWAY = 0.032
_NEAREST_RIVALS = 14

Fence = list[tuple[Point, Tile | None]]
"""The corners of an outline, clockwise, each with the tile beyond the side that starts there."""


class Plot(NamedTuple):
    """One tile's piece of the picture."""

    middle: Point
    radius: float
    """About how far its edges are from its middle."""
    outlines: Sequence[Polyline]
    """Closed paths. Only a region of the club's own picture may have several."""
    edges: Sequence[tuple[Polyline, Tile | None]]
    """Each stretch of them, and the tile on its other side."""

    @classmethod
    def within(cls, fences: Sequence[Fence], middle: Point, radius: float) -> "Plot":
        outlines, edges = [outline_of(fence) for fence in fences], []
        for fence, outline in zip(fences, outlines, strict=True):
            start = 0
            for across, sides in groupby(across for _, across in fence):
                end = start + len(list(sides))
                edges.append((outline[start : end + 1], across))
                start = end
        return cls(middle, radius, outlines, edges)

    @property
    def touching(self) -> list[Tile]:
        return [across for _, across in self.edges if across]

    def width_at(self, down: float) -> float:
        """The width of the widest centred line that fits, this many radii below the middle."""
        y = self.middle.imag + down * self.radius
        crossings = [
            between(start, end, (y - start.imag) / (end - start).imag).real
            for start, end in pairwise(self.outlines[0])
            if (start.imag <= y) != (end.imag <= y)
        ]
        return round(2 * min([abs(x - self.middle.real) for x in crossings], default=0))


class Geometry(NamedTuple):
    """The whole board, with y counted from its own top."""

    plots: dict[Tile, Plot]
    size: tuple[int, int]
    radius: float
    """Of a usual tile. Lines and marks are in proportion to it."""
    notes: Sequence[Key] = ()


def outline_of(fence: Fence) -> Polyline:
    return [corner for corner, _ in (*fence, fence[0])]


def geometry_of(scene: Scene, most_pixels: int) -> Geometry:
    return (_hexagons if scene.form == "hexes" else _territories)(scene, most_pixels)


def _fitting_radius(across: float, down: float, readable: int, most_pixels: int) -> float:
    """Fills the usual width, or goes wider to stay readable. The board's size is in radii."""
    usual = min((WIDTH - 2 * _MARGIN) / across, _TALLEST_USUAL / down, _LARGEST_RADIUS)
    return min(max(usual, readable), _most_scale(across, down, most_pixels))


def _most_scale(width: float, height: float, most_pixels: int) -> float:
    """At any more, a phone might not open the picture."""
    return min(_LONGEST_SIDE / max(width, height), sqrt(most_pixels / (width * height)))


def _hexagons(scene: Scene, most_pixels: int) -> Geometry:
    """Everything falls on whole pixels, so that one stamp serves for every tile."""
    plan = BrickPlan(scene)
    halves, rises = plan.halves, 3 * plan.rows + 1
    readable = _READABLE_RADIUS["hexes" if scene.runners is None else "race"]
    if scene.backdrop:  # as large as it has room for, and stretched a little to fill more of it
        width, height = scene.backdrop.image.size
        across, down = width / halves, height / rises * sqrt(3)
        across, down = min(across, down * _MOST_STRETCH), min(down, across * _MOST_STRETCH)
        wanted = max(min(WIDTH / width, 2 * WIDTH / height), readable / min(across, down))
        scale = min(wanted, _most_scale(width, height, most_pixels))
        half = max(1, int(across * scale * _FILLED))
        rise = max(1, int(down * scale * _FILLED / sqrt(3)))
        width, height = max(1, round(width * scale)), max(1, round(height * scale))
    else:
        half = max(1, int(_fitting_radius(halves, rises / sqrt(3), readable, most_pixels)))
        rise = max(1, round(half / sqrt(3)))
        width, height = max(WIDTH, halves * half + 2 * _MARGIN), rises * rise + 2 * _MARGIN

    # Clockwise from the upper left, as in `Corners.of_tile`.
    upper = complex(-half, -rise), complex(0, -2 * rise), complex(half, -rise)
    shape = (*upper, *(-corner for corner in upper), upper[0])
    origin = complex((width - halves * half) // 2, (height - rises * rise) // 2)
    radius, plots = min(half, round(rise * sqrt(3))), {}
    for tile, (row, x) in plan.places.items():
        middle = origin + complex((x + 1) * half, (3 * row + 2) * rise)
        outline = [middle + corner for corner in shape]
        edges = list(zip(pairwise(outline), plan.around(tile), strict=True))
        plots[tile] = Plot(middle, radius, [outline], edges)
    return Geometry(plots, (width, height), radius, plan.notes)


def _territories(scene: Scene, most_pixels: int) -> Geometry:
    cells = _cells(positions_of(scene), scene)
    xs, ys = zip(*[(at.real, at.imag) for cell in cells.values() for at, _ in cell], strict=True)
    across, down = max(xs) - min(xs), max(ys) - min(ys)
    unit = 2 * _fitting_radius(2 * across, 2 * down, _READABLE_RADIUS["territories"], most_pixels)
    size = max(WIDTH, round(across * unit) + 2 * _MARGIN), round(down * unit) + 2 * _MARGIN
    origin = (complex(*size) - complex(min(xs) + max(xs), min(ys) + max(ys)) * unit) / 2

    plots = {}
    for tile, cell in cells.items():
        fence: Fence = []
        for (start, beyond), end in zip(cell, outline_of(cell)[1:], strict=True):
            parts = ceil(abs(end - start) * unit / _PIXELS_BETWEEN_BENDS)
            bends = (_swayed(between(start, end, part / parts)) for part in range(parts))
            fence += [(origin + bend * unit, beyond) for bend in bends]
        outline = outline_of(fence)
        moments = ((one + other) * area_of((one, other)) for one, other in pairwise(outline))
        centroid = sum(moments) / 3 / area_of(outline)
        reaches = [abs(corner - centroid) for corner, _ in fence]
        plots[tile] = Plot.within([fence], centroid, (min(reaches) + fmean(reaches) * 0.95) / 2)
    return Geometry(plots, size, median(plot.radius for plot in plots.values()))


def _cells(sites: Mapping[Tile, Point], scene: Scene) -> dict[Tile, Fence]:
    """Each territory is the land that is nearest to its position, out to a coast.

    A strait parts those that would touch but have no border, so what touches always borders.
    """
    tiles, scatter, cells = {at: tile for tile, at in sites.items()}, Scatter(2, sites.values()), {}
    for tile, site in sites.items():
        rivals = [tiles[at] for at in scatter.nearest(site)[1 : 1 + _NEAREST_RIVALS]]
        borders = scene.borders.get(tile, ())
        spans = [abs(site - sites[near]) for near in borders if near in rivals] or [1]
        reach = min(1.0, max(0.6, 0.36 * (fmean(spans) + max(spans))))
        cell: Fence = [(corner, None) for corner in ring(site, reach, 20)]
        for rival in rivals:
            cell = _cut(cell, site, sites[rival], rival if rival in borders else None)
        cells[tile] = cell

    reached = {(near, tile) for tile, cell in cells.items() for _, near in cell}
    return {
        tile: [(corner, near if (tile, near) in reached else None) for corner, near in cell]
        for tile, cell in cells.items()
    }


def _cut(cell: Fence, site: Point, rival: Point, across: Tile | None) -> Fence:
    """What is left of a convex outline on the site's side of the halfway line."""
    gap, kept = abs(rival - site), Fence()
    limit, turn = gap / 2 - (0 if across else _STRAIT), gap / (rival - site)
    for (start, beyond), end in zip(cell, outline_of(cell)[1:], strict=True):
        first, last = ((start - site) * turn).real - limit, ((end - site) * turn).real - limit
        if first <= 0:
            kept.append((start, beyond))
        if (first <= 0) != (last <= 0):
            crossing = between(start, end, first / (first - last))
            kept.append((crossing, across if first <= 0 else beyond))
    return kept


def _swayed(point: Point) -> Point:
    """Bends the whole map a little, so that neighbours' borders wander together."""
    x, y = point.real, point.imag
    across = sin(6.1 * y + 2.3 * x) + 0.5 * sin(15.7 * y - 7.1 * x + 1)
    down = sin(5.3 * x - 2.9 * y + 2) + 0.5 * sin(16.9 * x + 6.7 * y)
    return point + _SWAY * complex(across, down)
