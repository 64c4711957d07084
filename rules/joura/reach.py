"""J8: which tiles a player can roll for, and what each needs."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from rules.board import Tile, board_of
from rules.joura.inputs import JouraInputs
from rules.rows import SPACEPORT, PlayerId


class Reach(NamedTuple):
    needs: int
    how: str


class Front:
    """The map at one moment."""

    def __init__(self, owners: Mapping[Tile, PlayerId | None], inputs: JouraInputs) -> None:
        self.owners = dict(owners)
        self.held: defaultdict[PlayerId | None, set[Tile]] = defaultdict(set)
        for tile, owner in owners.items():
            self.held[owner].add(tile)
        self._inputs = inputs
        self._neighbours = board_of(tuple(inputs.tiles)).neighbours
        self._sides: dict[PlayerId | None, str] = {p.id: p.side for p in inputs.roster}

    def transfer(self, tile: Tile, owner: PlayerId) -> None:
        self.held[self.owners[tile]].remove(tile)
        self.held[owner].add(tile)
        self.owners[tile] = owner

    def has_spaceport(self, player: PlayerId) -> bool:
        return any(SPACEPORT in self._inputs.tiles[tile].features for tile in self.held[player])

    def in_reach(
        self, roller: PlayerId, opponent: PlayerId, *, planet_strike: bool
    ) -> dict[Tile, Reach]:
        """The opponent's tiles, each at the lowest roll that applies."""
        settings, side = self._inputs.settings, self._sides[roller]
        can_strike = planet_strike and self.has_spaceport(roller)
        reachable = {}
        for tile in self.held[opponent]:
            neighbours = {self.owners[near] for near in self._neighbours[tile]}
            ways = []
            if roller in neighbours:
                ways.append(Reach(settings.adjacent_roll, "adjacent"))
            if any(owner != roller and self._sides.get(owner) == side for owner in neighbours):
                ways.append(Reach(settings.ally_roll, "beside an ally"))
            if can_strike:
                ways.append(Reach(settings.strike_roll, "Planet Strike"))
            if ways:
                reachable[tile] = min(ways, key=lambda way: way.needs)
        return reachable

    def bordered_by(self, side: str) -> set[PlayerId]:
        """The players whom anyone on this side can reach without a Planet Strike."""
        ours = (tile for tile, owner in self.owners.items() if self._sides.get(owner) == side)
        return {o for tile in ours for near in self._neighbours[tile] if (o := self.owners[near])}
