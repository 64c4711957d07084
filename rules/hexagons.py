"""B1, B3: hexagons, and the corners and edges between them."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from string import ascii_uppercase

from rules.rows import Tile

STANDARD_RADIUS = 3
_NAME = re.compile(r"([A-Z]{1,2})([1-9][0-9]{0,2})")


def is_tile(name: str) -> bool:
    """Whether this names a hexagon. Rows run to ZZ and columns to 999, to keep maps drawable."""
    return _NAME.fullmatch(name) is not None


@cache
def place(tile: Tile) -> tuple[int, int]:
    """The row and column, both from 1. Sorting by this gives reading order."""
    letters = tile.rstrip("0123456789")
    row = 0
    for letter in letters:
        row = row * 26 + ascii_uppercase.index(letter) + 1
    return row, int(tile[len(letters) :])


def tile_at(row: int, column: int) -> Tile:
    letters = ""
    while row > 0:
        row, letter = divmod(row - 1, 26)
        letters = ascii_uppercase[letter] + letters
    return f"{letters}{column}"


@cache
def centre(tile: Tile) -> tuple[int, int]:
    """The row, and the half tiles from the left: rows B, D, F… sit half a tile to the right."""
    row, column = place(tile)
    return row, 2 * column + (row % 2 == 0)


def steps_between(one: Tile, other: Tile) -> int:
    """How many tiles apart, holes in the board notwithstanding."""
    (row, x), (other_row, other_x) = centre(one), centre(other)
    rows = abs(row - other_row)
    return rows + max(0, (abs(x - other_x) - rows) // 2)


def hexagon(radius: int) -> list[Tile]:
    """B2: a six-sided board in reading order. Radius 3 is the standard board."""
    middle = hexagon_centre(radius)
    span = range(1, 2 * radius + 2)
    square = (tile_at(row, column) for row in span for column in span)
    return [tile for tile in square if steps_between(tile, middle) <= radius]


def hexagon_centre(radius: int) -> Tile:
    return tile_at(radius + 1, radius + 1)


def touching(tiles: Iterable[Tile]) -> Iterator[tuple[Tile, Tile]]:
    """Each two of these tiles that share an edge."""
    by_centre = {centre(tile): tile for tile in tiles}
    for (row, x), tile in by_centre.items():
        onwards = (row, x + 2), (row + 1, x - 1), (row + 1, x + 1)
        yield from ((tile, by_centre[near]) for near in onwards if near in by_centre)


Corner = int
Edge = tuple[Corner, Corner]
"""The lower number first."""


def edge(one: Corner, other: Corner) -> Edge:
    return (one, other) if one < other else (other, one)


class Corners:
    """A board's corners, numbered from 1 along each zigzag line, top line first."""

    def __init__(self, tiles: Iterable[Tile]) -> None:
        rings = {tile: _ring(tile) for tile in sorted(tiles, key=place)}
        spots = sorted({spot for ring in rings.values() for spot in ring})
        number = {spot: corner for corner, spot in enumerate(spots, 1)}

        self.spots = dict(enumerate(spots, 1))
        """The zigzag line (line N runs above row N) and the half tiles from the left."""
        self.of_tile = {tile: tuple(number[spot] for spot in ring) for tile, ring in rings.items()}
        """Clockwise from the upper left."""
        self.tiles_at: dict[Corner, list[Tile]] = {corner: [] for corner in self.spots}
        self.tiles_along: dict[Edge, list[Tile]] = {}
        for tile, ring in self.of_tile.items():
            for corner, following in zip(ring, (*ring[1:], ring[0]), strict=True):
                self.tiles_at[corner].append(tile)
                self.tiles_along.setdefault(edge(corner, following), []).append(tile)

        self.neighbours: dict[Corner, list[Corner]] = {corner: [] for corner in self.spots}
        """Lowest number first."""
        for low, high in sorted(self.tiles_along):
            self.neighbours[low].append(high)
            self.neighbours[high].append(low)
        self.rim = [corner for corner, touched in self.tiles_at.items() if len(touched) < 3]
        self._distances: dict[frozenset[Corner], dict[Corner, int]] = {}

    def rings(self, starts: Iterable[Corner]) -> Iterator[dict[Corner, tuple[Corner, ...]]]:
        """The starts, then the corners one edge away, and so on, each with its lowest way there."""
        ring: dict[Corner, tuple[Corner, ...]] = dict.fromkeys(sorted(starts), ())
        seen = set(ring)
        while ring:
            yield ring
            inner, ring = ring, {}
            for corner, way in inner.items():
                for near in self.neighbours[corner]:
                    if near not in seen:
                        seen.add(near)
                        ring[near] = (*way, near)

    def edges_to(self, goals: Iterable[Corner]) -> dict[Corner, int]:
        """The fewest edges from each corner to the nearest goal. Cut-off corners are left out."""
        key = frozenset(goals)
        if key not in self._distances:
            rings = enumerate(self.rings(key))
            self._distances[key] = {corner: edges for edges, ring in rings for corner in ring}
        return self._distances[key]


@lru_cache(maxsize=8)
def corners_of(tiles: tuple[Tile, ...]) -> Corners:
    """The corners of a board, worked out once, since it never changes."""
    return Corners(tiles)


def _ring(tile: Tile) -> list[tuple[int, int]]:
    row, x = centre(tile)
    return [(row, x - 1), (row, x), (row, x + 1), (row + 1, x + 1), (row + 1, x), (row + 1, x - 1)]
