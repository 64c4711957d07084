"""B1, C1: the board as a graph. A tile is a name with neighbours."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property, lru_cache

from rules.hexagons import place, touching
from rules.rows import Tile

Borders = tuple[tuple[Tile, Tile], ...]
"""Pairs of tiles that border each other, either way round."""


class Board:
    """Tiles in board order, and which of them border each other."""

    def __init__(self, tiles: Sequence[Tile], borders: Iterable[tuple[Tile, Tile]] = ()) -> None:
        self.tiles = tuple(tiles)
        self.places = {tile: number for number, tile in enumerate(tiles)}
        self._borders = borders

    @cached_property
    def neighbours(self) -> Mapping[Tile, Sequence[Tile]]:
        """Each tile's neighbours, in board order."""
        found: dict[Tile, set[Tile]] = {tile: set() for tile in self.tiles}
        for one, other in self._borders:
            if one != other and one in found and other in found:
                found[one].add(other)
                found[other].add(one)
        return {tile: self.in_order(near) for tile, near in found.items()}

    @cached_property
    def _neighbour_sets(self) -> dict[Tile, frozenset[Tile]]:
        return {tile: frozenset(near) for tile, near in self.neighbours.items()}

    def in_order(self, tiles: Iterable[Tile]) -> list[Tile]:
        return sorted(tiles, key=self.places.__getitem__)

    def first(self, tiles: Iterable[Tile]) -> Tile:
        return min(tiles, key=self.places.__getitem__)

    def bordering(self, tiles: Collection[Tile]) -> set[Tile]:
        """Every tile that borders one of these. Some may be among them."""
        return set().union(*map(self._neighbour_sets.__getitem__, tiles))

    def neighbours_among(self, tile: Tile, tiles: Set[Tile]) -> Set[Tile]:
        return tiles & self._neighbour_sets[tile]

    def rings(
        self, starts: Iterable[Tile], avoiding: Set[Tile] = frozenset()
    ) -> Iterator[set[Tile]]:
        """The starts, then the tiles that are one border away, then two, and so on."""
        ring = set(starts)
        seen = set(ring)
        while ring:
            yield ring
            ring = self.bordering(ring) - seen - avoiding
            seen |= ring

    def distances(self, start: Tile) -> dict[Tile, int]:
        """The fewest borders crossed to each tile. Those with no way to them are left out."""
        return {tile: steps for steps, ring in enumerate(self.rings([start])) for tile in ring}

    def nearest(self, starts: Iterable[Tile], wanted: Set[Tile]) -> set[Tile]:
        """Those of the wanted tiles that are at the least distance, if any can be reached."""
        found = (ring & wanted for ring in self.rings(starts))
        return next(filter(None, found), set())


class PlainList(Board):
    """C1: a board on which every tile borders every other."""

    @cached_property
    def neighbours(self) -> Mapping[Tile, Sequence[Tile]]:
        """Each tile's listed neighbours.

        None are listed, since a long list would have millions: use the other methods.
        """
        return dict.fromkeys(self.tiles, ())

    def bordering(self, tiles: Collection[Tile]) -> set[Tile]:
        if len(tiles) > 1:
            return set(self.tiles)
        return set(self.tiles).difference(tiles) if tiles else set()

    def neighbours_among(self, tile: Tile, tiles: Set[Tile]) -> Set[Tile]:
        return tiles - {tile} if tile in tiles else tiles


@lru_cache(maxsize=8)
def hex_board(tiles: tuple[Tile, ...], borders: Borders = ()) -> Board:
    """Hexagons in reading order, in any shape, with any further borders."""
    return Board(sorted(tiles, key=place), (*touching(tiles), *borders))


@lru_cache(maxsize=8)
def territory_board(tiles: tuple[Tile, ...], borders: Borders) -> Board:
    """Named territories in the order given. With no borders at all, they are a plain list."""
    return Board(tiles, borders) if borders else PlainList(tiles)
