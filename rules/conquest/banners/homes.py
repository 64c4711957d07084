"""M1, M7: raising banners at home, and falling back towards it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, islice
from typing import Literal

from rules.conquest.claims import Reach
from rules.conquest.closing import Closing
from rules.conquest.earnings import Earnings
from rules.conquest.games import Game
from rules.conquest.inputs import BANNERS, CAPITAL, NO_ENTRY, ConquestInputs, ConquestOrder
from rules.conquest.state import (
    Banner,
    BannerPlaced,
    BattleLapsed,
    ConquestState,
    FellBack,
    Mustered,
)
from rules.conquest.terrain import Ground
from rules.events import Fact
from rules.rows import PlayerId, Tile
from rules.territory.reach import Holdings, first_wish
from rules.words import grouped

MOST_BANNERS = 100
"""For one player, however much land they hold."""


class Raised(Fact):
    """A player's new banners."""

    numbers: tuple[int, ...]
    home: Tile
    allowance: int


class Disbanded(Fact):
    """The banners that a player has too many."""

    numbers: tuple[int, ...]
    allowance: int


def home_of(player: PlayerId, holdings: Holdings, ground: Ground) -> Tile:
    """Their first Capital or first tile, else their side's, else the first open tile.

    Failing all those, it is the last that is not Safe. It is never one that no banner can enter.
    """
    board = holdings.board

    def enterable(tiles: Iterable[Tile]) -> list[Tile]:
        return [tile for tile in tiles if ground.sites[tile].entry < NO_ENTRY]

    for land in (holdings.held[player], holdings.of_side(player)):
        if tiles := enterable(land):
            return board.first(ground.with_feature(CAPITAL, tiles) or tiles)
    if tiles := enterable(holdings.held[None]):
        return board.first(tiles)
    tiles = enterable(board.tiles) or list(board.tiles)
    return next((tile for tile in reversed(tiles) if tile not in ground.safe), tiles[-1])


def raise_banners(closing: Closing, ground: Ground) -> None:
    """Bring everyone's banners to their allowance."""
    state, settings = closing.state, closing.inputs.settings
    holdings, earnings = Holdings(state.owners, closing.inputs), Earnings(state, closing.inputs)
    marching = set(closing.inputs.roster.expected(state)) if state.method.has_banners else set()
    standing = grouped(sorted(state.banners.values()), lambda banner: banner.player)
    mustered: list[Banner] = []
    for player in closing.inputs.roster.in_order(state.seated):
        allowance, theirs = 0, [banner.number for banner in standing[player]]
        if player in marching:
            per_banner = settings.tiles_per_banner
            from_land = len(holdings.held[player]) // per_banner if per_banner else 0
            allowance = settings.banners + from_land + earnings.total(player, BANNERS)
            allowance = max(0, min(MOST_BANNERS, allowance))
        mustered += (banner._replace(came_from=None) for banner in standing[player][:allowance])
        if len(theirs) > allowance:
            closing.tell(Disbanded(tuple(theirs[allowance:]), allowance), "M1", [player])
        elif len(theirs) < allowance:
            free = (number for number in count(1) if number not in theirs)
            numbers = tuple(islice(free, allowance - len(theirs)))
            home = home_of(player, holdings, ground)
            mustered += (Banner(player, number, home) for number in numbers)
            closing.tell(Raised(numbers, home, allowance), "M1", [player])
    closing.note(Mustered(tuple(mustered)))


Why = Literal["beaten", "drawn", "unfought", "massacred", "scattered"]


class Withdrew(Fact):
    """A banner falls back, or leaves the map."""

    outcome: FellBack
    why: Why


def fall_back(closing: Closing, reach: Reach, games: Sequence[Game]) -> None:
    """Clear each battle's tile of all but one side, in board order."""
    state, retreats = closing.state, _Retreats(closing, reach)
    deciding = {game.stake: game for game in games if game.pairing}
    battles = [pairing.stake for pairing in state.pairings if pairing.is_a_game]
    for tile in filter(None, battles):
        game = deciding.get(tile)
        if game:
            with closing.because_of(game):
                stayer = game.winners[0] if game.winners else state.owners[tile]
                retreats.clear(tile, stayer, _why_after(game, closing.inputs))
        else:
            closing.note(BattleLapsed(tile))
            if (state.turn - 1, tile) in state.lapsed_battles:
                retreats.clear(tile, state.owners[tile], "unfought")


