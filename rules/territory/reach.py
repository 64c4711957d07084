"""J8–J11, C9, C12: who holds what at one moment, and how hard a tile in reach is to take."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Set
from operator import attrgetter
from typing import NamedTuple

from rules.rows import PASS, PlayerId, Tile
from rules.territory.state import TerritoryInputs, TerritorySettings


class Holdings:
    """The map at one moment. The sets that it gives are its own, and change with it."""

    def __init__(self, owners: Mapping[Tile, PlayerId | None], inputs: TerritoryInputs) -> None:
        self.board, self._side_of = inputs.board, inputs.roster.side_of
        self._shares_land = inputs.settings.shares_land
        self.owners = dict(owners)
        self.held: defaultdict[PlayerId | None, set[Tile]] = defaultdict(set)
        """By player. The open tiles are under None."""
        for tile, owner in owners.items():
            self.held[owner].add(tile)
        self._by_side: defaultdict[str, set[Tile]] = defaultdict(set)
        for player, side in self._side_of.items():
            self._by_side[side] |= self.held[player]

    def transfer(self, tile: Tile, owner: PlayerId | None) -> None:
        before = self.owners[tile]
        self.owners[tile] = owner
        self.held[before].remove(tile)
        self.held[owner].add(tile)
        if before:
            self._by_side[self._side_of[before]].remove(tile)
        if owner:
            self._by_side[self._side_of[owner]].add(tile)

    def of_side(self, player: PlayerId) -> Set[Tile]:
        """The tiles that anyone on this player's side holds."""
        return self._by_side[self._side_of[player]]

    def land(self, player: PlayerId) -> Set[Tile]:
        """C2: the player's own tiles or, if sides share land, their side's."""
        return self.of_side(player) if self._shares_land else self.held[player]

    def land_beside(self, tile: Tile, player: PlayerId) -> Set[Tile]:
        """The tiles of the player's land that border this one."""
        return self.board.neighbours_among(tile, self.land(player))


SIXES, ONES = (6, 6), (1, 1)

_AMOUNT = attrgetter("amount")


class Modifier(NamedTuple):
    """Something that is added to a capture roll."""

    reason: str
    amount: int


class Target(NamedTuple):
    """A tile in reach, with what it takes to capture it."""

    tile: Tile
    how: str
    """Why it is in reach: "adjacent"."""
    needs: int | None
    """The least total after modifiers. None if there is no roll."""
    modifiers: tuple[Modifier, ...] = ()
    dice: int = 2
    doubles_decide: bool = True
    cost: int = 0

    @property
    def modifier(self) -> int:
        return sum(map(_AMOUNT, self.modifiers))

    @property
    def dice_needed(self) -> int:
        """What the dice must show, doubles aside. It may be more or less than they can."""
        return (self.needs or 0) - self.modifier

    @property
    def least_total(self) -> int:
        """What the dice must show, given that two sixes may always do and two ones never."""
        if self.doubles_decide and self.dice == 2:
            return max(3, min(self.dice_needed, 12))
        return max(self.dice, self.dice_needed)

    @property
    def outcomes(self) -> int:
        """How many ways the dice can fall."""
        return 36 if self.dice == 2 else 6

    @property
    def chances(self) -> int:
        """How many of those ways capture it."""
        if self.needs is None:
            return self.outcomes
        totals = range(self.least_total, 6 * self.dice + 1)
        return sum(6 - abs(total - 7) for total in totals) if self.dice == 2 else len(totals)

    @property
    def is_possible(self) -> bool:
        return self.needs is None or self.least_total <= 6 * self.dice

    def falls_to(self, faces: tuple[int, ...]) -> bool:
        return self.needs is None or sum(faces) >= self.least_total


def lowest_of_each_group(modifiers: Iterable[tuple[str, Modifier]]) -> Iterable[Modifier]:
    """The modifiers that count, given their Groups. A blank Group is a group of its own."""
    lowest: dict[object, Modifier] = {}
    for place, (group, modifier) in enumerate(modifiers):
        key = group or place
        if key not in lowest or modifier.amount < lowest[key].amount:
            lowest[key] = modifier
    return lowest.values()


def victory_modifiers(
    settings: TerritorySettings, *, massacre: bool, concession: bool
) -> Iterator[Modifier]:
    """What the manner of a win does to the roll."""
    if massacre:
        yield Modifier("massacre", settings.massacre_modifier)
    if concession:
        yield Modifier("concession", settings.concession_modifier)


def that_matter(modifiers: Iterable[Modifier]) -> tuple[Modifier, ...]:
    return tuple(filter(_AMOUNT, modifiers))


def first_wish(wishes: Iterable[Tile], in_reach: Container[Tile]) -> Tile | None:
    """The first of a player's Targets that can be tried, or PASS if that comes sooner."""
    return next((tile for tile in wishes if tile == PASS or tile in in_reach), None)
