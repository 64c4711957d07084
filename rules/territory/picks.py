"""J2, C3: the tile that the job picks for a player who has named none."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from functools import lru_cache
from itertools import combinations, islice
from typing import Literal, NamedTuple

from rules.board import Board, PlainList
from rules.rows import PlayerId, Tile

Reason = Literal["wish", "prize", "room", "apart", "border", "nearest"]


class DraftPlan(NamedTuple):
    """What differs between one rule set's draft and another's."""

    tiles_each: int | None
    """None for an equal share of the whole board."""
    prizes: Set[Tile]
    """The tiles that a sensible player takes first."""
    prize_name: str
    steps: Callable[[Tile, Tile], int]
    """How far apart two tiles are."""
    spreads: bool = False
    """Whether first picks are spread evenly over the board."""


class FreeLand:
    """The tiles that are still to be picked."""

    def __init__(self, board: Board, plan: DraftPlan, players: int) -> None:
        self._board, self._plan, self._players = board, plan, players
        self._prizes = set(plan.prizes)
        self._homes: dict[PlayerId, Tile] = {}
        self._outwards: dict[tuple[PlayerId, str], Iterator[Tile]] = {}
        self._borders: dict[PlayerId, dict[Tile, int]] = {}
        self.free = {tile: len(board.neighbours[tile]) for tile in board.tiles}
        """In board order, with how many free neighbours each has."""

    def take(self, tile: Tile, player: PlayerId) -> None:
        del self.free[tile]
        self._prizes.discard(tile)
        self._homes.setdefault(player, tile)
        borders = self._borders.setdefault(player, {})
        for near in self._board.neighbours[tile]:
            if near in self.free:
                self.free[near] -= 1
                borders[near] = borders.get(near, 0) + 1

    def sensible_pick(self, player: PlayerId) -> tuple[Tile, Reason]:
        """Prizes, then compact territory."""
        if player not in self._homes:
            return self._first_pick()
        if self._prizes:
            return self._nearest(player, "prize", self._prizes), "prize"
        borders = {t: shared for t, shared in self._borders[player].items() if t in self.free}
        self._borders[player] = borders
        if borders:
            return min(borders, key=lambda t: (-borders[t], self._remoteness(player, t))), "border"
        return self._nearest(player, "tile", self.free), "nearest"

    def _first_pick(self) -> tuple[Tile, Reason]:
        if self._plan.spreads and not isinstance(self._board, PlainList):
            homes = even_homes(self._board, self._players)
            taken = self._homes.values()
            if free := [home for home in homes if home in self.free]:
                # Someone who chose for themselves may have settled beside a planned home.
                chosen = set(taken).difference(homes)
                return max(free, key=lambda home: self._room_from(chosen, home)), "apart"
        if self._prizes:
            return self._roomiest(self._board.in_order(self._prizes)), "prize"
        return self._roomiest(list(self.free)), "room"

    def _room_from(self, others: Collection[Tile], tile: Tile) -> int:
        return min((self._plan.steps(other, tile) for other in others), default=0)

    def _nearest(self, player: PlayerId, kind: str, tiles: Collection[Tile]) -> Tile:
        # Tiles only ever leave `tiles`, so each player sorts each kind once.
        if (player, kind) not in self._outwards:
            outwards = sorted(tiles, key=lambda tile: self._remoteness(player, tile))
            self._outwards[player, kind] = iter(outwards)
        return next(tile for tile in self._outwards[player, kind] if tile in tiles)

    def _remoteness(self, player: PlayerId, tile: Tile) -> tuple[int, int]:
        return self._plan.steps(self._homes[player], tile), self._board.places[tile]

    def _roomiest(self, tiles: list[Tile]) -> Tile:
        return max(tiles, key=self.free.__getitem__)


_MOST_AROUND_THE_MIDDLE = 12
_MOST_TILES_TO_LEVEL = 200  # on a larger board a step makes little odds, and trying it is slow
_MOST_ROUNDS = 12


@lru_cache(maxsize=8)
def even_homes(board: Board, count: int) -> list[Tile]:
    """So many tiles, each with about as much of the board nearest to it."""
    if count <= _MOST_AROUND_THE_MIDDLE and (homes := _around_the_middle(board, count)):
        return _levelled(board, homes) if len(board.tiles) <= _MOST_TILES_TO_LEVEL else homes
    return _scattered(board, count)


def _around_the_middle(board: Board, count: int) -> list[Tile]:
    """Homes at equal steps on a ring, so that nobody is hemmed in. Empty if no ring will do."""
    rings = list(board.rings([_middle(board)]))
    outer = rings[math.ceil((len(rings) - 1) * 2 / 3) :]
    ring = next((ring for ring in outer if len(ring) > 3 * count), outer[-1])
    walk = [min(ring, key=lambda tile: (len(board.neighbours[tile]), board.places[tile]))]
    while ahead := board.neighbours_among(walk[-1], ring.difference(walk)):
        walk.append(board.first(ahead))
    if len(walk) < max(len(ring), 1.5 * count):
        return []
    return [walk[round(seat * len(walk) / count)] for seat in range(count)]


def _middle(board: Board) -> Tile:
    """The tile that is nearest to all the others or, on a large board, to six at its edges."""
    is_small = len(board.tiles) <= _MOST_TILES_TO_LEVEL
    others = board.tiles if is_small else _far_apart(board, 6)
    distances = [board.distances(tile) for tile in others]
    return min(board.tiles, key=lambda t: sum(steps.get(t, math.inf) ** 2 for steps in distances))


def _levelled(board: Board, homes: list[Tile]) -> list[Tile]:
    """The homes, moved a step at a time while that evens their shares and brings none closer."""
    gaps = (board.distances(one)[other] for one, other in combinations(homes, 2))
    gap = min(gaps, default=1)

    def unevenness(homes: list[Tile]) -> float:
        regions = _regions(board, homes).values()
        sharers = Counter(tile for region in regions for tile in region)
        shares = (math.fsum(1 / sharers[tile] for tile in region) for region in regions)
        return round(math.fsum(share**2 for share in shares), 6)

    def after_one_step(seat: int) -> Iterator[list[Tile]]:
        before, after = homes[:seat], homes[seat + 1 :]
        crowded = set().union(*islice(board.rings(before + after), gap))
        for near in board.neighbours[homes[seat]]:
            if near not in crowded:
                yield [*before, near, *after]

    for _ in range(_MOST_ROUNDS):
        moves = [moved for seat in range(len(homes)) for moved in after_one_step(seat)]
        best = min([homes, *moves], key=unevenness)
        if best is homes:
            break
        homes = best
    return homes


def _scattered(board: Board, count: int) -> list[Tile]:
    """Tiles that are far apart, each then moved to the middle of the land nearest to it."""
    homes = _far_apart(board, count)
    for _ in range(_MOST_ROUNDS):
        centred = [_towards_the_middle(board, *region) for region in _regions(board, homes).items()]
        if centred == homes or len(set(centred)) < len(homes):
            break
        homes = centred
    return homes


def _far_apart(board: Board, count: int) -> list[Tile]:
    """Tiles chosen one by one, each as far as can be from those before it."""
    room = dict.fromkeys(board.tiles, len(board.tiles))
    homes = []
    for _ in range(count):
        homes.append(max(room, key=room.__getitem__))
        for steps, ring in enumerate(board.rings(homes[-1:])):
            nearer = [tile for tile in ring if steps < room[tile]]
            if not nearer:
                break
            room.update(dict.fromkeys(nearer, steps))
    return homes


def _regions(board: Board, homes: Sequence[Tile]) -> dict[Tile, set[Tile]]:
    """The tiles that are nearest to each home. One that is as near to several is in each."""
    nearest = {home: {home} for home in homes}
    for ring in board.rings(homes):
        reached = {}
        for tile in ring - nearest.keys():
            inwards = (nearest[near] for near in board.neighbours[tile] if near in nearest)
            reached[tile] = set().union(*inwards)
        nearest |= reached
    regions: dict[Tile, set[Tile]] = {home: set() for home in homes}
    for tile, its_homes in nearest.items():
        for home in its_homes:
            regions[home].add(tile)
    return regions


def _towards_the_middle(board: Board, home: Tile, region: set[Tile]) -> Tile:
    """The home or a neighbour of it, whichever has the region closest around it."""
    outside = board.bordering(region) - region

    def sprawl(tile: Tile) -> int:
        return sum(steps**2 * len(ring) for steps, ring in enumerate(board.rings([tile], outside)))

    return min([home, *(near for near in board.neighbours[home] if near in region)], key=sprawl)