class Relocated(Fact):
    """A correction leaves a banner on another tile than the next march was announced from."""

    banner: Banner
    """As it now stands."""
    was_raised_again: bool = False


def follow_correction(
    closing: Closing, before: ConquestState, corrected: Mapping[tuple[PlayerId, int], Banner]
) -> None:
    """Put each banner where a corrected closing left it, unless it was announced to march on.

    The next turn's opening has just been repeated, with the banners as they were at the time.
    """
    state = closing.state
    holdings, ground = Holdings(state.owners, closing.inputs), Ground(state, closing.inputs)
    for key, announced in list(state.banners.items()):
        start = announced.came_from or announced.tile
        never_left = key in before.banners and before.banners[key].tile == start
        is_driven_off = never_left and key not in corrected
        tile = corrected[key].tile if key in corrected else start
        if is_driven_off:
            tile = home_of(announced.player, holdings, ground)
        if tile != start:
            banner = announced if announced.came_from else Banner(*key, tile)
            fact = Relocated(banner, is_driven_off)
            closing.tell(fact, "M7", [banner.player], BannerPlaced(banner))


def _why_after(game: Game, inputs: ConquestInputs) -> Why:
    if not game.winners:
        return "drawn"
    if game.is_a_massacre:
        return "massacred"
    return "scattered" if inputs.settings.beaten_banners == "scatter" else "beaten"


class _Retreats:
    """The banners on the map, as one battle after another is cleared."""

    def __init__(self, closing: Closing, reach: Reach) -> None:
        self._closing, self._reach, self._board = closing, reach, closing.inputs.board
        self._is_revision_1 = closing.inputs.revision == 1
        self._barred = set() if self._is_revision_1 else reach.ground.barred()
        self._side_of = closing.inputs.roster.side_of
        self._orders = closing.inputs.orders(ConquestOrder, "retreat_to")
        self._places = {player: place for place, player in enumerate(closing.state.order)}
        self._on_tile: defaultdict[Tile, dict[str, list[Banner]]] = defaultdict(dict)
        """Each tile's banners, by side."""
        for banner in closing.state.banners.values():
            self._put(banner)

    def clear(self, tile: Tile, stayer: PlayerId | None, why: Why) -> None:
        """Send back every banner on the tile that is not of the stayer's side."""
        by_side, staying = self._on_tile[tile], stayer and self._side_of[stayer]
        leaving = [banner for side in by_side.keys() - {staying} for banner in by_side.pop(side)]
        for banner in sorted(leaving, key=lambda b: (self._places[b.player], b.number)):
            end = None if why in ("massacred", "scattered") else self._refuge(banner)
            if end:
                self._put(Banner(*banner.key, end))
            outcome = FellBack(*banner.key, tile, end)
            self._closing.tell(Withdrew(outcome, why), "M7", [banner.player], outcome)

    def _put(self, banner: Banner) -> None:
        self._on_tile[banner.tile].setdefault(self._side_of[banner.player], []).append(banner)

    def _refuge(self, banner: Banner) -> Tile | None:
        """A bordering tile of its side's that it can enter, and that has no enemy banner."""
        now, side = self._reach.now, self._side_of[banner.player]
        friendly = self._board.neighbours_among(banner.tile, now.of_side(banner.player))
        free = {tile for tile in friendly - self._barred if self._on_tile[tile].keys() <= {side}}
        if len(free) < 2:
            return next(iter(free), None)
        order = self._orders.get(banner.player)
        if wished := first_wish(order.retreat_to if order else (), free):
            return wished
        home = self._home(banner.player)
        return self._board.first(self._board.nearest([home], free) or free)

    def _home(self, player: PlayerId) -> Tile:
        now, ground = self._reach.now, self._reach.ground
        if not self._is_revision_1:
            return home_of(player, now, ground)
        held = now.held[player]
        if tiles := ground.with_feature(CAPITAL, held) or held or now.held[None]:
            return self._board.first(tiles)
        unsafe = (tile for tile in reversed(self._board.tiles) if tile not in ground.safe)
        return next(unsafe, self._board.tiles[-1])
