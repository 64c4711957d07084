"""M2, M3: the ways that are open to a banner. Nothing here has dice."""

from collections.abc import Sequence, Set
from itertools import islice

from rules.conquest.inputs import ConquestInputs
from rules.conquest.state import Banner, ConquestState
from rules.conquest.terrain import Ground
from rules.rows import PlayerId, Tile
from rules.territory.reach import Holdings


class Ways:
    """The map as banners see it. No way leads onto an enemy's Safe tile, or an Entry of 7."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs, ground: Ground) -> None:
        self._board, self._ground = inputs.board, ground
        self._holdings = Holdings(state.owners, inputs)
        self._side_of, self._steps = inputs.roster.side_of, inputs.settings.move
        self._barred_to: dict[str, Set[Tile]] = {}

    def to(self, banner: Banner, goal: Tile) -> list[Tile] | None:
        """The tiles of the banner's way to the goal, or None if there is no way."""
        if goal == banner.tile:
            return []
        barred = self._barred(banner.player)
        if goal in barred:
            return None
        rings = []
        for ring in self._board.rings([goal], barred):
            rings.append(ring)
            if self._board.neighbours_among(banner.tile, ring):
                return self._inwards(banner.tile, rings)
        return None

    def goals_of_advance(self, banner: Banner) -> list[Tile]:
        """The nearest tiles that are neither Safe nor its side's, in board order."""
        friendly = self._holdings.of_side(banner.player)
        rings = self._board.rings([banner.tile], self._barred(banner.player))
        wanted = (ring - friendly - self._ground.safe for ring in rings)
        return self._board.in_order(next(filter(None, wanted), ()))

    def within_a_march(self, banner: Banner) -> list[Tile]:
        """The other tiles that the banner could reach in one march, in board order."""
        rings = self._board.rings([banner.tile], self._barred(banner.player))
        return self._board.in_order(set().union(*islice(rings, 1, 1 + self._steps)))

    def _inwards(self, tile: Tile, rings: Sequence[Set[Tile]]) -> list[Tile]:
        """A step into each ring, from the outermost; among equal steps, board order."""
        way = []
        for ring in reversed(rings):
            tile = self._board.first(self._board.neighbours_among(tile, ring))
            way.append(tile)
        return way

    def _barred(self, player: PlayerId) -> Set[Tile]:
        side, holdings = self._side_of[player], self._holdings
        if side not in self._barred_to:
            enemies = self._ground.safe - holdings.held[None] - holdings.of_side(player)
            self._barred_to[side] = enemies | self._ground.barred()
        return self._barred_to[side]
