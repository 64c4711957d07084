"""C9: the tiles that one row of Claims allows, by its Take, Where, Holding and If."""

from collections.abc import Set
from dataclasses import replace
from itertools import islice

from rules.board import PlainList
from rules.conquest.conditions import Circumstances, Conditions
from rules.conquest.indexes import Lands
from rules.conquest.inputs import Claim
from rules.conquest.modifiers import Taker, land_of
from rules.conquest.terrain import Ground
from rules.rows import PlayerId, Tile


class Takeable:
    """The tiles that are not Safe, and have not been taken or opened this turn.

    Take goes by the map of `now`. Where and Holding go by the `reach` that each question gives.
    """

    def __init__(self, now: Lands, ground: Ground, conditions: Conditions) -> None:
        self._now, self._board, self._ground = now, now.board, ground
        self._conditions = conditions
        self.tiles = now.owners.keys() - ground.safe

    def allowed(
        self, row: Claim, taker: Taker, reach: Lands, among: Set[Tile] | None = None
    ) -> Set[Tile]:
        """Those that the row allows, of these tiles or of all."""
        return self._meeting_its_if(row, taker.player, self._in_reach(row, taker, reach, among))

    def _in_reach(
        self, row: Claim, taker: Taker, reach: Lands, among: Set[Tile] | None = None
    ) -> Set[Tile]:
        land = reach.land(taker.player)
        if row.holding and not self._ground.with_feature(row.holding, land):
            return frozenset()
        candidates = self._candidates(row, taker)
        tiles = candidates if among is None else candidates & among
        all_are_near = isinstance(self._board, PlainList) and row.where != "beside an ally"
        if row.where == "anywhere" or all_are_near or not (land and tiles):
            return self._covered(row, taker, tiles)
        if row.where == "nearest":
            covered = self._covered(row, taker, candidates)
            return tiles & self._board.nearest(land, covered) if covered else covered
        return self._covered(row, taker, tiles & self._near(row, taker.player, reach))

    def attackable(
        self, row: Claim, player: PlayerId, reach: Lands, among: Set[Tile] | None
    ) -> Set[Tile]:
        """C6: those that a stake row allows if each one's holder, in turn, has been beaten."""
        taker, land = Taker(player), reach.land(player)
        if row.take != "loser's":
            return self.allowed(row, taker, reach, among)
        if row.where != "nearest" or not land:
            return self.allowed(replace(row, take="enemy's"), taker, reach, among)
        any_enemys = self._in_reach(replace(row, take="enemy's", where="anywhere"), taker, reach)
        nearest = self._nearest_of_each_land(land, any_enemys)
        return self._meeting_its_if(row, player, nearest if among is None else nearest & among)

    def _meeting_its_if(self, row: Claim, player: PlayerId, tiles: Set[Tile]) -> Set[Tile]:
        """C17: those of the tiles for which the row's conditions hold."""
        if not row.conditions:
            return tiles
        sites, hold = self._ground.sites, self._conditions.hold
        kinds = {sites[tile].features for tile in tiles}
        met = {kind for kind in kinds if hold(row.conditions, player, Circumstances(kind))}
        return {tile for tile in tiles if sites[tile].features in met}

    def _candidates(self, row: Claim, taker: Taker) -> Set[Tile]:
        """The tiles among which the row's Take looks."""
        if row.take == "open":
            return self.tiles & self._now.held[None]
        if row.take == "loser's":
            return self.tiles & land_of(taker.beaten, self._now)
        return self.tiles

    def _covered(self, row: Claim, taker: Taker, candidates: Set[Tile]) -> Set[Tile]:
        """Unless the row's Take is open, it covers only what an enemy holds."""
        if row.take == "open":
            return candidates
        return candidates - self._now.held[None] - self._now.of_side(taker.player)

    def _near(self, row: Claim, player: PlayerId, reach: Lands) -> Set[Tile]:
        """The tiles that are beside an ally, adjacent, or within so many borders."""
        if row.where == "beside an ally":
            return self._board.bordering(reach.of_side(player) - reach.held[player])
        adjacent = reach.frontier(player).keys()
        if not row.within:
            return adjacent
        rings = self._board.rings(adjacent, avoiding=reach.land(player))
        return set().union(*islice(rings, row.within))

    def _nearest_of_each_land(self, starts: Set[Tile], tiles: Set[Tile]) -> Set[Tile]:
        nearest: set[Tile] = set()
        further = set(tiles)
        for ring in self._board.rings(starts):
            found = ring & further
            nearest |= found
            holders = set(filter(None, map(self._now.owners.get, found)))
            further -= land_of(holders, self._now)
            if not further:
                break
        return nearest
