"""J2, J15, C3: who holds which tile when the campaign begins."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence, Set
from functools import lru_cache, partial
from itertools import combinations, islice, pairwise
from typing import NamedTuple

from rules.board import Board, PlainList
from rules.dice import roll_off
from rules.events import Fact, Joined
from rules.problems import Problem
from rules.rows import BoardTile, PlayerId, Tile
from rules.territory.state import (
    BoardLaid,
    NextInOrder,
    TerritoryClosing,
    TerritoryInputs,
    TerritoryOrder,
    TerritoryState,
    TileGiven,
)
from rules.words import counted, listed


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


class PlaceInDraft(Fact):
    """A player's place in the draft order."""

    place: int


class Picked(Fact):
    """A pick of the draft."""

    round: int
    tile: Tile
    reason: str


class LeftOpen(Fact):
    """The tiles that nobody drafted."""

    tiles: tuple[Tile, ...]


def is_typed(inputs: TerritoryInputs) -> bool:
    """Whether the club has drafted at the table, and filled in Owner on Board."""
    return any(row.owner for row in inputs.tiles.values())


def check_draft(inputs: TerritoryInputs, tiles_each: int | None = None) -> Iterator[Problem]:
    shares = {player.id: 0 for player in inputs.roster if player.plays_in(1)}
    owned, name = [row for row in inputs.tiles.values() if row.owner], inputs.roster.name
    if not owned:
        needed = len(shares) * (1 if tiles_each is None else tiles_each)
        if len(inputs.tiles) < needed:
            yield inputs.of(BoardTile)[0].source.error(
                "tile",
                f"{counted(len(inputs.tiles), 'tile')} cannot be shared among {len(shares)} players"
                f"{f' at {tiles_each} each' if tiles_each else ''} (J2).",
                f"List at least {needed} tiles on Board"
                f"{', or lower Starting tiles on Settings' if tiles_each else ''}.",
            )
        return

    for row in owned:
        if row.owner in shares:
            shares[row.owner] += 1
        else:
            message = f"{name(row.owner or '')} owns {row.tile}, but has Last turn 0 (G4)."
            remedy = "Give the tile to someone who plays, or clear that Last turn."
            yield row.source.error("owner", message, remedy)
    remedy = "For a draft, Owner must be empty at set-up."
    if len(set(shares.values())) > 1:
        held = listed((f"{name(player)} {share}" for player, share in shares.items()), most=12)
        message = f"The Owners typed on Board give unequal shares: {held} (J2)."
        yield owned[0].source.warning("owner", message, f"The board stands as typed. {remedy}")
    for order in inputs.orders(TerritoryOrder, "draft_picks").values():
        message = "These picks are not used, because Owners are typed on Board (J2)."
        yield order.source.warning("draft_picks", message, remedy)


def share_out(
    closing: TerritoryClosing, plan: DraftPlan, *, most_by_job: int | None = None
) -> None:
    """Seat the players and draft, going on from wherever a live draft has got to.

    With `most_by_job`, the draft stops once the job would have to make more picks than that.
    """
    state, inputs = closing.state, closing.inputs
    if state.owners:
        closing.table.set_aside("draft order")
    else:
        _lay_board(closing)
    if not state.order:
        return

    land = FreeLand(inputs.board, plan, len(state.order))
    for player, home in state.first_picks.items():
        land.take(home, player)
    for held, owner in state.owners.items():
        if owner and held in land.free:
            land.take(held, owner)
    wishes = inputs.orders(TerritoryOrder, "draft_picks")
    for number, (round_number, player) in enumerate(picks_to_come(state, inputs, plan)):
        picks = wishes[player].draft_picks if player in wishes else ()
        wished = next((tile for tile in picks if tile in land.free), None)
        is_waited_for = most_by_job is not None and number >= most_by_job
        if is_waited_for and not wished and inputs.roster[player].plays_in(1):
            return
        tile, reason = (wished, "from their Draft picks") if wished else land.sensible_pick(player)
        land.take(tile, player)
        picked = Picked(round_number, tile, reason)
        closing.tell(picked, "J2", [player], TileGiven(tile, player), by_job=not wished)
    if land.free and most_by_job is None:
        closing.tell(LeftOpen(tuple(land.free)), "J2")


