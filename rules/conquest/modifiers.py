"""C12: what is added to a capture roll."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from rules.conquest.games import Game
from rules.conquest.inputs import ConquestInputs
from rules.conquest.terrain import Ground, Lands, TileIndex
from rules.rows import PlayerId, Tile
from rules.territory.reach import Holdings, Modifier, that_matter, victory_modifiers


class Taker(NamedTuple):
    """A player who is trying for a tile, and whom they have beaten."""

    player: PlayerId
    beaten: frozenset[PlayerId] = frozenset()
    massacred: frozenset[PlayerId] = frozenset()
    conceders: frozenset[PlayerId] = frozenset()

    def after(self, game: Game, absent_holder: PlayerId | None = None) -> "Taker":
        """This taker with the game's losers added, and a holder who counts as one, if they won."""
        if self.player not in game.winners:
            return self
        losers = frozenset(filter(None, (*game.losers, absent_holder)))
        massacred = self.massacred | losers if game.is_a_massacre else self.massacred
        conceders = self.conceders | losers if game.was_conceded else self.conceders
        return Taker(self.player, self.beaten | losers, massacred, conceders)


def land_of(players: Iterable[PlayerId], holdings: Holdings) -> set[Tile]:
    return set().union(*map(holdings.land, players))


class Modifiers:
    """The modifiers for any tile. Neighbours go by `reach`, and all else by the map of `now`."""

    def __init__(
        self, inputs: ConquestInputs, ground: Ground, now: Lands, reach: Lands, rolls: Counter[str]
    ) -> None:
        self._roster, self._settings, self._ground = inputs.roster, inputs.settings, ground
        self._now, self.reach, self._rolls_made = now, reach, rolls
        self._defences: dict[Tile, tuple[Modifier, ...]] = {}
        self._by_defence = TileIndex(lambda tile: sum(each.amount for each in self._defence(tile)))

    def of(self, tile: Tile, taker: Taker) -> tuple[Modifier, ...]:
        """Those that are not 0, in the order that the Log gives them."""
        return self._defence(tile) + that_matter(self._attack(tile, taker))

    def alike(self, tiles: Set[Tile], taker: Taker) -> list[Set[Tile]]:
        """The tiles, in sets within which the taker's modifiers add up to the same."""
        groups = list(self._by_defence.split(tiles).values())
        for marked in self._marked_out(tiles, taker):
            groups = [part for group in groups for part in (group & marked, group - marked) if part]
        return groups

    def forget(self, tile: Tile, holders: Iterable[PlayerId]) -> None:
        """Take in a change to a tile that these players hold or held."""
        if not self._defences:
            return
        changed, features = {tile}, self._ground.sites[tile].features
        is_felt_nearby = any(name in features for name in self._ground.felt_nearby)
        if is_felt_nearby or self._settings.holder_neighbour_modifier:
            changed.update(*(self.reach.land_beside(tile, holder) for holder in holders))
        self._by_defence.forget(changed)
        for each in changed:
            self._defences.pop(each, None)

    def _defence(self, tile: Tile) -> tuple[Modifier, ...]:
        """What features and the holder's land do to the roll, whoever makes it."""
        if tile not in self._defences:
            holder, each = self._now.owners[tile], self._settings.holder_neighbour_modifier
            army = self._roster[holder].army if holder else ""
            beside: Set[Tile] = frozenset()
            if holder and (each or self._ground.felt_nearby):
                beside = self.reach.land_beside(tile, holder)
            neighbours = Modifier("holder's neighbours", each * len(beside))
            features = self._ground.modifiers(tile, army, beside)
            self._defences[tile] = that_matter((*features, neighbours))
        return self._defences[tile]

    def _attack(self, tile: Tile, taker: Taker) -> Iterator[Modifier]:
        """What the taker's own land and deeds do to the roll."""
        settings, land = self._settings, self._now.land
        if each := settings.own_neighbour_modifier:
            yield Modifier("own neighbours", each * len(self.reach.land_beside(tile, taker.player)))
        rolls_made = self._rolls_made[taker.player]
        yield Modifier("further attempt", settings.further_attempt_modifier * rolls_made)
        yield from victory_modifiers(
            settings,
            massacre=any(tile in land(loser) for loser in taker.massacred),
            concession=any(tile in land(loser) for loser in taker.conceders),
        )

    def _marked_out(self, tiles: Set[Tile], taker: Taker) -> Iterator[Set[Tile]]:
        """Sets of tiles for which `_attack` may give something else than for the rest."""
        for losers in filter(None, (taker.massacred, taker.conceders)):
            yield land_of(losers, self._now)
        if self._settings.own_neighbour_modifier:
            # On a plain list this marks out none, and rightly: each borders the whole land.
            frontier = self.reach.frontier(taker.player)
            yield from TileIndex(frontier.__getitem__).split(tiles & frontier.keys()).values()
