"""C2, C9, C15: the map at one moment: each player's land, and each tile's features."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cache
from itertools import chain
from typing import NamedTuple

from rules.conquest.inputs import CAPITAL, NO_ENTRY, ConquestInputs
from rules.conquest.state import Built, ConquestState
from rules.conquest.tables import Terrain
from rules.rows import PlayerId, Tile
from rules.territory.reach import Holdings, Modifier, lowest_of_each_group


class TileIndex:
    """Tiles filed under a number, such as their Worth, as each is first asked about."""

    def __init__(self, number_of: Callable[[Tile], int]) -> None:
        self._number_of = number_of
        self._filed: set[Tile] = set()
        self._by_number: defaultdict[int, set[Tile]] = defaultdict(set)

    def split(self, tiles: Set[Tile]) -> dict[int, Set[Tile]]:
        """These tiles, by their numbers."""
        for tile in tiles - self._filed:
            self._by_number[self._number_of(tile)].add(tile)
            self._filed.add(tile)
        return {n: part for n, filed in self._by_number.items() if (part := tiles & filed)}

    def forget(self, tiles: Set[Tile]) -> None:
        """These tiles' numbers may have changed."""
        for filed in (self._filed, *self._by_number.values()):
            filed.difference_update(tiles)


class Lands(Holdings):
    """Holdings that also keep each land's frontier."""

    def __init__(self, owners: Mapping[Tile, PlayerId | None], inputs: ConquestInputs) -> None:
        super().__init__(owners, inputs)
        self._land_names = inputs.roster.side_of if inputs.settings.sides_share_land else {}
        self._frontiers: dict[str, Counter[Tile]] = {}

    def land_name(self, player: PlayerId) -> str:
        """The same for all who share a land."""
        return self._land_names.get(player, player)

    def lands(self, players: Iterable[PlayerId | None]) -> set[Tile]:
        """Every tile in the land of one of these."""
        return set().union(*map(self.land, filter(None, players)))

    def frontier(self, player: PlayerId) -> Mapping[Tile, int]:
        """The tiles that border the player's land, each with how many of its tiles they border.

        A plain list lists no neighbours, so there it is empty.
        """
        name = self.land_name(player)
        if name not in self._frontiers:
            neighbours = map(self.board.neighbours.__getitem__, self.land(player))
            self._frontiers[name] = Counter(chain.from_iterable(neighbours))
        return self._frontiers[name]

    def rings(self, player: PlayerId) -> Iterator[Set[Tile]]:
        """The tiles that border the player's land, then those one border further, and so on."""
        yield from self.board.rings(self.frontier(player), avoiding=self.land(player))

    def transfer(self, tile: Tile, owner: PlayerId | None) -> None:
        for player, change in ((self.owners[tile], -1), (owner, 1)):
            if player and (frontier := self._frontiers.get(self.land_name(player))) is not None:
                for near in self.board.neighbours[tile]:
                    frontier[near] += change
                    if not frontier[near]:
                        del frontier[near]
        super().transfer(tile, owner)


class Site(NamedTuple):
    """A tile's features, and what they add up to."""

    features: tuple[str, ...]
    """In alphabetical order."""
    worth: int
    cost: int
    is_safe: bool
    output: int
    entry: int
    """M3: what a banner must roll to enter. 0 for no roll."""


class _TerrainTab:
    """The Terrain tab, and the board as it was typed. No closing changes either."""

    def __init__(self, inputs: ConquestInputs) -> None:
        self._rows = {(row.feature, row.army): row for row in inputs.of(Terrain)}
        self._tile_worth = inputs.settings.tile_worth
        self.felt_nearby = sorted({row.feature for row in inputs.of(Terrain) if row.nearby})
        """The features that have a Nearby, for any army."""
        self.row, self.site = cache(self._row), cache(self._site)
        self.modifiers = cache(self._modifiers)
        self.sites = {tile: self.site(frozenset(at.features)) for tile, at in inputs.tiles.items()}

    def _row(self, feature: str, army: str = "") -> Terrain:
        """The feature's row of Terrain, or an army's own for it. Without one, it does nothing."""
        return self._rows.get((feature, army)) or Terrain(feature=feature)

    def _modifiers(self, features: tuple[str, ...], army: str) -> tuple[Modifier, ...]:
        """The features' own Modifiers, for a tile that this army holds."""
        groups = (self.row(name).group.casefold() for name in features)
        each = (Modifier(name, self.value(name, army, "modifier")) for name in features)
        return tuple(lowest_of_each_group(zip(groups, each, strict=True)))

    def value(self, feature: str, army: str, field: str) -> int:
        """A feature's Modifier or Nearby: the army's own, if it has one."""
        own = getattr(self.row(feature, army), field)
        return (getattr(self.row(feature), field) if own is None else own) or 0

    def _site(self, features: frozenset[str]) -> Site:
        rows = [self.row(name) for name in features]
        worths = [row.worth for row in rows if row.worth is not None]
        return Site(
            features=tuple(sorted(features, key=str.casefold)),
            worth=max(worths, default=self._tile_worth),
            cost=sum(row.cost for row in rows),
            is_safe=any(row.safe for row in rows),
            output=sum(row.output for row in rows),
            entry=max((row.entry or 0 for row in rows), default=0),
        )


class Ground:
    """The Terrain tab, laid over the board and what has been built on it."""

    def __init__(self, state: ConquestState, inputs: ConquestInputs) -> None:
        self._state, self._tab = state, inputs.derived(_TerrainTab)
        self.row, self.felt_nearby = self._tab.row, self._tab.felt_nearby
        self.modifiers, self.value = self._tab.modifiers, self._tab.value
        self.sites = self._tab.sites | {t: self._site(t) for t in (*state.capitals, *state.built)}
        self.safe = {tile for tile, site in self.sites.items() if site.is_safe}
        self.by_cost = TileIndex(lambda tile: self.sites[tile].cost)
        self._by_worth = TileIndex(self.worth)

    def refresh(self, tile: Tile) -> None:
        """Take in a building that has gone up or come down."""
        if (site := self._site(tile)) != self.sites[tile]:
            self.sites[tile] = site
            self.by_cost.forget({tile})
            self._by_worth.forget({tile})
            self.safe = self.safe | {tile} if site.is_safe else self.safe - {tile}

    def _site(self, tile: Tile) -> Site:
        state, features = self._state, set(self._tab.sites[tile].features)
        if tile in state.capitals:
            features.add(CAPITAL)
        features.difference_update(state.replaced.get(tile, ()))
        return self._tab.site(frozenset(features.union(state.built.get(tile, ()))))

    def barred(self) -> set[Tile]:
        """M3: the tiles that no banner can enter."""
        return {tile for tile, site in self.sites.items() if site.entry >= NO_ENTRY}

    def gain(self, player: PlayerId, tile: Tile, feature: str) -> Built:
        """C13: the outcome of building a feature, in place of those of its Group with a Price."""
        group = self.row(feature).group.casefold()
        priced = (row for row in map(self.row, self.sites[tile].features) if row.price)
        replaced = (row.feature for row in priced if group and row.group.casefold() == group)
        return Built(player, tile, feature, tuple(replaced))

    def worth(self, tile: Tile) -> int:
        return self.sites[tile].worth

    def with_feature(self, feature: str, tiles: Iterable[Tile]) -> list[Tile]:
        return [tile for tile in tiles if feature in self.sites[tile].features]

    def worth_most(self, tiles: Set[Tile]) -> Set[Tile]:
        """Those of the tiles that have the highest Worth."""
        by_worth = self._by_worth.split(tiles)
        return by_worth[max(by_worth)]