def picks_to_come(
    state: TerritoryState, inputs: TerritoryInputs, plan: DraftPlan
) -> list[tuple[int, PlayerId]]:
    """The round and player of each pick that is still to be made."""
    rounds = len(inputs.tiles) // max(1, len(state.order))
    if plan.tiles_each is not None:
        rounds = min(rounds, plan.tiles_each)
    made: Counter[PlayerId] = state.tile_counts()
    picks = []
    for round_number in range(1, rounds + 1):
        is_reversed = inputs.settings.draft == "snake" and round_number % 2 == 0
        order = reversed(state.order) if is_reversed else state.order
        picks += [(round_number, player) for player in order if made[player] < round_number]
    return picks


def _lay_board(closing: TerritoryClosing) -> None:
    for newcomer in closing.roster.joining(closing.state, 1):
        closing.note(Joined(newcomer.id))
    board = BoardLaid({tile: row.owner for tile, row in closing.inputs.tiles.items()})
    if is_typed(closing.inputs):
        closing.tell(board, "J2")
        return
    closing.note(board)
    players = closing.roster.active(closing.state, 1)
    order = roll_off(players, partial(closing.roll, "draft order", count=2))
    for place, (player, rolls) in enumerate(order.items(), 1):
        closing.tell(PlaceInDraft(place), "J2, D3", [player], NextInOrder(player), rolls)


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

    def sensible_pick(self, player: PlayerId) -> tuple[Tile, str]:
        """Prizes, then compact territory; with the reason."""
        if player not in self._homes:
            return self._first_pick()
        if self._prizes:
            return self._nearest(player, "prize", self._prizes), self._plan.prize_name
        borders = {t: shared for t, shared in self._borders[player].items() if t in self.free}
        self._borders[player] = borders
        if not borders:
            return self._nearest(player, "tile", self.free), "the nearest free tile"
        snuggest = min(borders, key=lambda tile: (-borders[tile], self._remoteness(player, tile)))
        return snuggest, "next to their land"

    def _first_pick(self) -> tuple[Tile, str]:
        if self._plan.spreads and not isinstance(self._board, PlainList):
            homes = even_homes(self._board, self._players)
            # Someone who chose for themselves may have settled beside a planned home.
            chosen = set(self._homes.values()).difference(homes)
            room = {
                home: min((self._plan.steps(other, home) for other in chosen), default=0)
                for home in filter(self.free.__contains__, homes)
            }
            if room:
                return max(room, key=room.__getitem__), "well apart from the others"
        roomiest = max(self._board.in_order(self._prizes) or self.free, key=self.free.__getitem__)
        return roomiest, self._plan.prize_name if self._prizes else "which had room around it"

    def _nearest(self, player: PlayerId, kind: str, tiles: Collection[Tile]) -> Tile:
        # Tiles only ever leave `tiles`, so each player sorts each kind once.
        if (player, kind) not in self._outwards:
            outwards = sorted(tiles, key=lambda tile: self._remoteness(player, tile))
            self._outwards[player, kind] = iter(outwards)
        return next(tile for tile in self._outwards[player, kind] if tile in tiles)

    def _remoteness(self, player: PlayerId, tile: Tile) -> tuple[int, int]:
        return self._plan.steps(self._homes[player], tile), self._board.places[tile]


_MOST_AROUND_THE_MIDDLE = 12
_MOST_TILES_TO_LEVEL = 200  # on a larger board a step makes little odds, and trying it is slow
_MOST_ROUNDS = 12


@lru_cache(maxsize=8)
def even_homes(board: Board, count: int) -> list[Tile]:
    """So many tiles, each with about as much of the board nearest to it."""
    if count <= _MOST_AROUND_THE_MIDDLE and (homes := _around_the_middle(board, count)):
        return _levelled(board, homes) if len(board.tiles) <= _MOST_TILES_TO_LEVEL else homes
    # Failing that, tiles that are far apart are moved to the middle of the land nearest to each.
    homes = _far_apart(board, count)
    for _ in range(_MOST_ROUNDS):
        centred = [_towards_the_middle(board, *region) for region in _regions(board, homes).items()]
        if centred == homes or len(set(centred)) < len(homes):
            break
        homes = centred
    return homes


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
    for inner, ring in pairwise(board.rings(homes)):
        for tile in ring:
            nearest[tile] = set().union(*(nearest[t] for t in board.neighbours_among(tile, inner)))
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
