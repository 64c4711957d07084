"""M1: how many banners each player has, and where new ones appear."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count, islice

from rules.conquest.earnings import Earnings
from rules.conquest.inputs import BANNERS, CAPITAL, ConquestInputs
from rules.conquest.state import Banner, ConquestState, Mustered
from rules.conquest.terrain import Ground
from rules.events import Fact, Journal
from rules.rows import PlayerId, Tile
from rules.territory.reach import Holdings

MOST_BANNERS = 100
"""For one player, however much land they hold."""


@dataclass(frozen=True)
class Raised(Fact):
    """A player's new banners."""

    numbers: tuple[int, ...]
    home: Tile
    allowance: int


@dataclass(frozen=True)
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
        return [tile for tile in tiles if not ground.sites[tile].is_barred]

    for land in (holdings.held[player], holdings.of_side(player)):
        if tiles := enterable(land):
            return board.first(ground.with_feature(CAPITAL, tiles) or tiles)
    if tiles := enterable(holdings.held[None]):
        return board.first(tiles)
    tiles = enterable(board.tiles) or list(board.tiles)
    return next((tile for tile in reversed(tiles) if tile not in ground.safe), tiles[-1])


def raise_banners(journal: Journal[ConquestState], inputs: ConquestInputs, ground: Ground) -> None:
    """Bring everyone's banners to their allowance."""
    state = journal.state
    holdings, earnings = Holdings(state.owners, inputs), Earnings(state, inputs)
    marching = set(inputs.roster.expected(state)) if state.method == "banners" else set()
    standing: defaultdict[PlayerId, dict[int, Banner]] = defaultdict(dict)
    for (player, number), banner in sorted(state.banners.items()):
        standing[player][number] = banner._replace(came_from=None)

    mustered: list[Banner] = []
    for player in inputs.roster.in_order(state.seated):
        allowance, theirs = 0, standing[player]
        if player in marching:
            earned = earnings.total(player, BANNERS)
            allowance = _allowance(len(holdings.held[player]), earned, inputs)
        mustered += islice(theirs.values(), allowance)
        if len(theirs) > allowance:
            journal.tell(Disbanded(tuple(theirs)[allowance:], allowance), "M1", [player])
        elif len(theirs) < allowance:
            free = (number for number in count(1) if number not in theirs)
            numbers = tuple(islice(free, allowance - len(theirs)))
            home = home_of(player, holdings, ground)
            mustered += (Banner(player, number, home) for number in numbers)
            journal.tell(Raised(numbers, home, allowance), "M1", [player])
    journal.note(Mustered(tuple(mustered)))


def _allowance(tiles: int, earned: int, inputs: ConquestInputs) -> int:
    settings = inputs.settings
    from_land = tiles // settings.tiles_per_banner if settings.tiles_per_banner else 0
    return max(0, min(MOST_BANNERS, settings.banners + from_land + earned))
